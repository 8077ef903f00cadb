-- Deletes one record, verifies that, and removes its member from the index, if neither changed since being read.
-- Follows record.lua. Across a cluster's slots it runs twice: without the index, and then without the record.
--
-- ARGV[3]  the member
-- ARGV[4]  its score when it was read
-- ARGV[5]  the fingerprint from read.lua; "none" if there was no record; empty to delete whatever is there
-- ARGV[6]  the TTL in milliseconds that the record should have by now, or -1
-- Reply    "deleted"; "absent" if there was no record to delete; or, with nothing done, "moved" (the score
--          differs), "removed" (the member is not in the index) or "changed" (the record differs)
-- ACL      those of read.lua, +zscore +zrem, and +unlink for a key or +hdel for a field
-- luacheck: read globals record

local TTL_TOLERANCE = 2000
local member, score, fingerprint, ttl = ARGV[3], tonumber(ARGV[4]), ARGV[5], tonumber(ARGV[6])
if not score or not ttl or #KEYS == 0 then
    return redis.error_reply('SCORELINE-INPUT Give a member, its score, a fingerprint and a TTL.')
end

local function isAsArchived()
    local kind, values = record.read(record.MAX_BYTES)
    if kind == 'denied' then
        error("NOPERM no permissions to run the '" .. values .. "' command", 0)
    end
    if not record.WIDTH[kind] or record.fingerprint(kind, values) ~= fingerprint then
        return false
    end
    local left = record.ttl()
    return (left < 0) == (ttl < 0) and math.abs(left - ttl) <= TTL_TOLERANCE
end

-- While a cluster migrates the slot, even reading a deleted key fails.
local function isStillThere()
    local isAnswered, answer = pcall(record.exists)
    if not isAnswered and not tostring(answer):find('non local key', 1, true) then
        error(answer, 0)
    end
    return isAnswered and answer
end

local current = record.index and tonumber(record.call('zscore', record.index, member))
if record.index and current ~= score then
    return current and 'moved' or 'removed'
end
local exists = record.key and record.exists()
if exists and fingerprint ~= '' and not isAsArchived() then
    return 'changed'
end

if exists and record.index then
    -- Scripts are not rolled back, so a denied ZREM must fail before the record is deleted.
    local absent = ''
    while record.call('zscore', record.index, absent) do
        absent = absent .. '\0'
    end
    record.call('zrem', record.index, absent)
end
if exists and record.field then
    record.call('hdel', record.key, record.field)
elseif exists then
    record.call('unlink', record.key)
end
if exists and isStillThere() then
    return 'changed'
end
if record.index then
    record.call('zrem', record.index, member)
end
return exists and 'deleted' or 'absent'
