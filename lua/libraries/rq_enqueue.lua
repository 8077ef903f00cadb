-- Puts a scheduled RQ job in its queue. It follows library.lua.
--
-- KEYS     the scheduled registry, the job's hash, the queue's list, rq:queues
-- ARGV[3]  the queue's name
-- ARGV[4]  the time, as RQ writes it
-- ARGV[5]  how many seconds the job may wait in the queue, or 0
-- ARGV[6]  RPUSH, or LPUSH for the front
-- ACL      +exists +expire +hset +lpush +rpush +sadd
-- luacheck: read globals library

local record, list, queues = KEYS[2], KEYS[3], KEYS[4]

if not library.isUnmoved() or redis.call('EXISTS', record) == 0 then
    return 0
end
library.plan('set', 'SADD', queues, list)
library.plan('hash', 'HSET', record, 'status', 'queued', 'origin', ARGV[3], 'enqueued_at', ARGV[4])
if ARGV[5] ~= '0' then
    library.plan('hash', 'EXPIRE', record, ARGV[5])
end
library.plan('list', ARGV[6] == 'LPUSH' and 'LPUSH' or 'RPUSH', list, ARGV[1])
return library.move()
