-- Adds a scheduled, retrying or dead Sidekiq job to its queue. It follows library.lua.
--
-- KEYS     schedule, retry or dead; queues; the queue's list
-- ARGV[3]  the queue's name
-- ARGV[4]  the job's JSON with its new enqueued_at and retry_count, built by the caller: cjson would alter args
-- ACL      +lpush +sadd
-- luacheck: read globals library

if not library.isUnmoved() then
    return 0
end
library.plan('set', 'SADD', KEYS[2], ARGV[3])
library.plan('list', 'LPUSH', KEYS[3], ARGV[4])
return library.move()
