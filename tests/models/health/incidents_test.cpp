#include "models/health/overview/subject_text.h"
#include "models/keys/patterns/pattern_file.h"
#include "tests/models/health/incident_kit.h"
#include "tests/models/queues/library_support.h"
#include "tests/support/cli_runner.h"

#include <QJsonDocument>

namespace scoreline {

/// States rebuilt from public bug reports. Each must be diagnosed with no key named.
class IncidentsTest : public QObject, private IncidentKit {
    Q_OBJECT

    static void verifyHasAll(const QString& text, const QStringList& parts)
    {
        for (const QString& part : parts) {
            QVERIFY2(text.contains(part), qPrintable(part + " is not in: " + text));
        }
    }

private slots:
    void init() { startOver(); }

    void finishedJobsFillTheServer()
    {
        m_server.run("SET", "bull:scrape:id", 20'000);
        m_server.run("EVAL", R"(for i = 1, 20000 do
            local at = string.format('%.0f', ARGV[1] - (20000 - i) * 388800)
            redis.call('HSET', 'bull:scrape:' .. i, 'name', '__default__', 'data', '{}', 'opts', '{"attempts":1}',
                'timestamp', at, 'processedOn', at, 'finishedOn', at, 'returnvalue', string.rep('7', 900))
            redis.call('ZADD', 'bull:scrape:completed', at, i)
        end)",
                     0, m_now);
        connectBullWorker("bull", "scrape");
        const QByteArray info = m_server.run("INFO", "memory").bytes;
        const qint64 used = info.sliced(info.indexOf("used_memory:") + 12).split('\r').first().toLongLong();
        m_server.run("CONFIG", "SET", "maxmemory", used * 100 / 94);

        verifyHasAll(diagnosis(), {"scrape never-trimmed:", "20,000", "MiB", "removeOnComplete"});
        QVERIFY(mapped(status().problems(), &Finding::id).contains("near-maxmemory"));
    }

    void aFailedChildBlocksItsParent()
    {
        addBullMqJob("bull:video", "film-3", ago(3h));
        m_server.run("ZADD", "bull:video:waiting-children", ago(3h), "film-3");
        m_server.run("SADD", "bull:video:film-3:dependencies", "bull:encode:part-9");
        addBullMqJob("bull:encode", "part-9", ago(3h));
        m_server.run("HSET", "bull:encode:part-9", "parentKey", "bull:video:film-3", "finishedOn",
                     ago(179min), "atm", 1, "failedReason", "codec is missing");
        m_server.run("ZADD", "bull:encode:failed", ago(179min), "part-9");
        connectBullWorker("bull", "video");
        connectBullWorker("bull", "encode");

        verifyHasAll(diagnosis(), {"video blocked:", "film-3", "part-9", "encode", "codec is missing"});
        QCOMPARE(status().problems().size(), 1);
    }

