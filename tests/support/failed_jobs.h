#pragma once

#include "tests/support/test_server.h"

namespace scoreline {

/// Failed BullMQ jobs in bull:emails with the ids 1, 2 and so on, a millisecond apart until now. Job n is for
/// customer 4000 + n. Every third has a refused connection as its error, and the others an unknown mailbox.
inline void addFailedJobs(TestServer& server, int count)
{
    server.run("HSET", "bull:emails:meta", "version", "bullmq:6.9.0", "opts.maxLenEvents", 10000);
    server.run("SET", "bull:emails:id", count);
    server.run("EVAL", R"(
        for n = 1, ARGV[1] do
            local failedAt = ARGV[2] - ARGV[1] + n
            local reason = n % 3 == 0 and 'connect ECONNREFUSED 10.0.3.' .. n % 200 .. ':587'
                or '550 mailbox user' .. n .. '@example.com unavailable'
            redis.call('ZADD', 'bull:emails:failed', failedAt, n)
            redis.call('HSET', 'bull:emails:' .. n, 'name', n % 2 == 0 and 'welcome' or 'receipt',
                'data', '{"customer":' .. 4000 + n .. '}', 'opts', '{"attempts":1}', 'timestamp', failedAt - 300,
                'processedOn', failedAt - 100, 'finishedOn', failedAt, 'ats', 1, 'atm', 1, 'priority', 0, 'delay', 0,
                'failedReason', reason,
                'stacktrace', cjson.encode({'Error: ' .. reason .. '\n    at send (/app/mail.js:12:9)'}))
        end)",
               0, count, QDateTime::currentMSecsSinceEpoch());
}

} // namespace scoreline
