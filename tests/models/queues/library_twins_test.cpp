#include "models/queues/actions/queue_actions.h"
#include "tests/models/queues/twin_servers.h"

namespace scoreline {

using namespace queues;
using namespace std::chrono_literals;

/// Each action leaves the same keys as the library's own call, and the library's workers then run the jobs.
class LibraryTwinCases : public QObject {
    Q_OBJECT

protected:
    struct Ways {
        QString library;
        /// The job's name and its payload around the data, for an added job.
        QByteArray name;
        QByteArray payloadForm = "%1";
        bool keepsFailedJobs = true;
        bool canPause = true;
    };

    explicit LibraryTwinCases(Ways ways) : m_ways(std::move(ways)) {}

    TwinServers& twins() { return *m_twins; }
    LibraryPeer& peer() { return *m_peer; }
    /// Sidekiq's scheduled jobs belong to no one queue.
    SeenQueue seen()
    {
        return {twins().ours.adminLogin(),
                m_ways.library == "sidekiq" ? "queue:mail:{eu} west" : peer().scheduledKey()};
    }

    /// Adds jobs that fail, lets a worker fail them, and ends that worker.
    Names failedJobs(int count, const QByteArray& fields = {})
    {
        Names ids;
        for (int number = 0; number < count; ++number) {
            ids << peer().add(0, R"({"fail":true,"n":)" + QByteArray::number(number) + '}', fields);
        }
        workUntil([&] {
            const Job last = SeenQueue(twins().ours.adminLogin(), peer().scheduledKey()).job(ids.last());
            return !last.lastError.isEmpty() && last.state != JobState::Claimed;
        });
        return ids;
    }

    template <typename Condition>
    void workUntil(Condition isDone)
    {
        peer().add(9 * anHour, "{}");
        peer().sendToPeer("work");
        waitOrAbort("the worker", isDone);
        m_peer.reset();
        m_peer = std::make_unique<LibraryPeer>(twins().ours, m_ways.library);
        // Sidekiq's last heartbeat may still list a job as running.
        twins().ours.run("DEL", "ran", "processes");
    }

    /// Does it on both servers, and returns the differences.
    QString afterBoth(JobAction action, const QByteArray& id)
    {
        const Names orders{"retry", "promote", "", "", "remove"};
        const JobActionReport report = seen().act(id, action);
        twins().theirPeer->sendToPeer(orders.at(static_cast<int>(action)), idField(id));
        return report.counts.changed == 1 ? twins().differences() : report.text();
    }

    QString afterBothAdd(Duration delay, const QByteArray& data)
    {
        SeenQueue queue = seen();
        const JobDraft draft{.name = m_ways.name,
                             .payload = QByteArray(m_ways.payloadForm).replace("%1", data),
                             .delay = delay};
        const QByteArray ourId = must(addJob(*queue.session, queue.source, draft, Force::No)).id;
        const QByteArray theirId =
            twins().theirPeer->add(static_cast<int>(delay / 1ms), data, R"("retries":true)");
        if (ourId != theirId) {
            twins().randomIds << ourId << theirId;
        }
        return twins().differences();
    }

    QString afterBothPause(bool pauses)
    {
        SeenQueue queue = seen();
        must(setPaused(*queue.session, queue.source, pauses, Force::No));
        twins().theirPeer->sendToPeer(pauses ? "pause" : "resume");
        return twins().differences();
    }

private:
    Ways m_ways;
    std::unique_ptr<TwinServers> m_twins;
    std::unique_ptr<LibraryPeer> m_peer;

private slots:
    void init()
    {
        m_twins = std::make_unique<TwinServers>(m_ways.library);
        m_peer = std::make_unique<LibraryPeer>(m_twins->ours, m_ways.library);
    }

    void cleanup()
    {
        m_peer.reset();
        m_twins.reset();
    }

