database: postgresql://unstale@postgres/shop
database-password-file: ../secrets/database-password
cache: redis://unstale@valkey:6379
cache-password-file: ../secrets/cache-password
# `unstale why` needs it from outside the pod.
http-token-file: ../secrets/http-token
log-format: json
