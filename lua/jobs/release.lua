-- Releases a claimed job. It returns to its old place in the queue, and the attempt does not count.
--
-- ARGV[3]  id
-- ARGV[4]  the claim's token
-- Reply    as complete.lua, and then the due time (text; empty if the token is stale)

queue.open()
local id = ARGV[3]
local job, state, ending = queue.heldBy(id, ARGV[4])
if not job then
    return { 0, state, ending, '' }
end

queue.beginWrites()
local due = queue.text(math.min(queue.now, tonumber(job.due) or queue.now))
job.attempt = job.attempt - 1
queue.endClaim(job, 'released')
queue.save(id, job, 'scheduled', 'released')
return { 1, 'scheduled', 'released', queue.putBack(id, due) }
