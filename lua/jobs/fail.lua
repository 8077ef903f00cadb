-- Ends a failed attempt. The job is retried after its backoff, or becomes dead if that was its last attempt.
-- The backoff starts at the setting backoff_seconds and doubles with each attempt, up to backoff_max_seconds.
--
-- ARGV[3]  id
-- ARGV[4]  the claim's token
-- ARGV[5]  optional: the error message, in UTF-8, at most 1,000 bytes
-- ARGV[6]  optional: a delay that overrides the backoff
-- Reply    as complete.lua, and then the new due time (text; empty unless it is scheduled again)

queue.open()
local id, cause = ARGV[3], ARGV[5] ~= '' and ARGV[5] or nil
local delay = (ARGV[6] or '') ~= '' and queue.finite(ARGV[6], 'The delay must be a number.')
queue.expect(#(cause or '') <= 1000 and (delay or 0) >= 0, 'The error is too long, or the delay is negative.')
local job, state, ending = queue.heldBy(id, ARGV[4])
if not job then
    return { 0, state, ending, '' }
end

queue.beginWrites()
queue.endClaim(job, 'failed')
job.error = cause
if job.attempt >= job.max_attempts then
    queue.save(id, job, 'dead', 'exhausted', cause)
    queue.finish({ id }, 'dead')
    return { 1, 'dead', 'failed', '' }
end

local backoff = queue.setting('backoff_seconds') * 2 ^ math.min(job.attempt - 1, 60)
delay = delay or queue.lengthOf(math.min(backoff, queue.setting('backoff_max_seconds')))
queue.save(id, job, 'scheduled', 'failed', cause)
return { 1, 'scheduled', 'failed', queue.putBack(id, queue.text(queue.now + delay)) }
