#include "models/base/values/raw_json.h"
#include "models/queues/actions/queue_actions.h"
#include "tests/models/queues/library_support.h"

namespace scoreline {

using namespace queues;

/// What only Bull and BullMQ do, against their real producers and workers.
class LibraryBullWaysTest : public QObject {
    Q_OBJECT

    static void addBoth()
    {
        QTest::addColumn<QString>("library");
        QTest::newRow("bullmq") << "bullmq";
        QTest::newRow("bull") << "bull";
    }

private slots:
    void runNowHonoursPauseAndPriority_data() { addBoth(); }

    void runNowHonoursPauseAndPriority()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        const QByteArray first = peer.add(0, R"({"n":1})", R"("priority":1)");
        const QByteArray last = peer.add(0, R"({"n":3})", R"("priority":9)");
        const QByteArray id = peer.add(anHour, R"({"n":2})", R"("priority":5)");
        SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        const JobActionPlan beforePause = queue.plan(id);
        peer.sendToPeer("pause");
        peer.sendToPeer("work");

        QVERIFY(queue.source->libraryTitle().startsWith(library + " queue", Qt::CaseInsensitive));
        QVERIFY(SeenQueue(server.adminLogin(), peer.scheduledKey())
                    .plan(id)
                    .cautions.contains("The queue is paused."));
        QCOMPARE(must(queue.run(beforePause)).counts.changed, 1);
        TRY_CONTAINS(queue.why(id), "1 job is ahead of it. The queue is paused. 1 worker is connected.");
        QCOMPARE(queue.job(id).time, std::nullopt);
        QCOMPARE(queue.readyIds(), Names({first, id, last}));
        QCOMPARE(peer.ran(), Names());

        const std::optional<qint64> finished = queue.status().finishedSoFar;
        peer.sendToPeer("resume");
        TRY_EQUAL(peer.ran(), Names({R"({"n":1})", R"({"n":2})", R"({"n":3})"}));
        TRY_EQUAL(queue.status().finishedSoFar, *finished + 3);
    }

    void aRateLimitAndALostLockAreNamed_data() { addBoth(); }

    void aRateLimitAndALostLockAreNamed()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        peer.sendToPeer("limit");
        peer.add(0, "{}");
        const QByteArray limited = peer.add(0, "{}");
        peer.sendToPeer("work");
        const SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        TRY_CONTAINS(queue.why(limited), " is rate limited");

        // What a killed worker leaves once its lock has expired.
        const QByteArray stem = peer.scheduledKey().chopped(7);
        server.run("DEL", stem + "delayed", stem + "wait");
        server.run("LPUSH", stem + "active", limited);
        VERIFY_CONTAINS(queue.why(limited), "Its lock is missing");
        TRY_EQUAL(queue.status().expiredLeases, 1);
    }

    void aParentWaitsForItsChildren()
    {
        TestServer server;
        LibraryPeer peer(server, "bullmq");
        peer.sendToPeer("limitConcurrency");
        const QByteArray parent = peer.sendToPeer("addParent", R"("data":{"hang":true})");
        peer.sendToPeer("work");
        const SeenQueue queue(server.addUser("reader", QString("~* ") + readerRules), peer.scheduledKey());
        TRY_EQUAL(queue.lanes(), "Delayed 0, Waiting 0, Waiting children 1, Active 1, Completed 0, Failed 0");
        QCOMPARE(queue.status().due, 0);
        VERIFY_CONTAINS(queue.why(parent), "It is waiting for other jobs. 1 of its children has not "
                                           "finished. The queue is at its concurrency limit of 1.");
        TRY_CONTAINS(queue.why(parent), "A worker checked for stalled jobs");
        VERIFY_CONTAINS(queue.why(parent),
                        "Cannot tell whether a worker is connected: reader is not allowed to run CLIENT");
    }
};

