#include "models/training/practice/shop.h"
#include "models/training/practice/shop_data_generator.h"
#include "tests/support/server_load.h"
#include "tests/ui/support/window_driver.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/findings/finding_list.h"

namespace scoreline {

using namespace training;
using namespace views;
using namespace shell;

/// The views claim no more than they have seen, and stay cheap on large members.
class TrueReportsWindowTest : public QObject {
    Q_OBJECT

    QString findings()
    {
        QStringList lines;
        for (const FindingRow& row : m_user->find<FindingList>("findings")->rows()) {
            lines.append(QStringList{row.state, row.check, row.keys, row.sentence}.join(u'|'));
        }
        return lines.join(u'\n');
    }

    void show(const QByteArray& key, const QString& view)
    {
        m_user->window().findChild<WorkspaceWidget*>()->openKey(key, view);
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

    void aSampleGetsNoTickAndReconcileIsHeardEverywhere()
    {
        Shop shop(m_server.adminLogin());
        shop.setPaused(true);
        must(shop.reset());
        // Whether a sample of this index holds an orphan depends on the time of day.
        m_server.run("DEL", shop::expiryIndex);
        m_user->open(m_server.adminLogin(), {}, shop::orderIndex, "findings");
        must(m_user->connections().session()->patterns.choose(shop::orderIndex, [](Pattern& pattern) {
            pattern.records = must(RecordMapping::make("order:*", QByteArray(shop::prefix) + "order:*"));
        }));
        AWAIT_TEXT(findings(), "≈ sampled|orphans|");
        QVERIFY(m_user->text("check-orphans") != "✓ orphans");
        show(shop::orderIndex, "checklist");
        AWAIT_TEXT(m_user->text("correctnessGaps"),
                   "Only sampled: Members without a record (orphans): No problems in a sample of 48 of ");

        const QString found =
            "12 members have no record, 7 records are not in the index, and 5 scores are wrong.";
        show(shop::orderIndex, "reconcile");
        AWAIT_TEXT(m_user->text("banner"), found);
        show(shop::orderIndex, "checklist");
        AWAIT_TEXT(m_user->text("finding-orphans"), found);
        m_user->showFindings();
        AWAIT_TEXT(findings(), found);
        QCOMPARE(m_user->text("check-orphans"), "● Members without a record 1");
    }

    void theBoardTellsASampleFromAWholeCheckAndFromNone()
    {
        m_server.run("EVAL", "for n = 1, 49 do redis.call('ZADD', 'points', n, n) end", 0);
        m_user->open(m_server.adminLogin(), {}, "points", "findings");
        AWAIT_EQUAL(m_user->text("check-composite-members"), "≈ No data packed into members");
        QCOMPARE(m_user->text("banner"), "No problems found in 1 key. 1 check covered only a sample.");
        QCOMPARE(m_user->text("check-orphans"), "– Members have records");
        m_user->click("check-composite-members");
        VERIFY_CONTAINS(m_user->text("inspector"), "No problems in a sample of 48 of 49 members.");
        m_server.run("ZREM", "points", 49);
        m_user->click("checkAgain");
        AWAIT_EQUAL(m_user->text("check-composite-members"), "✓ No data packed into members");
    }

    void requestsOfTwoUnitsAreAllCounted()
    {
        const qint64 now = QDateTime::currentSecsSinceEpoch();
        m_server.run("ZADD", "shop:ratelimit:ann", now - 30, "a", now - 20, "b", now - 10, "c",
                     (now - 45) * 1000, "d", (now - 5) * 1000, "e");
        m_user->open(m_server.adminLogin(), {}, "shop:ratelimit:ann", "window");
        m_user->type("limit", "5");
        m_user->enter("window", "10m");
        AWAIT_TEXT(m_user->text("banner"), "ann is throttled: 5 of 5 used.");
        VERIFY_CONTAINS(m_user->text("banner"), "Requests with timestamps that are not in seconds: 2.");
        AWAIT_TEXT(m_user->text("subjectSummary"), "1 subject, 1 throttled");
    }

    void theLargestSetLeadsBeyondTheCap()
    {
        m_server.run(
            "EVAL",
            "for n = 1, 12000 do redis.call('ZADD', 'a:' .. n, 1, 'a') redis.call('ZADD', 'z', n, n) end", 0);
        m_user->open(m_server.adminLogin(), {}, "a:1", "hot-keys");
        AWAIT_TEXT(m_user->text("banner"), "z is the largest: 12,000 members, 50% of the total.");
    }

    void aJobThatLeavesIsSearchedForOnce()
    {
        addSidekiqRetries(m_server, 20'000);
        m_user->open(m_server.adminLogin(), {}, "retry", "jobs");
        m_user->enter("findJob", "j20000");
        AWAIT_TEXT(m_user->text("inspector"), "It is not due yet");
        m_server.run("CONFIG", "RESETSTAT");
        m_server.run("ZPOPMAX", "retry");
        AWAIT_TEXT(m_user->text("inspector"), "It has left the Retries lane.");
        const qint64 steps = callsOf(m_server, "zscan");
        QVERIFY(steps > 0 && steps < 40);
        const qint64 looks = callsOf(m_server, "zrank");
        AWAIT(callsOf(m_server, "zrank") >= looks + 12);
        QCOMPARE(callsOf(m_server, "zscan"), steps);
        VERIFY_CONTAINS(m_user->text("inspector"), "It has left the Retries lane.");
    }

    void noViewFetchesHugeMembers()
    {
        addLargeMembers(m_server, "big", 6, 50'000'000);
        m_server.run("ZADD", "mail:queue", QDateTime::currentMSecsSinceEpoch() - 600'000, "a");
        m_server.run("CONFIG", "RESETSTAT");
        m_user->open(m_server.adminLogin(), {}, "big", "timeline");
        AWAIT_TEXT(m_user->text("banner"), "too large to sample");
        for (const ViewKind& kind : viewKinds()) {
            show("big", kind.name);
            AWAIT(m_user->window().isSettled());
            QVERIFY2(bytesSentBy(m_server) < 2'000'000, qPrintable(kind.name));
        }
        m_user->showFindings();
        AWAIT_TEXT(findings(), "? not checked|all|big|The key is too large to sample");
        VERIFY_CONTAINS(findings(), "overdue|mail:queue");
    }

    void aListOfLargeMembersSaysThatItIsShort()
    {
        addLargeMembers(m_server, "big", 12, 10'000'000);
        m_user->open(m_server.adminLogin(), {}, "big", "timeline");
        AWAIT_TEXT(m_user->text("listNote"), "The members are large, so 6 are read at a time.");
    }
};

SCORELINE_TEST(TrueReportsWindowTest);

} // namespace scoreline

#include "true_reports_window_test.moc"
