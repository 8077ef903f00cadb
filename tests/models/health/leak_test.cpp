#include "models/health/doctor/leak.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace history;
using namespace health;
using namespace std::chrono_literals;

class LeakTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    void add(const QByteArray& key, Duration age)
    {
        const auto time = std::chrono::floor<std::chrono::milliseconds>(localNow() - age);
        const QByteArray score = QByteArray::number(qint64{time.time_since_epoch().count()});
        m_server.run("ZADD", key, score, QByteArray("id-" + QByteArray::number(qint64{age.count()})));
    }

    static LeakEvidence look(const Login& login, const QByteArray& key,
                             const std::optional<LeakEvidence>& before = {})
    {
        TestSession session(login, {});
        return must(readLeakEvidence(*session, must(describeKey(*session, key)), before));
    }

    QString headline(const QByteArray& key, const QList<Sample>& history = {})
    {
        LeakEvidence evidence = look(m_server.adminLogin(), key);
        evidence.key.history = history;
        return judgeLeak(evidence).headline;
    }

    QString headlineSince(const LeakEvidence& first)
    {
        return judgeLeak(look(m_server.adminLogin(), first.key.facts.key, first)).headline;
    }

private slots:
    void rateWindowLeaksWithoutATtl()
    {
        add("ratelimit:ann", 1s);
        QCOMPARE(headline("ratelimit:ann"), "This key is leaking.");
        m_server.run("EXPIRE", "ratelimit:ann", 600);
        QCOMPARE(headline("ratelimit:ann"), "No sign of a leak.");
        // Each request renews the TTL, and nothing prunes.
        add("ratelimit:ann", 28h);
        QCOMPARE(headline("ratelimit:ann"), "This key leaks unless something trims it.");
    }

    void queueLeaksOnlyWhenJobsAreLongOverdue()
    {
        add("mail:queue", -1h);
        QCOMPARE(headline("mail:queue"), "No sign of a leak.");
        add("mail:queue", 5h);
        QCOMPARE(headline("mail:queue"), "Jobs are piling up in this key.");
    }

    void indexIsJudgedByItsAgesAndByWhatLeaves()
    {
        add("orders", 100h);
        add("orders", 50h);
        QCOMPARE(headline("orders"), "This key is not growing.");
        add("orders", 1h);
        const LeakEvidence first = look(m_server.adminLogin(), "orders");
        QCOMPARE(headlineSince(first), "This key leaks unless something trims it.");
        m_server.run("ZINCRBY", "orders", 99 * 3'600'000, *first.oldestAtFirst);
        QCOMPARE(headlineSince(first), "This key leaks unless something trims it.");
        m_server.run("ZREM", "orders", *first.oldestAtFirst);
        add("orders", 1min);
        QCOMPARE(headlineSince(first), "No sign of a leak.");

        add("latest", 2min);
        VERIFY_CONTAINS(headline("latest"), "Cannot tell");
    }

    void plainScoresNeedATrend()
    {
        m_server.run("EVAL", "for n = 1, 1600 do redis.call('ZADD', KEYS[1], n, n) end", 1, "scores");
        VERIFY_CONTAINS(headline("scores"), "Cannot tell");
        QList<Sample> rising;
        QList<Sample> level;
        for (int minute = 0; minute <= 30; ++minute) {
            const Instant time = localNow() - 30min + minute * 1min;
            rising.append({.time = time, .members = 100 + minute * 50});
            level.append({.time = time, .members = 1600});
        }
        QCOMPARE(headline("scores", rising), "This key keeps growing.");
        QCOMPARE(headline("scores", level), "No sign of a leak.");
    }

    void userWhoMayNotReadTheTtlIsNotToldThatThereIsNone()
    {
        add("ratelimit:bob", 1s);
        add("visits", 5h);
        const Login blind = m_server.addUser("blind", "~* +@read +@connection -pttl -ttl");
        for (const char* key : {"ratelimit:bob", "visits"}) {
            const LeakAnswer answer = judgeLeak(look(blind, key));
            VERIFY_CONTAINS(answer.headline, "Cannot tell");
            VERIFY_CONTAINS(answer.reason, "pttl");
        }
    }
};

SCORELINE_TEST(LeakTest);

} // namespace scoreline

#include "leak_test.moc"
