-- Schedules jobs. A job whose id or idempotency key already exists is skipped.
--
-- ARGV[3]  how many arguments each job has: 5 or 6
-- ARGV[4…] for each job: id; due, as a score or as +delay; payload; maximum attempts or empty;
--          idempotency key or empty; as the sixth, a random call id for this job, so that a resent call
--          returns the same reply as the first
-- Reply    for each job: enqueued (1 or 0), its id or the existing job's, its due time (text; empty if skipped)

queue.open()
local width = (ARGV[3] == '5' or ARGV[3] == '6') and tonumber(ARGV[3])
queue.expect(width and (#ARGV - 3) % width == 0, 'Give 5 or 6, and then that many arguments for each job.')
queue.batchSize((#ARGV - 3) / width)

local requests = {}
for at = 4, #ARGV, width do
    local request = { id = ARGV[at], payload = ARGV[at + 2], idempotencyKey = ARGV[at + 4] }
    queue.expect(request.id ~= '', 'A job needs an id.')
    request.due = ARGV[at + 1] == '+0' and queue.nowText or queue.text(queue.dueTime(ARGV[at + 1]))
    request.mark = width == 6 and ARGV[at + 5] ~= '' and ARGV[at + 5] or nil
    request.maxAttempts = ARGV[at + 3] ~= '' and queue.batchSize(ARGV[at + 3]) or nil
    requests[#requests + 1] = request
end

-- A record alone is not enough: another program may have removed the job from its lane.
local function isListed(id, job)
    if queue.call('zscore', queue.scheduled, id) then
        return true
    end
    local lane = job and ({ claimed = queue.leases, done = queue.done, dead = queue.dead })[job.state]
    return lane and queue.call('zscore', lane, id)
end

-- Nothing is written until the end, so these track the jobs that this call has accepted so far.
local newIds, newKeys = {}, {}

local function knownAs(request, job)
    if newIds[request.id] or isListed(request.id, job) then
        return request.id
    end
    local key = request.idempotencyKey
    local other = key ~= '' and queue.call('hget', queue.jobs, 'id-of:' .. key)
    return newKeys[key] or other and isListed(other, queue.load(other)) and other
end

local outcomes, fields, listings, replaced = {}, {}, {}, {}
for index, request in ipairs(requests) do
    local id, key, earlier = request.id, request.idempotencyKey, queue.load(request.id)
    local known = knownAs(request, earlier)
    if request.mark and earlier and earlier.mark == request.mark then
        outcomes[index] = { 1, id, queue.call('zscore', queue.scheduled, id) or earlier.due or request.due }
    elseif known then
        outcomes[index] = { 0, known, '' }
    else
        local job = queue.newJob(request.maxAttempts)
        job.mark, newIds[id] = request.mark, true
        queue.append(fields, 'job:' .. id, queue.recordOf(job, 'scheduled', 'enqueued'))
        queue.append(fields, 'payload:' .. id, request.payload)
        if key ~= '' then
            newKeys[key] = id
            queue.append(fields, 'idempotency:' .. id, key)
            queue.append(fields, 'id-of:' .. key, id)
        end
        queue.append(listings, request.due, id)
        replaced[#replaced + 1] = earlier and id
        outcomes[index] = { 1, id, request.due }
    end
end

queue.beginWrites()
for _, id in ipairs(replaced) do
    -- Stored first, so that a denied HSET ends the script before anything is removed.
    queue.store({ 'payload:' .. id, queue.call('hget', queue.jobs, 'payload:' .. id) or '' })
    queue.forgetIdempotencyKey(id)
    queue.call('zrem', queue.done, id)
    queue.call('zrem', queue.dead, id)
end
if #listings > 0 then
    queue.store(fields)
    queue.callWithAll('zadd', queue.scheduled, listings)
end
return outcomes
