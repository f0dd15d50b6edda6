#!lua flags=allow-oom
-- Forgets the keys just unlinked from the holding set KEYS[1], and returns the next slice: those
-- with this batch's mark, or with one outside the range of the batches that are still under way.
-- ARGV: the slice's size, the mark, the range's start and end, then the unlinked keys.
local mark, from, to = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
for i = 5, #ARGV do
  -- A later batch may have taken the key again meanwhile.
  local score = tonumber(redis.call('ZSCORE', KEYS[1], ARGV[i]))
  if score and (score == mark or score < from or score >= to) then
    redis.call('ZREM', KEYS[1], ARGV[i])
  end
end
for _, range in ipairs({ { ARGV[2], ARGV[2] }, { '-inf', '(' .. ARGV[3] }, { ARGV[4], '+inf' } }) do
  local keys = redis.call('ZRANGE', KEYS[1], range[1], range[2], 'BYSCORE', 'LIMIT', 0, ARGV[1])
  if #keys > 0 then return keys end
end
return {}
