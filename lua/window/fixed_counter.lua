-- A fixed-window counter, only for the limiter comparison: it admits twice the limit across a reset.
--
-- KEYS[1]  the counter of the current window; the caller puts the window's number in its name
-- ARGV[1]  limit
-- ARGV[2]  TTL in milliseconds
-- Reply    allowed (1 or 0), as a list
-- ACL      +incr +pexpire

local count = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], ARGV[2])
return { count <= tonumber(ARGV[1]) and 1 or 0 }
