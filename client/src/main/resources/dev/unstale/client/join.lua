-- Adds the key ARGV[1] to the tag set KEYS[1] until ARGV[2], in epoch ms, and drops some members that have expired.
-- If ARGV[3] is 'renew', the key must be a member already. Returns 1, or 0 if nothing was done.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local left = ARGV[2] - now
if left <= 0 or (ARGV[3] == 'renew' and not redis.call('ZSCORE', KEYS[1], ARGV[1])) then return 0 end
redis.call('ZADD', KEYS[1], 'GT', ARGV[2], ARGV[1])
local expired = redis.call('ZRANGE', KEYS[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, 100)
if #expired > 0 then redis.call('ZREM', KEYS[1], unpack(expired)) end
if redis.call('PTTL', KEYS[1]) < left then redis.call('PEXPIRE', KEYS[1], string.format('%.0f', left)) end
return 1
