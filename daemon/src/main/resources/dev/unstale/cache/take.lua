#!lua flags=allow-oom
-- Moves a slice of each tag set to its holding set. KEYS: a tag set, its holding set, and so on.
-- ARGV: the slice's size, the batch's mark, then each set's member prefix.
-- For each set it returns a count and that many members' keys, or -1 if it is no set.
local reply = {}
for n = 1, #KEYS / 2 do
  local tag = KEYS[2 * n - 1]
  local kind = redis.call('TYPE', tag).ok
  if kind == 'set' or kind == 'zset' then
    local step = kind == 'set' and 1 or 2
    local popped = redis.call(kind == 'set' and 'SPOP' or 'ZPOPMIN', tag, ARGV[1])
    local scored = {}
    reply[#reply + 1] = #popped / step
    for i = 1, #popped, step do
      local key = ARGV[2 + n] .. popped[i]
      reply[#reply + 1] = key
      scored[#scored + 1] = ARGV[2]
      scored[#scored + 1] = key
    end
    redis.call('ZADD', KEYS[2 * n], unpack(scored))
  else
    reply[#reply + 1] = kind == 'none' and 0 or -1
  end
end
return reply
