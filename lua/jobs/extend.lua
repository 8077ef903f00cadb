-- Moves a lease's deadline to now plus the given length. It never shortens the lease.
--
-- ARGV[3]  id
-- ARGV[4]  the claim's token
-- ARGV[5]  the lease's length
-- Reply    as complete.lua, and then the deadline (text; empty if the token is stale)

queue.open()
local id, lease = ARGV[3], queue.finite(ARGV[5], 'The lease must be a number.')
queue.expect(lease > 0, 'Give a lease above zero.')
local job, state, ending = queue.heldBy(id, ARGV[4])
if not job then
    return { 0, state, ending, '' }
end

queue.beginWrites()
local current = tonumber(queue.call('zscore', queue.leases, id)) or queue.now
local deadline = queue.text(math.max(queue.now + lease, current))
-- Keep only the latest renewal, or a long job's renewals would push everything else out of its history.
local latest = job.story[#job.story]
if type(latest) == 'table' and latest.event == 'extended' then
    table.remove(job.story)
end
queue.save(id, job, 'claimed', 'extended')
queue.call('zadd', queue.leases, deadline, id)
return { 1, 'claimed', '', deadline }
