-- Restores one record with its expiry, then adds its member to the index. Overwrites neither. Follows record.lua.
-- Across a cluster's slots it runs twice: without the index, and then without the record.
--
-- ARGV[3]  the member
-- ARGV[4]  its score
-- ARGV[5]  the record's type, or "none" if the member had no record
-- ARGV[6]  the key's TTL in milliseconds, or empty. 0 means that it has expired
-- ARGV[7]  the same for the field
-- ARGV[8…] the values, as read.lua returns them
-- Reply    the record's outcome, and 1 if the member was added. The outcome is "written"; "same" if it exists as
--          archived; "absent" if there is none; or "newer" or "expired", and then the member is not added
-- ACL      those of read.lua, +zscore +zadd +pexpire, and by type +set, +hset, +rpush, +sadd or +zadd
-- luacheck: read globals record

local member, score, kind, keyTtl, fieldTtl = ARGV[3], ARGV[4], ARGV[5], ARGV[6], ARGV[7]
local values = {}
for at = 8, #ARGV do
    values[at - 7] = ARGV[at]
end
local width = record.WIDTH[kind]
if #KEYS == 0 or not fieldTtl or not tonumber(score) or
    (kind ~= 'none' and (not width or #values == 0 or #values % width ~= 0)) then
    return redis.error_reply('SCORELINE-INPUT Give a member, its score, a type, two TTLs and the values.')
end

local function restoreRecord()
    if record.exists() then
        local found, content = record.read(record.MAX_BYTES)
        local same = found == kind and record.fingerprint(kind, content) == record.fingerprint(kind, values)
        return same and 'same' or 'newer'
    elseif kind == 'none' then
        return 'absent'
    end
    return record.create(kind, values, keyTtl, fieldTtl)
end

local lists = record.index and not record.call('zscore', record.index, member)
if lists then
    -- A no-op. Scripts are not rolled back, so a denial or out-of-memory error must occur before any write.
    record.call('zadd', record.index, 'xx', score, member)
end
local outcome = record.key and restoreRecord() or 'absent'
if lists and outcome ~= 'newer' and outcome ~= 'expired' then
    return { outcome, record.call('zadd', record.index, 'nx', score, member) }
end
return { outcome, 0 }
