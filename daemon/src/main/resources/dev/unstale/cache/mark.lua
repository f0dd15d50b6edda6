#!lua flags=allow-oom
-- Renews the freshness mark KEYS[1] for ARGV[1] ms. A full cache must not let it lapse.
redis.call('SET', KEYS[1], '1', 'PX', ARGV[1])
return 1
