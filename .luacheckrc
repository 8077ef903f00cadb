std = "lua51"
max_line_length = 115
read_globals = { "redis", "cjson", "KEYS", "ARGV" }

-- Each transition runs with queue.lua in front of it.
files["lua/jobs/*.lua"] = { read_globals = { "queue" } }
