#!lua flags=allow-oom
-- Moves a record in the checkpoint KEYS[1] forward. ARGV: the position that it should hold or '' for
-- any, the new position, the server's run id, and the state or '' if that has not changed. Where
-- daemons share the log there follow their generation, their number, and this one's fields' suffix.
local own = ARGV[7] or ''
if ARGV[5] then
  local generation = redis.call('HGET', KEYS[1], 'generation')
  if generation ~= ARGV[5] then
    if generation and (own ~= '' or ARGV[1] ~= '') then return 'changed' end
    if own ~= '' then return 'later' end
    if ARGV[4] == '' then return 'missing' end
    -- The first member's first record stands for all those of the last generation.
    redis.call('UNLINK', KEYS[1])
    redis.call('HSET', KEYS[1], 'generation', ARGV[5], 'members', ARGV[6])
  end
end
local held = redis.call('HGET', KEYS[1], 'position' .. own)
if held and ARGV[1] ~= '' and held ~= ARGV[1] then return 'changed' end
if not held and ARGV[4] == '' then return 'missing' end
redis.call('HSET', KEYS[1], 'position' .. own, ARGV[2], 'server' .. own, ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'state' .. own, ARGV[4]) end
return 'written'
