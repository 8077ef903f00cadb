-- Reads one record atomically, for the archive. It writes nothing. Follows record.lua.
--
-- ARGV[3]  the maximum number of bytes to read, up to 4 MiB
-- Reply    the type, its values, a fingerprint, the record's TTL and its key's TTL (milliseconds or -1); or
--          "none"; "large" and about how many bytes; "other" and the type; "denied" and the command
-- ACL      +pttl. For a key +type, and by its type +get, +hscan, +lrange, +sscan or +zrange. For a field +hget.
--          On servers with field expiry, a hash or a field also needs +hpttl.
--          If allowed, it also uses MEMORY USAGE and HSTRLEN
-- luacheck: read globals record

local maxBytes = tonumber(ARGV[3])
if not record.key or not maxBytes or maxBytes > record.MAX_BYTES then
    return redis.error_reply('SCORELINE-INPUT Give a record and a size of at most 4 MiB.')
end

local kind, values = record.read(maxBytes)
if not record.WIDTH[kind] then
    return { kind, values }
end
if record.hidesExpiry(kind) then
    return { 'denied', 'hpttl' }
end
local ttl = record.ttl()
return { kind, values, record.fingerprint(kind, values), ttl,
    record.field and record.call('pttl', record.key) or ttl }
