-- Puts a lease in KEYS[1], unless that holds another lease or entry than the one to replace.
-- ARGV: the id to replace or '', the lease's id, its life in ms.
-- Returns the time in ms, which is when the load begins, or 0 if someone else was first.
local head = redis.pcall('GETRANGE', KEYS[1], 0, 63)
local id = type(head) == 'string' and head:match('^u1 %u (%x+) ')
if id and id ~= ARGV[1] then return 0 end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('SET', KEYS[1], string.format('u1 L %s %.0f 0 0 0\n', ARGV[2], now), 'PX', ARGV[3])
return now
