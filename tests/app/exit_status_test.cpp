#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/fake_server.h"

namespace scoreline {

class ExitStatusTest : public QObject {
    Q_OBJECT

private:
    void fillIndex(int count)
    {
        m_server.run("EVAL", "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], n, n) end", 1, "index",
                     count);
    }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void mistakesAndRefusalsWriteNothing_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("failure");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* line, const char* failure, const char* words) {
            QTest::newRow(line) << line << failure << words;
        };
        row("frobnicate", "2 bad-input", "Give one of these commands");
        row("show", "2 bad-input", "KEY is required");
        row("show k --colour", "2 bad-input", "no option --colour");
        row("show k --from lately", "2 bad-input", "--from: \"lately\" is not a time");
        row("show k --count many", "2 bad-input", "not a whole number");
        row("show k --unit days", "2 bad-input", "Use s, ms, us, ns or plain");
        row("show k --patterns no-such-file", "2 bad-input", "cannot be read");
        row("histogram k --bins 0", "2 bad-input", "from 1 to 10,000");
        row("window hit k", "2 bad-input", "Give --limit and --window");
        row("window hit k --limit 0 --window 1s", "2 bad-input", "out of range");
        row("window hit k --limit 5 --window 60", "2 bad-input", "60s or 60ms");
        row("job add k a --in 1s --at now", "2 bad-input", "Give one of them");
        row("job claim k --lease 0s", "2 bad-input", "longer than zero");
        row("sweep k --action delete --apply", "2 bad-input", "enter a record key pattern");
        row("sample k --every 1ms", "2 bad-input", "10ms to 24h");
        row("job add text a", "3 wrong-type", "text holds a string");
        row("job add k a --read-only", "3 read-only", "Allow writes");
        row("job add k a --scope shop:* --scope other", "3 out-of-scope", "shop:*, other");
        row("job add k a --now now-5m", "3 safety-stop", "add --force");
        row("job add k a --role window", "3 safety-stop", "Rate window");
    }

    void mistakesAndRefusalsWriteNothing()
    {
        QFETCH(QString, line);
        QFETCH(QString, words);
        m_server.run("SET", "text", "x");
        const CliRun run = runCli(m_server.adminLogin(), "--json " + line);
        QTEST(run.failure(), "failure");
        VERIFY_CONTAINS(run.errors, words);
        VERIFY_CONTAINS(run.json().value("error")["message"].toString(), words);
        QCOMPARE(m_server.run("DBSIZE").integer, 1);
    }

    void helpIsNoError()
    {
        const CliRun run = runCli(m_server.adminLogin(), "job add --help");
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.output, "--idempotency-key");
    }

    void refusedLoginOrRuleIs3()
    {
        Login login = m_server.addUser("app", "~shop:* +@read");
        QCOMPARE(runCli(login, "--json show other").failure(), "3 acl");
        QCOMPARE(runCli(login, "--json job add shop:q a").failure(), "3 acl");
        login.password = "hunter2";
        const CliRun run = runCli(login, "--json keys");
        QCOMPARE(run.failure(), "3 login");
        QVERIFY(!(run.output + run.errors).contains("hunter2"));
    }

    void passwordInAUrlIsUsedAndNeverRepeated()
    {
        Login login = m_server.addUser("app", "~* +@read", "a/b:c@d#e%f g");
        login.password.clear();
        const QString url = "\"redis://app:a/b:c@d#e%f g@" + login.endpoint.address() + u'"';
        QCOMPARE(runCli(login, "keys -u " + url).status, 0);
        for (const QString& line :
             QStringList{"keys " + url, "keys --url=" + url, "keys -u " + url + " -u " + url}) {
            const CliRun run = runCli(login, line);
            QCOMPARE(run.status, 2);
            QVERIFY2(!run.errors.contains("c@d"), qPrintable(run.errors));
        }
    }

    void noConnectionIs4()
    {
        const FakeServer silent;
        QCOMPARE(runCli(silent.login(), "--json --timeout 100ms job add q a").failure(), "4 connection");
        TestServer stopped;
        stopped.process().stop();
        const CliRun run = runCli(stopped.adminLogin(), "keys");
        QCOMPARE(run.status, 4);
        QCOMPARE(run.output, "");
        VERIFY_CONTAINS(run.errors, "Start the server");
    }

    void lostWriteIs5()
    {
        LossyProxy proxy(m_server.adminLogin());
        proxy.loseReplyTo("EVAL");
        const CliRun run = runCli(proxy.login(), "--json window hit w --limit 5 --window 60s --id mine");
        QCOMPARE(run.failure(), "5 unknown-outcome");
        VERIFY_CONTAINS(run.errors, "Check whether the member mine exists");
        QCOMPARE(m_server.members("w"), Names{"mine"});
    }

    void interruptedSweepIs6AndAnotherRunFinishes()
    {
        fillIndex(1200);
        LossyProxy proxy(m_server.adminLogin());
        // The second batch starts with a read of the ranks 0 to 499.
        proxy.loseReplyTo("\r\n$1\r\n0\r\n$3\r\n499\r\n", 1);
        const QString sweep = "--json sweep index --action unlist --cutoff 5000 --apply";
        const CliRun run = runCli(proxy.login(), sweep);
        QCOMPARE(run.failure(), "6 connection");
        QCOMPARE(run.fields({"selected", "unlisted"}), "[1200,500]");
        QCOMPARE(runCli(proxy.login(), sweep).fields({"selected", "unlisted"}), "[700,700]");
    }
};

SCORELINE_TEST(ExitStatusTest);

} // namespace scoreline

#include "exit_status_test.moc"
