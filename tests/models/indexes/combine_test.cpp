#include "models/indexes/migration/combine.h"
#include "tests/models/indexes/migration_kit.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace indexes;
using namespace orders;

class CombineTest : public QObject, protected OrdersServer {
    Q_OBJECT

private slots:
    void init() { m_server.run("FLUSHALL"); }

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
        // In parts, so that no script outlasts the timeout on a busy machine.
        for (int first = 1; first <= 100'000; first += 10'000) {
            addMembers(m_server, first, first + 10'000);
        }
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
        QCOMPARE(plan->summary(), "In its top 100: 99 changed rank, 1 new, 1 dropped out.");
        VERIFY_CONTAINS(plan->remarks.join(u' '), "different slots");
        VERIFY_CONTAINS(errorOf(runCombine(*session, *plan, Force::No)).cause, "100,002 members");

        m_server.run("ZADD", newKey, 1, "came meanwhile");
        QCOMPARE(errorKindOf(runCombine(*session, *plan, Force::Yes)), ErrorKind::Conflict);
        VERIFY_CONTAINS(must(planCombine(*session, request)).warnings.join(u' '), "would be replaced");
    }
};

SCORELINE_TEST(CombineTest);

} // namespace scoreline

#include "combine_test.moc"
