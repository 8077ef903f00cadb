-- Schedules jobs. A known id or idempotency key adds nothing.
--
-- ARGV[3]  how many arguments each job has: 5 or 6
-- ARGV[4…] for each job: id; due, as a score or as +delay; payload; most attempts or empty;
--          idempotency key or empty; as the sixth, a random mark of this job's own, by which a repeated call
--          answers as the first did
-- Reply    for each job: enqueued (1 or 0), the id that stands for it, its due time (text; empty if known)

queue.open()
local width = (ARGV[3] == '5' or ARGV[3] == '6') and tonumber(ARGV[3])
queue.expect(width and (#ARGV - 3) % width == 0, 'Give 5 or 6, and then that many arguments for each job.')
queue.batchSize((#ARGV - 3) / width)

local requests = {}
for at = 4, #ARGV, width do
    local request = { id = ARGV[at], payload = ARGV[at + 2], idempotencyKey = ARGV[at + 4] }
    queue.expect(request.id ~= '', 'A job needs an id.')
    request.due = queue.text(queue.dueTime(ARGV[at + 1]))
    request.mark = width == 6 and ARGV[at + 5] ~= '' and ARGV[at + 5] or nil
    request.maxAttempts = ARGV[at + 3] ~= '' and queue.batchSize(ARGV[at + 3]) or nil
    requests[#requests + 1] = request
end

-- A record alone is not enough: another program may have unlisted the job.
local function isListed(id, job)
    if queue.call('zscore', queue.scheduled, id) then
        return true
    end
    local lane = job and ({ claimed = queue.leases, done = queue.done, dead = queue.dead })[job.state]
    return lane and queue.call('zscore', lane, id)
end

local function knownAs(request, job)
    if isListed(request.id, job) then
        return request.id
    end
    local key = request.idempotencyKey
    local other = key ~= '' and queue.call('hget', queue.jobs, 'id-of:' .. key)
    return other and isListed(other, queue.load(other)) and other
end

queue.beginWrites()
local outcomes = {}
for index, request in ipairs(requests) do
    local id, earlier = request.id, queue.load(request.id)
    local known = knownAs(request, earlier)
    if request.mark and earlier and earlier.mark == request.mark then
        outcomes[index] = { 1, id, queue.call('zscore', queue.scheduled, id) or earlier.due or request.due }
    elseif known then
        outcomes[index] = { 0, known, '' }
    else
        local job = queue.newJob(request.maxAttempts)
        job.mark = request.mark
        queue.save(id, job, 'scheduled', 'enqueued')
        queue.forgetIdempotencyKey(id)
        queue.call('hset', queue.jobs, 'payload:' .. id, request.payload)
        if request.idempotencyKey ~= '' then
            queue.call('hset', queue.jobs, 'idempotency:' .. id, request.idempotencyKey,
                'id-of:' .. request.idempotencyKey, id)
        end
        queue.call('zadd', queue.scheduled, request.due, id)
        if earlier then
            queue.call('zrem', queue.done, id)
            queue.call('zrem', queue.dead, id)
        end
        outcomes[index] = { 1, id, request.due }
    end
end
return outcomes
