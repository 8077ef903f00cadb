-- Takes the jobs that are due, so that no other worker can get them. Remove a job from KEYS[2] when it is
-- done, and put it back if its lease ends first.
-- KEYS[1]  the due jobs, scored in Unix milliseconds
-- KEYS[2]  the jobs that are being worked on, scored by the end of their lease
-- ARGV[1]  the most jobs to take
-- ARGV[2]  the lease, in milliseconds
-- Returns the jobs that were taken.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local jobs = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', now, 'LIMIT', 0, ARGV[1])
for _, job in ipairs(jobs) do
  redis.call('ZADD', KEYS[2], now + ARGV[2], job)
  redis.call('ZREM', KEYS[1], job)
end
return jobs
