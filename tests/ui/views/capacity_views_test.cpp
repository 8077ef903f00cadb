#include "models/base/store/locations.h"
#include "models/health/capacity/plan_store.h"
#include "tests/models/health/capacity_kit.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_cluster.h"
#include "tests/ui/support/window_driver.h"
#include "ui/views/capacity/forecast_chart.h"
#include "ui/views/hot_keys/part_bars.h"

namespace scoreline {

using namespace health;
using namespace views;

using capacity::fill;

class CapacityViewsTest : public QObject {
    Q_OBJECT

private:
    Login reader(const QString& more = {})
    {
        return m_server.addUser("reader", "~shop:* +@read +@connection -@dangerous" + more);
    }

    void pickFile(const QString& button, const QString& path)
    {
        m_user->click(button);
        m_user->chooseFile(path);
        AWAIT(!m_user->shows("fileNameEdit"));
    }

    TestServer m_server;
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void forecastsWhenThePlanIsReached()
    {
        fill(m_server, "shop:k", 1, 10'000);
        capacity::recordGrowth(reader(), "shop:k", 10'000, 2);
        m_user->open(reader(), {}, "shop:k", "capacity");
        AWAIT_TEXT(m_user->text("banner"), "grown at a net rate of 2/s");
        VERIFY_CONTAINS(m_user->text("inspector"), "maxmemory: unknown: needs +info");
        QCOMPARE(m_user->text("measured_insert_rate"), "at least 2/s");

        m_user->enter("max_members", "15,000");
        AWAIT_TEXT(m_user->text("banner"), "will reach its planned maximum of 15,000 members in about 4");
        QVERIFY(m_user->find<ForecastChart>("forecastChart")->forecastLine().last().value > 15'000);
        m_user->enter("insert_rate", "10/s");
        m_user->enter("cleanup_every", "1m");
        m_user->enter("largest_delete", "1200");
        AWAIT_TEXT(m_user->text("outageAnswer"), "gains 216,000 members");
        VERIFY_CONTAINS(m_user->text("outageAnswer"), "needs 6 h to catch up");
        VERIFY_CONTAINS(m_user->text("inspector"), "Insert rate: 10/s (planned)");
        m_user->type("outage", "10m");
        AWAIT_TEXT(m_user->text("outageAnswer"), "gains 6,000 members");
        m_user->enter("max_members", "9000");
        AWAIT_TEXT(m_user->text("banner"), "more than the planned maximum of 9,000");
        QCOMPARE(m_user->text("measured_max_members"), "▲ 10,000");
    }

    void showsWhatTheCommandLineSweepsAndSamplesMeanwhile()
    {
        fill(m_server, "shop:k", 100, 399, 1'700'000'000'000);
        fill(m_server, "shop:k", 400, 999, 4'000'000'000'000);
        m_user->open(reader(), {}, "shop:k", "capacity");
        AWAIT_EQUAL(m_user->text("measured_largest_reply"), "about 1.8 KiB");
        QCOMPARE(runCli(m_server.adminLogin(), "sweep shop:k --role expiry --action unlist --apply").status,
                 0);
        QCOMPARE(runCli(reader(), "sample shop:k --count 1").status, 0);
        AWAIT_EQUAL(m_user->text("measured_largest_delete"), "300");
        AWAIT_EQUAL(m_user->text("measured_largest_reply"), "1.8 KiB");
    }

    void planBelongsToAPatternAndTravelsInAFile()
    {
        fill(m_server, "shop:a", 1, 3);
        fill(m_server, "shop:b", 1, 4);
        m_user->open(reader(), {}, "shop:a", "capacity");
        AWAIT_TEXT(m_user->text("banner"), "too little data");
        m_user->enter("insert_rate", "fast");
        AWAIT_TEXT(m_user->text("planNotice"), "such as 50/s");
        QCOMPARE(m_user->text("insert_rate"), "fast");
        m_user->enter("insert_rate", "5/s");
        m_user->enter("max_members", "70");
        m_user->enter("planGlob", "other:*");
        AWAIT_TEXT(m_user->text("planNotice"), "does not match this key");
        m_user->enter("planGlob", "shop:*");
        const QList<GlobPlan> expected{{"shop:*", {{Figure::InsertRate, 5}}}};
        AWAIT(readJsonFile(PlanStore::defaultPath(), planFormat) == expected);
        VERIFY_CONTAINS(contentOf(settingsPath("patterns.json")), "\"max_members\": 70");

        const QString team = m_user->home() + "/team.json";
        pickFile("savePlans", team);
        AWAIT_TEXT(m_user->text("notice"), "The plans were saved to");
        QCOMPARE(must(readJsonFile(team, planFormat)),
                 QList<GlobPlan>({{"shop:*", {{Figure::MaxMembers, 70}, {Figure::InsertRate, 5}}}}));
        m_user->open(reader(), {}, "shop:b", "capacity");
        AWAIT_EQUAL(m_user->text("measured_max_members"), "4");
        AWAIT_EQUAL(m_user->text("insert_rate"), "5/s");
        QCOMPARE(m_user->text("max_members"), "70");
        QCOMPARE(m_user->text("planGlob"), "shop:*");
        m_user->enter("insert_rate", "");
        AWAIT_TEXT(m_user->text("outageAnswer"), "Add an insert rate");
        pickFile("loadPlans", team);
        AWAIT_EQUAL(m_user->text("insert_rate"), "5/s");
    }

    void ranksTheScopeAndPreviewsTheChosenKey()
    {
        fill(m_server, "shop:big", 1, 900, 0, 1, "eu:");
        fill(m_server, "shop:big", 1, 100, 0, 1, "us:");
        fill(m_server, "shop:{foo}:small", 1, 5);
        m_user->open(reader(), {}, "shop:{foo}:small", "hot-keys");
        AWAIT_TEXT(m_user->text("banner"), "shop:big is the largest: 1,000 members, 99% of the total.");
        AWAIT_EQUAL(m_user->column("hotKeys", 5), QStringList{"", "foo"});
        VERIFY_CONTAINS(m_user->text("inspector"), "Slot: 12182");
        AWAIT_TEXT(m_user->text("partitionSummary"), "parts in one slot");

        m_user->clickRow("hotKeys", 0);
        AWAIT_TEXT(m_user->text("partitionSummary"), "Even: the largest of 8 parts");
        m_user->type("parts", "1");
        AWAIT_TEXT(m_user->text("partitionSummary"), "must be from 2 to 1,024");
        QTest::keyClick(m_user->find("partitionBy"), Qt::Key_Home);
        AWAIT_TEXT(m_user->text("partitionSummary"), "Uneven: the largest of 2 parts holds 90.0%");
        QCOMPARE(m_user->find<PartBars>("partBars")->parts().first().key, "shop:big:eu");

        m_user->click("byChange");
        qint64 added = 5;
        const auto growsToTheTop = [&] {
            m_server.run("ZADD", "shop:{foo}:small", 1, ++added);
            return m_user->text("banner").contains("shop:{foo}:small changes fastest: +");
        };
        AWAIT(growsToTheTop());
        m_user->enter("hotMatch", "none:*");
        AWAIT_TEXT(m_user->text("banner"), "No sorted set was found");
    }

    void onAClusterEachKeyHasItsNode()
    {
        TestCluster cluster;
        cluster.run(0, Command("ZADD", "shop:{a}:orders", 1, "x", 2, "y"));
        cluster.run(0, Command("ZADD", "shop:{b}:orders", 1, "x"));
        const auto nodeOf = [&](const QByteArray& key) {
            return QStringLiteral("127.0.0.1:%1").arg(cluster.process(cluster.ownerOf(key)).port());
        };
        const QStringList nodes{nodeOf("{a}"), nodeOf("{b}")};
        m_user->open(cluster.adminLogin(), {}, "shop:{b}:orders", "hot-keys");
        AWAIT_EQUAL(m_user->column("hotKeys", 6), nodes);
        VERIFY_CONTAINS(m_user->text("inspector"), "Node: " + nodes[1]);
        VERIFY_CONTAINS(m_user->text("inspector"), nodes[0] + ": 2 in 1 key");
    }

    void deniedScanLeavesTheOpenKeysSlotAndPreview()
    {
        fill(m_server, "shop:k", 1, 50);
        m_user->open(reader(" -scan"), {}, "shop:k", "hot-keys");
        AWAIT_TEXT(m_user->text("banner"), "+scan");
        AWAIT_TEXT(m_user->text("partitionSummary"), "The counts are exact.");
    }
};

SCORELINE_TEST(CapacityViewsTest);

} // namespace scoreline

#include "capacity_views_test.moc"
