#!/usr/bin/env bash
# Decides one request with redis-cli, as a program for `window test`.
#
#     one_request.sh PORT atomic|separate
set -eu
redis() { redis-cli -h 127.0.0.1 -p "$port" --user peer --pass peer-secret --no-auth-warning "$@"; }
port=$1
if [[ $2 == atomic ]]; then
    reply=$(redis --eval "$(dirname "$0")/../../lua/window/admit.lua" "$SCORELINE_KEY" , \
        "$SCORELINE_LIMIT" "$SCORELINE_WINDOW_MS" "$SCORELINE_REQUEST_ID")
    [[ $reply == 1* ]]
else
    now=$(date +%s%3N)
    (($(redis ZCOUNT "$SCORELINE_KEY" "($((now - SCORELINE_WINDOW_MS))" +inf) < SCORELINE_LIMIT))
    printf 'ZADD %s %s %s\nPEXPIRE %s %s\n' "$SCORELINE_KEY" "$now" "$SCORELINE_REQUEST_ID" \
        "$SCORELINE_KEY" "$SCORELINE_WINDOW_MS" | redis
fi
