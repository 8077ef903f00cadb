#include "models/base/values/bytes.h"
#include "models/queues/discovery/queue_of_key.h"
#include "tests/models/queues/library_support.h"

#include <algorithm>

namespace scoreline {

using namespace queues;

/// What must hold for each library, against its real producer and worker.
class LibraryPeerCases : public QObject {
    Q_OBJECT

protected:
    struct Ways {
        QString library;
        /// The command that makes a job ready.
        QString push;
        /// ACL patterns that cover the jobs, but none of the workers' traces.
        QString narrowKeys;
    };

    explicit LibraryPeerCases(Ways ways) : m_ways(std::move(ways)) {}

    virtual void pause() { peer().sendToPeer("pause"); }
    virtual void removeRecord(const QByteArray& id) { server().run("DEL", stem() + id); }
    virtual QByteArray readyKey() { return stem() + "wait"; }

    TestServer& server() { return *m_server; }
    LibraryPeer& peer() { return *m_peer; }
    QByteArray stem() { return peer().scheduledKey().chopped(7); }
    SeenQueue seenBy(const QString& rules)
    {
        return {server().addUser("user", rules), peer().scheduledKey()};
    }
    SeenQueue seenByAdmin() { return {server().adminLogin(), peer().scheduledKey()}; }

private:
    Ways m_ways;
    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<LibraryPeer> m_peer;

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_peer = std::make_unique<LibraryPeer>(*m_server, m_ways.library);
    }

    void cleanup() { m_peer.reset(); }

