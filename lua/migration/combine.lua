-- Stores a union, an intersection or a difference. An existing destination set is renamed, never lost.
--
-- KEYS[1]  the destination
-- KEYS[2…] the sources; then, for "keep", an unused name to which the existing destination is renamed
-- ARGV[1]  zunionstore, zinterstore or zdiffstore
-- ARGV[2]  "keep" if the destination must hold a sorted set, or "new" if it must be absent
-- ARGV[3…] the command's options
-- Reply    the size of the result, or -1 if a key is not as ARGV[2] says and nothing was written
-- ACL      +zcard and the command, and +type +rename for "keep"

local command, keeps = ARGV[1], ARGV[2] == 'keep'
local destination, aside = KEYS[1], KEYS[#KEYS]
local sourceCount = #KEYS - (keeps and 2 or 1)
if not ({ zunionstore = true, zinterstore = true, zdiffstore = true })[command] or sourceCount < 1 then
    return redis.error_reply('SCORELINE-INPUT Give a destination, sources, and a command that stores a set.')
end

-- ZCARD also fails on a key of another type, which the command would overwrite.
if (redis.call('zcard', destination) > 0) ~= keeps or (keeps and redis.call('type', aside).ok ~= 'none') then
    return -1
end
local arguments = { destination, sourceCount }
for number = 2, sourceCount + 1 do
    arguments[#arguments + 1] = keeps and KEYS[number] == destination and aside or KEYS[number]
end
for number = 3, #ARGV do
    arguments[#arguments + 1] = ARGV[number]
end
if not keeps then
    return redis.call(command, unpack(arguments))
end

redis.call('rename', destination, aside)
local reply = redis.pcall(command, unpack(arguments))
-- A script is not rolled back.
if type(reply) == 'table' and reply.err then
    redis.call('rename', aside, destination)
end
return reply
