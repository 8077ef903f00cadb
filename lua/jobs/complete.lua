-- Marks a claimed job as done. The token holds until the job is recovered, even past the lease's deadline.
-- Repeating the call with the same token succeeds again.
--
-- ARGV[3]  id
-- ARGV[4]  the claim's token
-- Reply    accepted (1 or 0), the job's state: scheduled, claimed, done, dead or missing

queue.open()
local id, token = ARGV[3], ARGV[4]
queue.expect(id and token, 'Give an id and a token.')

local job = queue.load(id)
if not job then
    return { 0, queue.call('zscore', queue.scheduled, id) and 'scheduled' or 'missing' }
end
if job.token ~= token then
    return { 0, job.state }
end
if job.state == 'claimed' then
    queue.beginWrites()
    queue.save(id, job, 'done', 'done')
    queue.finish(id, 'done')
end
return { 1, job.state }
