# Unstale's settings; `unstale run --help` lists them all. Paths are relative to this file.
# A change here needs `systemctl restart unstale`. The mappings reload by themselves.

#database: postgresql://unstale@db.example.com/shop?sslmode=verify-full
#cache: rediss://unstale@cache.example.com:6379

# The first line of each file is the password. Only root and the service can enter this folder.
#database-password-file: database-password
#cache-password-file: cache-password

# Every *.yaml and *.yml in this folder. `unstale init` writes a first one.
mappings: mappings

# Health, metrics and the status page. A Prometheus on another host needs another address.
#http: 127.0.0.1:9464

# A standby has the same name. A daemon for another cache needs its own.
#name: unstale
