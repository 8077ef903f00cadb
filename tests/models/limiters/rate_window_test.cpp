#include "models/limiters/sliding_log/limiter.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace limiters;

namespace {

using namespace std::chrono_literals;

constexpr double noonScore = 1'797'768'000'000;

/// Five requests in 60 s, on the key `window`.
struct Limiter {
    explicit Limiter(const Login& login, Unit unitIfEmpty = Unit::Milliseconds)
        : session(login), facts(must(describeKey(*session, "window", unitIfEmpty))),
          rule(must(LimiterRule::make(5, facts.codec.isTime() ? Span(60s) : RawScore{60}, facts.codec)))
    {
    }

    LimiterDecision hitAt(double now, const QByteArray& id = {})
    {
        must(session->clock.setManually(RawScore{now}));
        return must(sendRequest(*session, facts, rule, id, Force::Yes));
    }

    LimiterStatus statusAt(double now)
    {
        must(session->clock.setManually(RawScore{now}));
        return must(readLimiter(*session, facts, rule, 10));
    }

    Task<LimiterDecision> hit() { return sendRequest(*session, facts, rule, {}, Force::No); }

    TestSession session;
    KeyFacts facts;
    LimiterRule rule;
};

} // namespace

class RateWindowTest : public QObject {
    Q_OBJECT

private:
    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void requestLeavesExactlyOneWindowLater_data()
    {
        QTest::addColumn<QString>("unit");
        QTest::addColumn<double>("start");
        QTest::addColumn<double>("second");
        QTest::newRow("s") << "s" << 1797768000.0 << 1.0;
        QTest::newRow("ms") << "ms" << 1797768000000.0 << 1e3;
        QTest::newRow("us") << "us" << 1797768000000001.0 << 1e6;
        QTest::newRow("ns") << "ns" << 1.797768e18 << 1e9;
    }

    void requestLeavesExactlyOneWindowLater()
    {
        QFETCH(QString, unit);
        QFETCH(double, start);
        QFETCH(double, second);
        Limiter limiter(m_server.adminLogin(), must(parseUnit(unit)));
        for (int sent = 0; sent < 5; ++sent) {
            QCOMPARE(limiter.hitAt(start + sent * second).usage.remaining, 4 - sent);
        }
        QVERIFY(m_server.run("ZRANGE", "window", 0, 0, "WITHSCORES").at(1).score() == start);
        QCOMPARE(limiter.statusAt(start + 59 * second).usage.retryAfter, 1000.0);
        const LimiterDecision early = limiter.hitAt(start + 59 * second);
        QVERIFY(!early.allowed);
        QCOMPARE(early.usage.retryAfter, 1000.0);

        QCOMPARE(limiter.statusAt(start + 60 * second).usage.remaining, 1);
        const LimiterDecision onTime = limiter.hitAt(start + 60 * second);
        QVERIFY(onTime.allowed);
        QCOMPARE(onTime.pruned, 1);
    }

    void deniedRequestsAreNotRecorded()
    {
        Limiter limiter(m_server.adminLogin());
        int admitted = 0;
        for (int second = 0; second < 600; ++second) {
            admitted += limiter.hitAt(noonScore + second * 1000).allowed ? 1 : 0;
        }
        QCOMPARE(admitted, 50);
    }

    void repeatedIdCountsOnce()
    {
        Limiter limiter(m_server.adminLogin());
        for (const char* id : {"a", "b", "c", "d", "e"}) {
            limiter.hitAt(noonScore, id);
        }
        const LimiterDecision again = limiter.hitAt(noonScore + 1, "a");
        QVERIFY(again.allowed && again.repeated);
        QCOMPARE(again.usage.used, 5);
        QVERIFY(!limiter.hitAt(noonScore + 1, "f").allowed);
    }

    void keyOverItsLimitWaitsForTheThirdOldest()
    {
        for (int second = 0; second < 7; ++second) {
            m_server.run("ZADD", "window", noonScore + second * 1000, second);
        }
        Limiter limiter(m_server.adminLogin());
        const LimiterUsage usage = limiter.statusAt(noonScore + 10'000).usage;
        QCOMPARE(usage.used, 7);
        QCOMPARE(usage.remaining, 0);
        QCOMPARE(usage.retryAfter, 52'000.0);
        QCOMPARE(limiter.hitAt(noonScore + 10'000).usage.retryAfter, 52'000.0);
    }

    void callerWithALaggingClockSeesNewerRequests()
    {
        Limiter limiter(m_server.adminLogin());
        for (int lag = 0; lag < 5; ++lag) {
            QVERIFY(limiter.hitAt(noonScore - lag).allowed);
        }
        QVERIFY(!limiter.hitAt(noonScore - 5).allowed);
    }

    void statusNeverWrites()
    {
        m_server.run("ZADD", "window", noonScore - 90'000, "stale", noonScore, "live", noonScore + 90'000,
                     "ahead");
        Limiter limiter(m_server.addUser("reader", "~window +zcard +zcount +zrange +pttl"));
        const LimiterStatus status = limiter.statusAt(noonScore);
        QCOMPARE((QList<qint64>{status.stale, status.usage.used, status.ahead}), (QList<qint64>{1, 1, 1}));
        QVERIFY(status.neverExpires);
        QCOMPARE(m_server.members("window"), (Names{"stale", "live", "ahead"}));
    }

    void plainKeyNeedsANowAndGetsNoTimeToLive()
    {
        Limiter limiter(m_server.adminLogin(), Unit::Plain);
        QCOMPARE(errorKindOf(limiter.hit()), ErrorKind::BadInput);
        QVERIFY(limiter.hitAt(170).allowed);
        QCOMPARE(m_server.run("PTTL", "window").integer, -1);
    }

    void handSetClockStopsAWriteToRealTimes()
    {
        Limiter limiter(m_server.adminLogin());
        must(limiter.session->clock.setManually(RawScore{noonScore}));
        QCOMPARE(errorKindOf(limiter.hit()), ErrorKind::SafetyStop);
        QCOMPARE(m_server.members("window"), Names());
    }

    void deniedExpiryRecordsNothing()
    {
        Limiter limiter(m_server.addUser("app", "~window +@all -pexpire"));
        const Error error = errorOf(limiter.hit());
        QCOMPARE(error.kind, ErrorKind::CommandDenied);
        QCOMPARE(m_server.members("window"), Names());
        VERIFY_CONTAINS(error.remedy, "Ask for the ACL rule");
    }
};

SCORELINE_TEST(RateWindowTest);

} // namespace scoreline

#include "rate_window_test.moc"
