-- Marks claimed jobs as done. A token is valid until its job is recovered, even past the lease's deadline.
-- Repeating the call with the same token succeeds again.
--
-- ARGV[3…]  for each job: id, the claim's token
-- Reply     three items for each job: accepted (1 or 0); its state; how the token's claim ended: done,
--           failed, released, recovered, cancelled, or empty if that is not known

queue.open()
queue.expect(#ARGV >= 4 and #ARGV % 2 == 0, 'Give an id and a token.')
queue.batchSize(#ARGV / 2 - 1)

local outcomes, records, finished = {}, {}, {}
for at = 3, #ARGV, 2 do
    local id = ARGV[at]
    local job, state, ending = queue.heldBy(id, ARGV[at + 1])
    if job then
        queue.append(records, 'job:' .. id, queue.recordOf(job, 'done', 'done'))
        finished[#finished + 1], state, ending = id, 'done', 'done'
    end
    local count = #outcomes
    outcomes[count + 1], outcomes[count + 2], outcomes[count + 3] = ending == 'done' and 1 or 0, state, ending
end
if #finished > 0 then
    queue.beginWrites()
    queue.store(records)
    queue.finish(finished, 'done')
end
return outcomes
