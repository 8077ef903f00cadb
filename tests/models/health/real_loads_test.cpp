#include "models/base/platform/platform.h"
#include "models/health/overview/database_reading.h"
#include "tests/support/checks.h"
#include "tests/support/library_peer.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_recording.h"

#include <QScopeGuard>

namespace scoreline {

using namespace health;

/// The overview of each library's real worker, from tests/peers, while it is busy, idle and gone, and its
/// trace.
class RealLoadsTest : public QObject {
    Q_OBJECT

    static DatabaseStatus statusIn(TestSession& session)
    {
        return must(readDatabaseStatus(*session, "*", 1000, {}));
    }

    static QString subjectsText(const DatabaseStatus& status)
    {
        QStringList subjects;
        for (const Subject& subject : status.subjects) {
            subjects.append(subject.library + u' ' + kindName(subject.kind) + u' ' +
                            QString::fromUtf8(subject.name));
        }
        return subjects.join(", ");
    }

    static QString problemsText(const DatabaseStatus& status)
    {
        QStringList lines;
        for (const Finding& problem : status.problems()) {
            lines.append(problem.kind() + ": " + problem.message);
        }
        return lines.join(u'\n');
    }

    static queues::QueueStatus countsIn(const DatabaseStatus& status)
    {
        return status.subjects.value(0).counts.value_or(queues::QueueStatus());
    }

    static QByteArray answerTo(QProcess& peer, const QByteArray& order)
    {
        peer.write(order + '\n');
        return lineFrom(peer);
    }

private slots:
    void aHealthyLoadGetsNoWarning_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("script");
        QTest::addColumn<bool>("countsWorkers");
        QTest::addColumn<bool>("keepsKeysWhenIdle");

        const QString python = sourcePath("build/peers/python/bin/python");
        QTest::newRow("bullmq") << "bullmq"
                                << "node"
                                << "load_bullmq.js" << true << true;
        QTest::newRow("sidekiq") << "sidekiq"
                                 << "ruby"
                                 << "load_sidekiq.rb" << true << true;
        QTest::newRow("rq") << "rq" << python << "load_rq.py" << true << true;
        QTest::newRow("celery") << "celery" << python << "load_celery.py" << false << true;
        QTest::newRow("laravel") << "laravel"
                                 << "php"
                                 << "load_laravel.php" << false << false;
        QTest::newRow("arq") << "arq" << python << "load_arq.py" << false << true;
    }

    void aHealthyLoadGetsNoWarning()
    {
        QFETCH(const QString, library);
        QFETCH(const QString, program);
        QFETCH(const QString, script);
        QFETCH(const bool, countsWorkers);
        QFETCH(const bool, keepsKeysWhenIdle);
        if (script.endsWith(".py") && !QFile::exists(program) && qgetenv("CI") != "true") {
            QSKIP("scripts/setup needs micromamba to install this library.");
        }

        TestServer server({"save 86400 1000000"});
        TestSession session(server.adminLogin());
        const Login login = server.addUser("peer", "~* &* +@all", "peer-secret");
        QProcessEnvironment environment = peerEnvironment();
        environment.insert("PYTHONDONTWRITEBYTECODE", "1");
        TestRecording recording(server.adminLogin(), "*");
        QProcess peer;
        peer.setProcessEnvironment(environment);
        killWithParent(peer);
        peer.start(program, {sourcePath("tests/peers/" + script),
                             "redis://peer:peer-secret@" + login.endpoint.address()});
        const auto stopPeer = qScopeGuard([&] {
            peer.kill();
            peer.waitForFinished();
        });
        const QString mailQueue = library + u' ' + kindName(SubjectKind::Queue) + " mail";

        QCOMPARE(lineFrom(peer), "busy");
        const DatabaseStatus busy = statusIn(session);
        QCOMPARE(subjectsText(busy), mailQueue);
        QCOMPARE(problemsText(busy), QString());
        // A count may be unknown for some libraries, but it is never 0 while the worker runs.
        QVERIFY(countsIn(busy).workers.value_or(countsWorkers ? 0 : 1) >= 1);

        QCOMPARE(answerTo(peer, "idle"), "idle");
        if (!keepsKeysWhenIdle) {
            QTRY_COMPARE(server.run("DBSIZE").integer, 0);
        }
        const std::shared_ptr<Replay> replay = recording.replay();
        const Trace& trace = replay->trace();
        QVERIFY(trace.commandCount > 20);
        // RQ sends the ZADD of a scheduled job outside the transaction that saves the job.
        QCOMPARE(mapped(replay->findings(),
                        [&](const TraceFinding& finding) {
                            return faultId(finding.fault) + u' ' + trace.keys[finding.key].name;
                        }),
                 library == "rq" ? QList<QString>{"unpaired-write rq:scheduled:mail"} : QList<QString>());
        QVERIFY2(std::ranges::none_of(trace.keys, &TracedKey::differs), qPrintable(trace.notes().join(u' ')));
        const DatabaseStatus idle = statusIn(session);
        QCOMPARE(subjectsText(idle), keepsKeysWhenIdle ? mailQueue : QString());
        QCOMPARE(problemsText(idle), QString());
        QVERIFY(countsIn(idle).workers.value_or(countsWorkers ? 0 : 1) >= 1);

        QCOMPARE(answerTo(peer, "abandon"), "abandoned");
        const DatabaseStatus abandoned = statusIn(session);
        QCOMPARE(subjectsText(abandoned), mailQueue);
        QCOMPARE(countsIn(abandoned).waiting.value_or(-1), 3);
        QCOMPARE(countsIn(abandoned).workers.value_or(countsWorkers ? -1 : 0), 0);
    }
};

SCORELINE_TEST(RealLoadsTest);

} // namespace scoreline

#include "real_loads_test.moc"