/// What only bee-queue, Sidekiq or RQ does, against its real producer and worker.
class LibraryWaysTest : public QObject {
    Q_OBJECT

private slots:
    void somethingMustMoveDueJobsOn_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("lack");
        QTest::newRow("bee-queue") << "bee-queue"
                                   << "No process with activateDelayedJobs";
        QTest::newRow("rq") << "rq"
                            << "No scheduler is running";
    }

    void somethingMustMoveDueJobsOn()
    {
        QFETCH(QString, library);
        QFETCH(QString, lack);
        TestServer server;
        LibraryPeer peer(server, library);
        const QByteArray id = peer.add(anHour);
        // bee-queue does not delay a job whose time passes before it is saved.
        const QByteArray late = peer.add(1000);
        SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        TRY_CONTAINS(queue.why(late), " late.");
        VERIFY_CONTAINS(queue.why(late), lack);
        VERIFY_CONTAINS(queue.status().obstacles.join(u' '), lack);
        QCOMPARE(queue.status().due, 1);
        peer.add(0);
        VERIFY_CONTAINS(queue.why(late), "late. 1 job is ahead of it.");
        QVERIFY(!queue.plan(id).cautions.join(u' ').contains(lack));
        peer.sendToPeer("schedule");
        QVERIFY(!queue.why(id).contains(lack));
    }

    void sidekiqNamesAQueueThatNobodyHears()
    {
        TestServer server;
        LibraryPeer peer(server, "sidekiq");
        const QByteArray heard = peer.add(anHour);
        const QByteArray unheard = peer.add(0, "{}", R"("queue":"low")");
        peer.sendToPeer("work");
        const SeenQueue queue(server.addUser("reader", QString("~* ") + readerRules), "schedule");
        VERIFY_CONTAINS(queue.why(unheard), "No Sidekiq process listens to the queue low.");
        QCOMPARE(queue.status().obstacles, QStringList{"No Sidekiq process listens to the queue low. Those "
                                                       "that are running serve only mail:{eu} west."});
        VERIFY_CONTAINS(queue.why(heard), "1 worker is connected.");
        peer.sendToPeer("quiet");
        VERIFY_CONTAINS(queue.why(heard), "is quiet and takes no new jobs");
    }

    void sidekiqRunsARetryAndADeadJobNow()
    {
        TestServer server;
        LibraryPeer peer(server, "sidekiq");
        const QByteArray id = peer.add(0, R"({"fail":true})", R"("retries":1)");
        peer.sendToPeer("work");
        TRY_EQUAL(server.members("retry").size(), 1);
        SeenQueue queue(server.adminLogin(), "retry");
        const Job retrying = queue.job(id);
        VERIFY_CONTAINS(retrying.why, "Its last attempt failed with “RuntimeError: upstream 503”.");
        QCOMPARE(retrying.name, "SendJob");
        QCOMPARE(retrying.maxAttempts, 2);
        must(queue.run(queue.plan(id)));
        // A run by hand uses up no attempt, so the job waits for its one retry again.
        TRY_EQUAL(peer.ran().size() == 2 && server.members("retry").size() == 1, true);
        QCOMPARE(queue.job(id).attempt, 1);
        const QByteArray job = server.run("ZPOPMIN", "retry").at(0).bytes;
        server.run("LPUSH", QByteArray("queue:" + RawJson(job).text("queue")), job);
        TRY_EQUAL(queue.job(id).state, JobState::Dead);
        must(queue.run(queue.plan(id)));
        TRY_EQUAL(peer.ran().size() == 4 && queue.job(id).state == JobState::Dead, true);
        QCOMPARE(queue.job(id).attempt, 2);
    }

    void rqsCopyKeepsTheSettings()
    {
        TestServer server;
        LibraryPeer peer(server, "rq2");
        const QByteArray id = peer.add(0, "{}", "\"retry\":5,\"ttl\":9999");
        SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        const JobDraft draft = must(draftFrom(*queue.session, queue.source, queue.job(id)));
        const QByteArray copy = must(addJob(*queue.session, queue.source, draft, Force::No)).id;
        for (const char* field : {"retries_left", "retry_intervals", "meta", "ttl"}) {
            QVERIFY2(!server.run("HGET", "rq:job:" + id, field).isNil(), field);
            QCOMPARE(server.run("HGET", "rq:job:" + copy, field).bytes,
                     server.run("HGET", "rq:job:" + id, field).bytes);
        }
        QVERIFY(server.run("TTL", "rq:job:" + copy).integer > 0);
    }

    void rqKeepsAJobsPlaceLifetimeAndDependencies()
    {
        TestServer server;
        LibraryPeer peer(server, "rq");
        const QByteArray waiting = peer.add(0);
        const QByteArray urgent = peer.add(anHour, "{}", R"("front":true,"ttl":600)");
        const QByteArray blocked = peer.add(0, "{}", "\"after\":\"" + waiting + '"');
        const QByteArray cancelled = peer.add(0);
        peer.sendToPeer("cancel", "\"id\":\"" + cancelled + '"');
        SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        queue.act(urgent, JobAction::RunNow);
        QCOMPARE(queue.readyIds(), Names({urgent, waiting}));
        QVERIFY(server.run("TTL", "rq:job:" + urgent).integer > 0);
        QCOMPARE(queue.job(urgent).payload, "rq_peer.handle({})");
        VERIFY_CONTAINS(queue.why(blocked), "It is waiting for other jobs.");
        QCOMPARE(queue.job(cancelled).state, JobState::Cancelled);
    }
};

SCORELINE_TEST(LibraryBullWaysTest);
SCORELINE_TEST(LibraryWaysTest);

} // namespace scoreline

#include "library_ways_test.moc"
