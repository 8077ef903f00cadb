#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QProcess>

namespace scoreline {

class JobCommandsTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_files;

    CliRun job(const QString& line) { return runCli(m_server.adminLogin(), "--json job " + line); }

    /// The status, and the state that the command reports.
    QString stateAfter(const QString& line)
    {
        const CliRun run = job(line);
        return QString::number(run.status) + u' ' + run.json().value("state").toString();
    }

    QString claimToken() { return " --token " + job("claim q").json()["jobs"][0]["token"].toString(); }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void everyTransitionReportsTheState()
    {
        QCOMPARE(job("add q a --in 1h --max-attempts 2").status, 0);
        QCOMPARE(stateAfter("promote q a"), "0 scheduled");
        QString token = claimToken();
        QCOMPARE(stateAfter("extend q a --lease 1h" + token), "0 claimed");
        QCOMPARE(stateAfter("promote q a"), "1 claimed");
        QCOMPARE(stateAfter("release q a" + token), "0 scheduled");
        QCOMPARE(stateAfter("done q a" + token), "1 scheduled");
        QCOMPARE(stateAfter("fail q a --error timeout" + claimToken()), "0 scheduled");
        QCOMPARE(job("status q").fields({"scheduled", "due"}), "[1,0]");
        QCOMPARE(stateAfter("reschedule q a --at now-1s"), "0 scheduled");
        QCOMPARE(stateAfter("fail q a --error again" + claimToken()), "0 dead");
        QCOMPARE(job("status q a").fields({"state", "attempt", "last_error"}), R"(["dead",2,"again"])");
        QCOMPARE(stateAfter("cancel q a"), "0 cancelled");
        QCOMPARE(stateAfter("uncancel q a"), "0 dead");
        QCOMPARE(stateAfter("retry q a"), "0 scheduled");
        QCOMPARE(stateAfter("cancel q a"), "0 cancelled");
        QCOMPARE(stateAfter("status q a"), "0 cancelled");
        QCOMPARE(stateAfter("retry q nobody"), "1 missing");
    }