    void failedJobsAreRetriedAndRemoved()
    {
        if (!m_ways.keepsFailedJobs) {
            QSKIP("Laravel keeps its failed jobs in a database.");
        }
        const Names ids = failedJobs(3);
        peer().add(0, numbered(7));
        twins().split();
        QCOMPARE(twins().differences(), "");
        QCOMPARE(afterBoth(JobAction::Retry, ids[1]), "");
        // RQ's delete() leaves a job's results behind for ever.
        twins().theirs.run("DEL", "rq:results:" + ids[0]);
        QCOMPARE(afterBoth(JobAction::Remove, ids[0]), "");
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(7), R"({"fail":true,"n":1})"}));
    }

    void delayedJobsRunNow()
    {
        const QByteArray first = peer().add(anHour, numbered(1));
        const QByteArray second = peer().add(2 * anHour, numbered(2));
        peer().add(3 * anHour, numbered(3));
        twins().split();
        QCOMPARE(afterBoth(JobAction::RunNow, first), "");
        QCOMPARE(afterBoth(JobAction::RunNow, second), "");
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(1), numbered(2)}));
    }

    void waitingAndDelayedJobsAreRemovedAndPutBack()
    {
        const Names ids{peer().add(anHour, numbered(1)), peer().add(0, numbered(2)),
                        peer().add(0, numbered(3))};
        twins().split();
        const QStringList before = comparableContent(twins().ours);
        SeenQueue queue = seen();
        const JobActionReport report = must(queue.run(queue.planAll({}, JobAction::Remove)));
        QCOMPARE(report.counts.changed, 3);
        for (const QByteArray& id : ids) {
            twins().theirPeer->sendToPeer(m_ways.library == "laravel" ? "clear" : "remove", idField(id));
        }
        QCOMPARE(twins().differences(), "");

        QCOMPARE(queue.undo(report).restored, 3);
        static const QRegularExpression notRestored(":events|:marker");
        QStringList after = comparableContent(twins().ours);
        after.removeIf(
            [&](const QString& line) { return line.contains(notRestored) && !before.contains(line); });
        QCOMPARE(differences(after, before), "");
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(2), numbered(3)}));
    }

    void jobsAreAdded()
    {
        peer().add(2 * anHour, numbered(0));
        peer().add(0, numbered(1));
        twins().split();
        QCOMPARE(afterBothAdd(0s, R"({"to":"zoe","list":[1,2.5,null,true]})"), "");
        QCOMPARE(afterBothAdd(1h, numbered(3)), "");
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(1), R"({"to":"zoe","list":[1,2.5,null,true]})"}));
    }

    void anEditedCopyRuns()
    {
        const QByteArray id = peer().add(anHour, R"({"to":"old@example.com"})", R"("object":true)");
        peer().add(0, numbered(1));
        SeenQueue queue = seen();
        JobDraft draft = must(draftFrom(*queue.session, queue.source, queue.job(id)));
        const QStringList before = comparableContent(twins().ours);
        JobDraft broken = draft;
        broken.payload.chop(1);
        QCOMPARE(errorKindOf(addJob(*queue.session, queue.source, broken, Force::No)), ErrorKind::BadInput);
        QCOMPARE(comparableContent(twins().ours), before);

        draft.payload.replace("old@", "new@");
        QVERIFY(must(addJob(*queue.session, queue.source, draft, Force::No)).isAdded);
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(1), R"({"to":"new@example.com"})"}));
    }

    void theQueueIsPausedAndResumed()
    {
        const QByteArray delayed = peer().add(anHour, numbered(2));
        peer().add(0, numbered(1));
        if (!m_ways.canPause) {
            SeenQueue queue = seen();
            QCOMPARE(errorKindOf(setPaused(*queue.session, queue.source, true, Force::No)),
                     ErrorKind::BadInput);
            return;
        }
        twins().split();
        QCOMPARE(afterBothPause(true), "");
        QCOMPARE(afterBoth(JobAction::RunNow, delayed), "");
        QCOMPARE(afterBothAdd(0s, numbered(3)), "");
        QCOMPARE(afterBothPause(false), "");
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(1), numbered(2), numbered(3)}));
    }
};

/// What Bull and BullMQ have in common.
class BullTwinCases : public LibraryTwinCases {
    Q_OBJECT

protected:
    using LibraryTwinCases::LibraryTwinCases;

private slots:
    void prioritiesAndLifoAreKept()
    {
        const QByteArray urgent = failedJobs(1, R"("priority":2)").first();
        const QByteArray lifo = failedJobs(1, R"("options":{"lifo":true})").first();
        peer().add(0, numbered(1), R"("priority":1)");
        const QByteArray last = peer().add(0, numbered(9), R"("priority":9)");
        const QByteArray delayed = peer().add(anHour, numbered(5), R"("priority":5)");
        twins().split();
        QCOMPARE(afterBoth(JobAction::RunNow, delayed), "");
        QCOMPARE(afterBoth(JobAction::Retry, urgent), "");
        QCOMPARE(afterBoth(JobAction::Retry, lifo), "");
        QCOMPARE(afterBoth(JobAction::Remove, last), "");
    }

    void aCompletedJobGoesWithItsLog()
    {
        const QByteArray id = peer().add(0, R"({"log":"sent"})");
        workUntil([&] { return seen().job(id).state == JobState::Done; });
        twins().split();
        QCOMPARE(afterBoth(JobAction::Remove, id), "");
    }
};

