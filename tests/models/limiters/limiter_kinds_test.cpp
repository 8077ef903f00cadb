#include "models/base/values/bytes.h"
#include "models/health/overview/database_reading.h"
#include "models/limiters/kinds/algorithms.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/subjects/key_reset.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/subject_scan.h"
#include "models/limiters/subjects/user_search.h"
#include "tests/support/checks.h"
#include "tests/support/test_cluster.h"

#include <QRandomGenerator>

#include <cmath>

namespace scoreline {

using namespace limiters;

/// Limiters whose library cannot be installed, or that have none.
class LimiterKindsTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    std::unique_ptr<TestSession> m_session;

    Session& session() { return **m_session; }
    qint64 nowMs() { return session().clock.runningMilliseconds(); }

    void declare(const QByteArray& glob, const KnownRule& rule, std::optional<Algorithm> algorithm = {})
    {
        must(session().patterns.choose(glob, [&](Pattern& pattern) {
            rule.applyTo(pattern);
            pattern.algorithm = algorithm;
        }));
    }

    KeyFacts factsOf(const QByteArray& key) { return must(describeLimiterKey(session(), key)); }
    Quota quotaOf(const QByteArray& key) { return must(readQuota(session(), factsOf(key), 100)); }

    /// To the nearest ten seconds, which leaves time for a busy machine.
    static qint64 waitOf(const Quota& quota)
    {
        return std::llround(quota.retryAfter().value_or(-1e4) / 1e4) * 10;
    }

    void acquire(const QByteArray& permitsKey, qint64 secondsAgo, quint32 permits)
    {
        m_server.run("EVAL", "redis.call('ZADD', KEYS[1], ARGV[1], struct.pack('Bc0I', 8, ARGV[2], ARGV[3]))",
                     1, permitsKey, nowMs() - secondsAgo * 1000, randomHex(4), permits);
    }

    health::DatabaseStatus overview()
    {
        return must(health::readDatabaseStatus(session(), "*", health::maxOverviewKeys, {}));
    }

    static QStringList linesOf(const UserLimits& user)
    {
        return mapped(user.limits, [](const UserLimit& limit) {
            return QString(limit.facts.key + (limit.isCertain ? "" : " ?") +
                           (limit.blocks() ? " blocks" : ""));
        });
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_session = std::make_unique<TestSession>(m_server.adminLogin());
        must(session().clock.synchronize());
    }

    void nameGivesTheFamilyAndTheSubject_data()
    {
        QTest::addColumn<QString>("parts");
        for (const char* parts :
             {"rl:::1|rl:*|::1", "rl:login:ann|rl:login:*|ann",
              "app:rlflx:2001:db8::/56|app:rlflx:*|2001:db8::/56",
              "ratelimit:v2:ann@shop|ratelimit:v2:*|ann@shop", "user:7:rate-limit|user:*:rate-limit|7",
              "fastify-rate-limit-GET/log-in-3f2a-77c1|fastify-rate-limit-GET/log-in-*|3f2a-77c1",
              "LIMITS:{LIMITER/ann//home/5/1/minute}/-1|LIMITS:{LIMITER/*/5/1/minute}|ann//home",
              "rack::attack:7:logins/ip:::1|rack::attack:*:logins/ip:*|::1", "rl:|rl:*|", "|*|"}) {
            QTest::newRow(parts) << parts;
        }
    }

    void nameGivesTheFamilyAndTheSubject()
    {
        QFETCH(QString, parts);
        const QByteArray key = parts.toUtf8().split('|').first();
        const LimiterAddress address = parseLimiterKey(key).address;
        QCOMPARE(QString(key + '|' + address.layout.format.glob() + '|' + address.subject), parts);
    }

