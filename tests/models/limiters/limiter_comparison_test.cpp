#include "models/limiters/traffic/limiter_comparison.h"
#include "models/limiters/traffic/traffic_run.h"
#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

namespace scoreline {

using namespace limiters;
using namespace std::chrono_literals;

class LimiterComparisonTest : public QObject {
    Q_OBJECT

    static constexpr const char* key = "shop:limit:ann";

    TestServer m_server;

    static LimiterRule fivePer(Duration window) { return must(LimiterRule::make(5, window, ScoreCodec())); }

    static Task<LimiterComparison> compare(Session& session, const TrafficOptions& wish,
                                           Duration window = 60s, const ProgressControl& control = {})
    {
        const TrafficPlan plan = must(TrafficPlan::make(wish, fivePer(window), TrafficClock::Simulated));
        return compareLimiters(session, key, fivePer(window), plan, {}, control);
    }

    static Task<TrafficReport> send(Session& session, const TrafficOptions& wish, Duration window = 60s,
                                    const ProgressControl& control = {})
    {
        const TrafficPlan plan = must(TrafficPlan::make(wish, fivePer(window), TrafficClock::Real));
        return sendTraffic(session, {{.key = key}, fivePer(window)}, plan, Force::No, control);
    }

    static qint64 worstOf(const LimiterComparison& comparison, LimiterKind kind)
    {
        return comparison.runs.at(static_cast<int>(kind)).worst.count;
    }

    qint64 callsOf(const QByteArray& command)
    {
        const QByteArray stats = m_server.run("INFO", "commandstats").bytes;
        const QByteArray label = "cmdstat_" + command + ":calls=";
        return stats.contains(label)
                   ? stats.mid(stats.indexOf(label) + label.size()).split(',').first().toLongLong()
                   : 0;
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "RESETSTAT");
    }

    void eachFaultShowsOnTheRealServer_data()
    {
        QTest::addColumn<int>("windowMs");
        QTest::newRow("a minute") << 60'000;
        QTest::newRow("shorter than the run") << 1;
    }

    void eachFaultShowsOnTheRealServer()
    {
        QFETCH(int, windowMs);
        m_server.run("ZADD", key, 1, "real");
        TestSession session(m_server.addUser("app", "~shop:limit:* +@all"), {false, {"shop:limit:*"}});
        const LimiterComparison comparison =
            must(compare(*session, {.shape = TrafficShape::Boundary}, std::chrono::milliseconds(windowMs)));
        QCOMPARE(worstOf(comparison, LimiterKind::Sliding), 5);
        QCOMPARE(worstOf(comparison, LimiterKind::FixedWindow), 10);
        QCOMPARE(worstOf(comparison, LimiterKind::CountBeforeAdd), 6);
        QVERIFY(worstOf(comparison, LimiterKind::SkewedClocks) > 5);
        QCOMPARE(callsOf("incr"), 40);
        QCOMPARE(callsOf("exec"), 40);
        QCOMPARE(m_server.run("DBSIZE").integer, 1);
        QCOMPARE(m_server.members(key), Names{"real"});
        QCOMPARE(m_server.run("PTTL", key).integer, -1);
    }

    void separateCommandsRaceOnlyAcrossConnections()
    {
        TestSession session(m_server.adminLogin());
        const LimiterComparison alone =
            must(compare(*session, {.shape = TrafficShape::Boundary, .connections = 1}));
        QCOMPARE(worstOf(alone, LimiterKind::SeparateCommands), 5);
        QCOMPARE(worstOf(alone, LimiterKind::SkewedClocks), 5);
        const LimiterComparison crowd =
            must(compare(*session, {.shape = TrafficShape::Boundary, .connections = 20}));
        QVERIFY(worstOf(crowd, LimiterKind::SeparateCommands) > 5);
        QCOMPARE(worstOf(crowd, LimiterKind::Sliding), 5);
    }

    void multiVersionStarvesAClientThatKeepsRetrying()
    {
        TestSession session(m_server.adminLogin());
        const LimiterComparison comparison =
            must(compare(*session, {.shape = TrafficShape::Steady, .requests = 600, .length = 10min}));
        QCOMPARE(comparison.runs.at(static_cast<int>(LimiterKind::Sliding)).replay.admitted(), 50);
        QCOMPARE(comparison.runs.at(static_cast<int>(LimiterKind::CountBeforeAdd)).replay.admitted(), 6);
    }

