#include "models/queues/details/backlog.h"
#include "models/queues/details/job_details_reading.h"
#include "models/queues/details/job_times.h"
#include "models/queues/details/schedules.h"
#include "models/queues/details/worker_table.h"
#include "tests/models/queues/library_support.h"
#include "tests/support/failed_jobs.h"

namespace scoreline {

using namespace queues;
using namespace std::chrono_literals;

/// What the libraries store about a job's attempts, about schedules and about workers.
class JobDetailsTest : public QObject {
    Q_OBJECT

    static JobDetails detailsOf(const SeenQueue& queue, const QByteArray& id)
    {
        return must(readDetailsOf(queue.source, queue.job(id)));
    }

    static void addLibraries(const QStringList& libraries)
    {
        QTest::addColumn<QString>("library");
        for (const QString& library : libraries) {
            QTest::newRow(qPrintable(library)) << library;
        }
    }

private slots:
    void aFailedJobHasItsStackTrace_data() { addLibraries({"bullmq", "bull", "bee-queue", "rq", "rq2"}); }

    void aFailedJobHasItsStackTrace()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        peer.add(anHour);
        const QByteArray id = peer.add(0, R"({"fail":true})");
        peer.sendToPeer("work");
        const SeenQueue queue(server.addUser("reader", QString("~* ") + readerRules), peer.scheduledKey());
        TRY_EQUAL(queue.job(id).state, JobState::Dead);
        VERIFY_CONTAINS(detailsOf(queue, id).stackTrace + queue.job(id).lastError, "handle");
        VERIFY_CONTAINS(queue.job(id).lastError, "upstream 503");
    }

    void bullMqsEventsGiveEveryAttempt()
    {
        TestServer server;
        LibraryPeer peer(server, "bullmq");
        const QByteArray id =
            peer.add(0, R"({"fail":true,"log":"calling"})", R"("options":{"attempts":3,"backoff":50})");
        peer.sendToPeer("work");
        const SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        TRY_EQUAL(queue.job(id).state, JobState::Dead);
        const JobDetails details = detailsOf(queue, id);
        QCOMPARE(details.attempts.size(), 3);
        QVERIFY(*details.attempts[1].startedAt - *details.attempts[0].endedAt >= 45);
        QCOMPARE(details.attempts[2].outcome, JobAttempt::Outcome::Failed);
        QCOMPARE(details.log, Names(3, "calling"));
        VERIFY_CONTAINS(details.options, "backoff");
    }

    void aFlowIsATree()
    {
        TestServer server;
        LibraryPeer peer(server, "bullmq");
        peer.sendToPeer("addFlow", "\"flow\":" + flowNode("root", flowNode("branch", flowNode("leaf"))));
        const SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        const auto line = [](const RelatedJob& job) {
            return QString("%1 %2 %3").arg(job.depth).arg(job.id, job.state.toLower());
        };
        QCOMPARE(mapped(detailsOf(queue, "branch").tree, line),
                 QStringList({"0 root waiting children", "1 branch waiting children", "2 leaf waiting"}));
    }

    void aScheduleHasItsRuleZoneAndNextRun_data() { addLibraries({"bullmq", "bull"}); }

    void aScheduleHasItsRuleZoneAndNextRun()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        const QByteArray rule = library == "bull" ? "cron" : "pattern";
        peer.sendToPeer("repeat", idField("nightly") + ",\"rule\":{\"" + rule +
                                      "\":\"30 3 1 1 *\",\"tz\":\"Europe/Berlin\"}");
        SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        const JobSchedule schedule = must(readSchedulesOf(queue.source)).schedules.value(0);
        QCOMPARE(schedule.rule, "30 3 1 1 *");
        QCOMPARE(schedule.zone, "Europe/Berlin");
        QCOMPARE(QDateTime::fromMSecsSinceEpoch(static_cast<qint64>(*schedule.next), Qt::UTC)
                     .toString("MM-dd hh:mm"),
                 "01-01 02:30");
        QVERIFY(!schedule.isBroken);
        QCOMPARE(queue.job(*schedule.jobId).state, JobState::Scheduled);
        // Without that job the schedule would end.
        QCOMPARE(queue.plan(*schedule.jobId, JobAction::Remove).expected.skipped, 1);

        server.run("DEL", peer.scheduledKey(), peer.scheduledKey().chopped(7) + *schedule.jobId);
        QVERIFY(must(readSchedulesOf(queue.source)).schedules.value(0).isBroken);
    }

    void aWorkerIsListedWithItsJob_data() { addLibraries({"bullmq", "bull", "sidekiq", "rq", "rq2"}); }

    void aWorkerIsListedWithItsJob()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        peer.add(anHour);
        const QByteArray id = peer.add(0, R"({"hang":true})");
        peer.sendToPeer("work");
        TRY_EQUAL(peer.ran().size(), 1);
        if (library == "sidekiq") {
            peer.sendToPeer("heartbeat");
        }
        const SeenQueue queue(server.adminLogin(), peer.scheduledKey());
        const WorkerTable table = must(readWorkerTable(queue.source));
        QCOMPARE(table.connected, 1);
        QCOMPARE(table.rows.size(), 1);
        QCOMPARE(table.rows.first().jobs.value(0).id, id);
    }

    void timesComeFromFinishedJobs()
    {
        TestServer server;
        addFailedJobs(server, 200);
        for (const int slow : {2, 4}) {
            const QByteArray key = "bull:emails:" + QByteArray::number(slow);
            server.run("HINCRBY", key, "processedOn", -150);
        }
        const SeenQueue queue(server.adminLogin(), "bull:emails:failed");
        const JobTimes times = must(readJobTimes(queue.source));
        QCOMPARE(times.all.wait.median, 200ms);
        QCOMPARE(times.all.run.median, 100ms);
        for (const WaitAndRun& row : times.byName) {
            QCOMPARE(row.run.jobs, 100);
            QCOMPARE(row.run.p99, row.name == "welcome" ? 250ms : 100ms);
        }
        QCOMPARE(times.byName.size(), 2);
    }

    void aListsBacklogIsSpreadOverTime()
    {
        TestServer server;
        server.run("HSET", "bull:emails:meta", "version", "bullmq:6.9.0");
        server.run("EVAL",
                   "for n = 1, 6425 do redis.call('LPUSH', 'bull:emails:wait', n) "
                   "redis.call('HSET', 'bull:emails:' .. n, 'name', 'a', 'timestamp', 1797768000000 + n) end",
                   0);
        const SeenQueue queue(server.adminLogin(), "bull:emails:wait");
        const Backlog backlog = must(readBacklog(queue.source, queue.readyLane()));
        QCOMPARE(backlog.times.total(), 6425);
        QVERIFY(backlog.sampled < 500 && !backlog.isExact());
        QVERIFY(std::abs(backlog.times.timeAtShare(0.25) - backlog.times.extent()->from - 1606) < 60);
    }
};

SCORELINE_TEST(JobDetailsTest);

} // namespace scoreline

#include "job_details_test.moc"
