-- Changes the queue's settings. Jobs beyond a lowered retention limit are deleted as more jobs finish.
--
-- ARGV[3…]  for each setting: its name, its value
-- Reply     1

queue.open()
queue.expect(#ARGV >= 4 and #ARGV % 2 == 0, 'Give names of settings, each with its value.')
for at = 3, #ARGV, 2 do
    local name, value = ARGV[at], queue.finite(ARGV[at + 1], 'A setting must be a number.')
    queue.expect(queue.DEFAULTS[name], 'There is no such setting.')
    if name == 'max_attempts' or name == 'keep_story' then
        queue.batchSize(value)
    end
    queue.expect(value >= 0 and (value % 1 == 0 or name:find('seconds')), 'A setting is negative, or not whole.')
end

queue.beginWrites()
queue.stamp()
for at = 3, #ARGV, 2 do
    queue.call('zadd', queue.meta, queue.text(tonumber(ARGV[at + 1])), ARGV[at])
end
return 1
