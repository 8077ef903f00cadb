-- Schedules jobs. A known id or idempotency key adds nothing.
--
-- ARGV[3…] five for each job: id; due, as a score or as +delay; payload; most attempts or empty;
--          idempotency key or empty
-- Reply    for each job: enqueued (1 or 0), the id that stands for it, its due time (text; empty if known)

queue.open()
queue.expect((#ARGV - 2) % 5 == 0, 'Give five arguments for each job.')
queue.batchSize((#ARGV - 2) / 5)

local requests = {}
for at = 3, #ARGV, 5 do
    local request = { id = ARGV[at], payload = ARGV[at + 2], idempotencyKey = ARGV[at + 4] }
    queue.expect(request.id ~= '', 'A job needs an id.')
    request.due = queue.finite(ARGV[at + 1], 'The due time must be a score or +delay.')
    if ARGV[at + 1]:sub(1, 1) == '+' then
        request.due = queue.now + request.due
    end
    request.maxAttempts = ARGV[at + 3] ~= '' and queue.batchSize(ARGV[at + 3]) or nil
    requests[#requests + 1] = request
end

local function knownAs(request)
    if queue.call('zscore', queue.scheduled, request.id) or queue.load(request.id) then
        return request.id
    end
    return request.idempotencyKey ~= '' and queue.call('hget', queue.jobs, 'id-of:' .. request.idempotencyKey)
end

queue.beginWrites()
local outcomes = {}
for index, request in ipairs(requests) do
    local id, known = request.id, knownAs(request)
    if known then
        outcomes[index] = { 0, known, '' }
    else
        queue.save(id, queue.newJob(request.maxAttempts), 'scheduled', 'enqueued')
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
