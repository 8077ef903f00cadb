#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

namespace scoreline {

class WindowCommandsTest : public QObject {
    Q_OBJECT

    static constexpr qint64 noon = 1'797'768'000'000;

    TestServer m_server;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json window " + line); }

    CliRun asReader(const QString& line)
    {
        return runCli(m_server.addUser("reader", "~rl:a* ~rl:b* +@read"),
                      "--json --read-only --now 2026-12-20T12:00:10Z window " + line);
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        for (qint64 second = 0; second < 7; ++second) {
            m_server.run("ZADD", "rl:ann", noon + second * 1000, second);
        }
    }

    void subjects()
    {
        m_server.run("ZADD", "rl:bob", noon * 1000, "micro");
        m_server.run("ZADD", "rl:cy", noon, "hidden");
        const CliRun run = asReader("subjects rl:* --limit 5 --window 60s");
        QCOMPARE(run.fields({"total", "throttled", "unknown", "bytes_are_estimate"}), "[3,1,1,false]");
        QCOMPARE(run.column("subjects", "key"), R"(["rl:ann","rl:bob","rl:cy"])");
        QCOMPARE(run.column("subjects", "used"), "[7,1,null]");
        QCOMPARE(run.column("subjects", "retry_after_ms"), "[52000,0,null]");
        QCOMPARE(run.column("subjects", "ttl_ms"), "[-1,-1,null]");
        QCOMPARE(asReader("subjects rl:* --limit 5 --window 60s --count 1").column("subjects", "used"),
                 "[7]");
    }

    void whatIf()
    {
        const QStringList figures{"replayed", "admitted", "denied", "worst_window", "busiest_window"};
        QCOMPARE(asReader("what-if rl:ann --limit 3 --window 60s").fields(figures), "[7,3,4,3,7]");
        const CliRun shorter = asReader("what-if rl:ann --limit 2 --window 3s");
        QCOMPARE(shorter.fields(figures), "[7,5,2,2,3]");
        VERIFY_CONTAINS(shorter.fields({"notes"}), "Denied requests are missing");
        QCOMPARE(asReader("what-if rl:absent --limit 2 --window 3s").fields(figures), "[0,0,0,0,0]");
    }

    void trafficIsPreviewedFirst()
    {
        const QString line =
            "traffic rl:new --limit 5 --window 60s --shape bursty --requests 30 --over 50ms --seed 9";
        const QStringList figures{"applied", "requests", "admitted", "denied", "worst_window", "seed"};
        QCOMPARE(cli(line).fields(figures), "[false,30,0,0,0,9]");
        QCOMPARE(cli(line + " --apply --read-only").failure(), "3 read-only");
        QCOMPARE(m_server.run("EXISTS", "rl:new").integer, 0);
        QCOMPARE(cli(line + " --apply").fields(figures), "[true,30,5,25,5,9]");
        QCOMPARE(m_server.members("rl:new").size(), 5);
    }

    void compare()
    {
        const QString line = "--json window compare rl:ann --limit 5 --window 60s --connections 1";
        const CliRun run = runCli(m_server.adminLogin(), line);
        QCOMPARE(run.column("limiters", "name"),
                 R"(["sliding","fixed-window","separate-commands","multi","skewed-clocks"])");
        QCOMPARE(run.column("limiters", "worst_window"), "[5,10,5,6,5]");
        const CliRun usual = runCli(m_server.addUser("app", QString("~rl:* ") + typicalAppRules), line);
        QCOMPARE(usual.status, 0);
        QCOMPARE(usual.column("limiters", "worst_window"), "[5,10,5,null,5]");
        QCOMPARE(m_server.run("DBSIZE").integer, 1);
    }

    void resetAndUndo()
    {
        m_server.run("PEXPIRE", "rl:ann", 500'000);
        QCOMPARE(cli("reset rl:ann").fields({"applied", "removed", "undo_id"}), "[false,7,null]");
        QCOMPARE(cli("reset rl:ann --apply --role queue").failure(), "3 safety-stop");
        QCOMPARE(m_server.members("rl:ann").size(), 7);
        QCOMPARE(cli("reset rl:ann --apply").fields({"applied", "removed", "undo_id"}), "[true,7,1]");
        QCOMPARE(cli("reset rl:ann --apply").fields({"applied", "removed", "undo_id"}), "[true,0,null]");
        QCOMPARE(runCli(m_server.adminLogin(), "--json undo --apply").fields({"added"}), "[7]");
        QVERIFY(m_server.run("PTTL", "rl:ann").integer > 400'000);
    }

    void printedScriptRunsAsItIs()
    {
        const QByteArray source = runCli(m_server.adminLogin(), "window script").output.toUtf8();
        QCOMPARE(source, contentOf(sourcePath("lua/window/admit.lua")));
        QCOMPARE(cli("script").json().value("sha1").toString(), m_server.run("SCRIPT", "LOAD", source).bytes);
        QCOMPARE(m_server.run("EVAL", source, 1, "rl:own", 5, 60'000, "id").at(2).integer, 4);
    }

    void badInput_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("reason");
        const auto add = [](const char* line, const char* reason) { QTest::newRow(line) << line << reason; };
        add("subjects rl:* --limit 0 --window 60s", "A limit of 0 is out of range");
        add("subjects rl:* --limit 5 --window 60s --count=-1", "--count is out of range");
        add("what-if rl:ann --limit=-1 --window 60s", "A limit of -1 is out of range");
        add("what-if rl:ann --limit 5 --window 60", "has no unit");
        add("compare rl:ann --limit 5 --window 0s", "The window must be longer than zero");
        add("compare rl:ann --limit 5 --window=-1s", "--window");
        add("compare rl:ann --limit 5 --window 1s --skew 3", "has no unit");
        add("compare rl:ann --limit 5 --window 1s --shape wavy", "not a traffic shape");
        add("traffic rl:ann --limit 5 --window 1s --apply --requests 10001",
            "requests, 10,001, is out of range");
        add("traffic rl:ann --limit 5 --window 1s --apply --connections 0",
            "connections, 0, is out of range");
        add("traffic rl:ann --limit 5 --window 1s --apply --over 0s",
            "The traffic's duration must be longer than zero");
        add("traffic rl:ann --limit 5 --window 1 --apply --unit plain", "Traffic runs in real time");
    }

    void badInput()
    {
        QFETCH(QString, line);
        QFETCH(QString, reason);
        const CliRun run = cli(line);
        QCOMPARE(run.failure(), "2 bad-input");
        VERIFY_CONTAINS(run.errors, reason);
        QCOMPARE(m_server.members("rl:ann").size(), 7);
    }
};

SCORELINE_TEST(WindowCommandsTest);

} // namespace scoreline

#include "window_commands_test.moc"
