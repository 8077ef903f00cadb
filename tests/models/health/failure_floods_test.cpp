#include "tests/models/health/incident_kit.h"
#include "tests/models/queues/library_support.h"

namespace scoreline {

/// Whether a queue is failing must not depend on which finished jobs its library keeps.
class FailureFloodsTest : public QObject, private IncidentKit {
    Q_OBJECT

    Subject onlyQueue() { return status().subjects.value(0); }

    void waitUntilRun(const LibraryPeer& peer, int count)
    {
        TRY_EQUAL(peer.ran().size(), count);
        TRY_EQUAL(onlyQueue().counts.value_or(QueueStatus()).active, 0);
    }

    /// Jobs of `bull:pay` with ids that are not numbers, evenly spaced between two ages.
    void addFinished(const QByteArray& set, int count, std::chrono::milliseconds oldest,
                     std::chrono::milliseconds newest, const QByteArray& error = {})
    {
        m_server.run("HSET", "bull:pay:meta", "opts.maxLenEvents", 10'000);
        m_server.run("EVAL", R"(for i = 1, ARGV[1] do
            local at = string.format('%.0f', ARGV[2] + (ARGV[3] - ARGV[2]) * i / ARGV[1])
            local id = KEYS[1] .. '-' .. at .. '-' .. i
            redis.call('HSET', 'bull:pay:' .. id, 'name', 'charge', 'opts', '{}', 'timestamp', at, 'finishedOn', at,
                'failedReason', (string.gsub(ARGV[4], '#', i % 7)))
            redis.call('ZADD', 'bull:pay:' .. KEYS[1], at, id)
        end)",
                     1, set, count, ago(oldest), ago(newest), error);
    }

private slots:
    void init() { startOver(); }

    void realJobs_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QByteArray>("options");
        QTest::addColumn<int>("failEvery");
        QTest::addColumn<QString>("status");
        QTest::addColumn<QString>("text");

        const auto row = [](const char* library, const QByteArray& options, int failEvery, const char* status,
                            const char* text) {
            QTest::addRow("%s %s 1 in %d", library, options.constData(), failEvery)
                << library << options << failEvery << status << text;
        };
        for (const char* library : {"bullmq", "bull"}) {
            row(library, "{}", 1, "critical", "1,000 jobs failed in the last hour.");
            row(library, "{}", 5, "warning", "200 jobs failed in the last hour.");
            row(library, "{}", 25, "ok", "No job is waiting.");
            row(library, R"({"removeOnComplete":100})", 25, "note", "40 jobs failed in the last hour.");
            row(library, R"({"removeOnComplete":true})", 25, "note", "40 jobs failed in the last hour.");
            row(library, R"({"removeOnComplete":true})", 4, "warning", "upstream 503");
        }
        row("bull", R"({"removeOnFail":10,"removeOnComplete":10})", 1, "warning", "At least 10 jobs failed");
        row("bull", R"({"removeOnFail":5,"removeOnComplete":5})", 1, "warning", "At least 5 jobs failed");
        row("bull", R"({"removeOnFail":2})", 1, "note", "At least 2 jobs failed");
        row("bull", R"({"removeOnComplete":true,"jobId":"order-"})", 25, "note", "is not stored");
        row("bull", R"({"removeOnComplete":true,"jobId":"7"})", 1, "critical",
            "None succeeded in that time.");
        row("bullmq", R"({"removeOnFail":10,"removeOnComplete":10})", 1, "critical", "At least ");
        row("bullmq", R"({"removeOnFail":true})", 1, "critical", "failed with “upstream 503”");
        row("bullmq", R"({"removeOnComplete":true,"jobId":"order-"})", 25, "note", "Of the last ");
    }

    void realJobs()
    {
        QFETCH(const QString, library);
        QFETCH(const QByteArray, options);
        QFETCH(const int, failEvery);
        QFETCH(const QString, status);
        QFETCH(const QString, text);
        LibraryPeer peer(m_server, library);
        peer.sendToPeer("addMixed", R"("count":1000,"failEvery":)" + QByteArray::number(failEvery) +
                                        R"(,"options":)" + options);
        peer.sendToPeer("work");
        waitUntilRun(peer, 1000);
        const Subject queue = onlyQueue();
        VERIFY_CONTAINS(queue.summary, text);
        QVERIFY2(statusName(queue.status) == status,
                 qPrintable(statusName(queue.status) + ": " + queue.summary));
    }

    void aLeftoverSuccessIsNoSignOfFailures_data()
    {
        QTest::addColumn<QString>("library");
        QTest::newRow("bullmq") << "bullmq";
        QTest::newRow("bull") << "bull";
    }

    void aLeftoverSuccessIsNoSignOfFailures()
    {
        QFETCH(const QString, library);
        LibraryPeer peer(m_server, library);
        peer.sendToPeer("addMixed", R"("count":1)");
        peer.sendToPeer("addMixed", R"("count":1000,"failEvery":25,"options":{"removeOnComplete":true})");
        peer.sendToPeer("work");
        waitUntilRun(peer, 1001);
        QCOMPARE(onlyQueue().label, "Some failures");
    }

