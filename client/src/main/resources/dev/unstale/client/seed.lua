-- Makes sure that the counter or stamp KEYS[1] exists, and outlives an entry whose load begins now.
-- A missing one starts from the clock, as the daemon would start it.
-- ARGV: 'counter' or 'stamp', then how long such an entry may live in ms, or 0 for a key without expiry.
-- Returns 0 if it was missing, and else this server's time in ms.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local existed = redis.call('GET', KEYS[1])
if not existed then
  redis.call('SET', KEYS[1], string.format('%.0f', ARGV[1] == 'counter' and time[1] * 1000000 + time[2] or now + 1))
end
-- Twice as long, so that this is seldom needed: to an in-process tier, a new expiry is a change.
local life, left = tonumber(ARGV[2]), redis.call('PTTL', KEYS[1])
if life > 0 and (not existed or (left >= 0 and left < life)) then
  redis.call('PEXPIRE', KEYS[1], string.format('%.0f', 2 * life))
end
return existed and now or 0