    void deniedMultiLeavesOnlyThatLimiterOut()
    {
        TestSession session(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        Names sent;
        connect(&session->client.log(), &CommandLog::recorded, this,
                [&](const LoggedBatch& batch) { sent.append(batch.commands.last().command.name()); });
        const LimiterComparison comparison = must(compare(*session, {.shape = TrafficShape::Boundary}));
        for (const LimiterRun& run : comparison.runs) {
            QCOMPARE(run.denial.has_value(), run.kind == LimiterKind::CountBeforeAdd);
        }
        VERIFY_CONTAINS(comparison.explanation(comparison.runs.at(3)),
                        "Not run: app is not allowed to run MULTI.");
        QCOMPARE(worstOf(comparison, LimiterKind::FixedWindow), 10);
        QVERIFY(sent.contains("MULTI") && !sent.contains("EXEC"));
    }

    void scratchKeysExpireAndAreRemovedAfterStop()
    {
        TestSession session(m_server.adminLogin());
        std::stop_source stop;
        QList<Reply> timesToLive;
        TaskSlot looking;
        const auto look = [&](const Progress& progress) {
            if (progress.done != 10) {
                return;
            }
            const Command read("EVAL",
                               "local ttls = {} for _, k in ipairs(redis.call('KEYS', '*')) do "
                               "ttls[#ttls + 1] = redis.call('PTTL', k) end return ttls",
                               0);
            looking.start(m_server.admin().call(read), [&](const Result<Reply>& reply) {
                const Reply list = must(reply);
                timesToLive = {list.items.begin(), list.items.end()};
                stop.request_stop();
            });
        };
        const LimiterComparison comparison = must(
            compare(*session, {.requests = 10'000}, 60s, {.stop = stop.get_token(), .onProgress = look}));
        QVERIFY(comparison.ending.stopped && comparison.sent < 10'000);
        QCOMPARE(timesToLive.size(), 5);
        for (const Reply& timeToLive : std::as_const(timesToLive)) {
            QVERIFY(timeToLive.integer > 0);
        }
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
    }

    void nothingIsWrittenWhereScratchKeysCannotBeKeptTidy()
    {
        TestSession narrow(m_server.addUser("narrow", QString("+@all ~") + key));
        VERIFY_CONTAINS(errorOf(compare(*narrow, {})).remedy, "~shop:limit:ann:*");
        TestSession scoped(m_server.adminLogin(), {false, {key}});
        QCOMPARE(errorKindOf(compare(*scoped, {})), ErrorKind::OutOfScope);
        TestSession readOnly(m_server.adminLogin(), {});
        QCOMPARE(errorKindOf(compare(*readOnly, {})), ErrorKind::ReadOnly);
        TestSession untidy(m_server.addUser("untidy", "~* +@all -unlink"));
        VERIFY_CONTAINS(errorOf(compare(*untidy, {})).remedy, "+unlink");
        QCOMPARE(callsOf("zadd") + callsOf("incr"), 0);
    }

    void seedDecidesTheTraffic()
    {
        const auto planOf = [](TrafficShape shape, qint64 seed) {
            return must(TrafficPlan::make({.shape = shape, .requests = 41, .seed = seed}, fivePer(60s),
                                          TrafficClock::Simulated));
        };
        for (const TrafficShape shape : allTrafficShapes()) {
            const TrafficPlan plan = planOf(shape, 7);
            QCOMPARE(plan.requests.size(), 41);
            QVERIFY(plan.requests == planOf(shape, 7).requests);
            QCOMPARE(plan.requests == planOf(shape, 8).requests, shape == TrafficShape::Steady);
            QVERIFY(
                std::is_sorted(plan.requests.begin(), plan.requests.end(),
                               [](const PlannedRequest& a, const PlannedRequest& b) { return a.at < b.at; }));
            QVERIFY(plan.requests.first().at >= 0 && plan.requests.last().at < plan.length);
        }
    }

    void trafficComesFromSeveralConnections()
    {
        TestSession session(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        for (const TrafficShape shape : {TrafficShape::Steady, TrafficShape::Bursty, TrafficShape::Random}) {
            m_server.run("FLUSHALL");
            const qint64 loginsBefore = callsOf("hello");
            const TrafficReport report =
                must(send(*session, {.shape = shape, .length = 50ms, .connections = 7}));
            QCOMPARE(report.text(fivePer(60s)),
                     "5 admitted and 35 denied. At most 5 of them got through in one window.");
            QCOMPARE(callsOf("hello") - loginsBefore, 7);
            QCOMPARE(m_server.members(key).size(), 5);
        }
        // The same seed again is new requests, not retries of the old ones.
        QCOMPARE(must(send(*session, {.shape = TrafficShape::Random, .length = 50ms})).decided.admitted(), 0);
    }

    void boundaryTrafficWaitsForTheBoundary()
    {
        TestSession session(m_server.adminLogin());
        const TrafficPlan plan =
            must(TrafficPlan::make({.shape = TrafficShape::Boundary}, fivePer(1h), TrafficClock::Real));
        const Instant middle =
            session->clock.runningTime() + waitBeforeTraffic(session->clock, fivePer(1h), plan) + 5s;
        QVERIFY(std::chrono::abs(middle - std::chrono::round<std::chrono::hours>(middle)) < 1s);
        QCOMPARE(must(send(*session, {.shape = TrafficShape::Boundary}, 200ms)).decided.verdicts.size(), 40);
    }

    void trafficStops()
    {
        TestSession session(m_server.adminLogin());
        std::stop_source stop;
        const auto stopAtOnce = [&](const Progress& /*progress*/) { stop.request_stop(); };
        const TrafficReport report =
            must(send(*session, {.length = 1h}, 60s, {.stop = stop.get_token(), .onProgress = stopAtOnce}));
        QVERIFY(report.ending.stopped);
        QCOMPARE(m_server.members(key).size(), 1);
    }

    void lostReplyInTrafficIsUnknown()
    {
        LossyProxy proxy(m_server.adminLogin());
        TestSession session(proxy.login());
        proxy.loseReplyTo("req:", 2);
        const TrafficReport report = must(send(*session, {.requests = 5, .length = 2s, .connections = 1}));
        QVERIFY(report.ending.interruption && report.ending.interruption->kind == ErrorKind::UnknownOutcome);
        QVERIFY(report.unknown >= 1);
        QCOMPARE(report.decided.denied(), 0);
    }
};

SCORELINE_TEST(LimiterComparisonTest);

} // namespace scoreline

#include "limiter_comparison_test.moc"
