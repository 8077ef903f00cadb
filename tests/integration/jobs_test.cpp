#include "models/jobs/job_lens.h"
#include "models/jobs/job_operations.h"
#include "models/keys/key_scan.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

#include <list>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

constexpr double noon = 1'797'768'000'000;

/// The queue `shop:mail`, under a clock that the test sets.
struct Queue {
    explicit Queue(const Login& login) : session(login), facts(must(describeKey(*session, "shop:mail")))
    {
        setNow(noon);
    }

    void setNow(double now) { must(session->clock.setByHand(RawScore{now})); }
    Task<QList<Enqueued>> enqueue(const QList<NewJob>& jobs)
    {
        return enqueueJobs(*session, facts, jobs, Force::Yes);
    }
    Enqueued add(const NewJob& job) { return must(enqueue({job})).first(); }
    Task<QList<ClaimedJob>> claim(qint64 count = 1)
    {
        return claimJobs(*session, facts, {.count = count, .owner = "tester"}, Force::Yes);
    }
    ClaimedJob claimOne() { return must(claim()).value(0); }
    Task<Acknowledgement> complete(const ClaimedJob& job)
    {
        return completeJob(*session, facts, job.id, job.token, Force::Yes);
    }
    Task<Recovery> recover() { return recoverJobs(*session, facts, Force::Yes); }
    Job read(const QByteArray& id) { return must(readJob(*session, facts, id)); }

    /// Scheduled, claimed, done and dead.
    QString lanes()
    {
        const QueueStatus status = must(readQueueStatus(*session, facts));
        return QString("%1 %2 %3 %4")
            .arg(status.scheduled)
            .arg(status.claimed)
            .arg(status.done)
            .arg(status.dead);
    }

    TestSession session;
    KeyFacts facts;
};

} // namespace

class JobsTest : public QObject {
    Q_OBJECT

private:
    Login worker(const QString& extraRules = {})
    {
        return m_server.addUser("worker", QString("~shop:* ") + usualAppRules + u' ' + extraRules);
    }

