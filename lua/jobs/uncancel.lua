-- Undoes a cancellation. A job that was dead is dead again, one that was claimed is due immediately, and any
-- other is scheduled as before. Its attempt count is unchanged.
--
-- ARGV[3]   a call id, as for reschedule.lua
-- ARGV[4…]  ids
-- Reply     for each job: accepted (1 or 0), its state

queue.open()

return queue.changeEach(4, function(id, job, state)
    if state ~= 'cancelled' then
        return nil
    end
    local before = tonumber(job.died_at) and 'dead' or 'scheduled'
    local score = queue.text(tonumber(job.died_at) or tonumber(job.due) or queue.now)
    job.cancellation, job.died_at = nil, nil
    queue.save(id, job, before, 'uncancelled')
    queue.call('zadd', queue[before], score, id)
    return before
end)
