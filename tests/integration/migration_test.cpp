#include "models/migration/backfill.h"
#include "models/migration/combine.h"
#include "models/migration/key_versions.h"
#include "models/migration/swap.h"
#include "models/redis/key_slots.h"
#include "tests/integration/orders_fixture.h"
#include "tests/support/fake_server.h"

#include <QRandomGenerator>
#include <QTimer>

namespace scoreline {
namespace {

using namespace orders;

constexpr const char* newKey = "shop:orders:v2:{shop:orders}";
constexpr const char* kept = "shop:orders:kept-1:{shop:orders}";

struct Migrator {
    explicit Migrator(const Login& login) : session(login) {}

    KeyFacts facts(const QByteArray& key) { return must(describeKey(*session, key)); }

    Task<BackfillReport> backfill(const Steering& steering = {})
    {
        return runBackfill(*session, store, must(planBackfill(*session, recordsOf(*session, newKey))),
                           Force::No, steering);
    }

    BackfillReport backfillSomeSteps()
    {
        const std::stop_source stop;
        return must(backfill({stop.get_token(), [stop](const Progress& progress) {
                                  if (progress.done > 1200) {
                                      stop.request_stop();
                                  }
                              }}));
    }

    SwapPlan cutover(const QByteArray& to = newKey)
    {
        return must(planCutover(*session, facts(indexKey), facts(to), {}));
    }
    SwapPlan rollback() { return must(planRollback(*session, facts(indexKey), {})); }
    Task<std::optional<QByteArray>> run(const SwapPlan& plan, Force force = Force::No)
    {
        return runSwap(*session, plan, force);
    }

    TestSession session;
    QTemporaryDir folder;
    MigrationStore store{folder.filePath("migrations.json"), "test"};
};

} // namespace

class MigrationTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    Login appUser(const QString& more = {})
    {
        return m_server.addUser("app", QString("~shop:* ") + usualAppRules + more);
    }

    /// The new key is the old one and one more.
    void fillBoth()
    {
        addMembers(m_server, 1, 200);
        addMembers(m_server, 1, 201, newKey);
    }

    qint64 size(const QByteArray& key) { return m_server.run("ZCARD", key).integer; }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void namesKeepTheSlotAndThePrefix()
    {
        for (const QByteArray& key :
             Names{"shop:orders", "{shop}:orders", "shop:}odd{", "orders:v1", QByteArray("a\xfe\0b", 4)}) {
            for (const QByteArray& name :
                 {versionedKey(key, 2), keptKey(key, 12), rolledBackKey(key, 1), swapNoteKey(key)}) {
                QCOMPARE(slotOf(name), slotOf(key));
                QVERIFY(name.startsWith(key));
                QCOMPARE(originalOf(name), key);
            }
        }
    }

    void backfillYieldsToTheApplication()
    {
        addRecords(m_server, 1, 2000);
        m_server.run("HSET", "shop:o:x", "cents", 1);
        Migrator user(appUser());
        const BackfillPlan plan = must(planBackfill(*user.session, recordsOf(*user.session, newKey)));
        QCOMPARE(must(previewBackfill(*user.session, user.store, plan, {})).added, 2000);
        QCOMPARE(size(newKey), 0);

        // The application's writes land between the backfill's looks and its scripts.
        QRandomGenerator random(6);
        QMap<int, int> fates;
        QTimer application;
        application.callOnTimeout([&] {
            const int number = random.bounded(1, 2001);
            const int fate = fates.size() % 3;
            if (!fates.contains(number)) {
                fates[number] = fate;
                application.stop();
                m_server.run(
                    "EVAL",
                    "if ARGV[1] == '0' then redis.call('DEL', KEYS[1]) redis.call('ZREM', KEYS[2], ARGV[2]) "
                    "elseif ARGV[1] == '1' then redis.call('ZADD', KEYS[2], 7, ARGV[2]) "
                    "else redis.call('HSET', KEYS[1], 'at', ARGV[3]) redis.call('ZADD', KEYS[2], 'XX', "
                    "ARGV[3], ARGV[2]) end",
                    2, QByteArray("shop:" + member(number)), newKey, fate, member(number), noon);
                application.start(0);
            }
        });
        application.start(0);
        const BackfillReport report = must(runBackfill(*user.session, user.store, plan, Force::No, {}));
        application.stop();
        QCOMPARE(report.noScore, 1);
        QVERIFY(fates.size() > 10);
        const QList<std::optional<double>> scoreByFate{std::nullopt, 7, noon};
        for (int number = 1; number <= 2000; ++number) {
            QCOMPARE(m_server.run("ZSCORE", newKey, member(number)).score(),
                     scoreByFate.value(fates.value(number, -1), placed(number)));
        }
        QCOMPARE(must(user.backfill()).added, 0);
    }

