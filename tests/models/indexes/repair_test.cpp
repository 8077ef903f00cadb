#include "models/indexes/reconcile/checked_write.h"
#include "tests/models/indexes/reconcile_kit.h"
#include "tests/support/fake_server.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace indexes;
using namespace orders;

/// Making an index agree with its records.
class RepairTest : public QObject {
    Q_OBJECT

    using Kind = DifferenceKind;

    TestServer m_server;

    Login appUser() { return m_server.addUser("app", QString("~shop:* ") + typicalAppRules); }

    static void changeHalfOfTheDrift(TestServer& server)
    {
        addRecords(server, 1, 1);
        server.run("UNLINK", "shop:o:3");
        server.run("HSET", "shop:o:5", "at", placed(65));
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void findsRepairsAndUndoesEachKindAsAnOrdinaryUser()
    {
        createDrift(m_server);
        m_server.run("HDEL", "shop:o:7", "at");
        m_server.run("HSET", "shop:o:99", "at", "soon");
        m_server.run("ZADD", indexKey, noon, "stranger");
        const QList<Member> before = contentsOf(m_server);
        const qint64 keys = m_server.run("DBSIZE").integer;
        QCOMPARE(countsOf(Reconciler(appUser(), {.readOnly = true}).survey()), "2 2 2 0 2 1");

        Reconciler user(appUser());
        const IndexSurvey survey = user.survey();
        QCOMPARE(planRepair(*user.session, survey, {Kind::Missing}).counts.plannedText(), "2 to add.");
        QCOMPARE(must(user.run(user.plan())).summary(),
                 "2 removed from the index, 2 added, 2 scores corrected.");
        QCOMPARE(countsOf(user.survey()), "0 0 0 0 2 1");
        QCOMPARE(m_server.run("ZSCORE", indexKey, "o:5").score(), placed(5));
        QCOMPARE(m_server.run("DBSIZE").integer, keys);
        user.undo();
        QCOMPARE(contentsOf(m_server), before);
    }

    void recordsMayBeJsonStringsOrFieldsOfAHash()
    {
        addMembers(m_server, 1, 3);
        for (const auto& [name, value] : {std::pair{"2", R"({"when":{"at":"2026-12-20T12:00:02Z"}})"},
                                          {"3", R"({"when":{"at":1797768099}})"},
                                          {"4", R"({"when":{"at":"1797768004000"}})"},
                                          {"5", "not JSON"}}) {
            m_server.run("SET", QByteArray("shop:[j]?:") + name, value);
            m_server.run("HSET", "shop:all", QByteArray("f:") + name, value);
        }
        m_server.run("SET", "shop:jx:6", R"({"when":{"at":1797768006}})");
        Reconciler user(appUser());
        for (const IndexRecords& records :
             {recordsOf(*user.session, indexKey, "when.at", "shop:[j]?:*"),
              recordsOf(*user.session, indexKey, "when.at", "f:*", "shop:all")}) {
            QCOMPARE(countsOf(user.survey(records)), "1 1 1 0 1 0");
            must(user.run(user.plan(records)));
            QCOMPARE(contentsOf(m_server),
                     (QList<Member>{{"o:2", placed(2)}, {"o:4", placed(4)}, {"o:3", placed(99)}}));
            user.undo();
        }
    }

    void whatChangedSinceThePreviewIsSkipped()
    {
        createDrift(m_server);
        Reconciler user(appUser());
        const RepairPlan plan = user.plan();
        changeHalfOfTheDrift(m_server);
        m_server.run("ZADD", indexKey, noon, "o:6");
        m_server.run("UNLINK", "shop:o:10");
        QCOMPARE(must(user.run(plan)).summary(), "1 removed from the index, 1 added, 0 scores corrected. 4 "
                                                 "skipped, because they changed meanwhile.");
        QCOMPARE(m_server.members(indexKey).first(3), (Names{"o:6", "o:1", "o:4"}));
        QCOMPARE(m_server.run("ZSCORE", indexKey, "o:10").score(), placed(10));
        QCOMPARE(must(user.journal.editsOf(1)).size(), 2);
    }

    void manyCasesAreFoundAgainButNoMoreThanCounted()
    {
        addRecords(m_server, 1201, 4000);
        addMembers(m_server, 1, 1700);
        addMembers(m_server, 1701, 2800, indexKey, 5000);
        m_server.run("PEXPIRE", indexKey, 600'000);
        Reconciler user(appUser());
        const RepairPlan plan = user.plan();
        QCOMPARE(countsOf(plan.survey), "1200 1200 1100 0 0 0");
        QCOMPARE(plan.survey.of(Kind::Orphan).cases.size(), maxCasesKept);
        addMembers(m_server, 5001, 5050);
        addRecords(m_server, 6001, 6030);
        QCOMPARE(must(user.run(plan)).summary(),
                 "1,200 removed from the index, 1,200 added, 1,100 scores corrected.");
        QCOMPARE(countsOf(user.survey()), "50 30 0 0 0 0");
        QVERIFY(m_server.run("PTTL", indexKey).integer > 0);
    }

    void stopsAtSignsOfAMistake()
    {
        createDrift(m_server);
        Reconciler user(appUser());
        const auto stopFor = [&](const IndexRecords& records) {
            return errorOf(user.run(user.plan(records))).cause;
        };
        const QList<Member> before = contentsOf(m_server);
        VERIFY_CONTAINS(stopFor(recordsOf(*user.session, indexKey, "at", "shop:typo:*")),
                        "0 of 18 members have a record");
        VERIFY_CONTAINS(stopFor(recordsOf(*user.session, indexKey, "cents")), "may be the wrong field");
        VERIFY_CONTAINS(stopFor(recordsOf(*user.session, indexKey, "cents")), "not look like a timestamp");
        user.session->patterns.setOptions({.unit = Unit::Seconds});
        VERIFY_CONTAINS(stopFor(recordsOf(*user.session)), "look like milliseconds");
        user.session->patterns.setOptions({.role = Role::Queue});
        VERIFY_CONTAINS(stopFor(recordsOf(*user.session)), "job queue");
        QCOMPARE(contentsOf(m_server), before);

        IndexSurvey huge = user.survey();
        huge.tallies.front().journalBytes = maxChangeBytes;
        VERIFY_CONTAINS(planRepair(*user.session, huge, repairableKinds()).undoNote(), "cannot be undone");
    }

    void aRepairWithNoWayBackNeedsForce()
    {
        createDrift(m_server);
        Reconciler user(appUser());
        IndexSurvey huge = user.survey();
        huge.tallies.front().journalBytes = maxChangeBytes;
        VERIFY_CONTAINS(errorOf(user.run(planRepair(*user.session, huge, repairableKinds()))).cause,
                        "be undone");
    }

    void whatNeverExpiresIsNotMadeDueUnasked()
    {
        fill(m_server, 20);
        Reconciler user(appUser());
        for (const int never : {0, -1}) {
            m_server.run("HSET", "shop:o:99", "at", never);
            VERIFY_CONTAINS(errorOf(user.run(user.plan())).cause, "not look like a timestamp");
        }
        m_server.run("HSET", "shop:o:99", "at", "inf");
        QCOMPARE(must(user.run(user.plan())).counts.added, 1);
        m_server.run("ZADD", indexKey, "inf", "o:5");
        VERIFY_CONTAINS(errorOf(user.run(user.plan())).cause, "o:5 has the score inf");
    }

    void aPermissionRevokedMidwayLeavesWhatCanBeUndone()
    {
        fill(m_server, 100);
        addMembers(m_server, 101, 1000);
        const QList<Member> before = contentsOf(m_server);
        for (const char* rule : {"-zrem", "-type"}) {
            Reconciler user(appUser());
            const ProgressControl revoke{
                .onProgress = [&](const Progress&) { m_server.run("ACL", "SETUSER", "app", rule); }};
            const RepairReport report = must(user.run(user.plan(), revoke));
            QCOMPARE(report.counts.removed, 500);
            VERIFY_CONTAINS(report.ending.interruption->remedy, QString(rule).replace(u'-', u'+'));
            QCOMPARE(must(user.journal.editsOf(*report.undoId)).size(), 500);
            appUser();
            user.undo();
            QCOMPARE(contentsOf(m_server), before);
        }
    }

    void aLostReplyIsUnknownAndCanBeUndone()
    {
        createDrift(m_server);
        const QList<Member> before = contentsOf(m_server);
        LossyProxy proxy(appUser());
        Reconciler user(proxy.login());
        const RepairPlan plan = user.plan();
        proxy.loseReplyTo("EVAL");
        QCOMPARE(errorKindOf(user.run(plan)), ErrorKind::UnknownOutcome);
        QVERIFY(contentsOf(m_server) != before);
        user.undo();
        QCOMPARE(contentsOf(m_server), before);
    }

    void aBusyApplicationNeverLosesAMember()
    {
        fill(m_server, 1500);
        addMembers(m_server, 1501, 3000);
        Reconciler user(appUser());
        QRandomGenerator random(6);
        QSet<int> revived;
        const ProgressControl meddle{.onProgress = [&](const Progress&) {
            for (int count = 0; count < 40; ++count) {
                const int number = random.bounded(1501, 4000);
                addRecords(m_server, number, number);
                addMembers(m_server, number, number);
                revived.insert(number);
            }
        }};
        const IndexSurvey survey = must(surveyIndex(*user.session, recordsOf(*user.session), meddle));
        QVERIFY(must(user.run(planRepair(*user.session, survey, repairableKinds()), meddle)).counts.removed >
                1000);
        QCOMPARE(m_server.run("ZCARD", indexKey).integer, 1500 + revived.size());
        QCOMPARE(countsOf(user.survey()), "0 0 0 0 0 0");
    }

    void onAClusterFarRecordsAreCheckedJustBefore()
    {
        const std::unique_ptr<TestServer> cluster = startCluster();
        for (int number = 1; number <= 20; ++number) {
            cluster->run("ZADD", indexKey, placed(number) + (number == 5 || number == 6 ? 60'000 : 0),
                         member(number));
            if (number > 2) {
                cluster->run("HSET", QByteArray("shop:" + member(number)), "at", placed(number));
            }
        }
        cluster->run("ZREM", indexKey, "o:3", "o:4");
        Reconciler user(cluster->adminLogin());
        const RepairPlan plan = user.plan();
        VERIFY_CONTAINS(recheckNote(*user.session, plan.survey.records), "just before the write");
        VERIFY_CONTAINS(
            recheckNote(*user.session, recordsOf(*user.session, indexKey, "at", "{shop:orders}:*")),
            "atomically with the write");
        cluster->run("HSET", "shop:o:1", "at", placed(1));
        cluster->run("UNLINK", "shop:o:3");
        cluster->run("HSET", "shop:o:5", "at", placed(65));
        QCOMPARE(must(user.run(plan)).summary(), "1 removed from the index, 1 added, 1 score corrected. 3 "
                                                 "skipped, because they changed meanwhile.");
        QCOMPARE(countsOf(user.survey()), "0 0 0 0 0 0");
    }
};

SCORELINE_TEST(RepairTest);

} // namespace scoreline

#include "repair_test.moc"
