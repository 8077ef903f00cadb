-- Recovers jobs whose lease has expired. Each is due immediately, or dead if that was its last attempt.
--
-- ARGV[3]  the maximum number of jobs
-- ARGV[4]  optional: only leases that ended at or before this score. Never later than now
-- Reply    how many are scheduled again, how many are dead

queue.open()
local count = queue.batchSize(ARGV[3])
local cutoff = math.min(tonumber(ARGV[4] or '') or queue.now, queue.now)

local expired = queue.call('zrange', queue.leases, '-inf', queue.text(cutoff), 'BYSCORE', 'LIMIT', 0, count)
if #expired > 0 then
    queue.beginWrites()
end

local recovered, dead = 0, 0
for _, id in ipairs(expired) do
    local job = queue.load(id) or queue.newJob()
    queue.endClaim(job, 'recovered')
    if job.attempt >= job.max_attempts then
        queue.save(id, job, 'dead', 'died')
        queue.finish({ id }, 'dead')
        dead = dead + 1
    else
        queue.save(id, job, 'scheduled', 'recovered')
        queue.putBack(id, queue.nowText)
        recovered = recovered + 1
    end
end
return { recovered, dead }
