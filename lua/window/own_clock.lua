-- An atomic sliding window that trusts each caller's clock, only for the limiter comparison:
-- callers whose clocks differ see different windows.
--
-- KEYS[1]  the sorted set: request id -> time
-- ARGV[1]  limit
-- ARGV[2]  the start of the window, by the caller's clock
-- ARGV[3]  now, by the caller's clock
-- ARGV[4]  request id
-- ARGV[5]  TTL in milliseconds
-- Reply    allowed (1 or 0), as a list
-- ACL      +zadd +zcount +zremrangebyscore +pexpire

local key, start, now = KEYS[1], ARGV[2], ARGV[3]
redis.call('ZREMRANGEBYSCORE', key, '-inf', start)
local allowed = redis.call('ZCOUNT', key, '(' .. start, now) < tonumber(ARGV[1])
if allowed then
    redis.call('ZADD', key, now, ARGV[4])
end
redis.call('PEXPIRE', key, ARGV[5])
return { allowed and 1 or 0 }
