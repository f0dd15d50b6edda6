#!lua flags=allow-oom
-- Moves the checkpoint KEYS[1] forward. ARGV: the position that it should hold or '' for any, the
-- new position, the server's run id, and the state or '' if that has not changed.
local held = redis.call('HGET', KEYS[1], 'position')
if held and ARGV[1] ~= '' and held ~= ARGV[1] then return 'changed' end
if not held and ARGV[4] == '' then return 'missing' end
redis.call('HSET', KEYS[1], 'position', ARGV[2], 'server', ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'state', ARGV[4]) end
return 'written'
