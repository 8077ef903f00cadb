-- One batch of a sweep. For each member that is still expired: deletes its record, then unlists it.
-- A member whose score has moved past the cutoff is left alone, with its record.
--
-- KEYS[1]  the index
-- KEYS[2…] "keys": each member's record. "fields": the one hash that holds the records. "none": nothing
-- ARGV[1]  where the records are: keys, fields or none (only unlist)
-- ARGV[2]  the cutoff, inclusive
-- ARGV[3…] the members, at most 1,000; with "fields", each is followed by its field
-- Reply    members unlisted, records deleted
-- ACL      +zscore +zrem, and +type +unlink for keys or +hget +hdel for fields

local index, place, cutoff = KEYS[1], ARGV[1], tonumber(ARGV[2])
local step = place == 'fields' and 2 or 1
local count = (#ARGV - 2) / step
local keyCount = ({ keys = count + 1, fields = 2, none = 1 })[place]
if not cutoff or count > 1000 or count % 1 ~= 0 or #KEYS ~= keyCount then
    return redis.error_reply('SCORELINE-INPUT Give a place, a cutoff and up to 1000 members with records.')
end

-- Like redis.call, but a denial names the command, which Redis 6.2 and 7.0 do not.
local function call(command, ...)
    local reply = redis.pcall(command, ...)
    if type(reply) == 'table' and reply.err then
        local denied = reply.err:find("can't run this command", 1, true)
        error(denied and "NOPERM no permissions to run the '" .. command .. "' command" or reply.err, 0)
    end
    return reply
end

local members, records = {}, {}
for number = 1, count do
    local at = 3 + (number - 1) * step
    local score = tonumber(call('zscore', index, ARGV[at]))
    if score and score <= cutoff then
        members[#members + 1] = ARGV[at]
        records[#members] = place == 'keys' and KEYS[number + 1] or ARGV[at + 1]
    end
end
if #members == 0 then
    return { 0, 0 }
end

-- A user who may not look at the records saw them as unknown in the preview, and must not delete them.
if place == 'keys' then
    call('type', records[1])
elseif place == 'fields' then
    call('hget', KEYS[2], records[1])
end

-- A script is not rolled back: a ZREM that is denied must fail before any record has gone.
local absent = ''
while call('zscore', index, absent) do
    absent = absent .. '\0'
end
call('zrem', index, absent)

local deleted = 0
if place == 'keys' then
    deleted = call('unlink', unpack(records))
elseif place == 'fields' then
    deleted = call('hdel', KEYS[2], unpack(records))
end
return { call('zrem', index, unpack(members)), deleted }