    void anyNameIsParsedIntoPartsThatRebuildIt()
    {
        const QList<QByteArray> pieces{"rl:",
                                       ":",
                                       "::",
                                       "LIMITER/",
                                       "/",
                                       "{",
                                       "}",
                                       "5",
                                       "/1/minute",
                                       "ann",
                                       "-",
                                       "GET",
                                       "rlflx:",
                                       "fastify-rate-limit-",
                                       ":permits",
                                       "\xff",
                                       "@upstash/ratelimit:",
                                       "rack::attack:",
                                       "hits"};
        QRandomGenerator random(20);
        for (int round = 0; round < 20'000; ++round) {
            QByteArray key;
            for (int count = random.bounded(7); count > 0; --count) {
                key += pieces[random.bounded(pieces.size())];
            }
            const LimiterName name = parseLimiterKey(key);
            const LimiterAddress address = redissonAddressOf(key).value_or(name.address);
            QVERIFY2(address.layout.hasWindowNumber() || address.layout.format.keyOf(address.subject) == key,
                     key.constData());
        }
    }

    void predictionAgreesWithStepByStepLimiters()
    {
        QRandomGenerator random(3);
        for (int round = 0; round < 500; ++round) {
            const qint64 limit = random.bounded(1, 9);
            const KnownRule rule{limit, Duration(1s), random.bounded(1, 20)};
            const double now = random.bounded(1000);
            const qint64 previous = random.bounded(12);
            const qint64 current = random.bounded(12);
            const double tokens = random.bounded(3);
            const auto firstTime = [now](const std::function<bool(double)>& allows) {
                double time = now;
                while (!allows(time)) {
                    ++time;
                }
                return time;
            };
            const double counter = firstTime([&](double time) {
                const auto millisecond = static_cast<qint64>(time);
                return time < 1000 ? previous * (1000 - millisecond) / 1000 + current < limit
                                   : current * (2000 - millisecond) / 1000 < limit;
            });
            QCOMPARE(slidingCounterQuota(previous, current, 1000, 1000, rule, now).nextAllowed, counter);
            const auto perMs = static_cast<double>(limit) / 1000;
            QCOMPARE(std::ceil(*tokenBucketQuota(tokens, 0, false, rule, now).nextAllowed - 1e-6),
                     firstTime([&](double time) { return tokens + time * perMs >= 1 - 1e-9; }));
            QCOMPARE(tokenBucketQuota(tokens, 0, true, rule, now).nextAllowed, tokens >= 1 ? now : 1000);
        }
    }

