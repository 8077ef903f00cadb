-- Promotes a delayed BullMQ job. Follows library.lua.
--
-- KEYS     delayed, the job's hash, wait or paused, prioritized, pc, marker, events, meta, meta-paused
-- ARGV[3]  the expected priority, or empty
-- ARGV[4]  1 if the queue is expected to be paused, or else 0
-- ACL      +exists +get +hexists +hget +hset +incr +lpush +xadd +zadd
-- luacheck: read globals library

local PRIORITY_STEP = 2 ^ 32
local id, record, list, prioritized, counter = ARGV[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5]
local marker, events, meta, pausedByBull = KEYS[6], KEYS[7], KEYS[8], KEYS[9]

if not library.isUnmoved() or redis.call('EXISTS', record) == 0 or redis.call('EXISTS', pausedByBull) == 1
    or (redis.call('HGET', record, 'priority') or '') ~= ARGV[3]
    or redis.call('HEXISTS', meta, 'paused') ~= tonumber(ARGV[4]) then
    return 0
end

local priority = tonumber(ARGV[3]) or 0
if priority == 0 then
    library.plan('list', 'LPUSH', list, id)
else
    local turn = ((tonumber(redis.call('GET', counter)) or 0) + 1) % PRIORITY_STEP
    library.plan('string', 'INCR', counter)
    library.plan('zset', 'ZADD', prioritized, string.format('%.17g', priority * PRIORITY_STEP + turn), id)
end
-- Workers block on the marker key.
if ARGV[4] == '0' then
    library.plan('zset', 'ZADD', marker, '0', '0')
end
library.plan('stream', 'XADD', events, '*', 'event', 'waiting', 'jobId', id, 'prev', 'delayed')
library.plan('hash', 'HSET', record, 'delay', '0')
return library.move()