    void anOutageThatHasEndedIsNotCritical()
    {
        LibraryPeer peer(m_server, "bullmq");
        peer.sendToPeer("addMixed", R"("count":200,"failEvery":1)");
        peer.sendToPeer("addMixed", R"("count":800,"options":{"removeOnComplete":100})");
        peer.sendToPeer("work");
        waitUntilRun(peer, 1000);
        QCOMPARE(onlyQueue().status, SubjectStatus::Warning);
        VERIFY_CONTAINS(onlyQueue().summary, "to finish all succeeded.");
    }

    void failuresThatWereCleanedAreOver()
    {
        LibraryPeer peer(m_server, "bullmq");
        peer.sendToPeer("addMixed", R"("count":30,"failEvery":1)");
        peer.sendToPeer("work");
        waitUntilRun(peer, 30);
        QCOMPARE(onlyQueue().label, "Failing");
        QTRY_VERIFY(!peer.sendToPeer("cleanFailed").isEmpty() && onlyQueue().counts->failed == 0);
        QCOMPARE(onlyQueue().label, "Idle");
    }

    void aDeniedReadDoesNotChangeTheVerdict_data()
    {
        QTest::addColumn<QString>("denied");
        QTest::addColumn<QByteArray>("jobs");
        QTest::addColumn<QString>("label");
        QTest::newRow("zcount") << "-zcount"
                                << QByteArray(R"("failEvery":25,"options":{"removeOnComplete":100})")
                                << "Some failures";
        QTest::newRow("hash") << "-@hash" << QByteArray(R"("failEvery":200)") << "Cannot tell";
        QTest::newRow("memory") << "-memory" << QByteArray(R"("failEvery":1,"options":{"removeOnFail":true})")
                                << "Failing";
    }

    void aDeniedReadDoesNotChangeTheVerdict()
    {
        QFETCH(const QString, denied);
        QFETCH(const QByteArray, jobs);
        QFETCH(const QString, label);
        LibraryPeer peer(m_server, "bullmq");
        peer.sendToPeer("addMixed", R"("count":1000,)" + jobs);
        peer.sendToPeer("work");
        waitUntilRun(peer, 1000);
        m_session.emplace(m_server.addUser("app", "~* +@all " + denied), Policy{.readOnly = true});
        QCOMPARE(onlyQueue().label, label);
    }

    void realRqJobs_data()
    {
        QTest::addColumn<int>("successes");
        QTest::addColumn<bool>("isFlood");
        QTest::newRow("all fail") << 0 << true;
        QTest::newRow("then a few succeed") << 60 << true;
        QTest::newRow("then many succeed") << 250 << false;
    }

    void realRqJobs()
    {
        QFETCH(const int, successes);
        QFETCH(const bool, isFlood);
        LibraryPeer peer(m_server, "rq");
        constexpr int failures = 25;
        for (int job = 0; job < failures + successes; ++job) {
            peer.add(0, job < failures ? R"({"fail":true})" : "{}");
        }
        peer.sendToPeer("work");
        waitUntilRun(peer, failures + successes);
        const Subject queue = onlyQueue();
        QVERIFY2(queue.status == (isFlood ? SubjectStatus::Warning : SubjectStatus::Ok),
                 qPrintable(queue.summary));
        QCOMPARE(queue.summary.contains("OSError: upstream 503"), isFlood);
    }

    void anOutageIsNotHiddenByTheHourBefore()
    {
        addFinished("completed", 5000, 2h, 1min);
        addFinished("failed", 1, 55min, 55min, "card declined");
        addFinished("failed", 30, 50s, 1s, "ledger is down");
        const Subject queue = onlyQueue();
        QCOMPARE(queue.status, SubjectStatus::Warning);
        VERIFY_CONTAINS(queue.summary, "The last 20 to finish all failed.");
    }

    void theLatestErrorDoesNotHideTheCommonest()
    {
        addFinished("failed", 1000, 30min, 29min, "ECONNREFUSED db");
        addFinished("failed", 30, 1min, 1s, "card declined");
        const QString summary = onlyQueue().summary;
        VERIFY_CONTAINS(summary, "19 of 20 sampled are “charge” jobs that failed with “ECONNREFUSED db”.");
        VERIFY_CONTAINS(summary, "The newest error is “card declined”.");
    }

    void errorsThatDifferInNumbersAreNotQuotedAsOne()
    {
        addFinished("failed", 300, 1min, 1s, "timed out after 50# ms");
        VERIFY_CONTAINS(onlyQueue().summary, "failed with errors like “timed out after 50");
    }

    void theLargerFloodComesFirst()
    {
        addFinished("failed", 5000, 1min, 1s, "ledger is down");
        addWaitingBullMqJobs("bull:mail", 3, ago(1h));
        QCOMPARE(mapped(status().subjects, &Subject::title), (QStringList{"pay", "mail"}));
    }
};

SCORELINE_TEST(FailureFloodsTest);

} // namespace scoreline

#include "failure_floods_test.moc"