    void theWorkerHasAnotherPrefix()
    {
        addWaitingBullMqJobs("store:push", 4, ago(3h));
        m_server.run("HSET", "bull:push:meta", "opts.maxLenEvents", 10'000);
        connectBullWorker("bull", "push");
        verifyHasAll(diagnosis(), {"no-worker: 4 jobs", "3 h", "prefix “bull”", "“store”"});
    }

    void aPriorityJobIsStarved()
    {
        addBullMqJob("bull:resize", "first", ago(90min), R"({"priority":1})");
        m_server.run("HSET", "bull:resize:first", "priority", 1);
        m_server.run("ZADD", "bull:resize:prioritized", (qint64{1} << 32) + 1, "first");
        addWaitingBullMqJobs("bull:resize", 5, ago(4s));
        addBullMqJob("bull:resize", "running", ago(6s));
        m_server.run("HSET", "bull:resize:running", "processedOn", m_now);
        m_server.run("LPUSH", "bull:resize:active", "running");
        m_server.run("SET", "bull:resize:running:lock", "token", "EX", 600);
        connectBullWorker("bull", "resize");
        verifyHasAll(diagnosis(), {"resize starved:", "first", "without a priority"});
    }

    void aSchedulerHasStopped()
    {
        const QByteArray next = "repeat:purge:" + QByteArray::number(ago(-20min));
        m_server.run("ZADD", "bull:cron:repeat", ago(5h), "send-report", ago(-20min), "purge");
        for (const char* name : {"send-report", "purge"}) {
            m_server.run("HSET", QByteArray("bull:cron:repeat:") + name, "name", name, "every", 3'600'000);
        }
        addBullMqJob("bull:cron", next, ago(40min));
        m_server.run("ZADD", "bull:cron:delayed", ago(-20min) * 4096, next);
        connectBullWorker("bull", "cron");

        const QString text = diagnosis();
        verifyHasAll(text, {"cron schedule-stopped:", "send-report", "5 h", "upsertJobScheduler"});
        QVERIFY2(!text.contains("purge"), qPrintable(text));
    }

    void anEtaLiesBeyondTheVisibilityTimeout()
    {
        const QByteArray eta = QDateTime::fromMSecsSinceEpoch(ago(-4h), Qt::UTC)
                                   .toString("yyyy-MM-ddTHH:mm:ss+00:00")
                                   .toLatin1();
        for (const QByteArray& tag : Names{"tag-1", "tag-2"}) {
            m_server.run("HSET", "unacked", tag,
                         R"([{"body":"e30=","headers":{"task":"shop.nudge","id":"task-)" + tag +
                             R"(","eta":")" + eta + R"("},"properties":{"delivery_tag":")" + tag +
                             R"(","delivery_info":{"exchange":"","routing_key":"celery"}}},"","celery"])");
            m_server.run("ZADD", "unacked_index", ago(50min) / 1000, tag);
        }
        m_server.run("SADD", "_kombu.binding.celery",
                     "celery\x06\x16\x06\x16"
                     "celery");
        verifyHasAll(diagnosis(), {"delivered-twice: 2 ", "visibility_timeout"});
    }

    void aGeoSetIsNotATimeline()
    {
        m_server.run("GEOADD", "couriers", "-73.9857", "40.7484", "bike-1", "-73.95", "40.70", "bike-2",
                     "-74.01", "40.66", "bike-3");
        const DatabaseStatus read = status();
        QCOMPARE(read.subjects.size(), 1);
        QCOMPARE(read.subjects.first().kind, SubjectKind::Set);
        QVERIFY(read.subjects.first().findings.isEmpty());
        verifyHasAll(read.subjects.first().summary, {"geohash", "40.", " N", " W"});
    }

    void millisecondsWereGivenToExpire()
    {
        const Pattern rule = must(patternFromJson(
            QJsonDocument::fromJson(R"({"key":"throttle:*","role":"window","limit":10,"window":"30s"})")
                .object()));
        must((*m_session)->patterns.choose(rule.key, [&](Pattern& chosen) { chosen = rule; }));
        for (int user = 0; user < 5; ++user) {
            const QByteArray key = "throttle:" + QByteArray::number(user);
            m_server.run("ZADD", key, ago(user * 1min), "request");
            m_server.run("EXPIRE", key, 30'000 - user * 60);
        }
        verifyHasAll(diagnosis(), {"throttle:* ttl-longer-than-window:", "1,000 times", "PEXPIRE"});
    }

    void theKeysAreInAnotherDatabase()
    {
        Login other = m_server.adminLogin();
        other.endpoint.database = 5;
        must(TestSession(other)->client.call(Command("ZADD", "jobs", 1, "a")));
        for (const char* command : {"doctor", "overview"}) {
            const CliRun run = runCli(m_server.adminLogin(), command);
            verifyHasAll(run.output + run.errors,
                         {"Database 0 is empty.", "Database 5 holds 1 key.", "-n 5"});
        }
    }

    void aPresenceSetIsNeverPruned()
    {
        m_server.run("EVAL",
                     "for i = 0, 2999 do redis.call('ZADD', KEYS[1], ARGV[1] - i * 4000, 'user' .. i) end", 1,
                     "who_is_online", m_now / 1000);
        verifyHasAll(diagnosis(), {"who_is_online never-trimmed:", "3,000", "TTL"});
    }

    void retriesCrowdOutScheduledJobs()
    {
        m_server.run("EVAL", R"(for i = 1, 20000 do
            redis.call('ZADD', 'retry', ARGV[1] - 1200 + i * 0.1, string.format(
                '{"class":"Sync","args":[],"queue":"default","jid":"%024x","retry":true,"retry_count":2,' ..
                '"error_class":"IOError","error_message":"ledger is down"}', i))
        end)",
                     0, m_now / 1000);
        m_server.run("ZADD", "schedule", ago(15min) / 1000, sidekiqJob("default", 1, ago(2h)));
        m_server.run("SADD", "queues", "default");
        startSidekiqProcess("default");
        verifyHasAll(diagnosis(), {"retry-flood:", "Sync", "ledger is down"});
    }

    void noProcessListensToTheQueue()
    {
        startSidekiqProcess("default");
        m_server.run("SADD", "queues", "reports");
        m_server.run("LPUSH", "queue:reports", sidekiqJob("reports", 1, ago(3h)),
                     sidekiqJob("reports", 2, ago(3h)));
        verifyHasAll(diagnosis(), {"reports no-worker: 2 jobs", "3 h", "default", "-q reports"});
        VERIFY_CONTAINS(runCli(m_server.adminLogin(), "keys").errors, "Sidekiq queue reports");
    }

    void aPausedQueueWithNoSortedSetIsListed()
    {
        addWaitingBullMqJobs("bull:hooks", 3, ago(30min));
        m_server.run("RENAME", "bull:hooks:wait", "bull:hooks:paused");
        m_server.run("HSET", "bull:hooks:meta", "paused", 1);
        connectBullWorker("bull", "hooks");
        verifyHasAll(diagnosis(), {"hooks paused:", "3 jobs", "resume"});
    }

    void aStreamsGroupHasEntriesThatNobodyOwns()
    {
        for (int entry = 1; entry <= 5; ++entry) {
            m_server.run("XADD", "orders", QByteArray::number(ago(2h) + entry) + "-0", "n", entry);
        }
        m_server.run("XGROUP", "CREATE", "orders", "billing", 0);
        m_server.run("XREADGROUP", "GROUP", "billing", "pod-1", "COUNT", 2, "STREAMS", "orders", ">");
        const Subject group = status().subjects.value(0);
        QVERIFY(group.counts);
        QCOMPARE(group.counts->active, 2);
        QCOMPARE(group.counts->waiting, 3);
        QVERIFY(group.counts->oldestWait >= 119min);

        m_server.run("XGROUP", "CREATE", "orders", "audit", 0);
        verifyHasAll(diagnosis(), {"audit no-worker: 5 "});
    }

    void aStreamsNewEntryGivesAPollingConsumerTime()
    {
        m_server.run("XGROUP", "CREATE", "orders", "billing", "$", "MKSTREAM");
        m_server.run("XADD", "orders", QByteArray::number(ago(-1min)) + "-0", "n", 1);
        SeenQueue group(m_server.adminLogin(), "orders");
        const QueueStatus first = must(group.source->readStatus());
        QCOMPARE(first.waiting, 1);
        QCOMPARE(first.workers, std::nullopt);
        QVERIFY(first.problems.isEmpty());
    }

    void aLongWaitBehindOneConsumerIsNotHealthy()
    {
        for (int entry = 1; entry <= 5; ++entry) {
            m_server.run("XADD", "orders", QByteArray::number(ago(13min) + entry) + "-0", "n", entry);
        }
        m_server.run("XGROUP", "CREATE", "orders", "billing", 0);
        m_server.run("XREADGROUP", "GROUP", "billing", "pod-1", "COUNT", 1, "STREAMS", "orders", ">");
        verifyHasAll(diagnosis(), {"backlog: 4 jobs", "13 min", "1 job is active."});
    }

    void horizonServesAnotherQueueAndKeepsTheFailures()
    {
        const QByteArray horizon = "shop_horizon:";
        m_server.run(
            "RPUSH", "shop_database_queues:mail",
            R"({"uuid":"u1","displayName":"SendMail","job":"Handler@call","attempts":0,"id":"u1","pushedAt":")" +
                QByteArray::number(ago(20min) / 1000) + R"(.5"})");
        m_server.run("RPUSH", "shop_database_queues:mail:notify", 1);
        m_server.run("ZADD", horizon + "supervisors", m_now / 1000, "web-1:supervisor-1");
        m_server.run("HSET", horizon + "supervisor:web-1:supervisor-1", "status", "running", "processes",
                     R"({"redis:default":3})");
        for (int job = 0; job < 30; ++job) {
            const QByteArray id = "failed-" + QByteArray::number(job);
            m_server.run("HSET", horizon + id, "queue", "mail", "name", "SendMail", "exception",
                         "TransportException: no route\n#0 stack");
            for (const char* set : {"failed_jobs", "recent_jobs"}) {
                m_server.run("ZADD", horizon + set, -ago(25min) / 1000, id);
            }
        }
        verifyHasAll(diagnosis(), {"mail no-worker: 1 job", "20 min", "serve only default",
                                   "mail failing: 30 jobs", "TransportException: no route"});
        QCOMPARE(status().problems().first().evidence.first().text,
                 "Laravel queue mail under shop_database_");
    }

    void noClientHasRedissonsDelayedQueueOpen()
    {
        m_server.run("ZADD", "redisson_delay_queue_timeout:{orders}", ago(2h), "order-1");
        m_server.run("RPUSH", "redisson_delay_queue:{orders}", "order-1");
        verifyHasAll(diagnosis(), {"orders no-scheduler: 1 job is overdue", "getDelayedQueue()"});
    }

    void anArqQueueWithItsOwnIdsIsListedOnce()
    {
        m_server.run("SET", "jobs:health-check",
                     "Jan-01 10:00:00 j_complete=3 j_failed=0 j_retried=0 j_ongoing=0 queued=1");
        m_server.run("ZADD", "jobs", ago(-1h), "invoice-7");
        m_server.run("SET", "arq:job:invoice-7", "pickle");
        QCOMPARE(mapped(status().subjects, &Subject::library), QStringList{"arq"});
    }

    void aBacklogThatCannotBeCountedIsNotIdle()
    {
        m_server.run("XGROUP", "CREATE", "orders", "billing", "$", "MKSTREAM");
        m_server.run("EVAL",
                     "for i = 1, 1500 do redis.call('XADD', 'orders', ARGV[1] .. '-' .. i, 'n', i) end", 0,
                     m_now);
        m_server.run("XREADGROUP", "GROUP", "billing", "pod-1", "COUNT", 1, "STREAMS", "orders", ">");
        // Redis reports no lag once an undelivered entry is gone.
        m_server.run("XDEL", "orders", QByteArray::number(m_now) + "-9");
        const Subject group = status().subjects.value(0);
        QCOMPARE(group.counts->waiting, std::nullopt);
        QCOMPARE(group.label, "No problems found");
    }

    void anApplicationsOwnKeysAreNotSidekiqs()
    {
        m_server.run("ZADD", "schedule", ago(3h) / 1000, "keynote", ago(2h) / 1000, "lunch");
        m_server.run("SADD", "queues", "songs");
        m_server.run("RPUSH", "queue:songs", "a", "b");
        m_server.run("SET", "tv:stat:processed", 5);
        m_server.run("SADD", "tv:processes", "render");
        m_server.run("ZADD", "tv:dead", ago(1min) / 1000, "pixel");
        const DatabaseStatus read = status();
        QCOMPARE(mapped(read.subjects, &Subject::library), (QStringList{ownLibrary, {}}));
        const Subject& guessed = read.subjects.first();
        QCOMPARE(guessed.library, ownLibrary);
        QCOMPARE(guessed.label, "Overdue members");
        QCOMPARE(guessed.status, SubjectStatus::Warning);
        QCOMPARE(columnsOf(SubjectKind::Queue).at(1).text(guessed), "guessed queue");
        VERIFY_CONTAINS(guessed.summary, "Only its name suggests");
    }

    void aQueueThatCannotBeTestedIsNotMissing_data()
    {
        QTest::addColumn<QString>("denied");
        QTest::addColumn<QString>("question");
        QTest::newRow("list") << "-@list"
                              << "whether reports is a Sidekiq queue";
        QTest::newRow("stream") << "-@stream"
                                << "whether orders is a";
    }

    void aQueueThatCannotBeTestedIsNotMissing()
    {
        QFETCH(const QString, denied);
        QFETCH(const QString, question);
        m_server.run("SADD", "queues", "reports");
        m_server.run("LPUSH", "queue:reports", sidekiqJob("reports", 1, ago(3h)));
        m_server.run("XGROUP", "CREATE", "orders", "billing", "$", "MKSTREAM");
        QVERIFY(status().isComplete);
        const Login login = m_server.addUser("app", "~* +@all " + denied);
        m_session.emplace(login, Policy{.readOnly = true});
        QVERIFY(!status().isComplete);
        VERIFY_CONTAINS(runCli(login, "overview").output, question);
    }

    void bullIsNotTakenForBullMqWithoutItsHashes()
    {
        m_server.run("SET", "bull:mail:id", 1);
        m_server.run("ZADD", "bull:mail:failed", ago(1min), 1);
        connectBullWorker("bull", "mail");
        m_session.emplace(m_server.addUser("app", "~* +@all -@hash"), Policy{.readOnly = true});
        QCOMPARE(mapped(status().subjects, &Subject::library), QStringList{"bull"});
    }

    void aPauseThatTheAclHidesIsNotBlamedOnTheWorkers()
    {
        addWaitingBullMqJobs("bull:hooks", 3, ago(30min));
        m_server.run("HSET", "bull:hooks:meta", "paused", 1);
        connectBullWorker("bull", "hooks");
        m_session.emplace(m_server.addUser("app", "~* +@all -hexists"), Policy{.readOnly = true});
        verifyHasAll(diagnosis(), {"Cannot tell whether the queue is paused.", "Before you restart"});
    }

    void whatTheAclHidesIsUnknown()
    {
        addWaitingBullMqJobs("bull:mail", 2, ago(5s));
        m_session.emplace(
            m_server.addUser("app",
                             "~bull:mail:wait ~bull:mail:meta ~bull:mail:id +@read +@connection -@dangerous"),
            Policy{.readOnly = true});
        const DatabaseStatus read = status();
        QCOMPARE(read.subjects.size(), 1);
        QCOMPARE(read.subjects.first().label, "Cannot tell");
        QCOMPARE(read.subjects.first().counts->workers, std::nullopt);
        QCOMPARE(read.subjects.first().counts->failed, std::nullopt);
        QVERIFY(read.problems().isEmpty());
    }
};

SCORELINE_TEST(IncidentsTest);

} // namespace scoreline

#include "incidents_test.moc"
