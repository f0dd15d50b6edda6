#!lua
-- Stamps KEYS with the time in ms, rounded up. ARGV: the expiry in ms or 0, then a field for each
-- key if they are hashes. Returns how many keys held something other than a stamp.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000) + 1
local text = string.format('%.0f', now)
local wrong = 0
for i, key in ipairs(KEYS) do
  local field = ARGV[i + 1]
  local held
  if field then held = redis.pcall('HGET', key, field) else held = redis.pcall('GET', key) end
  if type(held) == 'table' and not held.err:find('WRONGTYPE') then
    return held
  elseif held and not tonumber(held) then
    wrong = wrong + 1
  else
    if not held or tonumber(held) < now then
      if field then redis.call('HSET', key, field, text) else redis.call('SET', key, text, 'KEEPTTL') end
    end
    if ARGV[1] ~= '0' then redis.call('PEXPIRE', key, ARGV[1]) end
  end
end
return wrong