class BullMqTwinTest : public BullTwinCases {
    Q_OBJECT

public:
    BullMqTwinTest() : BullTwinCases({"bullmq", "send"}) {}

private slots:
    void aFlowIsRemovedFromAnyPlace_data()
    {
        QTest::addColumn<Names>("removed");
        QTest::newRow("the root") << Names{"root"};
        QTest::newRow("a branch") << Names{"branch"};
        QTest::newRow("every leaf") << Names{"a", "b", "c"};
    }

    void aFlowIsRemovedFromAnyPlace()
    {
        QFETCH(Names, removed);
        peer().sendToPeer("addFlow", R"("flow":)" + flowNode("root", flowNode("branch", flowNode("a") + ',' +
                                                                                            flowNode("b")) +
                                                                         ',' + flowNode("c")));
        twins().split();
        // BullMQ reports a parent as waiting just before it removes it.
        twins().ignoredText = removed.size() == 1 ? ":events" : "";
        for (const QByteArray& id : removed) {
            QCOMPARE(afterBoth(JobAction::Remove, id), "");
        }
    }

    void aRemovedFlowComesBackAndRuns()
    {
        peer().sendToPeer("addFlow",
                          R"("flow":)" + flowNode("root", flowNode("a", {}, numbered(1)), numbered(2)));
        SeenQueue queue = seen();
        const JobActionReport report = must(queue.run(queue.planAll({}, JobAction::Remove)));
        QCOMPARE(report.text(), "Removed 2 jobs.");
        QCOMPARE(twins().ours.run("KEYS", "*:root*").size(), 0);
        QCOMPARE(queue.undo(report).skipped, 0);
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran(), Names({numbered(1), numbered(2)}));
    }

    void aParentWaitsForItsRetriedChild_data()
    {
        QTest::addColumn<QByteArray>("option");
        QTest::newRow("by default") << QByteArray();
        QTest::newRow("failParentOnFailure") << QByteArray(R"(,"failParentOnFailure":true)");
        QTest::newRow("ignoreDependencyOnFailure") << QByteArray(R"(,"ignoreDependencyOnFailure":true)");
    }

    void aParentWaitsForItsRetriedChild()
    {
        QFETCH(QByteArray, option);
        peer().sendToPeer("addFlow",
                          R"("flow":)" + flowNode("root", flowNode("a", {}, R"({"fail":true})", option)));
        workUntil([&] {
            return option.isEmpty() ? seen().job("a").state == JobState::Dead
                                    : seen().job("root").state ==
                                          (option.contains("failParent") ? JobState::Dead : JobState::Done);
        });
        twins().split();
        QCOMPARE(afterBoth(JobAction::Retry, "a"), "");
    }

    void aDeduplicatedJobFreesItsId()
    {
        const QByteArray id = peer().add(anHour, "{}", R"("options":{"deduplication":{"id":"once"}})");
        twins().split();
        QCOMPARE(afterBoth(JobAction::Remove, id), "");
    }
};

class BullTwinTest : public BullTwinCases {
    Q_OBJECT

public:
    BullTwinTest() : BullTwinCases({"bull"}) {}
};

class BeeQueueTwinTest : public LibraryTwinCases {
    Q_OBJECT

public:
    BeeQueueTwinTest() : LibraryTwinCases({.library = "bee-queue", .canPause = false}) {}
};

class SidekiqTwinTest : public LibraryTwinCases {
    Q_OBJECT

public:
    SidekiqTwinTest() : LibraryTwinCases({"sidekiq", "SendJob", "[%1]", true, false}) {}

private slots:
    void aJobThatWaitsForARetryIsRetried()
    {
        const Names ids = failedJobs(2, R"("retries":5)");
        twins().split();
        QCOMPARE(afterBoth(JobAction::Retry, ids[0]), "");
        QCOMPARE(afterBoth(JobAction::Remove, ids[1]), "");
    }
};

class Rq1TwinTest : public LibraryTwinCases {
    Q_OBJECT

public:
    Rq1TwinTest() : LibraryTwinCases({"rq", "rq_peer.handle", "[%1]"}) {}
};

class Rq2TwinTest : public LibraryTwinCases {
    Q_OBJECT

public:
    Rq2TwinTest() : LibraryTwinCases({"rq2", "rq_peer.handle", "[%1]"}) {}
};

class LaravelTwinTest : public LibraryTwinCases {
    Q_OBJECT

public:
    LaravelTwinTest() : LibraryTwinCases({"laravel", "Send@fire", "%1", false, false}) {}
};

SCORELINE_TEST(BullMqTwinTest);
SCORELINE_TEST(BullTwinTest);
SCORELINE_TEST(BeeQueueTwinTest);
SCORELINE_TEST(SidekiqTwinTest);
SCORELINE_TEST(Rq1TwinTest);
SCORELINE_TEST(Rq2TwinTest);
SCORELINE_TEST(LaravelTwinTest);

} // namespace scoreline

#include "library_twins_test.moc"