    void aDelayedJobIsExplainedAndRunsNowOnce()
    {
        const QByteArray id = peer().add(anHour);
        const QByteArray other = peer().add(2 * anHour, "{}");
        peer().sendToPeer("work");
        SeenQueue queue = seenBy(QString("~* ") + typicalAppRules);
        const Job job = queue.job(id);
        QCOMPARE(job.state, JobState::Scheduled);
        VERIFY_CONTAINS(job.why, "It is not due yet. It will be due in ");
        QVERIFY(std::abs(*job.time - *queue.source->now() - anHour) < 60'000);
        VERIFY_CONTAINS(QString(*job.payload), "9007199254740991");
        QCOMPARE(job.events.first().text, "added");
        QCOMPARE(job.attempt, 0);
        QCOMPARE(queue.status().due, 0);
        QCOMPARE(queue.status().firstDue, job.time);
        QCOMPARE(queue.ids(JobState::Scheduled), Names({id, other}));

        const JobActionPlan plan = queue.plan(id);
        must(queue.run(plan));
        TRY_EQUAL(peer().ran(), Names{awkwardPayload});
        QCOMPARE(must(queue.run(plan)).counts.skipped, 1);
        TRY_EQUAL(queue.job(id).state, m_ways.library == "sidekiq" ? JobState::Missing : JobState::Done);
        QCOMPARE(queue.plan(id).expected.changed, 0);
        QCOMPARE(queue.ids(JobState::Scheduled), Names{other});
        QCOMPARE(peer().ran().size(), 1);
    }

    void runNowWritesWhatItShowsOrNothing()
    {
        const QByteArray id = peer().add(anHour);
        SeenQueue admin = seenByAdmin();
        const JobActionPlan plan = admin.plan(id);
        const QMap<QByteArray, QByteArray> before = everythingIn(server());
        for (const QString& denied : {m_ways.push, QString("ZREM")}) {
            SeenQueue limited = seenBy(QString("~* %1 -%2").arg(typicalAppRules, denied));
            const Error error = errorOf(limited.run(plan));
            QCOMPARE(error.kind, ErrorKind::CommandDenied);
            VERIFY_CONTAINS(error.cause, denied);
        }
        server().run("CONFIG", "SET", "maxmemory", 1);
        QCOMPARE(errorOf(admin.run(plan)).kind, ErrorKind::OutOfMemory);
        server().run("CONFIG", "SET", "maxmemory", 0);
        server().run("SET", readyKey(), "text");
        QCOMPARE(errorOf(admin.run(plan)).kind, ErrorKind::WrongType);
        server().run("DEL", readyKey());
        QCOMPARE(everythingIn(server()), before);

        server().run("ZINCRBY", peer().scheduledKey(), 4096, server().members(peer().scheduledKey()).first());
        QCOMPARE(must(admin.run(plan)).text(),
                 "Nothing changed. 1 skipped: " + changedMeanwhileText() + u'.');
        const JobActionPlan fresh = admin.plan(id);
        const auto [made, reported] = writesOfRunning(server(), admin, fresh);
        QCOMPARE(made, reported);
        QCOMPARE(fresh.commands.size(), made.size());
        VERIFY_CONTAINS(admin.why(id), "It is ready");
    }

    void readyJobsWaitWithoutAWorker()
    {
        peer().add(anHour);
        const Names ids{peer().add(0), peer().add(0), peer().add(0)};
        const SeenQueue queue = seenByAdmin();
        QCOMPARE(queue.status().laneSizes[queue.readyLane()], 3);
        const QueueStatus status = queue.status();
        QCOMPARE(status.due, 3);
        QVERIFY(std::abs(*status.firstDue - *status.now) < 60'000);
        VERIFY_CONTAINS(status.obstacles.join(u' '), "No worker seen");
        QCOMPARE(status.unknowns, QStringList());
        VERIFY_CONTAINS(queue.why(ids[0]), "It is next.");
        VERIFY_CONTAINS(queue.why(ids[2]), "2 jobs are ahead of it. No worker seen");
        QCOMPARE(queue.readyIds(), ids);
        QCOMPARE(queue.readyIds({.offset = 1, .reversed = true}), Names({ids[1], ids[0]}));
        QCOMPARE(queue.job("no-such-job").state, JobState::Missing);

        if (m_ways.library != "bee-queue") {
            pause();
            const SeenQueue paused = seenByAdmin();
            QCOMPARE(paused.why(ids[1]).count(" is paused"), 1);
            VERIFY_CONTAINS(paused.status().obstacles.join(u' '), " is paused");
            QCOMPARE(paused.readyIds(), ids);
        }
    }

    void failedAndRunningJobsReadRightly()
    {
        peer().add(anHour);
        const QByteArray failing = peer().add(0, R"({"fail":true})");
        const QByteArray hanging = peer().add(0, R"({"hang":true})");
        const SeenQueue queue = seenBy(QString("~* ") + readerRules);
        peer().sendToPeer("work");
        TRY_EQUAL(peer().ran().size(), 2);
        if (m_ways.library == "sidekiq") {
            peer().sendToPeer("beat");
        }
        TRY_EQUAL(queue.job(failing).state, JobState::Dead);
        const Job dead = queue.job(failing);
        VERIFY_CONTAINS(dead.why, "It failed permanently");
        VERIFY_CONTAINS(dead.why, "upstream 503”");
        VERIFY_CONTAINS(QString(dead.lastError), "upstream 503");
        QCOMPARE(dead.attempt, 1);
        QVERIFY(std::ranges::is_sorted(dead.events, {}, &JobEvent::at));
        QCOMPARE(queue.ids(JobState::Dead), Names{failing});

        TRY_EQUAL(queue.ids(JobState::Claimed), Names{hanging});
        const Job claimed = queue.job(hanging);
        QCOMPARE(claimed.state, JobState::Claimed);
        QCOMPARE(claimed.attempt, 1);
        if (m_ways.library != "bee-queue") {
            QVERIFY(std::abs(claimed.claimedAt.value_or(0) - *queue.source->now()) < 60'000);
        }
        QCOMPARE(claimed.time > queue.source->now(),
                 m_ways.library.startsWith("bull") || m_ways.library == "rq");
        QCOMPARE(queue.status().expiredLeases, 0);
        QVERIFY(!seenByAdmin().status().obstacles.join(u' ').contains("No worker"));
    }

    void theListOfReadyJobsOpensItsQueue()
    {
        const QByteArray id = peer().add(0);
        QCOMPARE(SeenQueue(server().adminLogin(), readyKey()).readyIds(), Names{id});
        TestSession session(server().adminLogin());
        server().run("RPUSH", "printer:wait", "page");
        QCOMPARE(errorOf(describeQueueKey(*session, "printer:wait")).kind, ErrorKind::WrongType);
    }

    void anOrphanIsListedButNotRun()
    {
        if (m_ways.library == "sidekiq") {
            QSKIP("A Sidekiq job is its own record.");
        }
        const Names ids{peer().add(anHour), peer().add(2 * anHour)};
        SeenQueue queue = seenByAdmin();
        const JobActionPlan plan = queue.plan(ids[0]);
        removeRecord(ids[0]);
        const JobPage page = queue.page(JobState::Scheduled);
        QVERIFY(page.jobs[0].isOrphan && !page.jobs[1].isOrphan);
        VERIFY_CONTAINS(queue.why(ids[0]), "Its record is missing");
        QCOMPARE(must(queue.run(plan)).counts.skipReasons.keys(), QStringList{recordIsMissingText()});
        QCOMPARE(queue.ids(JobState::Scheduled), ids);
    }

    void aRestrictedUserCannotTell()
    {
        const QByteArray id = peer().add(anHour);
        const SeenQueue queue = seenBy(m_ways.narrowKeys + u' ' + readerRules);
        const Job job = queue.job(id);
        VERIFY_CONTAINS(job.why, "It is not due yet");
        VERIFY_CONTAINS(job.why, "Cannot tell whether");
        QVERIFY2(!job.why.contains("No worker") && !job.why.contains("missing"), qPrintable(job.why));
        QVERIFY(!job.isOrphan && !queue.page(JobState::Scheduled).jobs[0].isOrphan);
        QCOMPARE(queue.status().laneSizes[queue.readyLane()], std::nullopt);
        const QueueStatus status = queue.status();
        QCOMPARE(status.due, std::nullopt);
        QCOMPARE(status.obstacles, QStringList());
        VERIFY_CONTAINS(status.unknowns.join(u' '),
                        "Cannot tell what is in the " + queue.source->lanes()[queue.readyLane()].title);
        QVERIFY(errorOf(queue.source->readJob("no-such-job")).isDenied());

        server().run("ACL", "LOG", "RESET");
        QCOMPARE(must(runToEnd(queue.source->readStatus(), Origin::Routine)).unknowns, status.unknowns);
        QVERIFY(!must(runToEnd(queue.source->readJob(id), Origin::Routine)).isOrphan);
        QCOMPARE(server().run("ACL", "LOG").size(), 0);
    }
};

class LibraryBullMqTest : public LibraryPeerCases {
    Q_OBJECT

public:
    LibraryBullMqTest() : LibraryPeerCases({"bullmq", "LPUSH", "~*:delayed ~*:meta"}) {}
};

class LibraryBullTest : public LibraryPeerCases {
    Q_OBJECT

public:
    LibraryBullTest() : LibraryPeerCases({"bull", "LPUSH", "~*:delayed ~*:id"}) {}
};

class LibraryBeeTest : public LibraryPeerCases {
    Q_OBJECT

public:
    LibraryBeeTest() : LibraryPeerCases({"bee-queue", "LPUSH", "~*:delayed ~*:jobs"}) {}

protected:
    void removeRecord(const QByteArray& id) override { server().run("HDEL", stem() + "jobs", id); }
    QByteArray readyKey() override { return stem() + "waiting"; }
};

class LibrarySidekiqTest : public LibraryPeerCases {
    Q_OBJECT

public:
    LibrarySidekiqTest() : LibraryPeerCases({"sidekiq", "LPUSH", "~schedule"}) {}

protected:
    /// Only Sidekiq Pro can pause, and this is the set that the free one reads for it.
    void pause() override { server().run("SADD", "paused", "mail:{eu} west"); }
    QByteArray readyKey() override { return "queue:mail:{eu} west"; }
};

class LibraryRqTest : public LibraryPeerCases {
    Q_OBJECT

public:
    LibraryRqTest() : LibraryPeerCases({"rq", "RPUSH", "~rq:scheduled:*"}) {}

protected:
    void removeRecord(const QByteArray& id) override { server().run("DEL", "rq:job:" + id); }
    QByteArray readyKey() override { return "rq:queue:mail:{eu} west"; }
};

SCORELINE_TEST(LibraryBullMqTest);
SCORELINE_TEST(LibraryBullTest);
SCORELINE_TEST(LibraryBeeTest);
SCORELINE_TEST(LibrarySidekiqTest);
SCORELINE_TEST(LibraryRqTest);

} // namespace scoreline

#include "library_peers_test.moc"
