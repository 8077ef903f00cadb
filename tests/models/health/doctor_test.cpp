#include "models/health/doctor/server_checks.h"
#include "models/keys/patterns/queue_layout.h"
#include "tests/models/health/doctor_kit.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

using namespace history;
using namespace health;
using namespace std::chrono_literals;

/// Each finding is planted on a real server, beside a near miss that has to stay quiet.
class DoctorTest : public QObject, DoctorKit {
    Q_OBJECT

private slots:
    void init() { startOver(); }

    void noTtl()
    {
        request("rate:fine", 1s);
        request("rate:kept", 1s);
        m_server.run("PERSIST", "rate:kept");
        m_server.run("ZADD", "shop:ratelimit:guessed", ago(1s), "a");
        m_server.run("ZADD", "shop:orders", ago(1s), "a");
        m_server.run("ZADD", "limit:left-by-a-library", ago(48h) * 1000, ago(48h) * 1000);
        QCOMPARE(found(), QStringList({"no-ttl limit:left-by-a-library", "no-ttl rate:kept",
                                       "no-ttl shop:ratelimit:guessed"}));
        QCOMPARE(m_last.findings.last().evidence.last().text, "Rate window, guessed from its name");
    }

    void ttlShorterThanWindow()
    {
        request("rate:short", 0s, 30'000);
        request("rate:idle", 30s, 30'000);
        request("shop:ratelimit:unknown", 0s, 30'000);
        QCOMPARE(found(), QStringList{"ttl-shorter-than-window rate:short"});
        VERIFY_CONTAINS(uncheckedReason("ttl-shorter-than-window"), "window is not known");
    }

    void neverPruned()
    {
        request("rate:busy", 5min);
        request("rate:busy", 1s);
        request("rate:old", 2h);
        request("rate:idle", 5min);
        request("rate:idle", 4min + 10s);
        QCOMPARE(found(), QStringList({"never-pruned rate:busy", "never-pruned rate:old"}));
        VERIFY_CONTAINS(message(), "1 member from long before its window");
    }

    void memberIsScore()
    {
        const qint64 time = ago(1s);
        m_server.run("ZADD", "rate:bare", time, time, time - 9, time - 9);
        m_server.run("ZADD", "rate:salted", time, QByteArray::number(time) + "-a1f3");
        m_server.run("ZADD", "rate:counted", time, 17);
        for (const char* key : {"rate:bare", "rate:salted", "rate:counted"}) {
            m_server.run("PEXPIRE", key, 60'000);
        }
        QCOMPARE(found(), QStringList{"member-is-score rate:bare"});
        VERIFY_CONTAINS(message(), "requests in the same instant count as one");
    }

    void mixedUnits()
    {
        fill("mixed", 200, ago(1h));
        m_server.run("ZADD", "mixed", ago(1h) / 1000, "in-seconds");
        fill("sentinels", 200, ago(1h));
        m_server.run("ZADD", "sentinels", 0, "at-once", -1, "off", "inf", "never", "9223372036854775807",
                     "max");
        QCOMPARE(found(), QStringList{"mixed-units mixed"});
        VERIFY_CONTAINS(message(), "1 of 201 scores");
    }

    void precisionLost()
    {
        m_server.run("ZADD", "rounded", 5, "small", "9007199254740993", "id");
        m_server.run("ZADD", "exact", 5, "small", "9007199254740991", "id", "inf", "top");
        QCOMPARE(found(), QStringList{"precision-lost rounded"});
        VERIFY_CONTAINS(message(), "steps of 2");
    }

    void overdue()
    {
        m_server.run("ZADD", "late:queue", ago(10min), "a", ago(2min), "b", ago(-1h), "c");
        m_server.run("ZADD", "busy:queue", ago(2s), "a", 0, "at-once");
        m_server.run("ZADD", "unswept:expiry", ago(2h) / 1000, "a");
        m_server.run("ZADD", "swept:expiry", ago(5min) / 1000, "a");
        QCOMPARE(found(), QStringList({"overdue late:queue", "overdue unswept:expiry"}));
        VERIFY_CONTAINS(message(), "2 jobs are overdue, the oldest by 10 min");
        QCOMPARE(m_last.findings.last().view, "sweep");
    }

    void leaseExpired()
    {
        for (const QString queue : {"{a}:throttled", "held"}) {
            QCOMPARE(runCli(m_server.adminLogin(), "job add " + queue + " j1 --role queue").status, 0);
            QCOMPARE(runCli(m_server.adminLogin(), "job claim " + queue + " --lease 5m").status, 0);
        }
        QCOMPARE(found(), QStringList());
        m_server.run("ZADD", QueueKeys("{a}:throttled").leases, "XX", ago(1min), "j1");
        m_server.run("ZADD", "rq:wip:mail", ago(1min) / 1000, "j2");
        QCOMPARE(found(), QStringList({"lease-expired rq:wip:mail", "lease-expired {a}:throttled"}));
    }

    void aStalledJobIsAnExpiredLease_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addRow("bull") << "bull";
        QTest::addRow("bullmq") << "bullmq";
    }

    void aStalledJobIsAnExpiredLease()
    {
        QFETCH(QString, library);
        m_server.loadFixture(library + ".resp");
        must((*m_session)->clock.setManually(Instant(1'797'757'200s)));
        const QByteArray delayed = m_server.run("KEYS", "*:delayed").at(0).bytes;
        const QByteArray queue = delayed.chopped(7);
        m_server.run("LPUSH", queue + "active", "71", "72");
        m_server.run("MSET", queue + "71:lock", "token", queue + "72:lock", "token");
        QCOMPARE(foundInFixture(), QStringList());
        m_server.run("DEL", queue + "72:lock");
        QCOMPARE(foundInFixture(), QStringList{"lease-expired " + delayed});
        QCOMPARE(std::ranges::find(m_last.findings, "lease-expired", &Finding::id)->jobId, "72");
        logIn("~* +@all -lrange");
        must((*m_session)->clock.setManually(Instant(1'797'757'200s)));
        QCOMPARE(foundInFixture(), QStringList());
        VERIFY_CONTAINS(uncheckedReason("lease-expired"), "+lrange");
    }

    void orphans()
    {
        describe(R"({"key": "*:index", "role": "index", "member": "order:*", "record": "primary:*"})");
        describe(R"({"key": "ends", "role": "expiry", "member": "order:*", "record": "primary:*"})");
        m_server.run("SET", "primary:1", "paid");
        m_server.run("ZADD", "stale:index", ago(1h), "order:1", ago(1h), "order:9001");
        m_server.run("ZADD", "whole:index", ago(1h), "order:1");
        m_server.run("ZADD", "ends", ago(1min), "order:expired-by-itself");
        QCOMPARE(found(), QStringList{"orphans stale:index"});
        VERIFY_CONTAINS(message(), "1 of 2 sampled");
    }

    void aDelayedJobWithoutItsRecordIsAnOrphan()
    {
        m_server.loadFixture("bullmq.resp");
        m_server.run("DEL", "bull:emails:13");
        must((*m_session)->clock.setManually(Instant(1'797'757'200s)));
        QCOMPARE(foundInFixture(), QStringList{"orphans bull:emails:delayed"});
    }

    void growing()
    {
        record("leaking:queue", [](int minute) { return 100 + minute * 50; });
        record("cleaned:queue", [](int minute) { return 100 + (minute % 5) * 200; });
        record("level:queue", [](int minute) { return 500 + minute % 3; });
        m_server.run("HSET", "bull:q:meta", "version", 1);
        record("bull:q:completed", [](int minute) { return 100 + minute * 50; });
        fill("bull:q:completed", 1550, ago(1h));
        const Instant start = localNow() - 2min;
        for (int step = 0; step <= 12; ++step) {
            must(
                m_store->append("wave:queue", {.time = start + (step * 10s), .members = 3000 + (step * 20)}));
        }
        fill("wave:queue", 3240, ago(-1h));
        fill("unwatched:queue", 3, ago(-1h));
        QCOMPARE(found(), QStringList{"growing leaking:queue"});
        QCOMPARE(m_last.findings.first().evidence.first().text, "3,000 members an hour");
        VERIFY_CONTAINS(uncheckedReason("growing"), "too little history");
    }

    void overPlan()
    {
        describe(R"({"key": "planned:*", "max_members": 100})");
        fill("planned:over", 101, 7);
        fill("planned:full", 100, 7);
        record("planned:peaked", [](int minute) { return minute == 9 ? 300 : 50; });
        QCOMPARE(found(), QStringList({"over-plan planned:over", "over-plan planned:peaked"}));
        QCOMPARE(message(), "It holds 101 members, more than the planned maximum of 100.");
        QCOMPARE(m_last.findings.last().severity, Severity::Note);
    }

    void overAnotherFigureOfThePlan()
    {
        describe(R"({"key": "*:index", "role": "index"})");
        describe(R"({"key": "*:roomy", "max_members": 500})");
        m_plans = {{"size:*", {{Figure::MaxMembers, 100}}},
                   {"*:index", {{Figure::InsertRate, 1}}},
                   {"swept:*", {{Figure::CleanupEvery, 300}, {Figure::LargestDelete, 2000}}}};
        fill("size:over", 101, 7);
        fill("size:roomy", 101, 7);
        fill("fast:index", 200, ago(100s));
        fill("slow:index", 90, ago(100s));
        fill("fast:index", 1, ago(101s));
        fill("slow:index", 1, ago(101s));
        const auto sweep = [this](const QByteArray& key, Duration every, qint64 count) {
            fill(key, 5, 7);
            for (int run = 3; run > 0; --run) {
                must(m_store->addMark(key, {localNow() - (run * every), Mark::sweep, "Swept.", count}));
            }
        };
        sweep("swept:as-planned", 5min, 2000);
        sweep("swept:much", 5min, 2001);
        sweep("swept:seldom", 20min, 9);
        fill("swept:unseen", 5, 7);
        QCOMPARE(found(), QStringList({"over-plan fast:index", "over-plan size:over", "over-plan swept:much",
                                       "over-plan swept:seldom"}));
        QCOMPARE(m_last.findings.last().message, "Its cleanup interval is 20 min, above the planned 5 min.");
        VERIFY_CONTAINS(uncheckedReason("over-plan"), "no measurement in the last day: cleanup interval");
    }

    void hotKey()
    {
        fill("calm", 61'000, ago(2min));
        fill("hot", 61'000, ago(0s));
        QCOMPARE(found(), QStringList{"hot-key hot"});
    }

    void hotSlot()
    {
        for (int user = 0; user < 25; ++user) {
            request("rate:{all}:" + QByteArray::number(user), 1s);
        }
        QCOMPARE(found(), QStringList{"hot-slot rate:{all}:0"});
        for (int user = 0; user < 25; ++user) {
            request("rate:{" + QByteArray::number(user) + '}', 1s);
        }
        QCOMPARE(found(), QStringList());
    }

    void clockSkew()
    {
        request("rate:ahead", -10min);
        request("rate:close", -1s);
        m_server.run("ZADD", "later:queue", ago(-10min), "a");
        QCOMPARE(found(), QStringList{"clock-skew rate:ahead"});
    }

    // A server on this machine cannot have another clock, so only the lead is made up.
    void skewOfThisMachine()
    {
        m_server.run("ZADD", "later:queue", ago(-10min), "a");
        KeySummary totals;
        totals.add(must(must(gatherEvidence(**m_session, {"later:queue"}, {})).first()));
        m_last = {};
        examineScope(totals, 1s, false, m_last);
        QVERIFY(m_last.findings.isEmpty());
        examineScope(totals, -9s, false, m_last);
        QCOMPARE(message(), "The server's clock is 9 s behind this machine's.");
    }

    void evictable()
    {
        m_server.run("CONFIG", "SET", "maxmemory", "1gb");
        m_server.run("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
        request("rate:a", 1s);
        QCOMPARE(found(), QStringList());
        m_server.run("ZADD", "mail:queue", ago(-1h), "a");
        QCOMPARE(found(), QStringList{"evictable mail:queue"});
        m_server.run("CONFIG", "SET", "maxmemory-policy", "volatile-lru");
        QCOMPARE(found(), QStringList());
        m_server.run("PEXPIRE", "mail:queue", 600'000);
        QCOMPARE(found(), QStringList{"evictable mail:queue"});
        m_server.run("CONFIG", "SET", "maxmemory-policy", "noeviction");
        QCOMPARE(found(), QStringList());
    }

    void noPersistence()
    {
        m_server.run("ZADD", "mail:queue", ago(-1h), "a");
        QCOMPARE(found(), QStringList());
        m_server.run("CONFIG", "SET", "save", "");
        QCOMPARE(found(), QStringList{"no-persistence mail:queue"});
        m_server.run("DEL", "mail:queue");
        request("rate:a", 1s);
        QCOMPARE(found(), QStringList());
    }

    void compositeMembers()
    {
        const Names regions{"eu", "us", "apac"};
        for (int order = 0; order < 90; ++order) {
            const QByteArray id = QByteArray::number(order);
            m_server.run("ZADD", "packed", ago(1h) + order,
                         regions[order % 3] + (order % 2 == 0 ? "|paid|" : "|open|") + id);
            m_server.run("ZADD", "prefixed", ago(1h) + order, "shop:order:" + regions[order % 3] + ':' + id);
            m_server.run("ZADD", "addresses", ago(1h) + order, "fe80:db8:" + id + ":abc" + id.right(1));
        }
        QCOMPARE(found(), QStringList{"composite-members packed"});
        VERIFY_CONTAINS(m_last.findings.first().remedy, "Redis Search");
    }

    void librariesHabitsAreNoFaults_data()
    {
        QTest::addColumn<QString>("library");
        for (const char* library : {"bullmq", "bull", "bee-queue", "sidekiq", "rq", "celery",
                                    "rolling-rate-limiter", "ratelimiter", "async-ratelimiter"}) {
            QTest::addRow("%s", library) << library;
        }
    }

    void librariesHabitsAreNoFaults()
    {
        QFETCH(QString, library);
        m_server.loadFixture(library + ".resp");
        must((*m_session)->clock.setManually(Instant(1'797'757'200s)));
        // Celery's fixture has tasks with an ETA years away.
        QCOMPARE(foundInFixture(),
                 library == "celery" ? QStringList{"delivered-twice unacked_index"} : QStringList());
        QVERIFY(m_last.keysChecked > 0);
    }
};

SCORELINE_TEST(DoctorTest);

} // namespace scoreline

#include "doctor_test.moc"
