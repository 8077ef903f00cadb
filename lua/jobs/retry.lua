-- Schedules dead or cancelled jobs again, with all their attempts. A job is due at once, unless it was
-- cancelled while it waited: then it gets its due time back.
--
-- ARGV[3]   a mark, as for reschedule.lua
-- ARGV[4…]  ids
-- Reply     for each job: accepted (1 or 0), its state

queue.open()

return queue.changeEach(4, function(id, job, state)
    if state ~= 'dead' and state ~= 'cancelled' then
        return nil
    end
    local due = state == 'cancelled' and tonumber(job.due) or queue.now
    job.attempt, job.cancellation = 0, nil
    queue.save(id, job, 'scheduled', 'retried')
    queue.call('zadd', queue.scheduled, queue.text(due), id)
    queue.call('zrem', queue.dead, id)
    return 'scheduled'
end)
