-- Updates members of an index to match their records, if neither has changed since the caller read them.
-- It only reads the records, and makes one write, so it cannot fail halfway.
--
-- KEYS[1]  the index
-- KEYS[2…] the keys that hold the records
-- ARGV[1]  "list" sets scores, "unlist" removes members
-- ARGV[2…] seven for each case, at most 1,000:
--            the member; its expected score, or empty if it must be absent; its new score;
--            how to check the record: "key", "string", "field", or "none" if the caller has just checked it;
--            the number of the record's key in KEYS; the field;
--            the SHA-1 of the string or field, or empty if the record must be absent
-- Reply    the 1-based positions of the cases that have changed and were skipped
-- ACL      +zscore +type +get +hget, and +zadd or +zrem

local index, action = KEYS[1], ARGV[1]
local count = (#ARGV - 1) / 7
if (action ~= 'list' and action ~= 'unlist') or count > 1000 or count % 1 ~= 0 then
    return redis.error_reply('SCORELINE-INPUT Give list or unlist, and up to 1000 cases of seven arguments.')
end

-- Like redis.call, but a denial names the command, and a record of another type gives nil.
local function call(command, key, ...)
    local reply = redis.pcall(command, key, ...)
    if type(reply) ~= 'table' or not reply.err then
        return reply
    end
    if key ~= index and reply.err:find('WRONGTYPE', 1, true) then
        return nil
    end
    local denied = reply.err:find("can't run this command", 1, true)
    error(denied and "NOPERM no permissions to run the '" .. command .. "' command" or reply.err, 0)
end

local function isAsSeen(look, key, field, digest)
    if look == 'none' then
        return true
    elseif look == 'key' then
        return call('type', key).ok == 'none'
    end
    local value
    if look == 'field' then
        value = call('hget', key, field)
    else
        value = call('get', key)
    end
    return value ~= nil and (value and redis.sha1hex(value) or '') == digest
end

local changed, arguments = {}, {}
for number = 1, count do
    local member, expected, wanted, look, key, field, digest = unpack(ARGV, number * 7 - 5, number * 7 + 1)
    if tonumber(call('zscore', index, member) or '') ~= tonumber(expected)
        or not isAsSeen(look, KEYS[tonumber(key)], field, digest) then
        changed[#changed + 1] = number
    else
        if action == 'list' then
            arguments[#arguments + 1] = wanted
        end
        arguments[#arguments + 1] = member
    end
end
if #arguments > 0 then
    call(action == 'list' and 'zadd' or 'zrem', index, unpack(arguments))
end
return changed
