#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

#include <QTimer>

namespace scoreline {

class EventsCommandTest : public QObject {
    Q_OBJECT

    /// Runs the command, and calls `once` when it has subscribed.
    static CliRun runThen(TestServer& server, const QString& line, const std::function<void()>& once)
    {
        QTimer look;
        look.setSingleShot(true);
        look.callOnTimeout([&] {
            if (server.run("CLIENT", "LIST", "TYPE", "pubsub").bytes.isEmpty()) {
                look.start(20);
            } else {
                once();
            }
        });
        look.start(20);
        return runCli(server.adminLogin(), line);
    }

private slots:
    void notificationsThatAreOffAreSwitchedOnOnlyWhenAsked()
    {
        TestServer server({"notify-keyspace-events g"});
        const CliRun off = runCli(server.adminLogin(), "events --json");
        QCOMPARE(off.failure(), "3 refused");
        VERIFY_CONTAINS(off.errors, "lacks the flags E and x. Add --enable");
        QCOMPARE(runCli(server.adminLogin(), "events --enable --read-only --json").failure(), "3 read-only");
        QCOMPARE(runCli(server.adminLogin(), "events --enable --count 0 --scope shop:* --json")
                     .fields({"added_flags", "notifications_on", "channels"}),
                 "[\"Kx\",true,[\"__keyspace@0__:shop:*\"]]");
        QCOMPARE(server.run("CONFIG", "GET", "notify-keyspace-events").at(1).bytes, "gxK");
    }

    void endsAtTheCountEvenInABurst()
    {
        TestServer server({"notify-keyspace-events Ex"});
        const auto burst = [&] {
            server.run("EVAL", "for n = 1, 50 do redis.call('SET', 'k' .. n, 1, 'PX', 400) end", 0);
        };
        const CliRun run = runThen(server, "events --count 3", burst);
        QCOMPARE(run.status, 0);
        QCOMPARE(run.output.count(QRegularExpression(R"(Z  k\d+\n)")), 3);
    }

    void tellsHowLateAKeyExpired()
    {
        TestServer server({"notify-keyspace-events Ex"});
        const CliRun run = runThen(server, "events w --count 1 --json", [&] {
            server.run("ZADD", "w", 1, "a");
            server.run("PEXPIRE", "w", 2500);
        });
        QCOMPARE(run.column("events", "key_hex"), "[\"77\"]");
        QVERIFY2(run.json()["events"][0]["late_ms"].isDouble(), qPrintable(run.output));
    }

    void saysWhatItMayNotDoOrCannotTell()
    {
        TestServer server;
        const CliRun refused =
            runCli(server.addUser("app", QString("~* ") + typicalAppRules), "events --json");
        QCOMPARE(refused.failure(), "3 acl");
        VERIFY_CONTAINS(refused.errors, "+subscribe &__keyevent@0__:expired");
        const CliRun unsure = runCli(server.addUser("ear", "&* +subscribe"), "events --for 200ms --json");
        QCOMPARE(unsure.fields({"notifications_on", "total", "gaps"}), "[null,0,[]]");
        VERIFY_CONTAINS(unsure.errors, "cannot tell");
        QCOMPARE(runCli(server.adminLogin(), "events --count -1 --json").failure(), "2 bad-input");
    }
};

SCORELINE_TEST(EventsCommandTest);

} // namespace scoreline

#include "events_command_test.moc"
