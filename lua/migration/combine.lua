-- Stores a union, an intersection or a difference, unless that would replace a key unasked.
--
-- KEYS[1]  the destination
-- KEYS[2…] the sources
-- ARGV[1]  zunionstore, zinterstore or zdiffstore
-- ARGV[2]  "replace" if a sorted set at the destination may be replaced, or "new"
-- ARGV[3…] the command's options
-- Reply    the size of the result, or -1 if the destination exists and nothing was written
-- ACL      +zcard, and the command

local command, mode = ARGV[1], ARGV[2]
if not ({ zunionstore = true, zinterstore = true, zdiffstore = true })[command] or #KEYS < 2 then
    return redis.error_reply('SCORELINE-INPUT Give a destination, sources, and a command that stores a set.')
end

-- ZCARD also refuses a key of another type, which the command would replace.
if redis.call('zcard', KEYS[1]) > 0 and mode ~= 'replace' then
    return -1
end
local arguments = { KEYS[1], #KEYS - 1, unpack(KEYS, 2) }
for number = 3, #ARGV do
    arguments[#arguments + 1] = ARGV[number]
end
return redis.call(command, unpack(arguments))
