-- Claims the jobs that have been due longest, each with a lease.
--
-- ARGV[3]  the maximum number of jobs
-- ARGV[4]  the lease's length
-- ARGV[5]  a random string, new for each call; each job's token is this string, a dash and a number
-- ARGV[6]  the owner's name, in UTF-8
-- Reply    for each job: id, token, attempt, payload (nil if it has none), lease deadline (text)

local MAX_PASSED_OVER = 100
-- Keeps the reply small enough for a client to read. The job that exceeds this total is the last one claimed.
local MAX_PAYLOAD_BYTES = 32 * 1024 * 1024

queue.open()
local count = queue.batchSize(ARGV[3])
local lease = queue.finite(ARGV[4], 'The lease must be a number.')
queue.expect(lease > 0 and (ARGV[5] or '') ~= '' and ARGV[6], 'Give a lease above zero, a token and an owner.')
local deadline = queue.text(queue.now + lease)

-- Another program may have added an id again while it is leased. That job waits until the lease has ended.
local spare = math.min(queue.call('zcard', queue.leases), MAX_PASSED_OVER)
local due = queue.call('zrange', queue.scheduled, '-inf', queue.nowText, 'BYSCORE',
    'LIMIT', 0, count + spare, 'WITHSCORES')

local claimed, records, leases, ids, finishedAs, payloadBytes = {}, {}, {}, {}, {}, 0
for index = 1, #due, 2 do
    if #claimed == count or payloadBytes >= MAX_PAYLOAD_BYTES then
        break
    end
    local id = due[index]
    if spare == 0 or not queue.call('zscore', queue.leases, id) then
        local job, number = queue.load(id) or queue.newJob(), #claimed + 1
        finishedAs[id] = (job.state == 'done' or job.state == 'dead') and job.state or nil
        job.attempt = (finishedAs[id] or job.state == 'cancelled') and 1 or job.attempt + 1
        job.token, job.owner = ARGV[5] .. string.format('-%d', number), ARGV[6]
        job.due, job.claimed_at = due[index + 1], queue.nowText
        queue.append(records, 'job:' .. id, queue.recordOf(job, 'claimed', 'claimed'))
        queue.append(leases, deadline, id)
        local payload = queue.call('hget', queue.jobs, 'payload:' .. id)
        payloadBytes = payloadBytes + #(payload or '')
        ids[number], claimed[number] = id, { id, job.token, job.attempt, payload, deadline }
    end
end

if #claimed > 0 then
    queue.beginWrites()
    queue.store(records)
    queue.callWithAll('zadd', queue.leases, leases)
    queue.callWithAll('zrem', queue.scheduled, ids)
    for _, id in ipairs(ids) do
        if finishedAs[id] then
            queue.call('zrem', queue[finishedAs[id]], id)
        end
    end
end
return claimed
