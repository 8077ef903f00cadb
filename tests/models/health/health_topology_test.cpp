#include "models/health/overview/database_reading.h"
#include "models/health/report/measures.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_cluster.h"
#include "tests/support/tls_files.h"

namespace scoreline {

using namespace health;
using namespace std::chrono_literals;

/// Findings, capacity, hot keys and the report where there is more than one plain server.
class HealthTopologyTest : public QObject {
    Q_OBJECT

    static QString textOf(const QList<Fact>& facts)
    {
        QStringList lines;
        for (const Fact& fact : facts) {
            lines.append(fact.label + ": " + fact.text);
        }
        return lines.join(u'\n');
    }

    static double soon() { return std::floor(ScoreCodec().scoreOf(localNow() + 1h)); }

private slots:
    void eachKeyIsJudgedByItsOwnNode()
    {
        TestCluster cluster({"save 86400 1000000"});
        const Login login = cluster.adminLogin();
        TestSession session(login);
        // These tags are in the slots 3300, 7365 and 15495: one on each node.
        for (const char* key : {"{b}:queue", "{c}:queue", "{a}:queue"}) {
            must(session->client.call(Command("ZADD", key, soon(), "job")));
        }
        QCOMPARE(must(readDatabaseStatus(*session, "*", 100, {})).diagnosis.headline(),
                 "No problems found in 3 keys and 3 queues.");

        for (const auto& [name, value] :
             {std::pair{"maxmemory", "1gb"}, {"maxmemory-policy", "allkeys-lru"}}) {
            must(session->client.call(Command("CONFIG", "SET", name, value).routedBy("{a}")));
        }
        const QString node = QStringLiteral("127.0.0.1:%1").arg(cluster.process(2).port());
        const CliRun doctor = runCli(login, "--json doctor");
        QCOMPARE(doctor.column("findings", "id"), R"(["evictable"])");
        QCOMPARE(doctor.column("findings", "key"), R"(["{a}:queue"])");
        VERIFY_CONTAINS(doctor.column("findings", "evidence"), node);

        QCOMPARE(runCli(login, "--json capacity {a}:queue").fields({"maxmemory"}), "[1073741824]");
        QCOMPARE(runCli(login, "--json capacity {c}:queue").fields({"maxmemory"}), "[0]");
        const QJsonObject hot = runCli(login, "--json hot-keys").json();
        QCOMPARE(hot["keys"][0]["node"], node);
        QCOMPARE(hot["nodes"].toArray().size(), 3);

        const ReportEvidence evidence = must(gatherReport(*session, "{a}:queue", {})).evidence;
        VERIFY_CONTAINS(textOf(measures::topology(evidence)), "a cluster of 3 primaries\nIts node: " + node);
        VERIFY_CONTAINS(textOf(measures::reliability(evidence)), "Eviction: allkeys-lru");
    }

    void aReplicasSettingsAreNotTakenForThePrimarys()
    {
        TestServer primary;
        TestServer server({"save \"\""});
        server.run("ZADD", "mail:queue", soon(), "job");
        QCOMPARE(runCli(server.adminLogin(), "--json doctor").column("findings", "id"),
                 R"(["no-persistence"])");
        // It has no password for its primary, so it keeps its data and the link stays down.
        server.run("REPLICAOF", "127.0.0.1", primary.process().port());
        const CliRun doctor = runCli(server.adminLogin(), "doctor");
        QCOMPARE(doctor.status, 0);
        VERIFY_CONTAINS(doctor.output, "This server is a replica");
        TestSession session(server.adminLogin(), {});
        const ReportEvidence evidence = must(gatherReport(*session, "mail:queue", {})).evidence;
        VERIFY_CONTAINS(textOf(measures::topology(evidence)), "Server: a replica");
        VERIFY_CONTAINS(textOf(measures::reliability(evidence)), "the link to its primary is down");
    }

    void theReportSeesRealTls()
    {
        const TlsFiles files;
        const int port = unusedPort();
        const TestServer server(files.serverSettings(port));
        TestSession session(files.withTls(server.adminLogin(), port));
        VERIFY_CONTAINS(textOf(measures::security(must(gatherReport(*session, "k", {})).evidence)),
                        QStringLiteral("certificate verified\nServer's TLS: on port %1").arg(port));
    }

    void theReportNamesTheLink()
    {
        const auto said = [](const Endpoint& endpoint) {
            const ReportEvidence evidence{.endpoint = endpoint};
            return textOf(measures::security(evidence) + measures::topology(evidence));
        };
        VERIFY_CONTAINS(said({}), "connection: plain TCP, not encrypted");

        VERIFY_CONTAINS(said({.tls = TlsSettings{.verifies = false}}), "certificate is not verified");
        VERIFY_CONTAINS(said({.socketPath = "redis.sock"}), "a local Unix socket");
        VERIFY_CONTAINS(said({.sshDestination = "jump"}), "an SSH tunnel to jump, then plain TCP");
        VERIFY_CONTAINS(said({.sentinel = SentinelSettings{.primaryName = "shop"}}),
                        "the primary shop, found through Sentinel");
    }
};

SCORELINE_TEST(HealthTopologyTest);

} // namespace scoreline

#include "health_topology_test.moc"
