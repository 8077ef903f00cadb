-- Gives jobs a new due time. It takes those that are scheduled, and those whose lease has run out.
--
-- ARGV[3]   a random mark, or empty. A job that this mark has changed is not changed again, so a call whose
--           reply was lost can be repeated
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
