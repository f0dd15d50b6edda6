#!lua flags=allow-oom
-- Renews the freshness mark KEYS[1] for as long as every member of a generation vouches for it, and
-- one of them for the connector. KEYS[2] holds until when they do. ARGV: this member's index, the
-- number of members, and the ms for which it vouches for itself and for the connector.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function held(field) return tonumber(redis.call('HGET', KEYS[2], field)) or 0 end
local deadline = math.max(held('connector'), now + ARGV[4])
redis.call('HSET', KEYS[2], ARGV[1], now + ARGV[3], 'connector', deadline)
redis.call('PEXPIRE', KEYS[2], 60000)
for member = 0, ARGV[2] - 1 do
  deadline = math.min(deadline, held(member))
end
if deadline > now then redis.call('SET', KEYS[1], '1', 'PX', deadline - now) end
return 1
