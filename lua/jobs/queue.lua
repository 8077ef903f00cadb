-- Shared code for all job transitions. A complete script is this file followed by the transition's file.
--
-- KEYS[1]  the queue: id -> due time
-- KEYS[2]  leases:    id -> lease deadline
-- KEYS[3]  done:      id -> time of completion
-- KEYS[4]  dead:      id -> time of the final failure
-- KEYS[5]  jobs:      a hash of the jobs' records
-- KEYS[6]  meta:      a sorted set of numeric settings
-- ARGV[1]  the queue's unit: s, ms, us, ns or plain. All times and lengths are scores in this unit
-- ARGV[2]  now, or empty for the server's TIME
-- ACL      +zadd +zcard +zrange +zrem +zscore +hset +hget +hdel, and +time unless now is given

local queue = {
    scheduled = KEYS[1], leases = KEYS[2], done = KEYS[3], dead = KEYS[4], jobs = KEYS[5], meta = KEYS[6],
    MAX_BATCH = 1000,
    DEFAULTS = {
        keep_done = 10000, keep_dead = 10000, keep_story = 20, max_attempts = 5,
        backoff_seconds = 5, backoff_max_seconds = 3600,
    },
}

do
    local LAYOUT = 1
    local PER_SECOND = { s = 1, ms = 1e3, us = 1e6, ns = 1e9, plain = 0 }
    local LEAST_TRIMMED = 100
    local ANSWERS_OF_NO_KEY = { zcard = 0, zrem = 0, zscore = false, zrange = {} }
    local settings, perSecond = {}, PER_SECOND[ARGV[1]]

    -- tostring and cjson keep only 14 digits.
    function queue.text(number)
        return string.format('%.17g', number)
    end

    function queue.expect(condition, message)
        if not condition then
            error('SCORELINE-INPUT ' .. message, 0)
        end
    end

    function queue.finite(argument, message)
        local number = tonumber(argument)
        queue.expect(number and math.abs(number) < math.huge, message)
        return number
    end

    function queue.batchSize(argument)
        local size = tonumber(argument)
        queue.expect(size and size >= 1 and size <= queue.MAX_BATCH and size % 1 == 0,
            'The count must be 1 to 1000.')
        return size
    end

    function queue.dueTime(argument)
        local due = queue.finite(argument, 'The due time must be a score or +delay.')
        return argument:sub(1, 1) == '+' and queue.now + due or due
    end

    -- Like redis.call, but a denial names the command, which Redis 6.2 and 7.0 do not.
    function queue.call(command, ...)
        local reply = redis.pcall(command, ...)
        if type(reply) == 'table' and reply.err then
            -- While a cluster migrates the slot, even reading a lane that this script has emptied fails.
            if reply.err:find('non local key', 1, true) and ANSWERS_OF_NO_KEY[command] ~= nil then
                return ANSWERS_OF_NO_KEY[command]
            end
            local denied = reply.err:find("can't run this command", 1, true)
            error(denied and "NOPERM no permissions to run the '" .. command .. "' command" or reply.err, 0)
        end
        return reply
    end

    function queue.append(list, first, second)
        local size = #list
        list[size + 1], list[size + 2] = first, second
    end

    -- One call for many values is far cheaper than one call each, but unpack handles only a few thousand.
    function queue.callWithAll(command, key, values)
        for first = 1, #values, queue.MAX_BATCH do
            queue.call(command, key, unpack(values, first, math.min(first + queue.MAX_BATCH - 1, #values)))
        end
    end

    function queue.setting(name)
        return settings[name] or queue.DEFAULTS[name]
    end

    -- With plain scores, one second counts as 1.
    function queue.lengthOf(seconds)
        return seconds * math.max(perSecond, 1)
    end

    local function readNow()
        if ARGV[2] ~= '' or perSecond == 0 then
            return queue.finite(ARGV[2], 'Now must be a number.')
        end
        local time = queue.call('time')
        local micros = perSecond > 1e3 and time[2] or time[2] - time[2] % 1000
        return time[1] * perSecond + micros * perSecond / 1e6
    end

    -- Only reads: checks the unit, the layout and every key's type.
    function queue.open()
        queue.expect(#KEYS == 6 and perSecond, 'Give the six keys of a queue, and its unit.')
        local stored = queue.call('zrange', queue.meta, '0', '63', 'WITHSCORES')
        for index = 1, #stored, 2 do
            settings[stored[index]] = tonumber(stored[index + 1])
        end
        if (settings.layout or LAYOUT) > LAYOUT then
            error('SCORELINE-REFUSED A newer Scoreline wrote this queue. Upgrade to use it.', 0)
        end
        queue.expect((settings.units_per_second or perSecond) == perSecond,
            'This queue was made in another unit. Leave the unit unset, or give the one that it has.')
        for index = 1, 4 do
            queue.call('zcard', KEYS[index])
        end
        queue.call('hget', queue.jobs, '')
        queue.call('zscore', queue.meta, '')
        queue.now = readNow()
        queue.nowText = queue.text(queue.now)
    end

    -- Scripts are not rolled back. These no-op writes trigger any ACL denial or out-of-memory error that a later
    -- write would. The HSET that follows them is each transition's first real write.
    function queue.beginWrites()
        queue.call('zadd', queue.meta, 'XX', '0', '')
        queue.call('zrem', queue.meta, '')
        queue.call('hdel', queue.jobs, '')
    end

    function queue.stamp()
        if not settings.layout then
            queue.call('zadd', queue.meta, LAYOUT, 'layout', queue.text(perSecond), 'units_per_second')
            settings.layout = LAYOUT
        end
    end

    -- A damaged record is treated as missing, so that it cannot abort a script halfway or block the queue.
    function queue.load(id)
        local stored = queue.call('hget', queue.jobs, 'job:' .. id)
        if not stored then
            return nil
        end
        local isJson, job = pcall(cjson.decode, stored)
        local isWhole = isJson and type(job) == 'table' and type(job.story) == 'table'
            and type(job.attempt) == 'number' and type(job.max_attempts) == 'number'
        return isWhole and job or nil
    end

    function queue.newJob(maxAttempts)
        return { attempt = 0, max_attempts = maxAttempts or queue.setting('max_attempts'), story = {} }
    end

    -- The lanes are authoritative: another program may have added or removed the job.
    function queue.stateOf(id, job)
        for _, lane in ipairs({ 'leases', 'scheduled', 'done', 'dead' }) do
            local score = queue.call('zscore', queue[lane], id)
            if score then
                return lane == 'leases' and 'claimed' or lane, score
            end
        end
        return job and job.state == 'cancelled' and 'cancelled' or 'missing'
    end

    -- The job's record with its new state, and with the event added to its history (the story field).
    function queue.recordOf(job, state, event, note)
        job.state = state
        job.story[#job.story + 1] = { at = queue.nowText, event = event, owner = job.owner, note = note }
        while #job.story > math.max(queue.setting('keep_story'), 1) do
            table.remove(job.story, 1)
        end
        return cjson.encode(job)
    end

    function queue.store(fields)
        queue.callWithAll('hset', queue.jobs, fields)
        queue.stamp()
    end

    function queue.save(id, job, state, event, note)
        queue.store({ 'job:' .. id, queue.recordOf(job, state, event, note) })
    end

    -- Returns the job if this token holds its claim. Otherwise nil, the job's state, and how the claim ended.
    function queue.heldBy(id, token)
        queue.expect(id and token, 'Give an id and a token.')
        local job = queue.load(id)
        if job and job.token == token and job.state == 'claimed' then
            return job
        end
        local ending = job and (job.token == token and 'done' or job.ended_token == token and job.ended_as)
        return nil, (queue.stateOf(id, job)), ending or ''
    end

    -- Invalidates the token, and records why, for a worker that lost the reply.
    function queue.endClaim(job, ending)
        if job.token then
            job.ended_token, job.ended_as, job.token = job.token, ending, nil
        end
    end

    -- Moves a claimed job to scheduled, and returns its due time. If another program has added the id again
    -- meanwhile, that due time is kept.
    function queue.putBack(id, due)
        local theirs = queue.call('zscore', queue.scheduled, id)
        queue.call('zadd', queue.scheduled, theirs or due, id)
        queue.call('zrem', queue.leases, id)
        return theirs or due
    end

    function queue.forgetIdempotencyKey(id)
        local key = queue.call('hget', queue.jobs, 'idempotency:' .. id)
        if key then
            queue.call('hdel', queue.jobs, 'idempotency:' .. id)
            if queue.call('hget', queue.jobs, 'id-of:' .. key) == id then
                queue.call('hdel', queue.jobs, 'id-of:' .. key)
            end
        end
    end

    function queue.forget(ids)
        local fields = {}
        for _, id in ipairs(ids) do
            queue.forgetIdempotencyKey(id)
            queue.append(fields, 'job:' .. id, 'payload:' .. id)
        end
        queue.callWithAll('hdel', queue.jobs, fields)
    end

    -- Moves claimed jobs to done or dead, and deletes the oldest jobs there beyond the retention limit.
    function queue.finish(ids, state)
        local lane, isNew, scored = queue[state], {}, {}
        for _, id in ipairs(ids) do
            isNew[id] = true
            queue.append(scored, queue.nowText, id)
        end
        queue.callWithAll('zadd', lane, scored)
        queue.callWithAll('zrem', queue.leases, ids)
        local excess = queue.call('zcard', lane) - queue.setting('keep_' .. state)
        excess = math.min(excess, #ids + LEAST_TRIMMED)
        local forgotten = {}
        for _, oldest in ipairs(excess > 0 and queue.call('zrange', lane, 0, excess - 1) or {}) do
            -- A job that has just finished is kept, so that its worker can resend the call.
            if not isNew[oldest] then
                forgotten[#forgotten + 1] = oldest
            end
        end
        queue.forget(forgotten)
        queue.callWithAll('zrem', lane, forgotten)
    end

    -- For the transitions that need no token. ARGV[3] is a call id, and the job ids start at ARGV[first].
    -- `change(id, job, state, score)` moves one job and returns its new state, or nil to leave it unchanged.
    function queue.changeEach(first, change)
        local mark, outcomes = ARGV[3], {}
        queue.batchSize(#ARGV - first + 1)
        queue.beginWrites()
        for at = first, #ARGV do
            local job = queue.load(ARGV[at]) or queue.newJob()
            local state, score = queue.stateOf(ARGV[at], job)
            local isRepeat = mark ~= '' and job.mark == mark
            job.mark = mark ~= '' and mark or nil
            local changed = isRepeat and state or change(ARGV[at], job, state, score)
            outcomes[#outcomes + 1] = { changed and 1 or 0, changed or state }
        end
        return outcomes
    end
end

