#include "models/queues/jobs/flow_meter.h"
#include "models/queues/jobs/job_series.h"
#include "models/queues/jobs/queue_settings.h"
#include "tests/models/queues/test_queue.h"

namespace scoreline {

using namespace queues;
using namespace std::chrono_literals;

class JobTransitionsTest : public QObject {
    Q_OBJECT

private:
    using Kind = JobChange::Kind;
    static constexpr double noon = TestQueue::noon;

    static Task<Done> configure(TestQueue& queue, const SettingValues& values)
    {
        return configureQueue(*queue.session, queue.facts, values, Force::Yes);
    }

    TestServer m_server;
    QueueKeys m_keys{"shop:mail"};
    std::unique_ptr<TestQueue> m_queue;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_queue = std::make_unique<TestQueue>(TestQueue::workerOn(m_server));
    }

    void backoffDoublesUpToItsLimitAndThenTheJobIsDead()
    {
        TestQueue& queue = *m_queue;
        must(configure(queue, {{"backoff_max_seconds", 12}}));
        queue.add({.id = "a", .maxAttempts = 4});
        double now = noon;
        for (const double backoff : {5000, 10'000, 12'000}) {
            const ClaimedJob job = queue.claimOne();
            QCOMPARE(must(queue.failAttempt(job, {"timeout"})).time.value() - now, backoff);
            QVERIFY(!must(queue.complete(job)).accepted);
            QVERIFY(!must(queue.failAttempt(job)).accepted);
            queue.setNow(now += backoff);
        }
        VERIFY_CONTAINS(queue.read("a").why, "Attempt 3 of 4 failed (timeout).");

        QCOMPARE(must(queue.failAttempt(queue.claimOne(), {"no\xff\nway"})).state, JobState::Dead);
        QCOMPARE(queue.lanes(), "0 0 0 1");
        VERIFY_CONTAINS(queue.read("a").why, "Its last attempt failed (no");
        QVERIFY(queue.accepts(Kind::Retry, "a"));
        QCOMPARE(queue.claimOne().attempt, 1);
    }

    void failureCanNameItsOwnDelay()
    {
        m_queue->add({.id = "a"});
        const JobFailure failure{QByteArray(5000, '\x01'), Span(1500ms)};
        QCOMPARE(must(m_queue->failAttempt(m_queue->claimOne(), failure)).time.value() - noon, 1500);
    }

