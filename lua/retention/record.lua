-- Shared code for the single-record scripts. A complete script is this file followed by the step's file.
--
-- KEYS     the record's key, unless the place is "none"; then the index, if the step is to touch it
-- ARGV[1]  where the record is stored: key, field or none
-- ARGV[2]  the field, or empty

-- HSCAN and PTTL are not deterministic, so Redis 6.2 lets a script write after them only in this mode.
if redis.replicate_commands then
    redis.replicate_commands()
end

local record = {
    key = ARGV[1] ~= 'none' and KEYS[1],
    field = ARGV[1] == 'field' and ARGV[2],
    index = KEYS[ARGV[1] == 'none' and 1 or 2],
    MAX_BYTES = 4 * 1024 * 1024,
    -- How many values make one item of each type.
    WIDTH = { string = 1, field = 1, list = 1, set = 1, hash = 2, zset = 2 },
}

do
    local MAX_ITEMS, PAGE, CHUNK = 10000, 100, 1000
    local READERS = { string = 'get', list = 'lrange', set = 'sscan', hash = 'hscan', zset = 'zrange' }
    local WRITERS = { string = 'set', list = 'rpush', set = 'sadd', hash = 'hset', zset = 'zadd' }
    local fieldsExpire = (redis.REDIS_VERSION_NUM or 0) >= 0x070400 or (redis.VALKEY_VERSION_NUM or 0) >= 0x090000

    -- Like redis.call, but a denial names the command, which Redis 6.2 and 7.0 do not.
    function record.call(command, ...)
        local reply = redis.pcall(command, ...)
        if type(reply) == 'table' and reply.err then
            local denied = reply.err:find("can't run this command", 1, true)
            error(denied and "NOPERM no permissions to run the '" .. command .. "' command" or reply.err, 0)
        end
        return reply
    end

    -- Nil if the command is denied. Checking first, where the server supports it, keeps that out of the ACL log.
    local function try(...)
        local isKnown, isAllowed = pcall(redis.acl_check_cmd, ...)
        if isKnown and not isAllowed then
            return nil
        end
        local reply = redis.pcall(...)
        if type(reply) ~= 'table' or not reply.err then
            return reply
        end
    end

    -- The next cursor and some values, or nil if the user is not allowed to read them.
    local function readPage(kind, cursor)
        if kind == 'string' then
            local value = try('get', record.key)
            return value and '0', { value }
        elseif kind == 'hash' or kind == 'set' then
            return unpack(try(READERS[kind], record.key, cursor, 'count', PAGE) or {})
        end
        local first = tonumber(cursor)
        local values
        if kind == 'list' then
            values = try('lrange', record.key, first, first + PAGE - 1)
        else
            values = try('zrange', record.key, first, first + PAGE - 1, 'withscores')
        end
        return values and (#values < PAGE * record.WIDTH[kind] and '0' or tostring(first + PAGE)), values
    end

    local function ttlOfField(field)
        local ttls = fieldsExpire and try('hpttl', record.key, 'fields', 1, field)
        return ttls and ttls[1] or -1
    end

    -- True if HPTTL is denied. Such a record would otherwise be archived as if none of its fields expired.
    function record.hidesExpiry(kind)
        return fieldsExpire and (kind == 'hash' or kind == 'field') and
            select(2, pcall(redis.acl_check_cmd, 'hpttl', record.key, 'fields', 1, '')) == false
    end

    local function readField(maxBytes)
        local size = try('hstrlen', record.key, record.field) or 0
        local value = size <= maxBytes and record.call('hget', record.key, record.field)
        size = value and #value or size
        if size > maxBytes then
            return 'large', size
        end
        return value and 'field' or 'none', { value or nil }
    end

    local function readKey(kind, maxBytes)
        -- Avoids even copying a huge value. Memory overhead stays well below this factor.
        local memory = try('memory', 'usage', record.key, 'samples', MAX_ITEMS)
        if memory and memory > 4 * maxBytes then
            return 'large', memory
        end
        local values, bytes, cursor = {}, 0, '0'
        repeat
            local page
            cursor, page = readPage(kind, cursor)
            if not cursor then
                return 'denied', READERS[kind]
            end
            for _, value in ipairs(page) do
                values[#values + 1] = value
                bytes = bytes + #value
            end
            if bytes > maxBytes or #values > MAX_ITEMS * record.WIDTH[kind] then
                return 'large', math.max(memory or record.MAX_BYTES, bytes)
            end
        until cursor == '0'
        for at = 1, kind == 'hash' and fieldsExpire and #values or 0, 2 do
            if ttlOfField(values[at]) >= 0 then
                return 'other', 'hash with expiring fields'
            end
        end
        return #values > 0 and kind or 'none', values
    end

    -- The type and the values; or "none"; "large" and about how large; "other" and the type; or "denied" and
    -- the command.
    function record.read(maxBytes)
        if record.field then
            return readField(maxBytes)
        end
        local kind = record.call('type', record.key).ok
        if kind == 'none' then
            return kind, {}
        elseif not READERS[kind] then
            return 'other', kind
        end
        return readKey(kind, maxBytes)
    end

    function record.exists()
        if record.field then
            local size = try('hstrlen', record.key, record.field) or 0
            return size > 0 or record.call('hget', record.key, record.field) ~= false
        end
        return record.call('type', record.key).ok ~= 'none'
    end

    -- The record's own time to live in milliseconds, or -1.
    function record.ttl()
        return math.max(record.field and ttlOfField(record.field) or record.call('pttl', record.key), -1)
    end

    -- A fingerprint of the type and content, independent of the order in which a hash or a set is returned.
    function record.fingerprint(kind, values)
        local width, digests = record.WIDTH[kind], {}
        for at = 1, #values, width do
            local second = width == 2 and values[at + 1] or ''
            if kind == 'zset' then
                second = string.format('%.17g', tonumber(second))
            end
            digests[#digests + 1] = redis.sha1hex(#second .. ':' .. second .. values[at])
        end
        if kind ~= 'list' then
            table.sort(digests)
        end
        return redis.sha1hex(kind .. table.concat(digests))
    end

    -- Adds values, as record.read returns them, to the record. It reorders those of a sorted set.
    function record.add(kind, values)
        if record.field then
            return record.call('hset', record.key, record.field, values[1])
        end
        for at = 1, kind == 'zset' and #values or 0, 2 do
            values[at], values[at + 1] = values[at + 1], values[at]
        end
        for first = 1, #values, CHUNK do
            record.call(WRITERS[kind], record.key, unpack(values, first, math.min(first + CHUNK - 1, #values)))
        end
    end

    -- Writes a record that does not exist. A TTL is in milliseconds, or empty. Returns "written", or "expired" if
    -- a TTL that applies is 0.
    function record.create(kind, values, keyTtl, fieldTtl)
        -- A hash that still exists keeps its current expiry.
        local setsKeyTtl = keyTtl ~= '' and record.call('pttl', record.key) == -2
        if fieldTtl == '0' or (setsKeyTtl and keyTtl == '0') then
            return 'expired'
        end
        local function setExpiry()
            if setsKeyTtl then
                record.call('pexpire', record.key, keyTtl)
            end
            if fieldTtl ~= '' then
                record.call('hpexpire', record.key, fieldTtl, 'fields', 1, record.field)
            end
        end
        -- The first call is a no-op that triggers any denial before a record exists without its expiry.
        setExpiry()
        record.add(kind, values)
        setExpiry()
        return 'written'
    end
end
