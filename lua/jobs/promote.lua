-- Makes scheduled jobs due now. A job that is already due keeps its place.
--
-- ARGV[3]   a call id, as for reschedule.lua
-- ARGV[4…]  ids
-- Reply     for each job: accepted (1 or 0), its state

queue.open()

return queue.changeEach(4, function(id, job, state, score)
    if state ~= 'scheduled' then
        return nil
    end
    if tonumber(score) > queue.now then
        queue.save(id, job, 'scheduled', 'promoted')
        queue.call('zadd', queue.scheduled, queue.nowText, id)
    end
    return 'scheduled'
end)
