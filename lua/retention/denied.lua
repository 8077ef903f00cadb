-- Reports which commands the user is not allowed to run, without running any.
--
-- KEYS[1]  the index
-- ARGV     the names of commands, in lower case
-- Reply    those that are denied, or nil before Redis 7.0, which has no such check

if not redis.acl_check_cmd then
    return false
end

local ARGUMENTS = {
    get = 0, type = 0, pttl = 0, unlink = 0, zscore = 1, zrem = 1, hget = 1, hdel = 1, hscan = 1, sscan = 1,
    zcount = 2, zrange = 2, lrange = 2, set = 1, rpush = 1, sadd = 1, pexpire = 1, hset = 2, zadd = 2,
}
local denied = {}
for _, command in ipairs(ARGV) do
    local count = ARGUMENTS[command]
    if count and not redis.acl_check_cmd(command, KEYS[1], unpack({ '0', '0' }, 1, count)) then
        denied[#denied + 1] = command
    end
end
return denied
