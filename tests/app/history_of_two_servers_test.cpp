#include "models/history/history_schema.h"
#include "models/history/sample_store.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"

namespace scoreline {

using namespace history;

class HistoryOfTwoServersTest : public QObject {
    Q_OBJECT

private:
    static QString storedMembers(const PortForwarder& port)
    {
        return runCli(port.login(), "--json history k").column("samples", "members");
    }

private slots:
    void init() { QFile::remove(SampleStore::defaultPath()); }

    void eachServerKeepsItsOwn()
    {
        TestServer one;
        TestServer other;
        one.run("ZADD", "k", 1, "a");
        other.run("ZADD", "k", 1, "a", 2, "b");
        PortForwarder port(one.adminLogin());
        QCOMPARE(runCli(port.login(), "sample k").status, 0);
        port.pointAt(other.adminLogin());
        QCOMPARE(runCli(port.login(), "sample k").status, 0);
        QCOMPARE(storedMembers(port), "[2]");
        QCOMPARE(runCli(port.login(), "--json history k").column("marks", "kind"), "[]");

        one.process().stop();
        must(one.process().start());
        port.pointAt(one.adminLogin());
        QCOMPARE(runCli(port.login(), "sample k").status, 0);
        QCOMPARE(storedMembers(port), "[1,0]");
    }

    void sweepIsMarkedOnItsOwnServer()
    {
        TestServer one;
        TestServer other;
        other.run("ZADD", "k:expiry", 1'700'000'000, "a");
        PortForwarder port(one.adminLogin());
        runCli(port.login(), "sample k:expiry");
        port.pointAt(other.adminLogin());
        QCOMPARE(runCli(port.login(), "sweep k:expiry --action unlist --apply").status, 0);
        const CliRun run = runCli(port.login(), "--json history k:expiry");
        QCOMPARE(run.column("marks", "kind"), R"(["sweep"])");
        QCOMPARE(run.column("samples", "members"), "[]");
    }

    void releasedFileStaysWithTheFirstServerSeen()
    {
        TestServer one;
        TestServer other;
        PortForwarder port(one.adminLogin());
        {
            Sql released(SampleStore::defaultPath(), historyMigrations().first(1), firstHistoryVersion);
            const QString address = port.login().endpoint.address();
            must(released.run("INSERT INTO series VALUES (1, ?, '6b', NULL)", {address}));
            must(released.run(
                "INSERT INTO samples (series, time_ms, members, interval_ms) VALUES (1, ?, 7, 2000)",
                {QDateTime::currentMSecsSinceEpoch() - 60'000}));
            must(released.run("INSERT INTO watches VALUES (?, '6b', 0)", {address}));
        }
        QCOMPARE(storedMembers(port), "[7]");
        runCli(port.login(), "sample --watched");
        QCOMPARE(storedMembers(port), "[7,0]");
        port.pointAt(other.adminLogin());
        runCli(port.login(), "sample --watched");
        QCOMPARE(storedMembers(port), "[0]");
    }
};

SCORELINE_TEST(HistoryOfTwoServersTest);

} // namespace scoreline

#include "history_of_two_servers_test.moc"
