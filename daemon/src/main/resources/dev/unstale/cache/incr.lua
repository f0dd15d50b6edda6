#!lua
-- Raises the counters in KEYS. ARGV: the expiry in ms or 0, then 1 to raise them to the clock.
-- Returns how many keys held something other than a counter.
local time = redis.call('TIME')
local now = time[1] .. string.format('%06d', time[2])
local wrong = 0
for _, key in ipairs(KEYS) do
  local count = redis.pcall('INCR', key)
  if type(count) == 'number' then
    -- Counting from 1 would revive the entries of a counter that was evicted.
    if count == 1 or (ARGV[2] == '1' and count < tonumber(now)) then
      redis.call('SET', key, now, 'KEEPTTL')
    end
    if ARGV[1] ~= '0' then redis.call('PEXPIRE', key, ARGV[1]) end
  elseif count.err:find('WRONGTYPE') or count.err:find('not an integer') or count.err:find('overflow') then
    wrong = wrong + 1
  else
    return count
  end
end
return wrong
