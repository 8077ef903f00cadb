-- Reads the first members of a score range, bounded by bytes as well as by count. It writes nothing.
--
-- KEYS[1]  the sorted set
-- ARGV[1]  the lowest score, inclusive
-- ARGV[2]  the highest score, inclusive
-- ARGV[3]  at most this many members, up to 1,000
-- ARGV[4]  at most this many bytes of members; a larger first member is returned alone
-- Reply    members and their scores, as from ZRANGE with WITHSCORES
-- ACL      +zcount +zrange

local MOST_AT_ONCE = 8

local key, from, to = KEYS[1], ARGV[1], ARGV[2]
local most, room = tonumber(ARGV[3]), tonumber(ARGV[4])
if not tonumber(from) or not tonumber(to) or not most or most > 1000 or not room then
    return redis.error_reply('SCORELINE-INPUT Give two scores, a count of up to 1000, and a number of bytes.')
end

local rank = redis.call('ZCOUNT', key, '-inf', '(' .. from)
local last = rank + math.min(most, redis.call('ZCOUNT', key, from, to)) - 1
local found, count, largest = {}, 1, 1
while rank <= last do
    local page = redis.call('ZRANGE', key, string.format('%d', rank),
        string.format('%d', math.min(rank + count - 1, last)), 'WITHSCORES')
    for index = 1, #page, 2 do
        room = room - #page[index]
        if room < 0 and #found > 0 then
            return found
        end
        largest = math.max(largest, #page[index])
        found[#found + 1] = page[index]
        found[#found + 1] = page[index + 1]
    end
    rank = rank + count
    count = math.min(MOST_AT_ONCE, math.floor(room / largest))
    if count < 1 then
        break
    end
end
return found
