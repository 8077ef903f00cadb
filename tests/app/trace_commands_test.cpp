#include "tests/support/background_cli.h"
#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/test_recording.h"

#include <QJsonArray>

namespace scoreline {

class TraceCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_server.run("ZADD", "app:mail", 4e12, "later");
        m_server.run("PEXPIRE", "app:mail", 600'000);
        BackgroundCli recording(m_server.adminLogin(),
                                "trace record app:mail --for 4s --json --output " + m_file);
        QTRY_VERIFY(m_server.run("INFO", "commandstats").bytes.contains("cmdstat_pttl"));
        runRacingProgram(m_server.adminLogin(), "racy_worker");
        m_recorded = recording.waitForEnd();
    }

    void recordSaysWhatItCostsAndNamesTheFault()
    {
        QCOMPARE(m_recorded.status, 0);
        VERIFY_CONTAINS(m_recorded.errors, "MONITOR");
        QCOMPARE(m_recorded.fields({"commands", "clients", "complete"}), "[17,3,true]");
        QCOMPARE(m_recorded.column("findings", "id") + m_recorded.column("findings", "count"),
                 R"(["double-claim"][4])");
        QCOMPARE(QFile::permissions(m_file) & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
    }

    void showNeedsNoServerAndFollowsAMember()
    {
        const CliRun all = offline({"trace", "show", m_file});
        QCOMPARE(all.json()["events"].toArray().size(), 17);
        QCOMPARE(all.json()["findings"], m_recorded.json()["findings"]);
        const CliRun life = offline({"trace", "show", m_file, "--key", "app:mail", "--member", "job:3"});
        QCOMPARE(life.column("events", "effect"), R"(["added 4 members; now 5","removed job:3; now 4"])");
        QCOMPARE(life.json()["events"][0]["client_name"].toString(),
                 monitorShowsNames(m_server) ? "producer" : "");
        QCOMPARE(offline({"trace", "show", m_file, "--key", "other"}).failure(), "2 bad-input");
    }

    void aRecordingStandsInForAConnection()
    {
        const auto membersAt = [&](const QStringList& moment) {
            return offline(QStringList{"--recording", m_file, "show", "app:mail"} + moment)
                .json()["members"]
                .toInt();
        };
        const QJsonValue added = offline({"trace", "show", m_file}).json()["events"][0];
        QCOMPARE(membersAt({}), 1);
        QCOMPARE(membersAt({"--at", QString::number(added["time_us"].toInteger())}), 5);
        QCOMPARE(offline({"--recording", m_file, "--at", "now-1h", "show", "app:mail"}).failure(),
                 "2 bad-input");
        const CliRun other = offline({"--recording", m_file, "show", "app:other"});
        QCOMPARE(other.status, 3);
        VERIFY_CONTAINS(other.errors, "does not know what app:other held");
        VERIFY_CONTAINS(offline({"--recording", m_file, "ttl", "app:mail", "1h"}).errors,
                        "A recording is read-only");
    }

    void theOverviewOfARecordingCallsNothingFine()
    {
        QCOMPARE(runCli(m_server.adminLogin(), "--json overview").column("subjects", "status"), R"(["ok"])");
        QCOMPARE(offline({"--recording", m_file, "overview"}).column("subjects", "status"), R"(["unknown"])");
    }

    void badInputIsRefusedBeforeMonitorStarts()
    {
        m_server.run("CONFIG", "RESETSTAT");
        for (const QString& line : {"--output " + m_file, "k --for 2h --output " + m_file,
                                    "k --scope other:* --output " + m_file}) {
            QVERIFY2(runCli(m_server.adminLogin(), "trace record " + line).status > 1, qPrintable(line));
        }
        VERIFY_CONTAINS(runCli(m_server.adminLogin(), "trace record k --output " + m_file + "/x").errors,
                        "could not be saved");
        QVERIFY(!m_server.run("INFO", "commandstats").bytes.contains("cmdstat_monitor"));
        QCOMPARE(offline({"trace", "show", m_file}).status, 0);
    }

    void aSubjectIsAllKeysOfAQueue()
    {
        m_server.loadFixture("bullmq.resp");
        const QByteArray key = m_server.run("KEYS", "bull:*:meta").at(0).bytes;
        const QString file = m_folder.filePath("queue.trace");
        QCOMPARE(
            runCli(m_server.adminLogin(), "trace record --subject --for 500ms --output " + file + u' ' + key)
                .status,
            0);
        const QStringList counts{"delayed", "failed", "completed"};
        const CliRun live = runCli(m_server.adminLogin(), "--json job status " + key);
        QVERIFY(live.json()["failed"].toInt() > 0);
        QCOMPARE(offline({"--recording", file, "job", "status", key}).fields(counts), live.fields(counts));
    }

private:
    static CliRun offline(const QStringList& arguments)
    {
        return runWithSecrets("scoreline-cli", QStringList{"--json"} + arguments);
    }

    TestServer m_server;
    QTemporaryDir m_folder;
    QString m_file = m_folder.filePath("race.trace");
    CliRun m_recorded;
};

SCORELINE_TEST(TraceCommandsTest);

} // namespace scoreline

#include "trace_commands_test.moc"
