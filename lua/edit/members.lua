-- Changes members, but only those that have not changed since the caller read them.
--
-- KEYS[1]  the sorted set
-- ARGV[1]  "all": one conflict stops every edit. "each": a conflict stops only that edit
-- ARGV[2]  a TTL in milliseconds for the key if these edits create it, or empty
-- ARGV[3…] three for each edit, at most 1,000: the member; its expected score, or empty if it must be
--          absent; its new score, or empty to remove it
-- Reply    the 1-based positions of the edits that had a conflict
-- ACL      +zadd +zrem +zscore, and +zcard +pexpire with a TTL

local key, mode, ttl = KEYS[1], ARGV[1], ARGV[2]
local count = (#ARGV - 2) / 3
if (mode ~= 'all' and mode ~= 'each') or count < 0 or count > 1000 or count % 1 ~= 0 then
    return redis.error_reply('SCORELINE-INPUT Give all or each, a TTL, and up to 1000 edits of three arguments.')
end

local conflicts, added, removed = {}, {}, {}
for number = 1, count do
    local member, expected, wanted = unpack(ARGV, number * 3, number * 3 + 2)
    if tonumber(redis.call('ZSCORE', key, member) or '') ~= tonumber(expected) then
        conflicts[#conflicts + 1] = number
    elseif wanted == '' then
        removed[#removed + 1] = member
    else
        added[#added + 1] = wanted
        added[#added + 1] = member
    end
end
if mode == 'all' and #conflicts > 0 then
    return conflicts
end

-- Scripts are not rolled back. These no-op writes trigger a denial of ZADD or ZREM before either takes effect.
if #added > 0 and #removed > 0 then
    redis.call('ZADD', key, 'NX', 0, removed[1])
    local absent = ''
    while redis.call('ZSCORE', key, absent) do
        absent = absent .. '\0'
    end
    redis.call('ZREM', key, absent)
end

-- Add first, so that renaming the only member does not delete the key and lose its TTL.
if #added > 0 then
    local needsTtl = ttl ~= '' and redis.call('ZCARD', key) == 0
    if needsTtl then
        redis.call('PEXPIRE', key, ttl) -- a no-op, as the key is still absent; it triggers any denial early
    end
    redis.call('ZADD', key, unpack(added))
    if needsTtl then
        redis.call('PEXPIRE', key, ttl)
    end
end
if #removed > 0 then
    redis.call('ZREM', key, unpack(removed))
end
return conflicts