    void extendingNeverShortensAndIsOneEvent()
    {
        TestQueue& queue = *m_queue;
        queue.add({.id = "a"});
        const ClaimedJob job = queue.claimOne();
        QCOMPARE(must(queue.extend(job, 1s)).time.value() - noon, 30'000);
        queue.setNow(noon + 29'000);
        QCOMPARE(must(queue.extend(job)).time.value() - noon, 59'000);
        queue.setNow(noon + 58'999);
        QCOMPARE(must(queue.recover()).recovered, 0);
        QCOMPARE(queue.storyOf("a"), "enqueued | claimed by tester | lease extended");

        queue.setNow(noon + 59'000);
        must(queue.recover());
        QCOMPARE(must(queue.extend(job)).staleTokenText(),
                 "The token is stale, so nothing changed. Its lease expired, and the job was recovered.");
        QCOMPARE(queue.lanes(), "1 0 0 0");
    }

    void releasedJobKeepsItsPlaceAndItsAttempt()
    {
        TestQueue& queue = *m_queue;
        must(queue.enqueue({{.id = "z"}, {.id = "a", .due = Span(1s)}}));
        queue.setNow(noon + 5000);
        const ClaimedJob first = queue.claimOne();
        QVERIFY(must(queue.release(first)).accepted);
        const ClaimedJob again = queue.claimOne();
        QCOMPARE(again.id, "z");
        QCOMPARE(again.attempt, 1);
        QVERIFY(!must(queue.release(first)).accepted);
    }

    void liveLeaseIsNotRescheduledOrPromoted()
    {
        TestQueue& queue = *m_queue;
        queue.add({.id = "a"});
        const ClaimedJob job = queue.claimOne();
        QVERIFY(!queue.accepts(Kind::Reschedule, "a"));
        QVERIFY(!queue.accepts(Kind::Promote, "a"));
        queue.setNow(noon + 30'000);
        QVERIFY(must(queue.change({Kind::Reschedule, Span(1h)}, {"a"})).first().accepted);
        QVERIFY(!must(queue.complete(job)).accepted);
        VERIFY_CONTAINS(queue.storyOf("a"), "rescheduled to 2026-12-20 13:00:30 UTC");
        QVERIFY(queue.accepts(Kind::Promote, "a"));
        QCOMPARE(queue.claimOne().id, "a");
    }

    void cancelledJobIsExplainedAndCanComeBack()
    {
        TestQueue& queue = *m_queue;
        queue.add({.id = "a", .due = Span(1h), .payload = "kept", .idempotencyKey = "once"});
        QVERIFY(queue.accepts(Kind::Cancel, "a"));
        QCOMPARE(queue.lanes(), "0 0 0 0");
        QCOMPARE(queue.read("a").why, "It was cancelled at 2026-12-20 12:00:00 UTC.");
        QVERIFY(queue.accepts(Kind::Uncancel, "a"));
        QCOMPARE(queue.read("a").time.value() - noon, 3'600'000);
        QCOMPARE(queue.read("a").payload, "kept");

        QVERIFY(queue.accepts(Kind::Cancel, "a"));
        QVERIFY(queue.add({.id = "b", .idempotencyKey = "once"}).added);
        QVERIFY(queue.add({.id = "a"}).added);
        QVERIFY(!queue.accepts(Kind::Cancel, "nobody"));
    }

    void dueTimeThatAnotherProgramSetMeanwhileStands()
    {
        TestQueue& queue = *m_queue;
        must(queue.enqueue({{.id = "a"}, {.id = "b"}, {.id = "c"}}));
        const QList<ClaimedJob> jobs = must(queue.claim(3));
        m_server.run("ZADD", "shop:mail", noon + 1e6, "a", noon + 1e6, "b", noon + 1e6, "c");
        must(queue.release(jobs[0]));
        must(queue.failAttempt(jobs[1]));
        queue.setNow(noon + 30'000);
        must(queue.recover());
        QCOMPARE(m_server.run("ZCOUNT", "shop:mail", noon + 1e6, noon + 1e6).integer, 3);
    }

    void doneJobThatWasListedAgainIsCancelledWhole()
    {
        m_queue->add({.id = "tick"});
        must(m_queue->complete(m_queue->claimOne()));
        m_server.run("ZADD", "shop:mail", noon, "tick");
        QVERIFY(m_queue->accepts(Kind::Cancel, "tick"));
        QCOMPARE(m_queue->lanes(), "0 0 0 0");
    }

    void everythingThatIsKeptIsBounded()
    {
        TestQueue& queue = *m_queue;
        must(configure(queue, {{"keep_done", 2}, {"keep_dead", 2}, {"keep_story", 2}, {"max_attempts", 1}}));
        const auto churn = [&](int round) {
            const QByteArray suffix = QByteArray::number(round);
            queue.setNow(noon + round);
            for (const char* name : {"done", "dead", "gone"}) {
                queue.add({.id = name + suffix, .payload = "p", .idempotencyKey = name + suffix});
            }
            QVERIFY(queue.accepts(Kind::Cancel, "gone" + suffix));
            must(queue.failAttempt(queue.claimOne()));
            must(queue.complete(queue.claimOne()));
        };
        for (int round = 0; round < 5; ++round) {
            churn(round);
        }
        const qint64 fields = m_server.run("HLEN", m_keys.jobs).integer;
        for (int round = 5; round < 15; ++round) {
            churn(round);
        }
        QCOMPARE(m_server.run("HLEN", m_keys.jobs).integer, fields);
        QCOMPARE(queue.lanes(), "0 0 2 2");
        QCOMPARE(queue.storyOf("done14"), "claimed by tester | done");
        QCOMPARE(queue.read("gone13").state, JobState::Cancelled);
        QCOMPARE(queue.read("gone12").state, JobState::Missing);
    }

    void lowerRetentionThatForgetsJobsIsASafetyStop()
    {
        m_queue->add({.id = "a"});
        must(m_queue->complete(m_queue->claimOne()));
        TestSession session(m_server.adminLogin());
        const KeyFacts facts = must(describeKey(*session, "shop:mail"));
        must(configureQueue(*session, facts, {{"keep_done", 1}}, Force::No));
        QCOMPARE(errorKindOf(configureQueue(*session, facts, {{"keep_done", 0}}, Force::No)),
                 ErrorKind::SafetyStop);
        QCOMPARE(must(readQueueSettings(*session, facts))["keep_done"], 1);
    }

    void shownDefaultsAreTheScriptsOwn()
    {
        const QString prelude = contentOf(":/lua/jobs/queue.lua");
        for (const QueueSetting& setting : queueSettings()) {
            VERIFY_CONTAINS(prelude, QString(setting.name + " = " + scoreText(setting.fallback) + ','));
        }
    }

    void damagedRecordBlocksNothing()
    {
        must(m_queue->enqueue({{.id = "a"}, {.id = "b"}}));
        m_server.run("HSET", m_keys.jobs, "job:a", "{not json", "job:b", R"({"attempt":"x"})");
        QCOMPARE(must(m_queue->claim(5)).size(), 2);
        QCOMPARE(m_queue->lanes(), "0 2 0 0");
    }

    void overdueJobSaysThatNoWorkerIsSeen()
    {
        TestQueue& queue = *m_queue;
        must(queue.enqueue({{.id = "a"}, {.id = "b"}}));
        queue.setNow(noon + 60'000);
        QCOMPARE(queue.read("b").why, "It became due 60 s ago and is waiting for a worker. 1 job is ahead of "
                                      "it. No worker seen: no job is claimed, and none is done.");
        queue.claimOne();
        QCOMPARE(queue.read("b").why, "It became due 60 s ago and is waiting for a worker. It is next.");
    }

    void seriesIsSpreadAndCanBeRunAgain()
    {
        TestQueue& queue = *m_queue;
        const JobSeries series{{.id = "mail", .due = Span(1s), .payload = "to {n}"}, 1201, Span(12s)};
        const SeriesPlan plan = must(planSeries(series, queue.session->clock, queue.facts.codec, Force::No));
        std::stop_source stop;
        const ProgressControl stopAtOnce{stop.get_token(), [&](const Progress&) { stop.request_stop(); }};
        const SeriesReport first =
            must(enqueueSeries(*queue.session, queue.facts, plan, Force::Yes, stopAtOnce));
        QVERIFY(first.ending.stopped);
        QCOMPARE(first.added, 500);

        QCOMPARE(must(enqueueSeries(*queue.session, queue.facts, plan, Force::Yes)).text(),
                 "Enqueued 701 jobs. 500 already existed.");
        QCOMPARE(queue.read("mail:1201").time.value() - noon, 13'000);
        QCOMPARE(queue.read("mail:2").time.value() - noon, 1010);
        QCOMPARE(queue.read("mail:2").payload, "to 2");
    }

    void rangeIsReadWholeThroughTies()
    {
        Command add("ZADD", "shop:mail");
        for (int number = 0; number < 3300; ++number) {
            add.add(noon + (number < 2200 ? 0 : number), number);
        }
        must(m_server.admin().call(add));
        TestQueue& queue = *m_queue;
        const Names ids =
            must(readJobIds(*queue.session, queue.facts, JobState::Scheduled, {noon, noon + 3297}));
        QCOMPARE(
            must(changeManyJobs(*queue.session, queue.facts, {Kind::Cancel}, ids + Names{"x"}, Force::Yes))
                .text(),
            "Cancelled 3,298 jobs. 1 job was skipped because it was in another state.");
        QCOMPARE(m_server.members("shop:mail"), (Names{"3298", "3299"}));
    }

    void scriptsStillTakeTheirFirstArguments()
    {
        const auto call = [this](const char* name, const Names& arguments) {
            const Script script(name, "jobs/queue");
            return must(
                m_server.admin().call(Command(script, m_keys.all(), Names{"ms", "1000"} + arguments)));
        };
        QCOMPARE(call("jobs/enqueue", {"5", "a", "+5", "hello", "", ""}).at(0).at(2).bytes, "1005");
        QCOMPARE(call("jobs/enqueue", {"5", "b", "7", "hello", "2", "key"}).at(0).at(0).integer, 1);
        QCOMPARE(call("jobs/claim", {"3", "30", "t", "me"}).at(0).at(1).bytes, "t-1");
        const Reply done = call("jobs/complete", {"b", "t-1"});
        QCOMPARE(done.at(0).integer, 1);
        QCOMPARE(done.at(1).bytes, "done");
        QCOMPARE(call("jobs/complete", {"a", "t-1"}).at(1).bytes, "scheduled");
    }

    void ratesFollowFromOpenAndFinishedJobs()
    {
        FlowMeter meter;
        const Instant start = localNow();
        meter.addSample(start, 100, 7);
        meter.addSample(start + 1s, 123, 26);
        QVERIFY(!meter.flow());
        meter.addSample(start + 2s, 146, 45);
        QCOMPARE(meter.flow().value().becomingDue, 42);
        QCOMPARE(meter.flow().value().finishing, 19);
        meter.addSample(start + 3s, std::nullopt, 50);
        QVERIFY(!meter.flow());
    }
};

SCORELINE_TEST(JobTransitionsTest);

} // namespace scoreline

#include "job_transitions_test.moc"
