#include "models/limiters/sliding_log/request_replay.h"
#include "models/limiters/traffic/concurrent_clients.h"
#include "tests/support/checks.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace limiters;

namespace {

using namespace std::chrono_literals;

constexpr qint64 noon = 1'797'768'000'000;

/// The limiter as its page states it, in whole milliseconds, with nothing ever pruned.
struct ReferenceLimiter {
    struct Request {
        qint64 at = 0;
        QByteArray id;
    };

    [[nodiscard]] QList<Request> inWindow(qint64 now) const
    {
        QList<Request> inside = admitted;
        inside.removeIf([&](const Request& request) { return request.at <= now - window; });
        return inside;
    }

    /// Used, remaining and retry-after.
    [[nodiscard]] QList<qint64> usageAt(qint64 now) const
    {
        qint64 wait = 0;
        while (inWindow(now + wait).size() >= limit) {
            wait += wait + 1000 < window && inWindow(now + wait + 1000).size() >= limit ? 1000 : 1;
        }
        const qint64 used = inWindow(now).size();
        return {used, limit - used, wait};
    }

    bool admits(qint64 now, const QByteArray& id)
    {
        admitted = inWindow(now);
        if (std::any_of(admitted.begin(), admitted.end(),
                        [&](const Request& known) { return known.id == id; })) {
            return true;
        }
        if (admitted.size() < limit) {
            admitted.append({now, id});
            return true;
        }
        return false;
    }

    qint64 limit = 1;
    qint64 window = 1;
    QList<Request> admitted;
};

QList<qint64> figuresOf(const LimiterUsage& usage)
{
    return {usage.used, usage.remaining, std::llround(usage.retryAfter)};
}

/// Mostly the same instant, or a millisecond around the moment at which the oldest request leaves.
qint64 nextMoment(qint64 now, const ReferenceLimiter& reference, QRandomGenerator& random)
{
    const int kind = random.bounded(6);
    if (kind < 3 && !reference.admitted.isEmpty()) {
        return std::max(now, reference.admitted.first().at + reference.window + kind - 1);
    }
    return kind == 3 ? now + random.bounded(reference.window) : now;
}

} // namespace

class LimiterScriptTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    Reply admit(const Login& login, const QList<QByteArray>& arguments)
    {
        TestSession session(login);
        return must(session->client.call(Command(admitScript(), {"window"}, arguments)));
    }

    void addBacklog(int count)
    {
        m_server.run("EVAL",
                     "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], ARGV[2] - n, 'old:' .. n) end", 1,
                     "window", count, noon - 60'000);
    }

    qint64 lazilyFreed()
    {
        const QByteArray info = m_server.run("INFO", "memory").bytes;
        const auto field = [&](const QByteArray& name) {
            return info.mid(info.indexOf(name) + name.size()).split('\r').first().toLongLong();
        };
        return field("lazyfreed_objects:") + field("lazyfree_pending_objects:");
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void fiftyRacingClientsGetFiveThroughInEveryRound_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::newRow("server's clock") << "+time";
        QTest::newRow("TIME denied") << "";
    }

    void fiftyRacingClientsGetFiveThroughInEveryRound()
    {
        QFETCH(QString, rules);
        TestSession session(m_server.addUser("app", QString("~round:* ") + typicalAppRules + u' ' + rules));
        must(session->clock.synchronize());
        QCOMPARE(session->clock.isTimeDenied(), rules.isEmpty());
        SimulatedClients callers(*session, 50);
        must(callers.open());
        const LimiterRule rule = must(LimiterRule::make(5, 60s, ScoreCodec()));
        for (int round = 0; round < 200; ++round) {
            const KeyFacts facts{.key = "round:" + QByteArray::number(round)};
            std::vector<Task<LimiterDecision>> requests;
            requests.reserve(50);
            for (int client = 0; client < 50; ++client) {
                requests.push_back(sendRequest(callers.at(client), facts, rule, {}, Force::No));
            }
            int admitted = 0;
            for (const Result<LimiterDecision>& decision : must(runTogether(std::move(requests)))) {
                admitted += must(decision).allowed ? 1 : 0;
            }
            QCOMPARE(admitted, 5);
            QCOMPARE(m_server.members(facts.key).size(), 5);
            const qint64 timeToLive = m_server.run("PTTL", facts.key).integer;
            QVERIFY(timeToLive > 0 && timeToLive <= 60'000);
        }
    }

    void scriptAndInspectionAgreeWithAReferenceAtTheBoundaries_data()
    {
        QTest::addColumn<QString>("unit");
        QTest::addColumn<double>("perMs");
        QTest::newRow("ms") << "ms" << 1.0;
        QTest::newRow("us") << "us" << 1000.0;
        QTest::newRow("plain") << "plain" << 1.0;
    }

    void scriptAndInspectionAgreeWithAReferenceAtTheBoundaries()
    {
        QFETCH(QString, unit);
        QFETCH(double, perMs);
        TestSession session(m_server.adminLogin());
        for (quint32 seed = 1; seed <= 12; ++seed) {
            QRandomGenerator random(seed);
            ReferenceLimiter reference{random.bounded(1, 7), random.bounded(60'000, 90'000)};
            const KeyFacts facts{.key = QByteArray::number(seed), .codec = ScoreCodec(must(parseUnit(unit)))};
            const Span window = facts.codec.isTime() ? Span(std::chrono::milliseconds(reference.window))
                                                     : RawScore{static_cast<double>(reference.window)};
            const LimiterRule rule = must(LimiterRule::make(reference.limit, window, facts.codec));
            qint64 now = noon;
            for (int step = 0; step < 50; ++step) {
                now = nextMoment(now, reference, random);
                const QByteArray id =
                    QByteArray::number(step - (random.bounded(4) == 0 ? random.bounded(5) : 0));
                const QByteArray place = "seed " + facts.key + ", step " + QByteArray::number(step);
                must(session->clock.setManually(RawScore{static_cast<double>(now) * perMs}));
                QVERIFY2(figuresOf(must(readLimiter(*session, facts, rule)).usage) == reference.usageAt(now),
                         place);
                const LimiterDecision decision = must(sendRequest(*session, facts, rule, id, Force::Yes));
                QVERIFY2(decision.allowed == reference.admits(now, id), place);
                QVERIFY2(figuresOf(decision.usage) == reference.usageAt(now), place);
            }
        }
    }

    void replayAgreesWithTheReference()
    {
        for (quint32 seed = 1; seed <= 100; ++seed) {
            QRandomGenerator random(seed);
            ReferenceLimiter reference{random.bounded(1, 7), random.bounded(1, 50)};
            QList<double> times;
            QList<RequestVerdict> expected;
            qint64 now = 0;
            for (int step = 0; step < 60; ++step) {
                now = nextMoment(now, reference, random);
                times.append(static_cast<double>(now));
                expected.append({times.last(), reference.admits(now, QByteArray::number(step))});
            }
            const auto width = static_cast<double>(reference.window);
            const RequestReplay replay = RequestReplay::sliding(times, reference.limit, width);
            QVERIFY(replay.verdicts == expected);
            QVERIFY(replay.worstWindow(width).count <= reference.limit);
        }
    }

    void unitThatIsLeftOutFollowsFromTheNewestScore_data()
    {
        QTest::addColumn<double>("score");
        QTest::addColumn<double>("perSecond");
        const QList<std::pair<double, double>> rows{{-170, 1},   {170, 1},      {1.8e9, 1},  {9.9e10, 1},
                                                    {1e11, 1e3}, {1.8e12, 1e3}, {5e13, 1e3}, {1e14, 1e6},
                                                    {5e16, 1e6}, {1e17, 1e9},   {5e18, 1e9}};
        for (const auto& [score, perSecond] : rows) {
            QTest::newRow(scoreText(score)) << score << perSecond;
        }
    }

    void unitThatIsLeftOutFollowsFromTheNewestScore()
    {
        QFETCH(double, score);
        QFETCH(double, perSecond);
        m_server.run("ZADD", "window", score, "first");
        // Half a window later, half a window is left only if the script reads the key in that unit.
        const Reply reply =
            admit(m_server.adminLogin(), {"2", "4096000", "second", "", scoreText(score + 2048 * perSecond)});
        QCOMPARE(reply.at(3).bytes, "2048000");
        QVERIFY(m_server.run("PTTL", "window").integer > 4'000'000);
    }

    void scoreThatIsNoDateNeedsNeitherUnitNorNow()
    {
        m_server.run("ZADD", "window", 170, "first");
        const Reply reply = admit(m_server.adminLogin(), {"1", "60000", "second"});
        QCOMPARE((QList<qint64>{reply.at(0).integer, reply.at(4).integer}), (QList<qint64>{1, 1}));
        QVERIFY(m_server.run("PTTL", "window").integer > 0);
    }

    void newKeyIsInMillisecondsWhateverNowIs()
    {
        for (const qint64 now : {qint64{170}, noon / 1000, noon * 1000}) {
            m_server.run("DEL", "window");
            admit(m_server.adminLogin(), {"1", "60000", "first", "", QByteArray::number(now)});
            QVERIFY(m_server.run("PTTL", "window").integer > 0);
        }
    }

    void backlogIsPrunedInStepsUnlessTheCallerAsks()
    {
        addBacklog(2500);
        const Reply reply =
            admit(m_server.adminLogin(), {"1", "60000", "new", "ms", QByteArray::number(noon)});
        QCOMPARE(reply.at(4).integer, 1000);

        TestSession session(m_server.adminLogin());
        must(session->clock.setManually(RawScore{static_cast<double>(noon)}));
        const LimiterRule rule = must(LimiterRule::make(1, 60s, ScoreCodec()));
        QCOMPARE(must(sendRequest(*session, {.key = "window"}, rule, {}, Force::Yes)).pruned, 1500);
    }

    void longBacklogIsFreedInTheBackground()
    {
        addBacklog(20'000);
        m_server.run("ZADD", "window", noon - 1, "live", noon + 3'600'000, "ahead");
        m_server.run("PEXPIRE", "window", 500'000);
        const qint64 freedBefore = lazilyFreed();
        const Reply denied = admit(m_server.addUser("app", QString("~window ") + typicalAppRules),
                                   {"1", "60000", "new", "ms", QByteArray::number(noon), "unlink"});
        QCOMPARE((QList<qint64>{denied.at(0).integer, denied.at(1).integer, denied.at(4).integer}),
                 (QList<qint64>{0, 1, 20'000}));
        QVERIFY(membersOf(m_server.run("ZRANGE", "window", 0, -1, "WITHSCORES")) ==
                (QList<Member>{{"live", noon - 1}, {"ahead", noon + 3'600'000}}));
        QVERIFY(m_server.run("PTTL", "window").integer > 400'000);
        QTRY_COMPARE(lazilyFreed(), freedBefore + 1);
    }

    void backlogIsPrunedInStepsWhereItCannotBeDropped_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<int>("live");
        QTest::newRow("UNLINK denied") << "-unlink" << 1;
        QTest::newRow("PTTL denied") << "-pttl" << 1;
        QTest::newRow("too many live to copy") << "" << 1001;
    }

    void backlogIsPrunedInStepsWhereItCannotBeDropped()
    {
        QFETCH(QString, rules);
        QFETCH(int, live);
        addBacklog(2500);
        m_server.run("EVAL", "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], ARGV[2], n) end", 1, "window",
                     live, noon);
        const Reply reply = admit(m_server.addUser("app", ("~window +@all " + rules).trimmed()),
                                  {"5000", "60000", "new", "ms", QByteArray::number(noon), "unlink"});
        QCOMPARE(reply.at(1).integer, live + 1);
        QCOMPARE(reply.at(4).integer, 1000);
        QCOMPARE(m_server.run("ZCARD", "window").integer, 1500 + live + 1);
    }

    void backlogNeverCostsLiveRequestsWhenAddingIsDenied()
    {
        addBacklog(2500);
        m_server.run("ZADD", "window", noon, "live");
        admit(m_server.addUser("app", "~window +@all -zadd"),
              {"1", "60000", "new", "ms", QByteArray::number(noon), "unlink"});
        QVERIFY(m_server.run("ZSCORE", "window", "live").score() == noon);
    }
};

SCORELINE_TEST(LimiterScriptTest);

} // namespace scoreline

#include "limiter_script_test.moc"
