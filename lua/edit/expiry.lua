-- Sets or removes a key's TTL, if the TTL has not changed since the caller read it.
--
-- KEYS[1]  the key
-- ARGV[1]  the expected TTL in milliseconds, within two seconds; or -1 for none
-- ARGV[2]  the new TTL in milliseconds, or -1 for none
-- Reply    1, or 0 if the key is gone or its TTL has changed
-- ACL      +pttl, and +pexpire or +persist

local TOLERANCE_MS = 2000

local expected, wanted = tonumber(ARGV[1]), tonumber(ARGV[2])
if not expected or not wanted or (wanted < 1 and wanted ~= -1) then
    return redis.error_reply('SCORELINE-INPUT Give the present TTL, and a new one above zero or -1.')
end

local present = redis.call('PTTL', KEYS[1])
if present == -2 or (present == -1) ~= (expected == -1) or math.abs(present - expected) > TOLERANCE_MS then
    return 0
end
if wanted == -1 then
    redis.call('PERSIST', KEYS[1])
else
    redis.call('PEXPIRE', KEYS[1], ARGV[2])
end
return 1
