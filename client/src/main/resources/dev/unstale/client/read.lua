#!lua flags=no-writes,no-cluster
-- Reads entries with all that decides their freshness, on one server.
-- KEYS: the epoch key, then for each entry its generation counters and its tag sets.
-- ARGV: the horizon in ms, then for each entry how many counters, how many sets, and the text around
-- the counters' values.
-- Returns three items for each: its key, or nil if a counter is missing; the entry or nil; and
-- 0 if it is valid, 1 if a stamp has invalidated it, or 2 if a tag set lacks it.
local function isStamped(entry)
  local began, count, at = entry:match('^u1 %u %x+ (%d+) %d+ %d+ ([1-9]%d*)[^\n]*\n()')
  if not began then return false end
  local stamps = { KEYS[1] }
  for i = 1, math.min(tonumber(count), 1000) do
    local stop = entry:find('\n', at, true)
    if not stop then break end
    stamps[i + 1], at = entry:sub(at, stop - 1), stop + 1
  end
  began = tonumber(began)
  for _, stamp in ipairs(redis.call('MGET', unpack(stamps))) do
    if not ((tonumber(stamp) or math.huge) <= began) then return true end
  end
  return false
end

local found, generations, k, a = {}, {}, 1, 2
while ARGV[a] do
  local counters, sets, key = tonumber(ARGV[a]), tonumber(ARGV[a + 1]), ARGV[a + 2]
  for i = 1, counters do
    local counter = KEYS[k + i]
    local generation = generations[counter] or redis.call('GET', counter)
    generations[counter] = generation
    key = key and generation and key .. generation .. ARGV[a + 2 + i]
  end
  local entry = key and redis.pcall('GET', key)
  if type(entry) ~= 'string' then entry = false end
  local state = entry and isStamped(entry) and 1 or 0
  for i = 1, entry and sets or 0 do
    local score = tonumber(redis.call('ZSCORE', KEYS[k + counters + i], key)) or 0
    if score < (entry:match('^u1 %u %x+ (%d+)') or 0) + ARGV[1] then state = 2 end
  end
  local n = #found
  found[n + 1], found[n + 2], found[n + 3] = key, entry, state
  k, a = k + counters + sets, a + 3 + counters
end
return found
