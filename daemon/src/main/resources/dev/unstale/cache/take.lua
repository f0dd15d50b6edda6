#!lua flags=allow-oom
-- Moves a slice of the tag set KEYS[1] to its holding set KEYS[2], and returns the members' keys.
-- ARGV: the slice's size, the batch's mark, the member prefix.
local kind = redis.call('TYPE', KEYS[1]).ok
local popped, step
if kind == 'set' then
  popped, step = redis.call('SPOP', KEYS[1], ARGV[1]), 1
elseif kind == 'zset' then
  popped, step = redis.call('ZPOPMIN', KEYS[1], ARGV[1]), 2
elseif kind == 'none' then
  return {}
else
  return redis.error_reply('WRONGTYPE not a tag set')
end
local keys, scored = {}, {}
for i = 1, #popped, step do
  local key = ARGV[3] .. popped[i]
  keys[#keys + 1] = key
  scored[#scored + 1] = ARGV[2]
  scored[#scored + 1] = key
end
redis.call('ZADD', KEYS[2], unpack(scored))
return keys
