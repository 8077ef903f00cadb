-- Makes the writes that Scoreline has planned for some jobs. A job is left alone unless all its guards hold.
--
-- KEYS     every key that a guard or a write names
-- ARGV[1]  JSON: [the queue's guards, [run, …], writes that follow if any job changed]
--          A run is [a job's guards, its writes, the places of the words that vary, a count of jobs, the words].
--          A write is a command. A guard is a test, the expected value, and a command.
-- Reply    1 or 0 for each job, or nil without writing if one of the queue's guards fails. The list ends early if
--          a guard cannot be read after some jobs have changed.
-- ACL      +type, and the commands given; +publish is optional

-- Locals are faster than globals, which counts in a bulk action.
local callRedis, pcallRedis, unpack, type = redis.call, redis.pcall, unpack, type

local queueGuards, runs, closingWrites = unpack(cjson.decode(ARGV[1]))

local KEY_TYPES = {
    HDEL = 'hash', HSET = 'hash', INCR = 'string', SET = 'string', SADD = 'set', SREM = 'set',
    LINSERT = 'list', LPOP = 'list', LPUSH = 'list', LREM = 'list', RENAME = 'list', RPUSH = 'list',
    XACK = 'stream', XADD = 'stream', XCLAIM = 'stream', ZADD = 'zset', ZREM = 'zset',
}

-- Redis 6.2 has no permission check for scripts. There a command is tried in a way that changes nothing: with
-- arguments that it rejects, or on a key of another type. Both fail only after the ACL and memory limit checks.
local function rehearsalOf(write)
    local name, key = write[1], write[2]
    local harmless = {
        EXPIRE = { key, 'x' }, PEXPIREAT = { key, 'x' }, RENAME = { key, key }, SET = { key, 'x', 'x' },
        UNLINK = { key .. ':scoreline:rehearsal' }, HDEL = { key, 'scoreline:rehearsal' },
        SREM = { key, 'scoreline:rehearsal' }, ZREM = { key, 'scoreline:rehearsal' }, LPOP = { key, 'x' },
        LREM = { key, 'x', 'x' }, ZADD = { key, 'x', 'x' },
    }
    if harmless[name] then
        return harmless[name]
    end
    for _, other in ipairs(KEYS) do
        local found = redis.call('TYPE', other).ok
        if found ~= 'none' and found ~= KEY_TYPES[name] then
            return { other, unpack(write, 3, math.min(#write, name == 'LINSERT' and 5 or #write)) }
        end
    end
end

local function isAllowed(write)
    if redis.acl_check_cmd then
        return redis.acl_check_cmd(unpack(write, 1, write[1] == 'LINSERT' and 5 or #write))
    end
    local arguments = rehearsalOf(write)
    local reply = arguments and redis.pcall(write[1], unpack(arguments))
    local refusal = type(reply) == 'table' and reply.err or ''
    if refusal:find('OOM ', 1, true) or refusal:find('READONLY ', 1, true) then
        error(refusal, 0)
    end
    return not refusal:find("can't run this command", 1, true)
end

-- Scripts are not rolled back, so every write is checked before the first is made.
local checkedCommands, checkedKeys = { PUBLISH = true }, {}
local function check(write)
    local name, key = write[1], write[2]
    if not checkedCommands[name] then
        checkedCommands[name] = true
        if not isAllowed(write) then
            error("NOPERM no permissions to run the '" .. name .. "' command", 0)
        end
        if name == 'LINSERT' then
            check({ 'RPUSH', key, write[5] })
        end
    end
    if not checkedKeys[key] and KEY_TYPES[name] then
        checkedKeys[key] = true
        local found = redis.call('TYPE', key).ok
        if found ~= KEY_TYPES[name] and found ~= 'none' then
            error('WRONGTYPE A key of the queue holds another type of value.', 0)
        end
    end
end

-- Returns nil and the error if the guard cannot be read.
local function holds(guards)
    for index = 1, #guards do
        local guard = guards[index]
        local test, expected = guard[1], guard[2]
        local found = pcallRedis(unpack(guard, 3))
        if type(found) == 'table' then
            if found.err then
                return nil, found
            end
            -- A row of XPENDING stands for its consumer and its number of deliveries, and an entry for its id.
            local row = found[1]
            found = row and (guard[3] == 'XPENDING' and row[2] .. ' ' .. row[4] or row[1])
        end
        local isEqual
        if test == 'score' then
            isEqual = found == expected or (found and tonumber(found) == tonumber(expected))
        else
            isEqual = tostring(found or '') == expected
        end
        if (not isEqual) ~= (test == 'not') then
            return false
        end
    end
    return true
end

local special = {}

-- Bull keeps its prioritized jobs in order at the right of the list. The place is known only now, so the write
-- also has the set of priorities, which holds this job already, and the job's priority.
function special.LINSERT(write)
    local list, id = write[2], write[5]
    local ahead = redis.call('ZCOUNT', write[6], 0, write[7]) - 1
    local lastAhead = redis.call('LINDEX', list, redis.call('LLEN', list) - ahead)
    if lastAhead then
        redis.call('LINSERT', list, 'BEFORE', lastAhead, id)
    else
        redis.call('RPUSH', list, id)
    end
end

-- An empty list does not exist.
function special.RENAME(write)
    if redis.call('TYPE', write[2]).ok ~= 'none' then
        redis.call(unpack(write))
    end
end

-- Only listeners need these messages.
function special.PUBLISH(write)
    if not redis.acl_check_cmd or select(2, pcall(redis.acl_check_cmd, unpack(write))) then
        redis.pcall(unpack(write))
    end
end

local function make(writes)
    for index = 1, #writes do
        local write = writes[index]
        if special[write[1]] then
            special[write[1]](write)
        else
            callRedis(unpack(write))
        end
    end
end

local function forEachJob(visit)
    for _, run in ipairs(runs) do
        local guards, writes, places, count, words = unpack(run)
        local commands, positions = {}, {}
        for index, place in ipairs(places) do
            commands[index], positions[index] = run[place[1]][place[2]], place[3]
        end
        for job = 0, count - 1 do
            local before = job * #places
            for index = 1, #places do
                local command = commands[index]
                command[positions[index]] = words[before + index]
            end
            visit(guards, writes)
        end
    end
end

local isUnchanged, failure = holds(queueGuards)
if not isUnchanged then
    return failure
end
forEachJob(function(guards, writes)
    local lastGuard = guards[#guards] or {}
    if lastGuard[3] == 'LREM' then
        check({ unpack(lastGuard, 3) })
    elseif lastGuard[3] == 'HLEN' then
        -- It fails on a key of another type, before the job's writes.
        checkedKeys[lastGuard[4]] = true
    end
    for index = 1, #writes do
        local write = writes[index]
        if not (checkedCommands[write[1]] and checkedKeys[write[2]]) then
            check(write)
        end
    end
end)
for _, write in ipairs(closingWrites) do
    check(write)
end

local outcomes, hasWritten = {}, false
forEachJob(function(guards, writes)
    if failure then
        return
    end
    isUnchanged, failure = holds(guards)
    if isUnchanged then
        make(writes)
        hasWritten = true
    end
    if not failure then
        outcomes[#outcomes + 1] = isUnchanged and 1 or 0
    end
end)
if hasWritten then
    make(closingWrites)
end
return not hasWritten and failure or outcomes
