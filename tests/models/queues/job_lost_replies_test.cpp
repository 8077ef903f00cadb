#include "tests/models/queues/test_queue.h"
#include "tests/support/fake_server.h"

namespace scoreline {

using namespace queues;

class JobLostRepliesTest : public QObject {
    Q_OBJECT

private:
    TestQueue& losingAReply()
    {
        m_proxy->loseReplyTo("EVAL");
        return *m_queue;
    }

    /// Runs `meanwhile` after the server has run the call, and before the client can ask about it.
    void whenTheReplyIsLost(const std::function<void()>& meanwhile)
    {
        connect(&m_queue->session->client, &Client::stateChanged, this, meanwhile, Qt::SingleShotConnection);
    }

    TestServer m_server;
    std::unique_ptr<LossyProxy> m_proxy;
    std::unique_ptr<TestQueue> m_queue;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_proxy = std::make_unique<LossyProxy>(TestQueue::workerOn(m_server));
        m_queue = std::make_unique<TestQueue>(m_proxy->login());
    }

    void enqueueTellsItsOwnWorkFromAnOlderJob()
    {
        m_queue->add({.id = "old"});
        const QList<Enqueued> outcomes =
            must(losingAReply().enqueue({{.id = "new"}, {.id = "old"}, {.id = "new"}}));
        QVERIFY(outcomes[0].added && !outcomes[1].added && !outcomes[2].added);
        QCOMPARE(m_queue->storyOf("new"), "enqueued");
    }

    void claimIsFoundByItsTokenAndNotSentAgain()
    {
        must(m_queue->enqueue({{.id = "a"}, {.id = "b", .payload = "mine"}, {.id = "c"}, {.id = "d"}}));
        m_queue->claimOne();
        const QList<ClaimedJob> jobs = must(losingAReply().claim(2));
        QCOMPARE(jobs.size(), 2);
        QCOMPARE(jobs[0].payload, "mine");
        QCOMPARE(m_queue->lanes(), "1 3 0 0");
        QVERIFY(must(m_queue->complete(jobs[1])).accepted);
    }

    void claimThatLeftNoTraceIsUnknown()
    {
        const Error error = errorOf(losingAReply().claim());
        QCOMPARE(error.kind, ErrorKind::UnknownOutcome);
        VERIFY_CONTAINS(error.remedy, "No lease with this claim's token was found");
    }

    void eachAnswerToAClaimHappensOnce()
    {
        m_queue->add({.id = "a"});
        ClaimedJob job = m_queue->claimOne();
        QVERIFY(must(losingAReply().release(job)).accepted);
        job = m_queue->claimOne();
        QVERIFY(must(losingAReply().extend(job)).accepted);
        QVERIFY(must(losingAReply().failAttempt(job)).accepted);
        QVERIFY(losingAReply().accepts(JobChange::Kind::Promote, "a"));
        QVERIFY(losingAReply().accepts(JobChange::Kind::Cancel, "a"));
        QVERIFY(losingAReply().accepts(JobChange::Kind::Retry, "a"));
        job = m_queue->claimOne();
        QVERIFY(must(losingAReply().complete(job)).accepted);
        QCOMPARE(m_queue->storyOf("a"), "enqueued | claimed by tester | given back by tester | claimed by "
                                        "tester | lease extended | failed | "
                                        "made due at once | cancelled | retried | claimed by tester | done");
    }

    void jobThatIsForgottenMeanwhileIsUnknownAndNotStale()
    {
        m_queue->add({.id = "a"});
        const ClaimedJob job = m_queue->claimOne();
        whenTheReplyIsLost([this] { m_server.run("FLUSHALL"); });
        QCOMPARE(errorKindOf(losingAReply().complete(job)), ErrorKind::UnknownOutcome);
    }

    void serverThatCannotBeAskedLeavesItUnknown()
    {
        whenTheReplyIsLost([this] { m_server.run("ACL", "SETUSER", "worker", "off"); });
        const Error error = errorOf(losingAReply().enqueue({{.id = "a"}}));
        QCOMPARE(error.kind, ErrorKind::UnknownOutcome);
        VERIFY_CONTAINS(error.remedy, "It is safe to enqueue the same id again");
        QCOMPARE(m_server.members("shop:mail"), Names{"a"});
    }
};

SCORELINE_TEST(JobLostRepliesTest);

} // namespace scoreline

#include "job_lost_replies_test.moc"