    void badInputWritesNothing_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        QTest::newRow("negative delay") << "add q a --in=-5s"
                                        << "--in";
        QTest::newRow("endless payload") << "add q a --payload-file /dev/zero"
                                         << "over the limit of 1.0 MiB";
        QTest::newRow("no payload file") << "add q a --payload-file /nowhere"
                                         << "cannot be read";
        QTest::newRow("no due time") << "reschedule q a"
                                     << "due time is missing";
        QTest::newRow("too many") << "fill q a --count 1000001 --apply"
                                  << "out of range";
        QTest::newRow("one key for all") << "fill q a --count 2 --idempotency-key k --apply"
                                         << "only the first";
        QTest::newRow("no story") << "settings q --keep-story 0"
                                  << "from 1 to 1,000";
        QTest::newRow("no program") << "work q"
                                    << "No program";
        QTest::newRow("wrong program") << "work q -- no-such-program"
                                       << "no-such-program was not found";
        QTest::newRow("no concurrency") << "work q --concurrency 0 -- true"
                                        << "out of range";
    }

    void badInputWritesNothing()
    {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const CliRun run = job(line);
        QCOMPARE(run.failure(), "2 bad-input");
        VERIFY_CONTAINS(run.errors, cause);
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
    }

    void payloadComesFromAFileByteForByte()
    {
        const QString file = writeFile(m_files.filePath("payload"), QByteArray("\0\xff\r\n", 4));
        QCOMPARE(job("add q a --payload-file " + file).status, 0);
        QCOMPARE(job("claim q").column("jobs", "payload_hex"), R"(["00ff0d0a"])");
    }

    void fillIsPreviewed()
    {
        QCOMPARE(job("fill q mail --count 3").fields({"applied", "count", "added"}), "[false,3,0]");
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
        QCOMPARE(job("fill q mail --count 3 --spread 2s --apply").fields({"applied", "added"}), "[true,3]");
        QCOMPARE(m_server.members("q"), (Names{"mail:1", "mail:2", "mail:3"}));
    }

    void settingsAreKeptWithTheQueue()
    {
        QCOMPARE(job("settings q --keep-done 7 --backoff 250ms").status, 0);
        QCOMPARE(job("settings q").fields({"keep_done", "keep_dead", "backoff_seconds"}), "[7,10000,0.25]");
    }

    void libraryQueueIsReadAndRunButTakesNoGenericWrite()
    {
        m_server.loadFixture("bullmq.resp");
        const QString key = " bull:emails:delayed ";
        const qint64 delayed = m_server.run("ZCARD", "bull:emails:delayed").integer;
        QCOMPARE(job("status" + key).fields({"done", "dead", "claimed"}), "[6,6,0]");
        QCOMPARE(job("status" + key + "21").fields({"state", "time"}),
                 R"(["scheduled","2027-01-19T09:00:00.000Z"])");
        for (const QString& line :
             {"claim" + key, "cancel" + key + "21", "work" + key + "-- true",
              "fill" + key + "x --count 2 --apply", "settings" + key + "--keep-done 1"}) {
            QCOMPARE(job(line).failure(), "3 safety-stop");
        }
        VERIFY_CONTAINS(job("promote" + key + "21 --preview").fields({"applied", "commands"}),
                        "ZREM bull:emails:delayed 21");
        QCOMPARE(job("promote" + key + "21 --read-only").failure(), "3 read-only");
        QCOMPARE(m_server.run("ZCARD", "bull:emails:delayed").integer, delayed);
        QCOMPARE(job("promote" + key + "21").fields({"applied", "state"}), R"([true,"scheduled"])");
        QCOMPARE(m_server.run("ZCARD", "bull:emails:delayed").integer, delayed - 1);
    }

    void libraryKeepsItsQueueWhenItIsEmptyOrWasForced()
    {
        m_server.run("SADD", "queues", "default");
        QCOMPARE(job("claim schedule").failure(), "3 safety-stop");
        VERIFY_CONTAINS(job("status retry").fields({"queue"}), "Sidekiq");

        m_server.run("ZADD", "rq:scheduled:mail", 1'700'000'000, "a", 1'700'000'001, "b");
        QCOMPARE(job("claim rq:scheduled:mail --force").status, 0);
        QCOMPARE(job("claim rq:scheduled:mail").failure(), "3 safety-stop");
    }

    void ownQueueThatOnlyLooksLikeALibrarysStaysUsable()
    {
        QCOMPARE(job("add flights:delayed a").status, 0);
        m_server.run("HSET", "flights:jobs", "field", "value");
        QCOMPARE(job("claim flights:delayed").column("jobs", "id"), R"(["a"])");
    }

    void workerInPythonFollowsTheLayout()
    {
        for (const QString queue : {"shop:mail", "{shop}:mail"}) {
            job("add " + queue + " a --unit s --payload hello");
            job("add " + queue + " b --payload-file " + writeFile(m_files.filePath("bad"), "\xff"));
            job("add " + queue + " c --in 1h");
            const Login login = m_server.addUser("python", "~* +@all", "secret");
            QProcessEnvironment environment = peerEnvironment();
            environment.insert("REDIS_URL", "redis://python:secret@" + login.endpoint.address());
            QProcess python;
            python.setProcessEnvironment(environment);
            python.start(systemPython(), {sourcePath("examples/worker.py"), queue});
            QVERIFY(python.waitForFinished());
            QCOMPARE(python.readAllStandardError(), "");
            QCOMPARE(python.readAllStandardOutput(), "hello\n");
            QCOMPARE(job("status " + queue).fields({"scheduled", "due", "claimed", "done"}), "[2,0,0,1]");
            VERIFY_CONTAINS(job("status " + queue + " b").json()["why"].toString(),
                            "Attempt 1 of 5 failed ('utf-8' codec");
        }
    }
};

SCORELINE_TEST(JobCommandsTest);

} // namespace scoreline

#include "job_commands_test.moc"
