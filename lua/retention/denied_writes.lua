-- Reports which of the commands that restore a record the user is not allowed to run. It writes nothing.
--
-- KEYS[1]  the index
-- Reply    the names of those commands, in lower case

-- Before Redis 7.0 a command has to be tried, so each has arguments that fail on a sorted set.
local TRIALS = {
    { 'set', '', 'no option' }, { 'hset', '', '' }, { 'rpush', '' }, { 'sadd', '' }, { 'zadd', 'no score', '' },
    { 'pexpire', 'no time' }, { 'hpexpire', 'no time', 'fields', '1', '' },
}
local isIndex = redis.acl_check_cmd or redis.call('zcount', KEYS[1], '-inf', '+inf') > 0

local function isAllowed(command, ...)
    if redis.acl_check_cmd then
        local isKnown, answer = pcall(redis.acl_check_cmd, command, KEYS[1], ...)
        return isKnown and answer
    end
    local problem = isIndex and redis.pcall(command, KEYS[1], ...).err
    return problem and not problem:find("can't run this command", 1, true) and
        not problem:find('Unknown Redis command', 1, true)
end

local denied = {}
for _, trial in ipairs(TRIALS) do
    if not isAllowed(unpack(trial)) then
        denied[#denied + 1] = trial[1]
    end
end
return denied
