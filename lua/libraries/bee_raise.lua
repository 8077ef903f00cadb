-- Moves a delayed bee-queue job to waiting. The push wakes a blocked worker. Follows library.lua.
--
-- KEYS     delayed, jobs, waiting
-- ACL      +hexists +lpush
-- luacheck: read globals library

if not library.isUnmoved() or redis.call('HEXISTS', KEYS[2], ARGV[1]) == 0 then
    return 0
end
library.plan('list', 'LPUSH', KEYS[3], ARGV[1])
return library.move()
