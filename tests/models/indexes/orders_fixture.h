#pragma once

#include "models/indexes/reconcile/index_records.h"
#include "tests/support/checks.h"

#include <QTcpServer>

namespace scoreline::orders {

using namespace indexes;

/// Order N was placed N seconds after this, in milliseconds.
inline constexpr double noon = 1'797'768'000'000;
inline constexpr const char* indexKey = "shop:orders";
inline constexpr const char* options = R"( --member "o:*" --record "shop:o:*" --score-field at --json)";

inline QByteArray member(int number)
{
    return "o:" + QByteArray::number(number);
}

inline double placed(int number)
{
    return noon + 1000.0 * number;
}

/// The hashes `shop:o:FIRST` to `shop:o:LAST`, whose field `at` is their time.
inline void addRecords(TestServer& server, int first, int last)
{
    server.run("EVAL",
               "for n = tonumber(ARGV[1]), tonumber(ARGV[2]) do redis.call('HSET', 'shop:o:' .. n, 'cents', "
               "n, 'at', "
               "string.format('%.0f', ARGV[3] + 1000 * n)) end",
               0, first, last, noon);
}

/// The members `o:FIRST` to `o:LAST`, at their time plus `offset`.
inline void addMembers(TestServer& server, int first, int last, const QByteArray& key = indexKey,
                       double offset = 0)
{
    server.run("EVAL",
               "for n = tonumber(ARGV[1]), tonumber(ARGV[2]) do redis.call('ZADD', KEYS[1], "
               "string.format('%.0f', ARGV[3] + 1000 * n), 'o:' .. n) end",
               1, key, first, last, noon + offset);
}

inline void fill(TestServer& server, int count)
{
    addRecords(server, 1, count);
    addMembers(server, 1, count);
}

inline IndexRecords recordsOf(Session& session, const QByteArray& key = indexKey,
                              const std::optional<QByteArray>& field = "at",
                              const QByteArray& record = "shop:o:*",
                              const std::optional<QByteArray>& hash = {})
{
    return {must(describeKey(session, key)), must(RecordMapping::make("o:*", record, hash)), field};
}

/// Stands for all that a sorted set holds.
inline QList<Member> contentsOf(TestServer& server, const QByteArray& key = indexKey)
{
    return membersOf(server.run("ZRANGE", key, 0, -1, "WITHSCORES"));
}

/// A cluster of one node, which owns every slot.
inline std::unique_ptr<TestServer> startCluster()
{
    // The bus takes the port plus 10,000, which may be out of range. Redis 6.2 cannot be told another.
    QStringList settings{"cluster-enabled yes"};
    if (TestServer().run("CONFIG", "GET", "cluster-port").size() > 0) {
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        settings.append(QStringLiteral("cluster-port %1").arg(probe.serverPort()));
    }
    auto server = std::make_unique<TestServer>(settings);
    Command claim("CLUSTER", "ADDSLOTS");
    for (int slot = 0; slot < 16384; ++slot) {
        claim.add(slot);
    }
    must(server->admin().call(claim));
    if (!QTest::qWaitFor([&] { return server->run("CLUSTER", "INFO").bytes.contains("cluster_state:ok"); },
                         20'000)) {
        qFatal("The cluster did not come up.");
    }
    return server;
}

} // namespace scoreline::orders