    void gcraIsReadInBothEpochs()
    {
        const qint64 arrival = nowMs() + 550'000;
        m_server.run("SET", "rate:ann", static_cast<double>(arrival - 1'483'228'800'000) / 1000, "EX", 550);
        m_server.run("SET", "throttle:ann", arrival * 1'000'000, "PX", 550'000);
        QVERIFY(!quotaOf("rate:ann").nextAllowed && quotaOf("rate:ann").clearsAt);
        declare("*:ann", {5, Duration(10min)});
        for (const auto& [key, library] :
             {std::pair("rate:ann", "redis_rate"), {"throttle:ann", "redis-cell"}}) {
            QCOMPARE(factsOf(key).pattern.library.value_or(Library()).name, library);
            QCOMPARE(quotaOf(key).used, 5);
            QCOMPARE(waitOf(quotaOf(key)), 70);
        }
        declare("*:ann", {5, Duration(10min), 8});
        QCOMPARE(quotaOf("rate:ann").remaining(), 3);
    }

    void patternDescribesAnyOther()
    {
        m_server.run("HSET", "b:ann", "left", "0.5", "seen", static_cast<double>(nowMs()) / 1000);
        QCOMPARE(errorKindOf(describeLimiterKey(session(), "b:ann")), ErrorKind::WrongType);
        declare("b:*", {1, Duration(100s), 4}, Algorithm::TokenBucket);
        QCOMPARE(quotaOf("b:ann").used, 4);
        QCOMPARE(waitOf(quotaOf("b:ann")), 50);
        QCOMPARE(quotaOf("b:nobody").remaining(), 4);

        // Its windows are named by their start, in seconds.
        const qint64 week = 7 * 86'400;
        const qint64 start = nowMs() / 1000 / week * week;
        m_server.run("SET", QByteArray("c:ann:" + QByteArray::number(start)), 2, "EX", 2 * week);
        m_server.run("SET", QByteArray("c:ann:" + QByteArray::number(start - week)), 1000, "EX", week);
        declare("c:*", {3, Duration(7 * 24h)}, Algorithm::FixedWindow);
        QCOMPARE(quotaOf("c:ann:" + QByteArray::number(start - week)).used, 2);
        declare("c:*", {3, Duration(7 * 24h)}, Algorithm::SlidingCounter);
        QCOMPARE(quotaOf("c:ann:" + QByteArray::number(start)).previousCount, 1000);
    }

    void idIsNotTakenForAWindowNumber()
    {
        for (const qint64 id : {qint64{42}, qint64{5000}, nowMs() / 60'000 - 100}) {
            const QByteArray key = "ratelimit:user:" + QByteArray::number(id);
            m_server.run("SET", key, 7, "EX", 50);
            QCOMPARE(factsOf(key).limiter.value_or(LimiterAddress()).subject, QByteArray::number(id));
            QCOMPARE(quotaOf(key).used, 7);
        }
    }

    void longListIsCountedFromEitherEnd()
    {
        declare("log:*", {3000, Duration(1h)}, Algorithm::SlidingLog);
        for (const char* push : {"LPUSH", "RPUSH"}) {
            const QByteArray key = QByteArray("log:") + push;
            // 4,321 are from 1,000 to 1,432 s old, and the rest two hours.
            m_server.run("EVAL",
                         "for n = 9999, 0, -1 do redis.call(ARGV[1], KEYS[1], "
                         "ARGV[2] - (n < 4321 and 1000 + n / 10 or 7200 + n)) end",
                         1, key, push, nowMs() / 1000);
            const Quota quota = quotaOf(key);
            QCOMPARE(quota.used, 4321);
            QCOMPARE(waitOf(quota), 2300);
        }
    }

    void redissonPermitsCountByTheirWeight()
    {
        for (const auto& [name, prefix] : {std::pair("api", "{api}"), {"{eu}:api", "{eu}:api"}}) {
            const QByteArray permits = prefix + QByteArray(":permits");
            const QByteArray value = prefix + QByteArray(":value");
            m_server.run("HSET", name, "rate", 10, "interval", 600'000, "type", 0);
            acquire(permits, 700, 3);
            acquire(permits, 400, 6);
            acquire(permits, 100, 1);
            m_server.run("SET", value, 0);
            QCOMPARE(quotaOf(permits).used, 7);
            m_server.run("ZPOPMIN", permits);
            acquire(permits, 0, 3);
            QCOMPARE(quotaOf(permits).remaining(), 0);
            QCOMPARE(waitOf(quotaOf(permits)), 200);

            // With the counter left at 0, Redisson would never give out a permit again.
            UndoJournal journal(inMemory, "server");
            must(runKeyReset(session(), journal, must(planSubjectReset(session(), factsOf(permits))),
                             Force::No));
            QCOMPARE(m_server.run("EXISTS", permits, value, name).integer, 1);
            QCOMPARE(quotaOf(permits).remaining(), 10);
        }
    }

    void guessDoesNotPermitAReset()
    {
        m_server.run("SET", "ratelimit:max", 100);
        UndoJournal journal(inMemory, "server");
        const auto reset = [&] {
            return runKeyReset(session(), journal,
                               must(planSubjectReset(session(), factsOf("ratelimit:max"))), Force::No);
        };
        QCOMPARE(errorKindOf(reset()), ErrorKind::SafetyStop);
        declare("ratelimit:*", {}, Algorithm::FixedWindow);
        QCOMPARE(must(reset()).keys, 1);
    }

    void undoLeavesAKeyAloneWhoseTimeIsOver()
    {
        m_server.run("SET", "rlflx:ann", 9, "PX", 400);
        const KeyFacts facts = factsOf("rlflx:ann");
        UndoJournal journal(inMemory, "server");
        const KeyResetPlan plan = must(planSubjectReset(session(), facts));
        m_server.run("SET", "rlflx:ann", 9, "PX", 400);
        QCOMPARE(must(runKeyReset(session(), journal, plan, Force::No)).keys, 1);
        const KeyResetUndoPlan undo =
            must(planKeyResetUndo(session(), journal, must(journal.changes()).first()));
        m_server.run("SET", "rlflx:ann", 1, "EX", 600);
        must(sleepFor(410ms));
        QCOMPARE(must(runKeyResetUndo(session(), journal, undo, Force::No)).skipped, 1);
        QCOMPARE(m_server.run("GET", "rlflx:ann").bytes, "1");
    }

    void overviewListsEachLimiterWithItsFindings()
    {
        m_server.run("EVAL", "for n = 1, 5000 do redis.call('SET', 'rlflx:10.0.' .. n, n % 10, 'EX', 50) end",
                     0);
        m_server.run("SET", "LIMITER/ann/5/1/minute", 5);
        m_server.run("SET", "LIMITER/ann/9/1/minute", 2, "EX", 60'000);
        m_server.run("LPUSH", "LIMITER/ann/5/1/hour", nowMs() / 1000);
        m_server.run("EXPIRE", "LIMITER/ann/5/1/hour", 60);
        for (const char* other : {"ratelimit:config:max", "rate:usd", "credit-limit:ann", "visits:ann"}) {
            m_server.run("SET", other, 100);
        }
        declare("rlflx:*", {5, Duration(1min)});
        const QStringList lines = mapped(overview().subjects, [](const health::Subject& subject) {
            return QString(subject.name) + u' ' + statusName(subject.status) + u' ' +
                   subject.findings.value(0).id + u' ' + QString::number(subject.keys.keyCount);
        });
        QCOMPARE(lines, (QStringList{"LIMITER/*/5/1/minute critical no-ttl 1",
                                     "LIMITER/*/5/1/hour critical ttl-shorter-than-window 1",
                                     "LIMITER/*/9/1/minute warning ttl-longer-than-window 1",
                                     "rlflx:* unknown  5000"}));
    }

    void subjectWithTwoWindowsIsOneRow()
    {
        const qint64 week = 7 * 86'400'000LL;
        for (const qint64 back : {0, 1}) {
            const qint64 number = nowMs() / week - back;
            m_server.run("SET", QByteArray("@upstash/ratelimit:ann:" + QByteArray::number(number)), 4 + back,
                         "PXAT", (number + 2) * week + 60'000);
        }
        SubjectScan scan(session(), {.glob = "@upstash*", .type = "string"});
        must(scan.step());
        QCOMPARE(scan.totals().subjects(), 1);
        QCOMPARE(overview().subjects.first().keys.keyCount, 1);
    }

    void userIsFoundInEveryLimiterAndNowhereElse()
    {
        m_server.run("SET", "rlflx:ann", 6, "EX", 4620);
        m_server.run("SET", "LIMITER/ann/login/5/1/minute", 2, "EX", 60);
        m_server.run("ZADD", "shop:ratelimit:ann", nowMs(), "a");
        for (const char* key :
             {"rlflx:anna", "rlflx:ann_10.0.0.1", "rlflx:Ann", "otp:ann", "LIMITER/bob/5/1/minute"}) {
            m_server.run("SET", key, 9, "EX", 60);
        }
        m_server.run("SET", "visits:ann", 9);
        m_server.run("HSET", "profile:ann", "age", 30);
        declare("rlflx:*", {5});
        declare("shop:ratelimit:*", {1, Duration(10min)});
        const UserLimits ann = must(findUserLimits(session(), "ann", {}));
        QStringList lines = linesOf(ann);
        QCOMPARE(lines.mid(0, 3), (QStringList{"rlflx:ann blocks", "shop:ratelimit:ann blocks",
                                               "LIMITER/ann/login/5/1/minute"}));
        lines = lines.mid(3);
        lines.sort();
        QCOMPARE(lines, (QStringList{"otp:ann ?", "rlflx:Ann ? blocks", "rlflx:ann_10.0.0.1 ? blocks"}));
        QCOMPARE(ann.headline(), "ann is blocked by 2 of 3 limiters.");
        VERIFY_CONTAINS(ann.detail(), "Every limiter allows the next request in 1 h 1");
        QCOMPARE(must(planUnblock(session(), ann.id, ann.blocking())).keys,
                 (Names{"rlflx:ann", "shop:ratelimit:ann"}));
        QCOMPARE(linesOf(must(findUserLimits(session(), "5", {}))), QStringList());
    }

    void onlyAWholeSubjectIsTheUser()
    {
        for (const char* key : {"rl:api:u1", "rl:2001:db8::1", "rl:2001:db8::1:5", "rl:2001:db8:aa:bb00::/56",
                                "rl:org:42", "rl:org:42:user:7", "rl:user:42", "rl:user:42:/search",
                                "rl:::ffff:10.0.0.7", "rack::attack:fail2ban:ban:10.0.0.7"}) {
            m_server.run("SET", key, 9, "EX", 600);
        }
        m_server.run("SET", "rl:ban:cy", "yes");
        m_server.run("SET", "otp:cy", 481'516, "EX", 600);
        declare("rl:*:*", {5});
        const auto blockedKeys = [this](const char* id) {
            Names keys = mapped(must(findUserLimits(session(), id, {})).blocking(),
                                [](const UserLimit& limit) { return limit.facts.key; });
            std::ranges::sort(keys);
            return keys;
        };
        QCOMPARE(blockedKeys("api"), Names());
        QCOMPARE(blockedKeys("2001:db8::1"), Names{"rl:2001:db8::1"});
        QCOMPARE(blockedKeys("2001:0db8:aa:bb01::7"), Names{"rl:2001:db8:aa:bb00::/56"});
        QCOMPARE(blockedKeys("42"), (Names{"rl:org:42", "rl:user:42", "rl:user:42:/search"}));
        QCOMPARE(blockedKeys("user:42"), Names{"rl:user:42"});
        QCOMPARE(blockedKeys("10.0.0.7"),
                 (Names{"rack::attack:fail2ban:ban:10.0.0.7", "rl:::ffff:10.0.0.7"}));
        QCOMPARE(linesOf(must(findUserLimits(session(), "cy", {}))), QStringList{"rl:ban:cy ?"});
    }

    void counterNamedByADateIsNotSaidToBlockUntilItExpires()
    {
        const QByteArray key =
            "ratelimit:ann:" + QDateTime::currentDateTimeUtc().toString("yyyyMMddHHmm").toLatin1();
        m_server.run("SET", key, 9, "EX", 7200);
        declare("ratelimit:*", {5});
        QVERIFY(quotaOf(key).used == 9 && !quotaOf(key).nextAllowed);
    }

    void whatCannotBeSearchedIsNotCalledFine()
    {
        m_server.run("SET", "rlflx:bob", 1, "EX", 600);
        m_server.run("SET", "rlflx:ann", 1, "EX", 600);
        const KeyFacts example = factsOf("rlflx:bob");
        TestSession blind(m_server.addUser("blind", "~* +@read -scan"), {});
        const UserLimits probed = must(findUserLimits(*blind, "ann", {example}));
        QCOMPARE(linesOf(probed), QStringList{"rlflx:ann"});
        VERIFY_CONTAINS(probed.detail(), "Other limiters may be missing");

        TestSession narrow(m_server.addUser("narrow", "~shop:* +@read"), {});
        QCOMPARE(must(findUserLimits(*narrow, "ann", {})).headline(), "Cannot tell whether ann is blocked.");
    }

    void unblockAndUndoSpanAClustersSlots()
    {
        TestCluster cluster;
        TestSession spread(cluster.adminLogin());
        const Names keys{"LIMITER/ann/1/1/hour", "LIMITER/ann/2/1/day", "rlflx:ann",
                         "{LIMITER/ann/1/2/hour}"};
        for (const QByteArray& key : keys) {
            must(spread->client.call(Command("SET", key, 2, "EX", 14'000)));
        }
        UndoJournal journal(inMemory, "server");
        const KeyResetPlan plan =
            must(planUnblock(*spread, "ann", must(findUserLimits(*spread, "ann", {})).limits));
        QCOMPARE(must(runKeyReset(*spread, journal, plan, Force::No)).keys, 4);
        QVERIFY(must(findUserLimits(*spread, "ann", {})).limits.isEmpty());
        const KeyResetUndoPlan undo =
            must(planKeyResetUndo(*spread, journal, must(journal.changes()).first()));
        must(runKeyResetUndo(*spread, journal, undo, Force::No));
        QCOMPARE(must(findUserLimits(*spread, "ann", {})).blocking().size(), 3);
    }
};

SCORELINE_TEST(LimiterKindsTest);

} // namespace scoreline

#include "limiter_kinds_test.moc"
