-- For the private server that replays a recording: deletes a key whose time has come.
-- KEYS[1]  the key
-- ARGV[1]  the key is deleted if it has a TTL of fewer milliseconds than this
-- Returns 1 if it was deleted, or else 0.
local ttl = redis.call('PTTL', KEYS[1])
if ttl >= 0 and ttl < tonumber(ARGV[1]) then
  return redis.call('DEL', KEYS[1])
end
return 0
