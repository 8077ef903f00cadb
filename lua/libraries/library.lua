-- Shared code for the "Run now" scripts. A complete script is this file followed by the library's file.
--
-- KEYS[1]  the sorted set that the job leaves
-- ARGV[1]  its member there
-- ARGV[2]  its expected score
-- Reply    1, or 0 without writing if the job has changed since the plan was made
-- ACL      +type +zscore +zrem, and what the library's file lists

local library = {} -- luacheck: ignore 241 (the file that follows uses it)

do
    local writes = {}

    -- Redis 6.2 has no permission check for scripts. There each command is tried on KEYS[1] with arguments
    -- that it must reject or ignore, which happens only after the ACL and memory limit checks.
    local WORD = 'scoreline:rehearsal'
    local REHEARSALS = {
        INCR = {}, HSET = { WORD, WORD }, ZADD = { WORD, WORD }, XADD = { '*', WORD, WORD },
        LINSERT = { 'BEFORE', WORD, WORD },
    }

    local function isAllowed(write)
        if redis.acl_check_cmd then
            return redis.acl_check_cmd(unpack(write))
        end
        local reply = redis.pcall(write[1], KEYS[1], unpack(REHEARSALS[write[1]] or { WORD }))
        local refusal = type(reply) == 'table' and reply.err or ''
        if refusal:find('OOM ', 1, true) or refusal:find('READONLY ', 1, true) then
            error(refusal, 0)
        end
        return not refusal:find("can't run this command", 1, true)
    end

    function library.isUnmoved()
        local score = redis.call('ZSCORE', KEYS[1], ARGV[1])
        return score and tonumber(score) == tonumber(ARGV[2])
    end

    -- Queues a write to a key that must be of this type, or not exist. Nothing is written yet.
    function library.plan(keyType, command, key, ...)
        local found = redis.call('TYPE', key).ok
        if found ~= keyType and found ~= 'none' then
            error('WRONGTYPE A key of the queue holds another type of value.', 0)
        end
        writes[#writes + 1] = { command, key, ... }
    end

    -- Scripts are not rolled back, so all writes are checked before the first, and the job leaves its set last.
    function library.move()
        library.plan('zset', 'ZREM', KEYS[1], ARGV[1])
        for _, write in ipairs(writes) do
            if not isAllowed(write) then
                error("NOPERM no permissions to run the '" .. write[1] .. "' command", 0)
            end
        end
        for _, write in ipairs(writes) do
            redis.call(unpack(write))
        end
        return 1
    end
end

