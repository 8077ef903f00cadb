-- Promotes a delayed Bull job. Follows library.lua.
--
-- KEYS     delayed, the job's hash, wait or paused, priority, meta-paused, meta
-- ARGV[3]  the expected priority, or empty
-- ARGV[4]  1 if the queue is expected to be paused, or else 0
-- ARGV[5]  the channel of the event
-- ACL      +exists +hexists +hget +hset +lindex +linsert +llen +lpush +rpush +zadd +zcount; +publish is optional
-- luacheck: read globals library

local id, record, list, priorities, paused, meta = ARGV[1], KEYS[2], KEYS[3], KEYS[4], KEYS[5], KEYS[6]

if redis.call('HEXISTS', meta, 'opts.maxLenEvents') == 1 then
    return redis.error_reply('SCORELINE-REFUSED BullMQ uses this queue now. Open the queue again.')
end
if not library.isUnmoved() or redis.call('EXISTS', record) == 0
    or (redis.call('HGET', record, 'priority') or '') ~= ARGV[3]
    or redis.call('EXISTS', paused) ~= tonumber(ARGV[4]) then
    return 0
end

if (tonumber(ARGV[3]) or 0) == 0 then
    library.plan('list', 'LPUSH', list, id)
else
    -- Workers pop from the right, where the prioritized jobs are kept in order.
    local asUrgent = redis.call('ZCOUNT', priorities, 0, ARGV[3])
    local lastOfThem = redis.call('LINDEX', list, redis.call('LLEN', list) - asUrgent)
    library.plan('zset', 'ZADD', priorities, ARGV[3], id)
    if lastOfThem then
        library.plan('list', 'LINSERT', list, 'BEFORE', lastOfThem, id)
    else
        library.plan('list', 'RPUSH', list, id)
    end
end
library.plan('hash', 'HSET', record, 'delay', '0')
library.move()
-- Only event listeners need this. Workers block on the list.
if not redis.acl_check_cmd or select(2, pcall(redis.acl_check_cmd, 'PUBLISH', ARGV[5], id)) then
    redis.pcall('PUBLISH', ARGV[5], id)
end
return 1
