#include "models/indexes/key_versions.h"
#include "models/indexes/reconcile/mapping_guess.h"
#include "tests/models/indexes/reconcile_kit.h"
#include "tests/support/test_cluster.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace indexes;
using namespace orders;

/// Finding where an index and its records differ.
class ReconcileTest : public QObject {
    Q_OBJECT

    using Kind = DifferenceKind;

    TestServer m_server;

    Login appUser() { return m_server.addUser("app", QString("~shop:* ") + typicalAppRules); }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void readsAFieldInAnyUnit_data()
    {
        QTest::addColumn<QString>("unit");
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* unit, const char* text, const char* expected) {
            QTest::addRow("%s %s", unit, text) << unit << QByteArray(text) << expected;
        };
        add("ms", "1797768000123", "1797768000123 to within 1 ms");
        add("ms", "1797768000", "1797768000000 to within 1 s");
        add("s", "1797768000999", "1797768000 to within 1 s");
        add("us", "2026-12-20T13:00:00.123+01:00", "1797768000123000 to within 1 ms");
        add("ms", "2026-12-20T12:00:00Z", "1797768000000 to within 1 s");
        add("ms4096", "1797768000123", "7363657728503808 to within 1 ms");
        add("neg-s", "1797768000", "-1797768000 to within 1 s");
        add("ms", "-1", "-1 to within 1 ms");
        add("plain", " 1797768000.5", "1797768000.5 exactly");
        add("plain", "2026-12-20T12:00:00Z", "");
        for (const char* text : {"", "now", "nan", "soon", "2026-02-30"}) {
            add("ms", text, "");
        }
    }

    void readsAFieldInAnyUnit()
    {
        QFETCH(QString, unit);
        QFETCH(QByteArray, text);
        const ScoreCodec codec(must(parseUnit(unit)));
        const std::optional<FieldScore> read = readFieldScore(text, codec, true);
        QTEST(read ? QString(scoreText(read->score)) + u' ' + toleranceText(read->tolerance, codec)
                   : QString(""),
              "expected");
    }

    void binsStayFewAndLoseNoScore()
    {
        QRandomGenerator random(6);
        ScoreBins bins;
        for (int count = 0; count < 50'000; ++count) {
            bins.add(noon + random.bounded(1e9));
        }
        for (const double odd : {0.0, -1e308, 1e308, infiniteScore}) {
            bins.add(odd);
        }
        QVERIFY(bins.binCount() <= 2048 && bins.binCount() > 900);
        const Histogram toDensity = bins.toDensity({noon - 1e7, noon + 1e9}, 200).histogram;
        QCOMPARE(std::accumulate(toDensity.counts.begin(), toDensity.counts.end(), qint64{0}), 50'000);
        QCOMPARE(toDensity.below, 2);
        QCOMPARE(toDensity.above, 2);
    }

    void theIndexAndItsCopiesAreNoRecords()
    {
        const QByteArray odd("\x80\x00\x01", 3);
        for (const QByteArray& key :
             {QByteArray(indexKey), QByteArray("shop:orders:v2"), versionedKey(indexKey, 3),
              keptKey(indexKey, 1), rolledBackKey(indexKey, 1), swapMarkerKey(indexKey)}) {
            m_server.run("ZADD", key, noon, "a");
        }
        m_server.run("SET", "shop:a", "x");
        m_server.run("SET", "shop:orders:v1:7", "x");
        m_server.run("SET", QByteArray("shop:" + odd), "x");
        Reconciler user(appUser());
        const IndexSurvey survey = user.survey({must(describeKey(*user.session, indexKey)),
                                                must(RecordMapping::make("*", "shop:*")), std::nullopt});
        QCOMPARE(countsOf(survey), "0 2 0 0 0 0");
        QCOMPARE(survey.cases().last().member, odd);
        QCOMPARE(planRepair(*user.session, survey, repairableKinds()).counts.changed(), 0);
    }

    void whatIsHiddenIsUnknownAndStays()
    {
        createDrift(m_server);
        Reconciler byRule(m_server.addUser("narrow", QString("~shop:orders* ~shop:o:?? ") + typicalAppRules));
        Reconciler byScope(appUser(), {.readOnly = false, .scope = {"shop:orders*", "shop:o:??"}});
        for (Reconciler* user : {&byRule, &byScope}) {
            QCOMPARE(countsOf(user->survey()), "0 0 0 9 0 0");
            QCOMPARE(must(user->run(user->plan())).counts.changed(), 0);
        }
        const IndexSurvey blind =
            Reconciler(m_server.addUser("blind", QString("~shop:* ") + typicalAppRules + " -scan")).survey();
        QCOMPARE(countsOf(blind), "2 0 2 0 0 0");
        VERIFY_CONTAINS(blind.caveats().join(u' '), "unknown whether any records are missing from the index");
    }

    void aShrinkingTableRepeatsNoMember()
    {
        addMembers(m_server, 1, 40'000);
        TestSession session(appUser());
        FullScan walk = FullScan::overMembers(indexKey, 40'000);
        Names seen = namesOf(must(walk.step(*session)));
        // All but one step's worth go, so the table shrinks far below the cursor's precision.
        Command keep("ZADD", "shop:few");
        for (const QByteArray& name : std::as_const(seen)) {
            keep.add(1, name);
        }
        must(m_server.admin().call(keep));
        m_server.run("RENAME", "shop:few", indexKey);
        const qsizetype size = seen.size();
        while (!walk.isFinished()) {
            seen += namesOf(must(walk.step(*session)));
        }
        QCOMPARE(seen.size(), size);
    }

    void suggestsTheMappingAndTheField()
    {
        fill(m_server, 50);
        for (int number = 1; number <= 50; ++number) {
            m_server.run("HSET", QByteArray("shop:customer:" + QByteArray::number(number)), "at", noon);
            m_server.run("ZADD", "shop:carts", placed(number) / 1000,
                         QByteArray("c" + QByteArray::number(number)));
            m_server.run("HSET", "shop:cart-data", QByteArray("c" + QByteArray::number(number)),
                         QByteArray(R"({"items":3,"seen":)" + scoreText(placed(number)) + '}'));
        }
        m_server.run("ZADD", "shop:lonely", 1, "nobody");
        TestSession session(appUser(), {.readOnly = true});
        const auto guessFor = [&](const QByteArray& key) {
            const MappingGuess guess = must(guessMapping(*session, must(describeKey(*session, key))));
            return guess.mapping ? guess.mapping->recordsText() + u' ' + guess.scoreField.value_or("")
                                 : QString();
        };
        QCOMPARE(guessFor(indexKey), "shop:o:* at");
        QCOMPARE(guessFor("shop:carts"), "field * of shop:cart-data seen");
        QCOMPARE(guessFor("shop:lonely"), "");
        QCOMPARE(
            matchText(must(matchSample(*session, recordsOf(*session, indexKey, "at", "shop:customer:*"))),
                      true),
            "50 of 50 sampled have a record; 0 scores match.");
    }

    void orphansDoNotMakeItSuggestAnotherKindOfRecord()
    {
        for (int number = 1; number <= 40; ++number) {
            const QByteArray id = QByteArray::number(number);
            m_server.run("ZADD", "shop:recent", number, QByteArray("order:" + id));
            m_server.run("ZADD", "shop:orders", number, id);
            m_server.run("SET", QByteArray("shop:customer:" + id), "x");
            if (number > 15) {
                m_server.run("SET", QByteArray("shop:order:" + id), "x");
            }
        }
        TestSession session(appUser(), {.readOnly = true});
        for (const char* index : {"shop:recent", "shop:orders"}) {
            const MappingGuess guess = must(guessMapping(*session, must(describeKey(*session, index))));
            QCOMPARE(guess.mapping ? guess.mapping->recordsText() : QString(), "shop:order:*");
        }
    }

    void theMembersAloneShowOrphansAndWrongScores()
    {
        createDrift(m_server);
        TestSession session(appUser());
        m_server.run("CONFIG", "RESETSTAT");
        const Error reason(ErrorKind::BadInput, "Not asked for.");
        const IndexSurvey survey =
            must(surveyIndex(*session, recordsOf(*session), ProgressControl(), reason));
        QCOMPARE(countsOf(survey), "2 0 2 0 0 0");
        VERIFY_CONTAINS(survey.caveats().join(u' '), "missing from the index. Not asked for.");
        QVERIFY(!m_server.run("INFO", "commandstats").bytes.contains("cmdstat_scan"));
    }

    void recordsAreFoundOnEveryNodeOfACluster()
    {
        TestCluster cluster;
        QSet<int> nodesOfTheUnlisted;
        for (int number = 1; number <= 30; ++number) {
            const QByteArray record = "shop:" + member(number);
            cluster.run(0, Command("HSET", record, "at", placed(number)));
            if (number <= 10) {
                cluster.run(0, Command("ZADD", indexKey, placed(number), member(number)));
            } else {
                nodesOfTheUnlisted.insert(cluster.ownerOf(record));
            }
        }
        QCOMPARE(nodesOfTheUnlisted.size(), 3);
        Reconciler user(cluster.adminLogin());
        QCOMPARE(countsOf(user.survey()), "0 20 0 0 0 0");
        QCOMPARE(user.survey().caveats(), QStringList());
        must(user.run(user.plan()));
        QCOMPARE(countsOf(user.survey()), "0 0 0 0 0 0");
    }

    void anExecutionOfRq2LeadsToItsJob()
    {
        const QByteArray execution = ':' + QByteArray(32, 'f');
        m_server.run("ZADD", "shop:rq:wip:mail", noon / 1000, QByteArray("kept" + execution), noon / 1000,
                     QByteArray("lost" + execution));
        m_server.run("HSET", "shop:rq:job:kept", "status", "started");
        Reconciler user(appUser());
        const IndexSurvey survey =
            user.survey(must(IndexRecords::make(must(describeKey(*user.session, "shop:rq:wip:mail")), {})));
        QCOMPARE(survey.of(Kind::Orphan).count, 1);
        QCOMPARE(survey.of(Kind::Orphan).cases.first().member, "lost" + execution);
    }
};

SCORELINE_TEST(ReconcileTest);

} // namespace scoreline

#include "reconcile_test.moc"
