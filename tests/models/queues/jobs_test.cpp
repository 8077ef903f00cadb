#include "models/keys/catalog/key_scan.h"
#include "tests/models/queues/test_queue.h"

#include <list>

namespace scoreline {

using namespace queues;
using namespace std::chrono_literals;

class JobsTest : public QObject {
    Q_OBJECT

private:
    static constexpr double noon = TestQueue::noon;

    Login worker(const QString& extraRules = {}) { return TestQueue::workerOn(m_server, extraRules); }

    /// Gives the one claimed job.
    ClaimedJob fillEveryLane()
    {
        TestQueue queue(m_server.adminLogin());
        must(queue.enqueue({{.id = "dead", .maxAttempts = 1},
                            {.id = "held"},
                            {.id = "ready"},
                            {.id = "later", .due = Span(1h)}}));
        must(queue.failAttempt(queue.claimOne()));
        return queue.claimOne();
    }

    static QList<Error> errorsOfEveryTransition(const Login& login, const ClaimedJob& held)
    {
        using Kind = JobChange::Kind;
        TestQueue queue(login);
        queue.setNow(noon + 60'000);
        return {errorOf(queue.enqueue({{.id = "new"}})),
                errorOf(queue.claim()),
                errorOf(queue.complete(held)),
                errorOf(queue.failAttempt(held)),
                errorOf(queue.extend(held)),
                errorOf(queue.release(held)),
                errorOf(queue.recover()),
                errorOf(queue.change({Kind::Promote}, {"later"})),
                errorOf(queue.change({Kind::Reschedule}, {"held"})),
                errorOf(queue.change({Kind::Cancel}, {"held"})),
                errorOf(queue.change({Kind::Retry}, {"dead"}))};
    }

    QByteArray everything()
    {
        QByteArray content;
        for (const QByteArray& key : m_keys.all()) {
            content += m_server.run("DUMP", key).bytes.toHex() + ' ';
        }
        return content;
    }

    TestServer m_server;
    QueueKeys m_keys{"shop:mail"};

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void jobMovesThroughTheLanes()
    {
        const QByteArray payload("\xff\0{", 3);
        TestQueue queue(worker());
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
        QCOMPARE(must(OwnQueue(std::make_shared<QueueReader>(*queue.session), queue.facts).readJobs(1, {}))
                     .jobs.value(0)
                     .owner,
                 "tester");

        QVERIFY(must(queue.complete(job)).accepted);
        QVERIFY(must(queue.complete(job)).accepted);
        QCOMPARE(queue.lanes(), "0 0 1 0");
        QCOMPARE(queue.read(job.id).events.size(), 3);
    }

    void expiredLeaseComesBackAndItsTokenGoesStale()
    {
        TestQueue queue(worker());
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
        must(TestQueue(login).enqueue({{.id = "a"}, {.id = "b"}, {.id = "c"}}));
        std::list<TestQueue> workers;
        while (workers.size() < 10) {
            workers.emplace_back(login);
        }
        Names taken;
        std::list<TaskSlot> claims;
        for (TestQueue& queue : workers) {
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
        TestQueue queue(worker());
        QVERIFY(queue.add({.id = "a", .payload = "first", .idempotencyKey = "order-1"}).added);
        QVERIFY(!queue.add({.id = "a", .payload = "second"}).added);
        const Enqueued twin = queue.add({.id = "b", .idempotencyKey = "order-1"});
        QVERIFY(!twin.added);
        QCOMPARE(twin.id, "a");
        must(queue.complete(queue.claimOne()));
        QVERIFY(!queue.add({.id = "a"}).added);
        QCOMPARE(queue.read("a").payload, "first");
    }

    void fullBatchKnowsItsOwnIdsAndKeys()
    {
        TestQueue queue(worker());
        QList<NewJob> jobs;
        for (int number = 0; number < maxJobBatch - 2; ++number) {
            jobs.append({.id = QByteArray::number(number),
                         .payload = "p",
                         .idempotencyKey = "k" + QByteArray::number(number)});
        }
        const QList<Enqueued> outcomes =
            must(queue.enqueue(jobs + QList<NewJob>{{.id = "7"}, {.id = "x", .idempotencyKey = "k9"}}));
        QVERIFY(!outcomes[998].added && !outcomes[999].added);
        QCOMPARE(outcomes[999].id, "9");
        QCOMPARE(m_server.run("HLEN", m_keys.jobs).integer, 4 * 998);

        QList<Lease> leases;
        for (const ClaimedJob& job : must(queue.claim(maxJobBatch))) {
            leases.append(job.lease());
        }
        must(completeJobs(*queue.session, queue.facts, leases, Force::Yes));
        QCOMPARE(queue.lanes(), "0 0 998 0");
    }

    void oneBadJobStopsTheWholeBatch()
    {
        TestQueue queue(worker());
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
        TestQueue queue(worker());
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
        TestQueue queue(worker());
        queue.add({.id = "a"});
        m_server.run("ZADD", "shop:mail", noon + 60'000, "a");
        QCOMPARE(queue.read("a").why,
                 "It is not due yet. It will be due in 60 s, at 2026-12-20 12:01:00 UTC.");
    }

    void refusalHalfwayChangesNothing_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {"zadd", "zrem", "zscore", "hset", "hdel", "hget"}) {
            QTest::newRow(command) << command;
        }
    }

    void refusalHalfwayChangesNothing()
    {
        QFETCH(QString, command);
        const ClaimedJob job = fillEveryLane();
        const QByteArray before = everything();
        for (const Error& error : errorsOfEveryTransition(worker(u'-' + command), job)) {
            QCOMPARE(error.remedy, "Ask for the ACL rule +" + command + u'.');
        }
        QCOMPARE(everything(), before);
    }

    void memoryLimitChangesNothing()
    {
        const ClaimedJob job = fillEveryLane();
        const QByteArray before = everything();
        const Login login = worker();
        m_server.run("CONFIG", "SET", "maxmemory", 1);
        const QList<Error> errors = errorsOfEveryTransition(login, job);
        m_server.run("CONFIG", "SET", "maxmemory", 0);
        for (const Error& error : errors) {
            QCOMPARE(error.kind, ErrorKind::OutOfMemory);
        }
        QCOMPARE(everything(), before);
    }

    void companionOfAnotherTypeChangesNothing()
    {
        const ClaimedJob job = fillEveryLane();
        m_server.run("SET", m_keys.done, "x");
        const QByteArray before = everything();
        for (const Error& error : errorsOfEveryTransition(worker(), job)) {
            QCOMPARE(error.kind, ErrorKind::WrongType);
        }
        QCOMPARE(everything(), before);
    }

    void newerLayoutIsRefused()
    {
        m_server.run("ZADD", m_keys.meta, 2, "layout");
        QCOMPARE(errorOf(TestQueue(worker()).claim()).cause,
                 "A newer Scoreline wrote this queue. Upgrade to use it.");
    }

    void oldestDoneJobsAreForgotten()
    {
        m_server.run("ZADD", m_keys.meta, 2, "keep_done");
        TestQueue queue(worker());
        must(queue.enqueue({{.id = "a", .idempotencyKey = "once"}, {.id = "b"}, {.id = "c"}}));
        for (const ClaimedJob& job : must(queue.claim(3))) {
            must(queue.complete(job));
        }
        QCOMPARE(m_server.members(m_keys.done), (Names{"b", "c"}));
        QCOMPARE(m_server.run("HLEN", m_keys.jobs).integer, 4);
        QCOMPARE(queue.read("a").state, JobState::Missing);
    }
};

SCORELINE_TEST(JobsTest);

} // namespace scoreline

#include "jobs_test.moc"
