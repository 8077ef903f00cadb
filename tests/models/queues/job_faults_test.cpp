#include "models/base/async/waiting.h"
#include "models/queues/jobs/job_series.h"
#include "models/queues/workers/worker.h"
#include "tests/models/queues/test_queue.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>

namespace scoreline {

using namespace queues;

namespace {

using namespace std::chrono_literals;

constexpr qint64 jobCount = 20'000;
constexpr int workerCount = 8;
constexpr int claimsPerFault = 200;

/// Eight workers on one queue, and the faults that strike them after every so many claims.
class Storm : public QObject {
public:
    Storm(TestServer& server, Session& session, KeyFacts queue)
        : m_server(server), m_session(session), m_queue(std::move(queue)), m_inspector(server.adminLogin())
    {
        while (m_hands.size() < workerCount) {
            hire();
        }
    }

    [[nodiscard]] bool isOver() const
    {
        const auto isBusy = std::mem_fn(&TaskSlot::isBusy);
        return std::none_of(m_hands.begin(), m_hands.end(),
                            [](const Hand& hand) { return hand.running.isBusy(); }) &&
               std::none_of(m_probes.begin(), m_probes.end(), isBusy);
    }

    /// By job: the tokens that were told that they completed it.
    QHash<QByteArray, QSet<QByteArray>> completions;
    qint64 olderTokensTried = 0;
    qint64 olderTokensAccepted = 0;
    qint64 lostReplies = 0;
    int kills = 0;

private:
    struct Hand {
        std::unique_ptr<Session> session;
        std::unique_ptr<Worker> worker;
        TaskSlot running;
    };

    void hire()
    {
        Hand& hand = m_hands.emplace_back();
        hand.session = m_session.openAnother();
        const WorkerSettings settings{
            .owner = "worker", .concurrency = 25, .lease = Span(1s), .untilEmpty = true};
        hand.worker = std::make_unique<Worker>(
            *hand.session, m_queue, settings,
            [this](const ClaimedJob& job, const std::stop_token&) { return work(job); });
        connect(hand.worker.get(), &Worker::jobEnded, this,
                [this](const ClaimedJob& job, const Acknowledgement& answer) {
                    if (answer.ending == "done") {
                        completions[job.id].insert(job.token);
                    }
                });
        connect(&hand.session->client.log(), &CommandLog::recorded, this, [this](const LoggedBatch& batch) {
            const LoggedCommand& first = batch.commands.first();
            lostReplies +=
                first.command.isWrite() && first.failed && !first.outcome.contains("NOSCRIPT") ? 1 : 0;
        });
        hand.running.start(hand.worker->run(), [](const Result<Done>& outcome) { must(outcome); });
    }

    Task<Done> work(ClaimedJob job)
    {
        tryOlderTokenOf(job);
        if (++m_claims % claimsPerFault == 0) {
            QTimer::singleShot(0, this, [this] { strike(); });
        }
        // A few outlast their lease, and so depend on its renewal.
        co_await sleepFor(m_random.bounded(2000) == 0 ? 1300ms : 1ms);
        if (job.id.endsWith("77") || m_random.bounded(30) == 0) {
            co_return fail(ErrorKind::BadInput, "planned");
        }
        co_return Done{};
    }

    /// Whoever held the job before must have lost it, now that it is claimed again.
    void tryOlderTokenOf(const ClaimedJob& job)
    {
        const ClaimedJob other = std::exchange(m_lastClaims[job.id], job);
        if (other.token.isEmpty()) {
            return;
        }
        ++olderTokensTried;
        const Lease older = (other.attempt < job.attempt ? other : job).lease();
        m_probes.emplace_back().start(extendLease(*m_inspector, m_queue, older, Span(1ms), Force::No),
                                      [this](const Result<Acknowledgement>& answer) {
                                          olderTokensAccepted += must(answer).accepted ? 1 : 0;
                                      });
    }

    void strike()
    {
        const int kind = m_random.bounded(3);
        if (kind == 0) {
            m_hands.erase(std::next(m_hands.begin(), m_random.bounded(workerCount)));
            ++kills;
            hire();
            return;
        }
        const Command fault =
            kind == 1 ? Command("CLIENT", "KILL", "USER", "worker") : Command("SCRIPT", "FLUSH");
        m_probes.emplace_back().start(m_server.admin().call(fault),
                                      [](const Result<Reply>& reply) { must(reply); });
    }

    TestServer& m_server;
    Session& m_session;
    KeyFacts m_queue;
    TestSession m_inspector;
    QRandomGenerator m_random{4};
    qint64 m_claims = 0;
    QHash<QByteArray, ClaimedJob> m_lastClaims;
    std::list<TaskSlot> m_probes;
    std::list<Hand> m_hands;
};

QString eventsIn(const QByteArray& record)
{
    QStringList events;
    for (const QJsonValueConstRef event : QJsonDocument::fromJson(record).object().value("story").toArray()) {
        events.append(event.toObject().value("event").toString());
    }
    return events.join(u' ');
}

} // namespace

class JobFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void everyJobEndsExactlyOnce()
    {
        TestServer server;
        const QueueKeys keys("shop:mail");
        server.run("ZADD", keys.meta, jobCount, "keep_done", jobCount, "keep_dead", 0, "backoff_seconds", 100,
                   "keep_story");
        TestSession session(TestQueue::workerOn(server, "+time"));
        const KeyFacts queue = must(describeKey(*session, keys.scheduled));
        const JobSeries series{{.id = "job", .maxAttempts = 4}, jobCount};
        must(enqueueSeries(*session, queue, must(planSeries(series, session->clock, queue.codec, Force::No)),
                           Force::No));

        Storm storm(server, *session, queue);
        const QDeadlineTimer deadline(250s);
        while (!storm.isOver() && !deadline.hasExpired()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QVERIFY(storm.isOver());
        QVERIFY(storm.kills > 10 && storm.lostReplies > 10 && storm.olderTokensTried > 500);
        QCOMPARE(storm.olderTokensAccepted, 0);
        QCOMPARE(server.run("EXISTS", keys.scheduled, keys.leases).integer, 0);

        const Names done = server.members(keys.done);
        const Names dead = server.members(keys.dead);
        const Names finished = done + dead;
        QCOMPARE(finished.size(), jobCount);
        QCOMPARE(QSet(finished.begin(), finished.end()).size(), jobCount);
        QVERIFY(dead.size() >= jobCount / 100);

        // A claim begins only after the one before it has ended, and nothing follows the end.
        const QRegularExpression doneStory(
            "^enqueued( claimed( extended)? (failed|recovered|released))* claimed( extended)? done$");
        const QRegularExpression deadStory(
            "^enqueued( claimed( extended)? (failed|recovered)){3} claimed( extended)? (exhausted|died)$");
        Command read("HMGET", keys.jobs);
        for (const QByteArray& id : finished) {
            read.add("job:" + id);
        }
        const Reply records = must(server.admin().call(read));
        for (qsizetype index = 0; index < finished.size(); ++index) {
            const bool isDone = index < done.size();
            VERIFY_CONTAINS(eventsIn(records.at(index).bytes), isDone ? doneStory : deadStory);
            QVERIFY(storm.completions.value(finished[index]).size() <= (isDone ? 1 : 0));
        }
    }
};

SCORELINE_TEST(JobFaultsTest);

} // namespace scoreline

#include "job_faults_test.moc"
