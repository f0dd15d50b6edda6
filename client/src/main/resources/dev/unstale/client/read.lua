#!lua flags=no-writes,no-cluster
-- Reads entries with all that decides their freshness, on one server.
-- KEYS: the epoch key, then for each entry its generation counters and its tag sets.
-- ARGV: the horizon in ms; 1 to check stamps; then for each entry a 'g' for each of its counters and
-- an 's' for each of its sets, in one word, and the text around the counters' values.
-- Returns the keys, what they hold, and a letter for each: V valid, S invalidated by a stamp, P missing
-- from a tag set, or C if a counter is missing, which leaves the key and the entry without meaning.
local KEYS, ARGV, byte, G = KEYS, ARGV, string.byte, string.byte('g')

local function isStamped(entry)
  local began, count, at = entry:match('^u1 %u %x+ (%d+) %d+ %d+ (%d+)[^\n]*\n()')
  if not began or count == '0' then return false end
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

local names, states, members, generations, n, k, a = {}, {}, {}, {}, 0, 1, 3
while ARGV[a] do
  local shape, name, state = ARGV[a], ARGV[a + 1], 'V'
  n, a = n + 1, a + 2
  for i = 1, #shape do
    local key = KEYS[k + i]
    if byte(shape, i) == G then
      local generation = generations[key] or redis.call('GET', key)
      generations[key] = generation
      if generation then name = name .. generation .. ARGV[a] else state = 'C' end
      a = a + 1
    elseif state == 'V' then
      members[#members + 1] = { n, key }
    end
  end
  names[n], states[n], k = name, state, k + #shape
end

local entries = redis.call('MGET', unpack(names))
for i = 1, ARGV[2] == '1' and n or 0 do
  if entries[i] and states[i] == 'V' and isStamped(entries[i]) then states[i] = 'S' end
end
for _, member in ipairs(members) do
  local i, set = member[1], member[2]
  local began = entries[i] and entries[i]:match('^u1 %u %x+ (%d+)')
  if began and (tonumber(redis.call('ZSCORE', set, names[i])) or 0) < began + ARGV[1] then states[i] = 'P' end
end
return { names, entries, table.concat(states) }
