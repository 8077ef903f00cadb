#include "models/history/sample_store.h"
#include "tests/models/indexes/retention_kit.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QRandomGenerator>

#include <sys/resource.h>

namespace scoreline {

using namespace history;
using namespace retention;

/// After each fault every record is present or restorable, and running again finishes.
class SweepFaultsTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QString archive() const { return m_folder->filePath("archive.jsonl"); }
    [[nodiscard]] QString restoreLine() const { return "--json restore --apply " + archive(); }
    [[nodiscard]] QString sweepLine(const QString& action = "archive") const
    {
        return "--json sweep shop:expiry --member c:* --record shop:c:* --apply --action " + action +
               (action == "archive" ? " --archive " + archive() : "");
    }

    CliRun cli(const QString& line) { return runCli(m_app, line); }
    qint64 listed() { return m_server.run("ZCARD", "shop:expiry").integer; }

    void start(QProcess& process, const QString& line) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDISCLI_AUTH", m_app.password);
        process.setProcessEnvironment(environment);
        process.start(programPath("scoreline-cli"),
                      QStringList{"-p", QString::number(m_app.endpoint.port), "--user", "app"} +
                          line.split(u' '));
        QVERIFY(process.waitForStarted());
    }

    static CliRun endOf(QProcess& process)
    {
        process.waitForFinished(60'000);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput(), process.readAllStandardError()};
    }

    /// Returns as soon as the condition holds, or the process has ended.
    static void watch(QProcess& process, const std::function<bool()>& condition)
    {
        while (!condition() && process.state() != QProcess::NotRunning) {
            process.waitForFinished(1);
        }
    }

    qint64 scriptCalls()
    {
        const QByteArray stats = m_server.run("INFO", "commandstats").bytes;
        const qsizetype at = stats.indexOf("cmdstat_evalsha:calls=");
        return at < 0 ? 0 : stats.sliced(at + 22).split(',').first().toLongLong();
    }

    /// Kills it once it has made this many script calls, which is before, amid or after a batch's steps.
    void killAfter(qint64 calls, const QString& line)
    {
        const qint64 target = scriptCalls() + calls;
        QProcess process;
        start(process, line);
        watch(process, [&] { return scriptCalls() >= target; });
        process.kill();
        process.waitForFinished();
        // The server may still be working through what it was sent.
        QTRY_VERIFY(!m_server.run("CLIENT", "LIST").bytes.contains("user=app"));
    }

    void finishAndRestore(const QByteArray& original)
    {
        QCOMPARE(cli(sweepLine()).status, 0);
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
        QCOMPARE(cli(restoreLine()).status, 0);
        QCOMPARE(digestOf(m_server), original);
    }

    TestServer m_server{allowingDebug()};
    Login m_app;
    std::optional<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_app = m_server.addUser("app", QString("~shop:* ") + typicalAppRules);
        m_folder.emplace();
    }

    void commandsFollowTheContract()
    {
        fillExpired(m_server, 3);
        const QStringList counts{"applied", "selected", "unlisted", "records_deleted", "skipped", "unknown"};
        QCOMPARE(cli(sweepLine().remove("--apply")).fields(counts), "[false,3,0,0,0,0]");
        QVERIFY(!QFile::exists(archive()));
        QCOMPARE(cli(sweepLine()).fields(counts), "[true,3,3,3,0,0]");
        QCOMPARE(cli(restoreLine().remove("--apply")).fields({"applied", "entries", "restored"}),
                 "[false,3,0]");
        QCOMPARE(cli(restoreLine() + " --read-only").failure(), "3 read-only");
        QCOMPARE(listed(), 0);
        QCOMPARE(cli(restoreLine()).fields({"applied", "restored", "skipped"}), "[true,3,0]");
        QCOMPARE(cli(restoreLine()).fields({"applied", "restored", "skipped"}), "[true,0,3]");

        const QString notes = writeFile(m_folder->filePath("notes"), "my notes\n");
        for (const QString& line :
             {sweepLine().remove("--archive " + archive()), sweepLine("delete") + " --archive " + archive(),
              sweepLine().replace(archive(), notes), restoreLine().replace(archive(), notes),
              sweepLine() + " --rate 0", sweepLine() + " --every 10ms", sweepLine() + " --count 2"}) {
            QCOMPARE(cli(line).failure(), "2 bad-input");
        }
        QCOMPARE(cli(restoreLine() + "-none").failure(), "2 storage");
        QCOMPARE(listed(), 3);
    }

    void repeatsMarksEachRunAndHaltsOnANewDoubt()
    {
        fillExpired(m_server, 3);
        SampleStore history(SampleStore::defaultPath(), m_app.endpoint.address());
        const qsizetype marksBefore = must(history.readMarks("shop:expiry")).size();
        QProcess process;
        start(process, sweepLine() + " --every 1s");
        watch(process, [&] { return listed() == 0; });
        fillExpired(m_server, 2);
        watch(process, [&] { return listed() == 0; });
        m_server.run("ZADD", "shop:expiry", 0, "c:forever", deadline, "c:1");
        const CliRun run = endOf(process);
        QCOMPARE(run.failure(), "3 safety-stop");
        QCOMPARE(run.fields({"unlisted", "archived"}), "[5,5]");
        QCOMPARE(listed(), 2);
        const QList<Mark> marks = must(history.readMarks("shop:expiry")).mid(marksBefore);
        QVERIFY(marks.size() >= 2);
        QCOMPARE(marks.first().text, "3 of 3 removed from the index, 3 records archived and deleted.");
    }

    void ctrlCEndsACadenceAtOnce()
    {
        fillExpired(m_server, 3);
        QProcess process;
        start(process, sweepLine() + " --every 1h");
        watch(process, [&] { return listed() == 0; });
        process.terminate();
        const CliRun run = endOf(process);
        QCOMPARE(run.status, 0);
        QCOMPARE(run.fields({"runs", "unlisted"}), "[1,3]");
    }

    void killedAtRandomPointsItLosesNothing()
    {
        fillExpired(m_server, 1500);
        const QByteArray original = digestOf(m_server);
        QRandomGenerator random(6);
        int cutShort = 0;
        for (int round = 0; round < 6; ++round) {
            QFile::remove(archive());
            killAfter(random.bounded(2, 2500), sweepLine());
            cutShort += listed() > 0 && listed() < 1500 ? 1 : 0;
            QCOMPARE(cli(restoreLine()).status, 0);
            QCOMPARE(digestOf(m_server), original);
        }
        QVERIFY(cutShort > 0);
        for (int round = 0; round < 3; ++round) {
            killAfter(random.bounded(2, 900), sweepLine());
        }
        QCOMPARE(cli(sweepLine()).status, 0);
        killAfter(random.bounded(2, 900), restoreLine());
        finishAndRestore(original);
    }

    void killedDeleteLeavesNoRecordWithoutItsMember()
    {
        fillExpired(m_server, 20'000);
        killAfter(3, sweepLine("delete") + " --rate 20000");
        QVERIFY(listed() > 0);
        QCOMPARE(m_server.run("KEYS", "shop:c:*").size(), listed());
        QCOMPARE(cli(sweepLine("delete")).status, 0);
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
    }

    void fullDiskLosesNothing()
    {
        fillExpired(m_server, 1200);
        const QByteArray original = digestOf(m_server);
        for (const rlim_t room : {rlim_t{10}, rlim_t{30'000}, rlim_t{150'000}}) {
            QProcess process;
            process.setChildProcessModifier([room] {
                const rlimit limit{room, room};
                setrlimit(RLIMIT_FSIZE, &limit);
            });
            start(process, sweepLine());
            const CliRun run = endOf(process);
            QCOMPARE(run.failure(), room < 150'000 ? "2 storage" : "6 storage");
            VERIFY_CONTAINS(run.errors, "cannot be written");
            QCOMPARE(listed(), room < 150'000 ? 1200 : 700);
        }
        finishAndRestore(original);
    }

    void permissionRevokedMidwayLosesNothing_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<int>("status");
        QTest::newRow("unlink") << "-unlink" << 6;
        QTest::newRow("zrem") << "-zrem" << 6;
        QTest::newRow("every key") << "resetkeys" << 6;
        QTest::newRow("the records") << "resetkeys ~shop:expiry" << 0;
    }

    void permissionRevokedMidwayLosesNothing()
    {
        QFETCH(QString, rules);
        QFETCH(int, status);
        fillExpired(m_server, 800);
        const QByteArray original = digestOf(m_server);
        Command revoke("ACL", "SETUSER", "app");
        for (const QByteArray& rule : rules.toLatin1().split(' ')) {
            revoke.add(rule);
        }
        QProcess process;
        start(process, sweepLine() + " --rate 600");
        watch(process, [&] { return listed() < 800; });
        must(m_server.admin().call(revoke));
        const CliRun run = endOf(process);
        QCOMPARE(run.status, status);
        QVERIFY(listed() > 0);
        QCOMPARE(run.json()["unlisted"].toInteger(), 800 - listed());
        QCOMPARE(m_server.run("KEYS", "shop:c:*").size(), listed());
        m_app = m_server.addUser("app", QString("~shop:* ") + typicalAppRules);
        finishAndRestore(original);
    }

    void concurrentRefreshesSurvive_data()
    {
        QTest::addColumn<QString>("action");
        QTest::newRow("archive") << "archive";
        QTest::newRow("delete") << "delete";
    }

    void concurrentRefreshesSurvive()
    {
        QFETCH(QString, action);
        fillExpired(m_server, 2000);
        // An application that edits a record, or extends it, just ahead of the sweep.
        const QByteArray touch = "local member = redis.call('ZRANGE', KEYS[1], ARGV[1], ARGV[1])[1] "
                                 "if not member then return false end "
                                 "if ARGV[2] == '0' then redis.call('ZADD', KEYS[1], 4e9, member) "
                                 "else redis.call('SET', 'shop:' .. member, ARGV[2]) end return member";
        QRandomGenerator random(6);
        QSet<QByteArray> extended;
        QHash<QByteArray, QByteArray> edited;
        QProcess process;
        start(process, sweepLine(action) + " --rate 4000");
        watch(process, [&] {
            const QByteArray value = QByteArray::number(random.bounded(2) * random.bounded(1000));
            const Reply member = m_server.run("EVAL", touch, 1, "shop:expiry", random.bounded(400), value);
            if (!member.isNil() && value == "0") {
                extended.insert(member.bytes);
            } else if (!member.isNil()) {
                edited.insert(member.bytes, value);
            }
            return false;
        });
        QCOMPARE(endOf(process).status, 0);
        QCOMPARE(cli(sweepLine(action)).status, 0);
        QVERIFY(!extended.isEmpty());
        const Names stayed = m_server.members("shop:expiry");
        QCOMPARE(QSet(stayed.begin(), stayed.end()), extended);
        QCOMPARE(m_server.run("KEYS", "shop:c:*").size(), extended.size());
        if (action == "archive") {
            QCOMPARE(cli(restoreLine()).status, 0);
            for (int number = 1; number <= 2000; ++number) {
                const QByteArray member = "c:" + QByteArray::number(number);
                QCOMPARE(m_server.run("GET", QByteArray("shop:" + member)).bytes,
                         edited.value(member, "value " + QByteArray::number(number)));
            }
        }
    }
};

SCORELINE_TEST(SweepFaultsTest);

} // namespace scoreline

#include "sweep_faults_test.moc"
