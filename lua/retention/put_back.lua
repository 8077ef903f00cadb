-- Undoes the deletion of a record in a different slot from its index, after its member's score changed.
-- It overwrites nothing. Follows record.lua, and is not given the index.
--
-- ARGV[3]  the record's type
-- ARGV[4]  the key's TTL in milliseconds, or empty. 0 means that it has expired
-- ARGV[5]  the same for the field
-- ARGV[6]  "merge" to add what is missing to a hash, set or sorted set that a client has recreated; or empty
-- ARGV[7…] the values, as read.lua returns them
-- Reply    "written"; "merged"; or, with nothing done, "same", "newer" or "expired"
-- ACL      those of read.lua, +pexpire, +unlink or +hdel, and by type +set, +hset, +rpush, +sadd or +zadd
-- luacheck: read globals record

local MERGED = { hash = true, set = true, zset = true }
local kind, keyTtl, fieldTtl, merges = ARGV[3], ARGV[4], ARGV[5], ARGV[6] == 'merge'
local values = {}
for at = 7, #ARGV do
    values[at - 6] = ARGV[at]
end
local width = record.WIDTH[kind]
if not record.key or not width or #values == 0 or #values % width ~= 0 then
    return redis.error_reply('SCORELINE-INPUT Give a record, its type, two TTLs, a mode and the values.')
end

if not record.exists() then
    -- Deletes nothing. After a first write, a server at its memory limit lets a script finish.
    if record.field then
        record.call('hdel', record.key, record.field)
    else
        record.call('unlink', record.key)
    end
    return record.create(kind, values, keyTtl, fieldTtl)
end

local found, content = record.read(record.MAX_BYTES)
if found == kind and record.fingerprint(kind, content) == record.fingerprint(kind, values) then
    return 'same'
elseif found ~= kind or not merges or not MERGED[kind] then
    return 'newer'
end
local isThere, missing = {}, {}
for at = 1, #content, width do
    isThere[content[at]] = true
end
for at = 1, #values, width do
    for offset = 0, isThere[values[at]] and -1 or width - 1 do
        missing[#missing + 1] = values[at + offset]
    end
end
record.add(kind, missing)
return 'merged'
