-- Removes scheduled, claimed or dead jobs from the queue. A claim's token becomes stale. The records of the last
-- keep_dead cancelled jobs are kept, so that they can be explained and uncancelled.
--
-- ARGV[3]   a call id, as for reschedule.lua
-- ARGV[4…]  ids
-- Reply     for each job: accepted (1 or 0), its state

local LEAST_TRIMMED = 100

queue.open()
-- Cancellations are numbered. The fields cancelled:N name the jobs from cancelled-first up to cancelled-next.
local first = tonumber(queue.call('hget', queue.jobs, 'cancelled-first')) or 0
local firstNew = tonumber(queue.call('hget', queue.jobs, 'cancelled-next')) or 0
local number = firstNew

local outcomes = queue.changeEach(4, function(id, job, state, score)
    if state == 'cancelled' then
        return state
    elseif state == 'done' or state == 'missing' then
        return nil
    end
    job.due = state == 'scheduled' and score or nil
    job.died_at = state == 'dead' and score or nil
    job.cancellation = number
    queue.endClaim(job, 'cancelled')
    queue.save(id, job, 'cancelled', 'cancelled')
    queue.call('hset', queue.jobs, 'cancelled:' .. number, id, 'cancelled-next', number + 1)
    number = number + 1
    for _, lane in ipairs({ queue.scheduled, queue.leases, queue.done, queue.dead }) do
        queue.call('zrem', lane, id)
    end
    return 'cancelled'
end)

local keptFrom = math.min(number - queue.setting('keep_dead'), firstNew, first + number - firstNew + LEAST_TRIMMED)
for oldest = first, keptFrom - 1 do
    local id = queue.call('hget', queue.jobs, 'cancelled:' .. oldest)
    local job = id and queue.load(id)
    if job and job.state == 'cancelled' and job.cancellation == oldest then
        queue.forget({ id })
    end
    queue.call('hdel', queue.jobs, 'cancelled:' .. oldest)
    queue.call('hset', queue.jobs, 'cancelled-first', oldest + 1)
end
return outcomes