    TestServer m_server;
    QueueKeys m_keys{"shop:mail"};

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void jobMovesThroughTheLanes()
    {
        const QByteArray payload("\xff\0{", 3);
        Queue queue(worker());
        QVERIFY(queue.add({.id = "a\xfe", .due = Span(10s), .payload = payload}).due == noon + 10'000);
        queue.setNow(noon + 9999);
        QVERIFY(must(queue.claim()).isEmpty());
        QCOMPARE(queue.lanes(), "1 0 0 0");

        queue.setNow(noon + 10'000);
        const ClaimedJob job = queue.claimOne();
        QCOMPARE(job.id, "a\xfe");
        QCOMPARE(job.payload, payload);
        QCOMPARE(job.attempt, 1);
        QCOMPARE(scoreText(job.deadline), "1797768040000");
        QCOMPARE(queue.lanes(), "0 1 0 0");
        QCOMPARE(must(readJobPage(*queue.session, JobState::Claimed, {.key = "shop:mail"}))
                     .jobs.value(0)
                     .record.value()
                     .owner,
                 "tester");

        QVERIFY(must(queue.complete(job)).accepted);
        QVERIFY(must(queue.complete(job)).accepted);
        QCOMPARE(queue.lanes(), "0 0 1 0");
        QCOMPARE(queue.read(job.id).record.value().story.size(), 3);
    }

    void expiredLeaseComesBackAndItsTokenGoesStale()
    {
        Queue queue(worker());
        queue.add({.id = "a", .maxAttempts = 2});
        const ClaimedJob first = queue.claimOne();
        queue.setNow(noon + 29'999);
        QCOMPARE(must(queue.recover()).recovered, 0);
        queue.setNow(noon + 30'000);
        QCOMPARE(must(queue.recover()).recovered, 1);
        QVERIFY(!must(queue.complete(first)).accepted);

        const ClaimedJob second = queue.claimOne();
        QCOMPARE(second.attempt, 2);
        const Acknowledgement stale = must(queue.complete(first));
        QVERIFY(!stale.accepted);
        QCOMPARE(stale.state, JobState::Claimed);

        queue.setNow(noon + 60'000);
        QCOMPARE(must(queue.recover()).dead, 1);
        QCOMPARE(must(queue.complete(second)).state, JobState::Dead);
        QCOMPARE(queue.lanes(), "0 0 0 1");
    }

    void racingWorkersNeverShareAJob()
    {
        const Login login = worker();
        must(Queue(login).enqueue({{.id = "a"}, {.id = "b"}, {.id = "c"}}));
        std::list<Queue> workers;
        while (workers.size() < 10) {
            workers.emplace_back(login);
        }
        Names taken;
        std::list<TaskSlot> claims;
        for (Queue& queue : workers) {
            claims.emplace_back().start(queue.claim(), [&](const Result<QList<ClaimedJob>>& jobs) {
                taken.append(must(jobs).value(0).id);
            });
        }
        QTRY_COMPARE(taken.size(), 10);
        std::sort(taken.begin(), taken.end());
        QCOMPARE(taken.join(), "abc");
    }

    void knownIdOrIdempotencyKeyAddsNothing()
    {
        Queue queue(worker());
        QVERIFY(queue.add({.id = "a", .payload = "first", .idempotencyKey = "order-1"}).added);
        QVERIFY(!queue.add({.id = "a", .payload = "second"}).added);
        const Enqueued twin = queue.add({.id = "b", .idempotencyKey = "order-1"});
        QVERIFY(!twin.added);
        QCOMPARE(twin.id, "a");
        must(queue.complete(queue.claimOne()));
        QVERIFY(!queue.add({.id = "a"}).added);
        QCOMPARE(queue.read("a").payload, "first");
    }

    void oneBadJobStopsTheWholeBatch()
    {
        Queue queue(worker());
        for (const NewJob& bad : QList<NewJob>{{.id = ""},
                                               {.id = "b", .due = Span(RawScore{10})},
                                               {.id = "b", .due = Moment(RawScore{infiniteScore})},
                                               {.id = "b", .payload = QByteArray(maxPayloadBytes + 1, 'x')},
                                               {.id = "b", .maxAttempts = 0}}) {
            QCOMPARE(errorKindOf(queue.enqueue({{.id = "a"}, bad})), ErrorKind::BadInput);
        }
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
    }

    void foreignSetIsWorkedInItsOwnUnitAndStaysFoundWhenEmpty()
    {
        m_server.run("ZADD", "shop:mail", 1'797'767'999, "theirs");
        Queue queue(worker());
        queue.setNow(1'797'768'000);
        const ClaimedJob job = queue.claimOne();
        QVERIFY(!job.payload);
        QCOMPARE(scoreText(job.deadline), "1797768030");

        QCOMPARE(m_server.run("EXISTS", "shop:mail").integer, 0);
        const KeyFacts emptied = must(describeKey(*queue.session, "shop:mail"));
        QCOMPARE(emptied.codec.unit(), Unit::Seconds);
        QCOMPARE(emptied.role, Role::Queue);
        const QList<FoundKey> found = must(KeyScan(*queue.session).step());
        QVERIFY(!found.isEmpty());
        for (const FoundKey& entry : found) {
            QCOMPARE(entry.key, "shop:mail");
        }

        queue.facts.codec = ScoreCodec(Unit::Milliseconds);
        VERIFY_CONTAINS(errorOf(queue.claim()).cause, "made in another unit");
    }

    void dueTimeComesFromTheScore()
    {
        Queue queue(worker());
        queue.add({.id = "a"});
        m_server.run("ZADD", "shop:mail", noon + 60'000, "a");
        QCOMPARE(explainJob(queue.read("a"), queue.facts.codec, noon),
                 "It is not due yet. It falls due in 60 s, at 2026-12-20 12:01:00 UTC.");
    }

    void refusalHalfwayChangesNothing_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {"zadd", "zrem", "hset", "hdel", "hget"}) {
            QTest::newRow(command) << command;
        }
    }

    void refusalHalfwayChangesNothing()
    {
        QFETCH(QString, command);
        Queue admin(m_server.adminLogin());
        must(admin.enqueue({{.id = "a"}, {.id = "b"}}));
        const ClaimedJob job = admin.claimOne();

        Queue limited(worker(u'-' + command));
        limited.setNow(noon + 60'000);
        for (const Error& error : {errorOf(limited.enqueue({{.id = "c"}})), errorOf(limited.claim()),
                                   errorOf(limited.complete(job)), errorOf(limited.recover())}) {
            QCOMPARE(error.remedy, "Ask for the ACL rule +" + command + u'.');
        }
        QCOMPARE(admin.lanes(), "1 1 0 0");
        QCOMPARE(admin.read("b").record.value().attempt, 0);
        QVERIFY(!admin.read("c").record);
        QVERIFY(must(admin.complete(job)).accepted);
    }

    void companionOfAnotherTypeChangesNothing()
    {
        Queue queue(worker());
        queue.add({.id = "a"});
        m_server.run("SET", m_keys.leases, "x");
        QCOMPARE(errorKindOf(queue.claim()), ErrorKind::WrongType);
        QCOMPARE(m_server.members("shop:mail"), Names{"a"});
    }

    void newerLayoutIsRefused()
    {
        m_server.run("ZADD", m_keys.meta, 2, "layout");
        QCOMPARE(errorOf(Queue(worker()).claim()).cause,
                 "A newer Scoreline wrote this queue. Upgrade to use it.");
    }

    void oldestDoneJobsAreForgotten()
    {
        m_server.run("ZADD", m_keys.meta, 2, "keep_done");
        Queue queue(worker());
        must(queue.enqueue({{.id = "a", .idempotencyKey = "once"}, {.id = "b"}, {.id = "c"}}));
        for (const ClaimedJob& job : must(queue.claim(3))) {
            must(queue.complete(job));
        }
        QCOMPARE(m_server.members(m_keys.done), (Names{"b", "c"}));
        QCOMPARE(m_server.run("HLEN", m_keys.jobs).integer, 4);
        QCOMPARE(queue.read("a").state, JobState::Missing);
    }

    void lostReplySaysHowToFindOut()
    {
        LossyProxy proxy(worker());
        Queue queue(proxy.login());
        proxy.loseReplyTo("EVAL");
        const Error error = errorOf(queue.enqueue({{.id = "a"}}));
        QCOMPARE(error.kind, ErrorKind::UnknownOutcome);
        VERIFY_CONTAINS(error.remedy, "Enqueue the same id again");
        QVERIFY(!queue.add({.id = "a"}).added);
    }
};

SCORELINE_TEST(JobsTest);

} // namespace scoreline

#include "jobs_test.moc"
