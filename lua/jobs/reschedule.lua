-- Gives jobs a new due time. It applies to scheduled jobs, and to jobs whose lease has expired.
--
-- ARGV[3]   a random call id, or empty. A job is changed only once per call id, so a call whose
--           reply was lost can be resent
-- ARGV[4]   due, as a score or as +delay
-- ARGV[5…]  ids
-- Reply     for each job: accepted (1 or 0), its state

queue.open()
local due = queue.text(queue.dueTime(ARGV[4]))

return queue.changeEach(5, function(id, job, state, score)
    if state ~= 'scheduled' and not (state == 'claimed' and tonumber(score) <= queue.now) then
        return nil
    end
    if state == 'claimed' then
        queue.endClaim(job, 'recovered')
    end
    queue.save(id, job, 'scheduled', 'rescheduled', due)
    queue.call('zadd', queue.scheduled, due, id)
    queue.call('zrem', queue.leases, id)
    return 'scheduled'
end)
