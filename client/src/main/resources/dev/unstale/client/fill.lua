-- Replaces the lease or entry in KEYS[1] if it still has the id ARGV[1], which an UNLINK ends.
-- ARGV[2] is the new entry and ARGV[3] its life in ms. Without them the key is removed.
-- Returns 1, or 0 if the fill is refused.
local head = redis.pcall('GETRANGE', KEYS[1], 0, 63)
if type(head) ~= 'string' or head:match('^u1 %u (%x+) ') ~= ARGV[1] then return 0 end
if ARGV[2] then redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3]) else redis.call('UNLINK', KEYS[1]) end
return 1