    void backfillGoesOnWhereItStopped()
    {
        addRecords(m_server, 1, 3000);
        Migrator user(appUser());
        const BackfillReport first = user.backfillSomeSteps();
        QVERIFY(first.ending.stopped && !must(user.store.find(newKey)).filledAt);
        const BackfillReport rest = must(user.backfill());
        QVERIFY(rest.resumedAfter > 900);
        QCOMPARE(rest.records + *rest.resumedAfter, 3000);
        QCOMPARE(first.added + rest.added, 3000);
        const Migration done = must(user.store.find(newKey));
        QVERIFY(done.filledAt && !done.place);
        QCOMPARE(done.key, indexKey);
    }

    void backfillStartsOverWhenItsCursorMeansNothing()
    {
        addRecords(m_server, 1, 3000);
        Migrator user(appUser());
        user.backfillSomeSteps();
        m_server.run("UNLINK", newKey);
        QCOMPARE(must(user.backfill()).added, 3000);

        m_server.run("UNLINK", newKey);
        user.backfillSomeSteps();
        m_server.run("SAVE");
        m_server.process().stop();
        must(m_server.process().start());
        QTRY_VERIFY(runToEnd(m_server.admin().call(Command("DBSIZE"))));
        appUser();
        QTRY_VERIFY((user.session->client.retryNow(), runToEnd(user.session->client.call(Command("PING")))));
        VERIFY_CONTAINS(must(user.backfill()).summary(), "starts from the beginning");
        QCOMPARE(size(newKey), 3000);
    }

    void backfillSurvivesARevokedRuleAndALostReply()
    {
        addRecords(m_server, 1, 3000);
        LossyProxy proxy(appUser());
        Migrator user(proxy.login());
        const auto revoking = [&](const char* rule) {
            return Steering{.onProgress = [this, rule](const Progress& progress) {
                m_server.run("ACL", "SETUSER", "app", progress.done > 900 ? rule : "on");
            }};
        };
        QCOMPARE(must(user.backfill(revoking("-zadd"))).ending.interruption->kind, ErrorKind::CommandDenied);
        appUser();
        proxy.loseReplyTo("EVAL");
        QCOMPARE(errorKindOf(user.backfill()), ErrorKind::UnknownOutcome);
        QVERIFY(must(user.backfill(revoking("-hget"))).unknown > 0);
        QVERIFY(!must(user.store.find(newKey)).filledAt);
        appUser();
        QVERIFY(must(user.backfill()).ending.isComplete());
        QCOMPARE(size(newKey), 3000);
    }

    void backfillStopsAtASmallKeyOfSomethingElse()
    {
        addRecords(m_server, 1, 50);
        m_server.run("ZADD", newKey, 5, "ann", 7, "bob");
        Migrator user(appUser());
        VERIFY_CONTAINS(errorOf(user.backfill()).cause, "0 of 2 members have a record");
        m_server.run("UNLINK", newKey);
        addMembers(m_server, 46, 50, newKey, 5000);
        QCOMPARE(must(user.backfill()).added, 45);
    }

