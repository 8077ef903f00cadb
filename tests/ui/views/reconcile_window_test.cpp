#include "models/training/practice/shop.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/cli_runner.h"
#include "tests/ui/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QTabBar>

namespace scoreline {

using namespace training;
using namespace orders;

/// The Reconcile and Migrate tabs.
class ReconcileWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QString& view, const QByteArray& key = indexKey,
              const Policy& policy = {.readOnly = false})
    {
        m_user->open(m_server->addUser("app", QString("~shop:* ") + typicalAppRules), policy, key, view);
    }

    QString banner() { return m_user->text("banner"); }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void findsTheRecordsRepairsWhatIsTickedAndUndoes()
    {
        fill(*m_server, 50);
        m_server->run("UNLINK", "shop:o:1");
        m_server->run("ZREM", indexKey, "o:2");
        m_server->run("ZADD", indexKey, placed(30), "o:3");
        const QList<Member> before = contentsOf(*m_server);
        open("reconcile", indexKey, {.readOnly = true});
        AWAIT_TEXT(banner(), "1 member has no record, 1 record is not in the index, and 1 score is wrong.");
        QCOMPARE(m_user->text("record") + u' ' + m_user->text("scoreField"), "shop:o:* at");
        m_user->click("adoptMapping");
        AWAIT(banner().startsWith("1 member has no record"));
        AWAIT_EQUAL(m_user->column("differences", 0), QStringList{"o:1", "o:2", "o:3"});
        QTest::mouseClick(&m_user->canvas(), Qt::LeftButton, {}, m_user->pointAt(placed(30), 3));
        AWAIT_TEXT(m_user->text("inspector"), "cents: 3");
        VERIFY_CONTAINS(m_user->text("inspector"), "Off by: 27 s");

        m_user->click("repair");
        AWAIT_TEXT(m_user->text("notice"), "read-only");
        m_user->click("noticeAction");
        m_user->click("orphans");
        QCOMPARE(m_user->text("repair"), "Repair 2…");
        m_user->click("repair");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "0 removed from the index, 1 added, 1 score corrected.");
        AWAIT(banner().startsWith("1 member has no record."));
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_TEXT(banner(), "1 score is wrong");
        QCOMPARE(contentsOf(*m_server), before);
    }

    void aWrongMappingShowsWhileTypingAndNeedsATick()
    {
        fill(*m_server, 50);
        open("reconcile");
        AWAIT_TEXT(banner(), "No difference in 50 members and 50 records.");
        m_user->type("record", "shop:typo:*");
        AWAIT_TEXT(m_user->text("match"), "0 of 50 sampled have a record");
        QVERIFY(!m_user->find("repair")->isEnabled());
        m_user->click("check");
        AWAIT_TEXT(banner(), "the mapping may be wrong");
        m_user->click("repair");
        QVERIFY(!m_user->find("confirm")->isEnabled() && m_user->shows("sure"));
    }

    void aLargeIndexIsCheckedOnlyWhenAskedAndCanBeStopped()
    {
        fill(*m_server, 25'000);
        m_user->window().resize(1024, 640);
        open("reconcile");
        AWAIT_TEXT(banner(), "has not been checked");
        const QTabBar* tabs = m_user->find<QTabBar>("views");
        QVERIFY(tabs->rect().contains(tabs->tabRect(tabs->currentIndex())));
        QVERIFY(m_user->shows("viewsWithin") || m_user->shows("viewMenu"));
        m_user->click("check");
        AWAIT_TEXT(m_user->text("progressFigures"), "of 50,000");
        m_user->click("stop");
        AWAIT_TEXT(banner(), "The check was stopped.");
        QVERIFY(!m_user->find("repair")->isEnabled());
    }

    void amongManyKeysOnlyTheMembersOfADescribedIndexAreCheckedUnasked()
    {
        fill(*m_server, 50);
        m_server->run("UNLINK", "shop:o:1");
        m_server->run("ZREM", indexKey, "o:2");
        m_server->run("EVAL", "for n = 1, 40000 do redis.call('SET', 'shop:other:' .. n, n) end", 0);
        open("reconcile");
        AWAIT(m_user->shows("check") && m_user->window().isSettled());
        QCOMPARE(m_user->text("check"), "Check");
        must(m_user->connections().session()->patterns.choose(indexKey, [](Pattern& pattern) {
            pattern.records = must(RecordMapping::make("o:*", "shop:o:*"));
        }));
        AWAIT_TEXT(banner(),
                   "1 member has no record. It is unknown whether any records are missing from the index.");
        m_user->click("check");
        AWAIT_TEXT(banner(), "1 member has no record, and 1 record is not in the index.");
    }

    void goesOnWithAMigrationFromTheCommandLine()
    {
        fill(*m_server, 300);
        QCOMPARE(runCli(m_server->adminLogin(), QString("backfill shop:orders:v7 --apply") + options).status,
                 0);
        addMembers(*m_server, 301, 320);
        open("migrate");
        AWAIT_TEXT(banner(), "The old key has 320 members and the new key 300.");
        QCOMPARE(m_user->text("newKey"), "shop:orders:v7");
        m_user->click("compare");
        AWAIT_TEXT(banner(), "300 the same, 20 only in the old key.");
        AWAIT_TEXT(m_user->text("step2"), "✓");
        m_user->click("copyCommand");
        QVERIFY(QApplication::clipboard()->text().startsWith(
            "scoreline-cli compare shop:orders shop:orders:v7 -h"));
        m_user->click("step4");
        m_user->click("previewSwap");
        AWAIT_TEXT(banner(), "The new key lacks 20");
        m_user->click("swap");
        QVERIFY(!m_user->find("confirm")->isEnabled());
    }

    void showsWhoMovesInARanking()
    {
        m_server->run("ZADD", "shop:sales", 30, "tea", 20, "jam", 10, "oil");
        m_server->run("ZADD", "shop:likes", 50, "oil", 2, "rye");
        // A table holds only the rows in sight, and the answer above it takes a second line.
        m_user->window().resize(1440, 1000);
        open("migrate", "shop:sales");
        AWAIT(m_user->shows("otherKeys") && m_user->find("otherKeys")->isEnabled());
        m_user->type("otherKeys", "shop:likes");
        m_user->enter("weights", "1 0.5");
        AWAIT_EQUAL(m_user->column("moves", 2), QStringList{"▲ 2", "▼ 1", "▼ 1", "new"});
        VERIFY_CONTAINS(banner(), "different slots");
        QCOMPARE(m_server->run("DBSIZE").integer, 2);
        m_user->click("combine");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("step1"), "✓");
        QCOMPARE(m_server->members("shop:sales:v2:{shop:sales}"), (Names{"rye", "jam", "tea", "oil"}));
    }

    void saysWhenTheNewKeyIsForbidden()
    {
        fill(*m_server, 5);
        open("migrate");
        AWAIT(m_user->window().isSettled() && m_user->shows("previewBackfill"));
        m_user->enter("newKey", "elsewhere");
        AWAIT_TEXT(banner(), "is not allowed to access the key elsewhere");
        QVERIFY(!m_user->find("previewBackfill")->isEnabled());
        m_user->click("suggestKey");
        AWAIT_TEXT(banner(), "The new key is empty.");
    }

    void theBackfillIsGuardedOnTheNewKey()
    {
        fill(*m_server, 5);
        const Login login =
            m_server->addUser("app", QString("%R~shop:* ~shop:o:* ~shop:next ") + typicalAppRules);
        m_user->open(login, {.readOnly = false}, indexKey, "migrate");
        AWAIT_TEXT(m_user->text("refusal"), "~shop:orders:v2");
        m_user->enter("newKey", "shop:next");
        AWAIT_TEXT(m_user->text("commandLine"), "backfill shop:next --member");
        m_user->click("adoptMapping");
        m_user->click("backfill");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "Backfilled.");
        QCOMPARE(m_server->members("shop:next").size(), 5);
        m_user->click("step4");
        AWAIT_TEXT(m_user->text("refusal"), "~shop:orders");
    }

    void warnsOfACutoverThatLosesAFewMembers()
    {
        fill(*m_server, 1000);
        addMembers(*m_server, 1, 998, "shop:next");
        open("migrate");
        AWAIT(m_user->window().isSettled() && m_user->shows("previewBackfill"));
        m_user->enter("newKey", "shop:next");
        AWAIT_TEXT(banner(), "998");
        m_user->click("step4");
        m_user->click("previewSwap");
        AWAIT_TEXT(banner(),
                   "The live key would lose 2 members. If they have records, backfill again first.");
        m_user->click("swap");
        // So few are worth a warning, and no safety stop.
        QVERIFY(m_user->find("confirm")->isEnabled());
        const QList<QLabel*> labels = QApplication::activeModalWidget()->findChildren<QLabel*>();
        QVERIFY(std::ranges::any_of(
            labels, [](const QLabel* label) { return label->text().contains("would lose 2 members"); }));
    }

    void thePracticeShopReallyMigrates()
    {
        m_user->window().openWith(QByteArray(shop::orderIndex), "reconcile");
        m_user->connections().openPractice();
        AWAIT_TEXT(banner(),
                   "12 members have no record, 7 records are not in the index, and 5 scores are wrong.");
        m_user->clickTab("viewsWithin", "Migrate");
        AWAIT_TEXT(m_user->text("match"), "✓");
        m_user->click("step3");
        m_user->click("dualWrites");
        QTest::keyClick(m_user->find("readShare"), Qt::Key_End);
        AWAIT(m_user->connections().source().shop()->orderReads().fromNew > 0);
        AWAIT(!m_user->text("shopReads").endsWith(" 0 from the new"));
        m_user->click("step1");
        m_user->click("previewBackfill");
        m_user->click("backfill");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "Backfilled.");
        m_user->click("step3");
        AWAIT_TEXT(m_user->text("step3"), "✓");

        m_user->click("step4");
        m_user->click("previewSwap");
        AWAIT_TEXT(banner(), "12 only in the old key, 7 only in the new key, 5 with a different score");
        m_user->click("swap");
        m_user->click("confirm");
        AWAIT_TEXT(banner(), "kept as atlasmart:demo:orders-by-time:kept-1");
        QVERIFY(!m_user->connections().source().shop()->orderMigration().dualWrites);
        m_user->click("step5");
        m_user->click("previewSwap");
        AWAIT_TEXT(banner(), "Since the cutover");
        m_user->click("swap");
        m_user->click("confirm");
        AWAIT_TEXT(banner(), "was rolled back");
    }
};

SCORELINE_TEST(ReconcileWindowTest);

} // namespace scoreline

#include "reconcile_window_test.moc"
