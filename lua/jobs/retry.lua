-- Schedules dead or cancelled jobs again, due immediately and with their attempts reset.
--
-- ARGV[3]   a call id, as for reschedule.lua
-- ARGV[4…]  ids
-- Reply     for each job: accepted (1 or 0), its state

queue.open()

return queue.changeEach(4, function(id, job, state)
    if state ~= 'dead' and state ~= 'cancelled' then
        return nil
    end
    job.attempt, job.cancellation, job.died_at = 0, nil, nil
    queue.save(id, job, 'scheduled', 'retried')
    queue.call('zadd', queue.scheduled, queue.nowText, id)
    queue.call('zrem', queue.dead, id)
    return 'scheduled'
end)