    void backfillStopsAtANeverAmongDates()
    {
        addRecords(m_server, 1, 50);
        m_server.run("HSET", "shop:o:7", "at", 0);
        Migrator user(appUser());
        VERIFY_CONTAINS(errorOf(user.backfill()).cause, "scores such as 0");
    }

    void aDamagedProgressFileIsNamedAndKept()
    {
        addRecords(m_server, 1, 5);
        Migrator user(appUser());
        const QString path = user.folder.filePath("migrations.json");
        for (const auto& [content, cause] :
             {std::pair{R"({"format":2})", "newer Scoreline"},
              {R"({"format":1,"migrations":{}})", "must be a list"},
              {R"({"format":1,"migrations":[{"server":"x","new_key":"k","cursor":"abc"}]})",
               "migration 1: \"cursor\""}}) {
            writeFile(path, content);
            VERIFY_CONTAINS(errorOf(user.backfill()).cause, cause);
            QCOMPARE(contentOf(path), content);
        }
        QCOMPARE(size(newKey), 0);
    }

    void comparesMembersAndScores()
    {
        addMembers(m_server, 1, 1500);
        addMembers(m_server, 11, 1520, newKey);
        addMembers(m_server, 1496, 1500, newKey, 1);
        Migrator user(appUser());
        const auto compared = [&] {
            return must(compareKeys(*user.session, user.facts(indexKey), user.facts(newKey), {}));
        };
        QCOMPARE(compared().summary("A", "B"),
                 "1,485 the same, 10 only in A, 20 only in B, 5 with another score.");
        QCOMPARE(must(sampleDrift(*user.session, user.facts(indexKey), user.facts(newKey))).summary("A", "B"),
                 "95 the same, 20 only in B, 5 with another score.");
        m_server.run("ZUNIONSTORE", newKey, 1, indexKey, "WEIGHTS", 1000);
        QCOMPARE(compared().summary("A", "B"), "1,500 the same.");
        VERIFY_CONTAINS(compared().rule(), "as times, to within 1 ms");
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).cause, "the new key's are microseconds");
    }

    void cutoverKeepsTheOldSetAndRollbackTheNew()
    {
        fillBoth();
        m_server.run("SET", kept, "someone else's");
        m_server.run("PEXPIRE", indexKey, 500'000);
        m_server.run("PEXPIRE", newKey, 60'000);
        const QList<Member> old = contentsOf(m_server);
        Migrator user(appUser());
        QCOMPARE(must(user.run(user.cutover())), keptKey(indexKey, 2));
        QCOMPARE(contentsOf(m_server, keptKey(indexKey, 2)), old);
        QCOMPARE(size(indexKey), 201);
        QVERIFY(m_server.run("PTTL", indexKey).integer > 400'000);
        QCOMPARE(m_server.run("PTTL", keptKey(indexKey, 2)).integer, -1);
        QCOMPARE(m_server.run("GET", kept).bytes, "someone else's");
        QCOMPARE(must(suggestNewKey(*user.session, indexKey)), versionedKey(indexKey, 3));

        addMembers(m_server, 300, 302);
        Migrator colleague(appUser());
        VERIFY_CONTAINS(colleague.rollback().remarks.first(),
                        "from 201 to 204 members. The kept set lacks 4 members");
        QCOMPARE(must(colleague.run(colleague.rollback())), rolledBackKey(indexKey, 1));
        QVERIFY(colleague.rollback().isDone);
        QCOMPARE(must(colleague.run(colleague.rollback())), rolledBackKey(indexKey, 1));
        QCOMPARE(contentsOf(m_server), old);
        QCOMPARE(size(rolledBackKey(indexKey, 1)), 204);
        QVERIFY(m_server.run("PTTL", indexKey).integer > 400'000);
    }

    void aTemporaryKeysTtlDoesNotGoLive()
    {
        fillBoth();
        m_server.run("PEXPIRE", newKey, 60'000);
        Migrator user(appUser());
        must(user.run(user.cutover()));
        QCOMPARE(m_server.run("PTTL", indexKey).integer, -1);
        m_server.run("UNLINK", indexKey);
        QCOMPARE(must(user.run(user.rollback())), std::nullopt);
        QCOMPARE(size(indexKey), 200);
    }

    void aRepeatAfterALostReplyNeverSwapsAgain()
    {
        fillBoth();
        LossyProxy proxy(appUser());
        Migrator user(proxy.login());
        const SwapPlan plan = user.cutover();
        proxy.loseReplyTo("EVAL");
        QCOMPARE(errorKindOf(user.run(plan)), ErrorKind::UnknownOutcome);
        QCOMPARE(must(user.run(plan)), kept);
        QCOMPARE(must(user.run(user.cutover())), kept);
        // The application still dual-writes.
        addMembers(m_server, 500, 500, newKey);
        QCOMPARE(must(user.run(user.cutover(), Force::Yes)), kept);
        QCOMPARE(size(indexKey), 201);
        QCOMPARE(size(kept), 200);
    }

    void cutoverWritesNothingUnlessItCanWriteAll_data()
    {
        QTest::addColumn<QString>("rule");
        for (const char* rule : {"-rename", "-hset", "-persist", "-pexpire"}) {
            QTest::newRow(rule) << rule;
        }
    }

    void cutoverWritesNothingUnlessItCanWriteAll()
    {
        QFETCH(QString, rule);
        fillBoth();
        m_server.run("PEXPIRE", indexKey, 500'000);
        Migrator user(appUser(u' ' + rule));
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).remedy, rule.replace(u'-', u'+'));
        QCOMPARE(m_server.run("DBSIZE").integer, 2);
        QCOMPARE(size(indexKey), 200);
    }

    void cutoverMeetsWhatChangedSinceThePreview()
    {
        fillBoth();
        Migrator user(appUser());
        const SwapPlan plan = user.cutover();
        m_server.run("SET", kept, "x");
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "has been taken");
        m_server.run("UNLINK", kept);
        addMembers(m_server, 300, 330);
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "further behind");
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).cause, "lacks 31 of the old key's 231");
        m_server.run("SET", newKey, "x");
        QCOMPARE(errorKindOf(user.run(plan)), ErrorKind::WrongType);
        m_server.run("UNLINK", newKey);
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "no longer exists");
        QCOMPARE(m_server.run("DBSIZE").integer, 1);

        addMembers(m_server, 1, 9, "shop:other");
        VERIFY_CONTAINS(user.cutover("shop:other").remarks.join(u' '), "different slots");
        must(user.run(user.cutover("shop:other"), Force::Yes));
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "Someone else");
    }

    void cutoverRefusesKeysTheWrongWayRound()
    {
        fillBoth();
        Migrator user(appUser());
        VERIFY_CONTAINS(
            errorOf(planCutover(*user.session, user.facts(newKey), user.facts(indexKey), {})).cause,
            "wrong way round");
    }

    void combineKeepsWhatItReplaces()
    {
        addMembers(m_server, 1, 5);
        addMembers(m_server, 5, 9, "shop:b");
        const QList<Member> old = contentsOf(m_server);
        const CombineRequest request{Combination::Difference, indexKey, {indexKey, "shop:b"}};
        for (const char* rule : {" -zdiffstore", " -rename"}) {
            TestSession denied(appUser(rule));
            QCOMPARE(errorKindOf(runCombine(*denied, must(planCombine(*denied, request)), Force::Yes)),
                     ErrorKind::CommandDenied);
            QCOMPARE(contentsOf(m_server), old);
            QCOMPARE(size(kept), 0);
        }
        TestSession session(appUser());
        const CombinePlan plan = must(planCombine(*session, request));
        QCOMPARE(must(runCombine(*session, plan, Force::Yes)), 4);
        QCOMPARE(errorKindOf(runCombine(*session, plan, Force::Yes)), ErrorKind::Conflict);
        QCOMPARE(contentsOf(m_server), old.first(4));
        QCOMPARE(contentsOf(m_server, kept), old);
    }

    void migratesOnACluster()
    {
        const std::unique_ptr<TestServer> cluster = startCluster();
        for (int number = 1; number <= 20; ++number) {
            cluster->run("HSET", QByteArray("shop:" + member(number)), "at", placed(number));
        }
        addMembers(*cluster, 1, 20);
        addMembers(*cluster, 1, 20, "shop:other");
        Migrator user(cluster->adminLogin());
        QCOMPARE(must(user.backfill()).added, 20);
        VERIFY_CONTAINS(
            errorOf(planCutover(*user.session, user.facts(indexKey), user.facts("shop:other"), {})).cause,
            "different slots");
        QCOMPARE(must(user.run(user.cutover())), kept);
        QCOMPARE(must(user.run(user.rollback())), rolledBackKey(indexKey, 1));
    }

    void theRankingPreviewIsWhatRedisStores()
    {
        QRandomGenerator random(6);
        TestSession session(appUser());
        const QList<double> odd{infiniteScore, -infiniteScore, 0};
        for (int round = 0; round < 27; ++round) {
            m_server.run("FLUSHALL");
            CombineRequest request{static_cast<Combination>(round % 3), "shop:new", {"shop:a", "shop:b"}};
            for (const QByteArray& key : std::as_const(request.sources)) {
                Command add("ZADD", key);
                for (int count = 0; count < 150; ++count) {
                    add.add(odd.value(random.bounded(60), random.bounded(50)), member(random.bounded(200)));
                }
                must(m_server.admin().call(add));
                if (request.combination != Combination::Difference) {
                    request.weights.append(random.bounded(1, 9) / (round % 2 == 0 ? 2.0 : -2.0));
                    request.aggregate = static_cast<Aggregate>(round / 3 % 3);
                }
            }
            const CombinePlan plan = must(planCombine(*session, request));
            QCOMPARE(size("shop:new"), 0);
            QCOMPARE(must(runCombine(*session, plan, Force::No)), plan.members);
            for (const RankMove& move : plan.moves) {
                const auto rankIn = [&](const char* key) {
                    const Reply rank = m_server.run("ZREVRANK", key, move.member);
                    return rank.isNil() ? std::nullopt : std::optional(rank.integer);
                };
                QCOMPARE(move.before, rankIn("shop:a"));
                QCOMPARE(move.after, rankIn("shop:new"));
                QCOMPARE(move.score, m_server.run("ZSCORE", "shop:new", move.member).score());
            }
        }
    }

    void aLargeRankingIsPreviewedFromItsTopAndNeedsForce()
    {
        addMembers(m_server, 1, 100'001);
        m_server.run("ZADD", "shop:bonus", 1e9, "o:5");
        TestSession session(appUser());
        const CombineRequest request{Combination::Union, newKey, {indexKey, "shop:bonus"}};
        TaskSlot slot;
        std::optional<CombinePlan> plan;
        slot.start(planCombine(*session, request),
                   [&](const Result<CombinePlan>& made) { plan = must(made); });
        QTRY_VERIFY(plan);
        QVERIFY(slot.bytesReceived() < 100'000);
        QCOMPARE(plan->members, std::nullopt);
        QCOMPARE(plan->moves.first().before, 99'996);
        QCOMPARE(plan->summary(), "In its top 100: 99 with another rank, 1 new, 1 gone.");
        VERIFY_CONTAINS(plan->remarks.join(u' '), "different slots");
        VERIFY_CONTAINS(errorOf(runCombine(*session, *plan, Force::No)).cause, "100,002 members");

        m_server.run("ZADD", newKey, 1, "came meanwhile");
        QCOMPARE(errorKindOf(runCombine(*session, *plan, Force::Yes)), ErrorKind::Conflict);
        VERIFY_CONTAINS(must(planCombine(*session, request)).doubts.join(u' '), "would be replaced");
    }
};

SCORELINE_TEST(MigrationTest);

} // namespace scoreline

#include "migration_test.moc"
