#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QFile>
#include <QStringEncoder>

namespace scoreline {

/// The `window` commands on limiters that use no sorted set, and `window test`.
class LimiterCommandsTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), line + " --json"); }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("SET", "rlflx:ann", 7, "EX", 4620);
        m_server.run("SET", "rlflx:bob", 2, "EX", 600);
        m_server.run("SET", "LIMITER/ann/5/1/hour", 2, "EX", 600);
    }

    void statusGivesWhatIsKnown()
    {
        const QStringList fields{"algorithm", "used", "remaining", "throttled"};
        QCOMPARE(cli("window status rlflx:ann").fields(fields), R"(["fixed-window",7,null,null])");
        QCOMPARE(cli("window status rlflx:ann --limit 5").fields(fields), R"(["fixed-window",7,0,true])");
        QVERIFY(cli("window status rlflx:ann --limit 5").json()["retry_after_ms"].toDouble() > 4'500'000);
        QCOMPARE(cli("window status LIMITER/ann/5/1/hour").fields(fields), R"(["fixed-window",2,3,false])");
        QCOMPARE(cli("window status rlflx:nobody --limit 5").fields(fields), R"(["fixed-window",0,5,false])");
        QCOMPARE(cli("window status rlflx:ann --burst -1").status, 2);
        VERIFY_CONTAINS(cli("window status rlflx:ann --algorithm token-bucket").output, "does not hold what");
        VERIFY_CONTAINS(cli("window status LIMITER/ann/5/1/hour --limit 9").output, "give the rule 5 per 1h");
    }

    void subjectsAreOfAnyKind()
    {
        const CliRun run = cli("window subjects * --limit 5");
        QCOMPARE(run.fields({"algorithm", "total", "throttled"}), R"(["fixed-window",3,1])");
        QCOMPARE(run.column("subjects", "used"), "[7,2,2]");
        QCOMPARE(cli("window subjects rlflx:*").fields({"total", "throttled"}), "[2,null]");
    }

    void ourLimiterNeverWritesToALibrarysKey()
    {
        QVERIFY(cli("window hit rlflx:nobody --limit 5 --window 60s --force").status != 0);
        QCOMPARE(m_server.run("EXISTS", "rlflx:nobody").integer, 0);
    }

    void resetIsPreviewedAndUndone()
    {
        QCOMPARE(cli("window reset rlflx:ann").fields({"applied", "removed", "algorithm"}),
                 R"([false,1,"fixed-window"])");
        QCOMPARE(m_server.run("EXISTS", "rlflx:ann").integer, 1);
        const CliRun reset = cli("window reset rlflx:ann --apply");
        QCOMPARE(m_server.run("EXISTS", "rlflx:ann").integer, 0);
        QCOMPARE(cli(QString("undo %1 --apply").arg(reset.json()["undo_id"].toInt())).status, 0);
        QCOMPARE(m_server.run("GET", "rlflx:ann").bytes, "7");
        QVERIFY(m_server.run("TTL", "rlflx:ann").integer > 4500);
    }

    void userIsFoundAndUnblocked()
    {
        const CliRun found = cli("window find ann");
        QCOMPARE(found.fields({"blocked", "complete"}), "[null,false]");
        QCOMPARE(found.column("limiters", "key"), R"(["rlflx:ann","LIMITER/ann/5/1/hour"])");
        QCOMPARE(cli("window unblock ann --apply").fields({"removed"}), "[0]");
        QCOMPARE(cli("window unblock ann --undecided --apply").column("keys", "key"), R"(["rlflx:ann"])");
        QCOMPARE(cli("window find ann").fields({"blocked", "retry_after_ms"}), "[false,0]");
    }

    void testTakesAScriptAsPeopleSaveIt()
    {
        const QTemporaryDir folder;
        QFile file(folder.filePath("limiter.lua"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        QString source =
            "local VARIANT = 'no ttl'\n" + contentOf(sourcePath("tests/fixtures/limiters/variants.lua"));
        file.write(QStringEncoder(QStringEncoder::Utf16LE,
                                  QStringEncoder::Flag::WriteBom)(source.replace("\n", "\r\n")));
        file.close();
        const CliRun run = cli("window test api --limit 2 --window 300ms --script " + file.fileName());
        QCOMPARE(run.status, 1);
        QCOMPARE(run.column("faults", "id"), R"(["no-ttl"])");
        QCOMPARE(m_server.run("DBSIZE").integer, 3);
    }

    void testRefusesWhatItCannotRun()
    {
        for (const char* line :
             {"--limit 5 --window 1s", "--limit 5 --window 1d -- true", "--limit 0 --window 1s -- true",
              "--window 1s -- true", "--limit 5 --window 1s --script /nowhere.lua",
              "--limit 5 --window 1s -- no-such-program"}) {
            QCOMPARE(runCli(m_server.adminLogin(), QString("window test api ") + line).status, 2);
        }
    }
};

SCORELINE_TEST(LimiterCommandsTest);

} // namespace scoreline

#include "limiter_commands_test.moc"
