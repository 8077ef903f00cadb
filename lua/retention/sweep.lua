-- One batch of a sweep. For each member that is still expired: deletes its record, verifies that, and removes
-- the member from the index. A member whose score has moved past the cutoff is left alone, with its record.
--
-- KEYS[1]  the index
-- KEYS[2…] "keys": each member's record. "fields": the one hash that holds the records. "none": nothing
-- ARGV[1]  where the records are: keys, fields or none (only remove from the index)
-- ARGV[2]  the cutoff, inclusive
-- ARGV[3…] the members, at most 1,000; with "fields", each is followed by its field
-- Reply    members removed, records deleted
-- ACL      +zscore +zrem, and +type +unlink for keys or +hget +hdel for fields. With +zrange it is faster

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

local function isExpired(member)
    local score = tonumber(call('zscore', index, member))
    return score and score <= cutoff
end

-- The members are usually the lowest in the index. Then checking the last one's score is enough.
local lowest = count > 1 and redis.pcall('zrange', index, 0, count - 1) or {}
if #lowest == 0 or not isExpired(lowest[#lowest]) then
    lowest = {}
end

local members, records, taken = {}, {}, 0
for number = 1, count do
    local at = 3 + (number - 1) * step
    local member = ARGV[at]
    if member == lowest[number] or isExpired(member) then
        taken = taken + 1
        members[taken] = member
        records[taken] = place == 'keys' and KEYS[number + 1] or ARGV[at + 1]
    end
end
if #members == 0 then
    return { 0, 0 }
end

local function exists(record)
    if place == 'keys' then
        return call('type', record).ok ~= 'none'
    end
    return place == 'fields' and call('hget', KEYS[2], record)
end

-- A user without permission to read the records saw them as unknown in the preview, and must not delete them.
exists(records[1])

-- Scripts are not rolled back, so a denied ZREM must fail before any record is deleted.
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

-- A full count proves that every record is gone. Otherwise each is checked. While a cluster migrates the slot,
-- even reading a deleted key fails.
for number = (place == 'none' or deleted == taken) and 0 or taken, 1, -1 do
    local isAnswered, answer = pcall(exists, records[number])
    if not isAnswered and not tostring(answer):find('non local key', 1, true) then
        error(answer, 0)
    elseif isAnswered and answer then
        table.remove(members, number)
    end
end
return { #members > 0 and call('zrem', index, unpack(members)) or 0, deleted }
