-- ARGV: a channel, its message, and so on. KEYS[1] only leads a cluster's client to a primary.
for i = 1, #ARGV, 2 do
  redis.call('PUBLISH', ARGV[i], ARGV[i + 1])
end
return 0
