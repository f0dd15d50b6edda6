#!lua flags=allow-oom
-- Forgets the keys just unlinked from each holding set in KEYS, and finds its next slice: those
-- with this batch's mark, or with one outside the range of the batches that are still under way.
-- ARGV: the slice's size, the mark, the range's start and end, then for each set a count and that
-- many unlinked keys. The slices are returned in the same form.
local mark, from, to = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local ranges = { { ARGV[2], ARGV[2] }, { '-inf', '(' .. ARGV[3] }, { ARGV[4], '+inf' } }
local reply, at = {}, 5
for _, holding in ipairs(KEYS) do
  for i = at + 1, at + ARGV[at] do
    -- A later batch may have taken the key again meanwhile.
    local score = tonumber(redis.call('ZSCORE', holding, ARGV[i]))
    if score and (score == mark or score < from or score >= to) then
      redis.call('ZREM', holding, ARGV[i])
    end
  end
  at = at + ARGV[at] + 1
  local keys = {}
  if redis.call('TYPE', holding).ok ~= 'none' then
    for _, range in ipairs(ranges) do
      keys = redis.call('ZRANGE', holding, range[1], range[2], 'BYSCORE', 'LIMIT', 0, ARGV[1])
      if #keys > 0 then break end
    end
  end
  reply[#reply + 1] = #keys
  for _, key in ipairs(keys) do reply[#reply + 1] = key end
end
return reply
