#include "models/health/capacity/plan_store.h"
#include "models/health/doctor/finding.h"
#include "tests/ui/support/window_driver.h"
#include "ui/views/findings/finding_list.h"

#include <QDateTime>
#include <QTabBar>

namespace scoreline {

using namespace health;
using namespace views;

class FindingsViewTest : public QObject {
    Q_OBJECT

private:
    QString currentTab()
    {
        const auto* tabs = m_user->find<QTabBar>("views");
        return tabs->tabText(tabs->currentIndex());
    }

    QStringList listed(QString FindingRow::*part)
    {
        QStringList texts;
        for (const FindingRow& entry : m_user->find<FindingList>("findings")->rows()) {
            texts.append(entry.*part);
        }
        return texts;
    }

    void clickRow(int row)
    {
        const auto* list = m_user->find<FindingList>("findings");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualItemRect(list->item(row)).center());
    }

    TestServer m_server{{"appendonly yes"}};
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("ZADD", "shop:plain", 1, "a");
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void aFindingLeadsToTheKeyAndItsView()
    {
        const qint64 now = QDateTime::currentMSecsSinceEpoch();
        m_server.run("ZADD", "shop:<b>:queue", now - 7'200'000, "<i>job</i>");
        for (int user = 0; user < 30; ++user) {
            m_server.run("ZADD", "shop:ratelimit:" + QByteArray::number(user), now, "a");
        }
        m_user->open(m_server.adminLogin(), {}, "shop:plain");
        m_user->showFindings();
        AWAIT_EQUAL(listed(&FindingRow::check).mid(0, 2), QStringList{"no-ttl", "overdue"});
        QCOMPARE(listed(&FindingRow::keys).mid(0, 2),
                 QStringList({"30 keys such as shop:ratelimit:0", "shop:<b>:queue"}));
        AWAIT_TEXT(m_user->text("banner"), "2 findings in 32 keys and 1 queue.");
        VERIFY_CONTAINS(m_user->text("inspector"), "Also on 29 more");
        QCOMPARE(m_user->text("check-no-ttl"), "● Rate-limit key never expires 30");
        QCOMPARE(m_user->text("check-growing"), "? Sets are not growing");
        QCOMPARE(m_user->text("check-mixed-units"), "✓ Scores use one unit");
        m_user->click("check-mixed-units");
        VERIFY_CONTAINS(m_user->text("inspector"), "Timestamps in different units");
        clickRow(1);
        VERIFY_CONTAINS(m_user->text("inspector"), "Oldest: <i>job</i> at ");
        VERIFY_CONTAINS(m_user->text("inspector"), "Start a worker for this queue.");
        m_user->click("showFinding");
        AWAIT_EQUAL(m_user->text("keyName"), "shop:<b>:queue");
        QCOMPARE(currentTab(), "Jobs");
    }

    void checkingAgainSeesNewKeysAndCures()
    {
        m_user->open(m_server.adminLogin(), {}, "shop:plain", "findings");
        AWAIT_EQUAL(m_user->text("banner"), "No problems found in 1 key.");
        m_server.run("ZADD", "shop:ratelimit:a", QDateTime::currentMSecsSinceEpoch(), "a");
        m_user->click("checkAgain");
        AWAIT_TEXT(m_user->text("banner"), "1 finding in 2 keys.");
        m_server.run("PEXPIRE", "shop:ratelimit:a", 600'000);
        m_user->click("checkAgain");
        AWAIT_EQUAL(m_user->text("banner"), "No problems found in 2 keys.");
    }

    void aCheckThatWasLeftOutGetsNoTick()
    {
        m_user->open(m_server.adminLogin(), {}, "shop:plain", "findings");
        AWAIT_EQUAL(m_user->text("check-mixed-units"), "✓ Scores use one unit");
        QCOMPARE(m_user->text("check-no-persistence"), "– Persistence is on");
        m_server.run("ZADD", "shop:queue", QDateTime::currentMSecsSinceEpoch() + 600'000, "a");
        m_user->click("checkAgain");
        AWAIT_EQUAL(m_user->text("check-no-persistence"), "✓ Persistence is on");
    }

    void usesTheWindowsPlansAndSaysIfTheyCannotBeRead()
    {
        m_server.run("ZADD", "shop:plain", 2, "b");
        must(writeJsonFile(PlanStore::defaultPath(), planFormat, {{"shop:*", {{Figure::MaxMembers, 1}}}}));
        m_user->open(m_server.adminLogin(), {}, "shop:plain", "findings");
        AWAIT_TEXT(m_user->text("inspector"), "It holds 2 members, more than the planned maximum of 1.");
        writeFile(PlanStore::defaultPath(), "{");
        m_user->click("checkAgain");
        AWAIT_EQUAL(m_user->text("check-over-plan"), "? Sets are within their plan");
    }

    void saysWhatWasNotAllowedEvenWithoutAReadableKey()
    {
        m_server.run("ZADD", "other:secret", 1, "a");
        m_server.run("ZADD", "shop:queue", QDateTime::currentMSecsSinceEpoch() + 600'000, "a");
        m_user->open(m_server.addUser("app", QString("~shop:* ") + typicalAppRules), {}, "other:secret");
        m_user->showFindings();
        AWAIT_TEXT(m_user->text("banner"),
                   "No problems found in 2 keys and 1 queue. 5 checks could not run for lack of permission.");
        AWAIT_EQUAL(listed(&FindingRow::check).mid(0, 4),
                    QStringList{everyCheck, "near-maxmemory", "no-persistence", "evictable"});
        m_user->click("check-evictable");
        VERIFY_CONTAINS(m_user->text("inspector"), "Ask for the ACL rule +info.");
    }

    void withoutScanNothingIsClaimed()
    {
        m_user->open(m_server.addUser("app", "~shop:* +@all -scan"), {}, "other:key", "findings");
        AWAIT_TEXT(m_user->text("banner"), "No key could be checked.");
        AWAIT_TEXT(listed(&FindingRow::sentence).join(u' '), "+scan");
    }
};

SCORELINE_TEST(FindingsViewTest);

} // namespace scoreline

#include "findings_view_test.moc"
