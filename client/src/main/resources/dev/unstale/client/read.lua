#!lua flags=no-writes,no-cluster
-- Reads an entry with all that decides its freshness, on one server.
-- KEYS: the epoch key, the generation counters, the tag sets. ARGV: the text around the counters' values.
-- Returns nothing if a counter is missing, and only the key if there is no entry. Else the key, the
-- entry, and 'valid', 'stamped' if a tag has invalidated it, or 'purged' if a tag set lacks it.
local key = ARGV[1]
for i = 2, #ARGV do
  local generation = redis.call('GET', KEYS[i])
  if not generation then return {} end
  key = key .. generation .. ARGV[i]
end
local entry = redis.pcall('GET', key)
if type(entry) ~= 'string' then return { key } end
for i = #ARGV + 1, #KEYS do
  if not redis.call('ZSCORE', KEYS[i], key) then return { key, entry, 'purged' } end
end
local began, count, at = entry:match('^u1 %u %x+ (%d+) %d+ %d+ ([1-9]%d*)[^\n]*\n()')
if began then
  local stamps = { KEYS[1] }
  for i = 1, math.min(tonumber(count), 1000) do
    local stop = entry:find('\n', at, true)
    if not stop then break end
    stamps[i + 1], at = entry:sub(at, stop - 1), stop + 1
  end
  began = tonumber(began)
  for _, stamp in ipairs(redis.call('MGET', unpack(stamps))) do
    if not ((tonumber(stamp) or math.huge) <= began) then return { key, entry, 'stamped' } end
  end
end
return { key, entry, 'valid' }
