-- Schedules jobs. A known id or idempotency key adds nothing.
--
-- ARGV[3]  how many arguments each job has: 5
-- ARGV[4…] for each job: id; due, as a score or as +delay; payload; most attempts or empty;
--          idempotency key or empty
-- Reply    for each job: enqueued (1 or 0), the id that stands for it, its due time (text; empty if known)

queue.open()
queue.expect(ARGV[3] == '5' and (#ARGV - 3) % 5 == 0, 'Give 5, and then five arguments for each job.')
queue.batchSize((#ARGV - 3) / 5)

local requests = {}
for at = 4, #ARGV, 5 do
    local request = { id = ARGV[at], payload = ARGV[at + 2], idempotencyKey = ARGV[at + 4] }
    queue.expect(request.id ~= '', 'A job needs an id.')
    request.due = queue.finite(ARGV[at + 1], 'The due time must be a score or +delay.')
    if ARGV[at + 1]:sub(1, 1) == '+' then
        request.due = queue.now + request.due
    end
    request.maxAttempts = ARGV[at + 3] ~= '' and queue.batchSize(ARGV[at + 3]) or nil
    requests[#requests + 1] = request
end

-- A record alone is not enough: another program may have unlisted the job.
local function isListed(id)
    if queue.call('zscore', queue.scheduled, id) then
        return true
    end
    local job = queue.load(id)
    local lane = job and ({ claimed = queue.leases, done = queue.done, dead = queue.dead })[job.state]
    return lane and queue.call('zscore', lane, id)
end

local function knownAs(request)
    if isListed(request.id) then
        return request.id
    end
    local key = request.idempotencyKey
    local other = key ~= '' and queue.call('hget', queue.jobs, 'id-of:' .. key)
    return other and isListed(other) and other
end

queue.beginWrites()
local outcomes = {}
for index, request in ipairs(requests) do
    local id, known = request.id, knownAs(request)
    if known then
        outcomes[index] = { 0, known, '' }
    else
        queue.save(id, queue.newJob(request.maxAttempts), 'scheduled', 'enqueued')
        queue.forgetIdempotencyKey(id)
        queue.call('hset', queue.jobs, 'payload:' .. id, request.payload)
        if request.idempotencyKey ~= '' then
            queue.call('hset', queue.jobs, 'idempotency:' .. id, request.idempotencyKey,
                'id-of:' .. request.idempotencyKey, id)
        end
        queue.call('zadd', queue.scheduled, queue.text(request.due), id)
        outcomes[index] = { 1, id, queue.text(request.due) }
    end
end
return outcomes
