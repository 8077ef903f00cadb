-- Renames the live sorted set to a backup name and another set to the live name: a cutover or a rollback.
-- The live name keeps its TTL. The backup has none, so that the swap can always be undone.
--
-- KEYS[1]  the live name. For a rollback it may be absent
-- KEYS[2]  the set that takes its place
-- KEYS[3]  the backup name for the live set. It must not exist
-- KEYS[4]  the note, a hash that describes the latest swap
-- ARGV[1]  an id for this swap. If the note already has it, the swap is not repeated
-- ARGV[2]  the id that the note had at the preview, or empty
-- ARGV[3]  how many more members the live set may have than its replacement, or empty for no limit
-- ARGV[4…] further fields and values for the note
-- Reply    "done", or why nothing was written: "overtaken", "gone", "taken" or "behind";
--          then 1 if a set was renamed to the backup name
-- ACL      +zcard +type +pttl +hget +hset +rename, and +persist +pexpire if a key has a TTL

local live, incoming, aside, note = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local id, seenId, maxLead = ARGV[1], ARGV[2], tonumber(ARGV[3] or '')
if #KEYS ~= 4 or #ARGV < 3 or #ARGV % 2 ~= 1 or id == '' or live == incoming or incoming == aside then
    return redis.error_reply('SCORELINE-INPUT Give four different keys, two ids, a lead, and fields with values.')
end

-- Like redis.call, but a denial names the command, which Redis 6.2 and 7.0 do not.
local function call(command, ...)
    local reply = redis.pcall(command, ...)
    if type(reply) == 'table' and reply.err then
        local denied = reply.err:find("can't run this command", 1, true)
        error(denied and "NOPERM no permissions to run the '" .. command .. "' command" or reply.err, 0)
    end
    return reply
end

local notedId = call('hget', note, 'id') or ''
if notedId == id then
    return { 'done', call('hget', note, 'has_aside') == '1' and 1 or 0 }
elseif notedId ~= seenId then
    return { 'overtaken', 0 }
end

-- ZCARD also fails on a key of another type.
local liveSize, incomingSize = call('zcard', live), call('zcard', incoming)
if incomingSize == 0 then
    return { 'gone', 0 }
elseif call('type', aside).ok ~= 'none' then
    return { 'taken', 0 }
elseif maxLead and liveSize - incomingSize > maxLead then
    return { 'behind', 0 }
end

-- Scripts are not rolled back. These no-op writes trigger any denial before the first rename.
local liveTtl, incomingTtl = call('pttl', live), call('pttl', incoming)
call('rename', incoming, incoming)
if liveTtl >= 0 or incomingTtl >= 0 then
    call('persist', aside)
end
if liveTtl >= 0 then
    call('pexpire', aside, 1)
end

local hasAside = liveSize > 0 and 1 or 0
call('hset', note, 'id', id, 'incoming', incoming, 'aside', aside, 'has_aside', hasAside,
    'members', incomingSize, unpack(ARGV, 4))
if liveSize > 0 then
    call('rename', live, aside)
end
call('rename', incoming, live)
if liveTtl >= 0 then
    call('persist', aside)
    call('pexpire', live, string.format('%d', math.max(liveTtl, 1)))
elseif incomingTtl >= 0 then
    call('persist', live)
end
return { 'done', hasAside }
