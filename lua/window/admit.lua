-- Sliding-window limiter: prunes, counts, decides, records and sets the TTL, as one atomic step.
-- The window is (now - W, now]. A denied request is not recorded.
--
-- KEYS[1]  the subject's sorted set: request id -> time
-- ARGV[1]  limit
-- ARGV[2]  W, in milliseconds (in score units if the unit is plain)
-- ARGV[3]  request id; one that is already in the window is admitted again and counts once
-- ARGV[4]  optional unit: s, ms, us, ns or plain. Default: that of the newest score, or ms for a new key
-- ARGV[5]  optional now, as a score. Default: the server's TIME
-- ARGV[6]  optional: unlink, to free a large backlog in the background. Default: prune at most 1,000 per call.
--          Not for a cluster, which does not let a script rebuild a key while its slot is migrating
-- Reply    allowed (1 or 0), used, remaining, retry after (text, in the unit of W; 0 if a slot is free),
--          pruned, now (text), repeated (1 or 0)
-- ACL      +zadd +zcount +zrange +zrem +zscore +pexpire, and +time unless now is given. ARGV[6] has no effect
--          without +unlink +pttl

local PER_SECOND = { s = 1, ms = 1e3, us = 1e6, ns = 1e9, plain = 0 }
local BATCH = 1000 -- the maximum number of members that one call removes individually
local MAX_COPIED = 10000
local MAX_CLOCK_LAG_SECONDS = 5

-- tostring keeps only 14 digits.
local function text(number)
    return string.format('%.17g', number)
end

local function isRefused(...)
    local reply = redis.pcall(...)
    return type(reply) == 'table' and reply.err ~= nil
end

-- Removing a million members blocks the server, and so does the expiry of a key that still holds them. UNLINK
-- frees them on another thread, so the key is rebuilt from its live members. Returns the number removed, or nil.
local function dropBacklog(key, start)
    local stale = redis.call('ZCOUNT', key, '-inf', start)
    if redis.call('ZCOUNT', key, '(' .. start, '+inf') > math.min(stale / 10, MAX_COPIED) then
        return nil
    end
    local ttl = redis.pcall('PTTL', key)
    -- These two no-op writes trigger any denial while the key is still intact.
    if type(ttl) ~= 'number' or isRefused('ZADD', key, 'XX', 'INCR', 0, '')
        or (ttl > 0 and isRefused('PEXPIRE', key, text(ttl))) then
        return nil
    end
    local live = redis.call('ZRANGE', key, stale, -1, 'WITHSCORES')
    if isRefused('UNLINK', key) then
        return nil
    end
    for index = 1, #live, 2 do
        redis.call('ZADD', key, live[index + 1], live[index])
    end
    if ttl >= 0 then
        redis.call('PEXPIRE', key, text(math.max(ttl, 1)))
    end
    return stale
end

local key, id = KEYS[1], ARGV[3] or ''
local limit, window = tonumber(ARGV[1]), tonumber(ARGV[2])
local unit, givenNow = ARGV[4] or '', ARGV[5] or ''
if not (limit and limit >= 1 and limit % 1 == 0 and window and window > 0 and window < 2 ^ 53) or id == '' then
    return redis.error_reply('SCORELINE-INPUT Give a whole limit and a window above zero, and a request id.')
end

-- Scripts are not rolled back, so check the permissions before the first write (Redis 7.0 and newer).
for _, write in ipairs(redis.acl_check_cmd and { 'zrem', 'pexpire' } or {}) do
    if not redis.acl_check_cmd(write, key, '0') then
        return redis.error_reply("NOPERM this user has no permissions to run the '" .. write .. "' command")
    end
end

local newest = tonumber(redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2])
if unit == '' then
    local size = newest or 1e12
    unit = size < 1e11 and 's' or size < 1e14 and 'ms' or size < 1e17 and 'us' or 'ns'
end
local perSecond, now = PER_SECOND[unit], tonumber(givenNow)
if not perSecond or (not now and (givenNow ~= '' or unit == 'plain')) then
    return redis.error_reply('SCORELINE-INPUT Give a known unit, and a number for now if it is plain.')
end
if not now then
    local time = redis.call('TIME')
    local micros = perSecond > 1e3 and time[2] or time[2] - time[2] % 1000
    now = time[1] * perSecond + micros * perSecond / 1e6
end
local width = unit == 'plain' and window or window * perSecond / 1000

-- Callers that pass their own time can arrive out of order. Without this they would miss each other's requests.
if newest and newest > now and newest - now <= math.min(width, MAX_CLOCK_LAG_SECONDS * perSecond) then
    now = newest
end
local start = now - width
local startText, nowText = text(start), text(now)

-- 1. Prune. The rest of a backlog is removed by later calls, and is never counted.
local stale = redis.call('ZRANGE', key, '-inf', startText, 'BYSCORE', 'LIMIT', 0, BATCH)
local dropped = #stale == BATCH and ARGV[6] == 'unlink' and dropBacklog(key, startText)
if #stale > 0 and not dropped then
    redis.call('ZREM', key, unpack(stale))
end

-- 2. Count
local used = redis.pcall('ZCOUNT', key, '(' .. startText, nowText)
if type(used) == 'table' then
    -- Pruning emptied the key while a cluster is migrating its slot. Its next request belongs on the other node.
    return used.err:find('non local key', 1, true)
        and redis.error_reply('TRYAGAIN Multiple keys request during rehashing of slot') or used
end

-- 3. Decide
local known = tonumber(redis.call('ZSCORE', key, id))
local repeated = known ~= nil and known > start
local allowed = repeated or used < limit

if allowed and not repeated then
    -- Redis 6.2 has no permission check for scripts. A denied PEXPIRE must not leave a key that never expires.
    if unit ~= 'plain' and not redis.acl_check_cmd then
        -- Only a script's first write is checked against the memory limit. This one is a no-op.
        redis.call('ZADD', key, 'XX', 'INCR', 0, id)
        redis.call('PEXPIRE', key, text(math.ceil(window)))
    end
    -- 4. Record
    redis.call('ZADD', key, nowText, id)
    used = used + 1
    -- 5. Expire. Plain scores are not timestamps, so such a key gets no TTL.
    if unit ~= 'plain' then
        redis.call('PEXPIRE', key, text(math.ceil(window)))
    end
end

-- A slot opens when the limit-th newest request leaves, which is not the oldest if the key is over its limit.
local retryAfter = 0
if used >= limit then
    local rank = -(limit + redis.call('ZCOUNT', key, '(' .. nowText, '+inf'))
    retryAfter = redis.call('ZRANGE', key, rank, rank, 'WITHSCORES')[2] - start
    if unit ~= 'plain' then
        retryAfter = math.max(math.ceil(retryAfter * 1000 / perSecond - 0.0005), 1)
    end
end

return { allowed and 1 or 0, used, math.max(limit - used, 0), text(retryAfter), dropped or #stale, nowText,
    repeated and 1 or 0 }
