-- Reports what the caller is not allowed to do. It writes nothing, and leaves nothing in the ACL log.
--
-- KEYS     none, because a key without write permission would get the whole script denied
-- ARGV[1]  the names of commands, in lower case, with spaces between them
-- ARGV[2…] keys
-- Reply    the commands that are denied on the first key, and the keys that cannot be passed to a script;
--          or nil before Redis 7.0, which has no such check

if not redis.acl_check_cmd then
    return false
end

-- How many arguments follow the key. Newer servers check that.
local ARGUMENTS = { pttl = 0, type = 0, unlink = 0, zcard = 0, hset = 2, zadd = 2, zcount = 2, zrange = 2 }

-- A command disabled by rename-command raises an error, which is not an ACL denial.
local function isDenied(...)
    local isKnown, isAllowed = pcall(redis.acl_check_cmd, ...)
    return isKnown and not isAllowed
end

local commands, keys = {}, {}
for at = 2, #ARGV do
    if isDenied('evalsha', 'any', '1', ARGV[at]) then
        keys[#keys + 1] = ARGV[at]
    end
end
-- On a denied key every command is denied, which says nothing about the command.
local key = ARGV[2]
if keys[1] ~= key then
    for command in ARGV[1]:gmatch('%S+') do
        if isDenied(command, key, unpack({ key, key }, 1, ARGUMENTS[command] or 1)) then
            commands[#commands + 1] = command
        end
    end
end
return { commands, keys }
