#pragma once

#include "models/server/redis/info_fields.h"
#include "tests/support/test_server.h"

namespace scoreline {

/// The bytes sent to all clients since the server started or its statistics were reset.
inline qint64 bytesSentBy(TestServer& server)
{
    return infoFieldsOf(server.run("INFO", "stats").bytes).value("total_net_output_bytes").toLongLong();
}

/// `command` must be lowercase.
inline qint64 callsOf(TestServer& server, const QByteArray& command)
{
    const QByteArray line =
        infoFieldsOf(server.run("INFO", "commandstats").bytes).value("cmdstat_" + command);
    return line.split(',').first().split('=').last().toLongLong();
}

/// Members of this size each, a millisecond apart from 2026-12-20 12:00 UTC on.
inline void addLargeMembers(TestServer& server, const QByteArray& key, int count, int bytes)
{
    const QByteArray filler(bytes, 'x');
    for (int number = 1; number <= count; ++number) {
        server.run("ZADD", key, 1'797'768'000'000 + number, QByteArray(QByteArray::number(number) + filler));
    }
}

/// Sidekiq's jobs j1, j2 and so on, of 5 KB each, that wait for a retry.
inline void addSidekiqRetries(TestServer& server, int count)
{
    server.run("SADD", "queues", "mail");
    server.run("EVAL",
               R"(local text = string.rep('x', 5000)
                  for n = 1, ARGV[1] do
                      redis.call('ZADD', 'retry', 3797768000 + n, '{"class":"Mail","queue":"mail","args":["' .. text ..
                          '"],"retry":true,"retry_count":3,"jid":"j' .. n .. '"}')
                  end)",
               0, count);
}

} // namespace scoreline
