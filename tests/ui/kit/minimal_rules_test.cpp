#include "models/server/acl/minimal_rules.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/ui/support/access_kit.h"

namespace scoreline {

using namespace views;
using namespace access;

/// Works the window under exactly the printed rules. Nothing may be refused, and no rule may go unused.
class MinimalRulesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;
    Login m_login;
    bool m_writes = false;

    void open(const QByteArray& key, const QString& view)
    {
        m_user.reset();
        m_user = std::make_unique<WindowDriver>();
        // Sidekiq's keys have no prefix.
        const QList<QByteArray> scope{key.startsWith("shop:") ? "shop:*" : "*"};
        m_user->open(m_login, {.readOnly = !m_writes, .scope = scope}, key, view);
        QVERIFY(visit(*m_user, view));
    }

    void arrange(const QString& rules)
    {
        m_user.reset();
        m_server = std::make_unique<TestServer>();
        orders::fill(*m_server, 20);
        m_server->run("ZREM", orders::indexKey, "o:2");
        m_server->run("ZADD", "shop:words", 0, "a", 0, "b", 0, "c");
        m_server->run("ZADD", "shop:sales", 30, "tea", 20, "jam");
        m_server->run("ZADD", "shop:likes", 50, "tea");
        const qint64 now = QDateTime::currentMSecsSinceEpoch();
        m_server->run("ZADD", "shop:ratelimit:ann", now, "first");
        m_server->run("PEXPIRE", "shop:ratelimit:ann", 600'000);
        m_server->run("ZADD", "shop:expiry", now - 9000, "c:1", now - 8000, "c:2", now - 7000, "c:3",
                      now - 6000, "c:4");
        m_server->run("SET", "shop:c:1", "text");
        m_server->run("HSET", "shop:c:2", "a", "b");
        m_server->run("RPUSH", "shop:c:3", "a");
        m_server->run("SADD", "shop:c:4", "a");
        m_login = m_server->addUser("least", rules);
    }

    void loadLibraries()
    {
        for (const char* name :
             {"bullmq.resp", "bull.resp", "bee-queue.resp", "rq.resp", "sidekiq.resp", "celery.resp"}) {
            m_server->loadFixture(name);
        }
        m_server->run("ZADD", "arq:queue", orders::noon, "a");
        m_server->run("SET", "arq:job:a", "arq's payload");
        m_server->run("ZADD", "asynq:{mail}:scheduled", orders::noon / 1000, "a");
        m_server->run("HSET", "asynq:{mail}:t:a", "msg",
                      "\x12\x0f"
                      "asynq's payload");
        m_server->run("LPUSH", "asynq:{mail}:active", "b");
        m_server->run("ZADD", "bull:emails:waiting-children", orders::noon, "parent");
        m_server->run("ZADD", "{hangfire}:schedule", orders::noon / 1000, "7");
        m_server->run("HSET", "{hangfire}:job:7", "State", "Scheduled");
        m_server->run("XADD", "events", "1-1", "a", "b");
        m_server->run("XADD", "events", "1-2", "a", "b");
        m_server->run("XGROUP", "CREATE", "events", "readers", 0);
        m_server->run("XREADGROUP", "GROUP", "readers", "one", "COUNT", 1, "STREAMS", "events", ">");
        m_server->run("RPUSH", "queues:mail",
                      "{\"uuid\":\"a\",\"job\":\"Send@fire\",\"data\":1,\"attempts\":0}");
        m_server->run("RPUSH", "queues:mail:notify", 1);
        m_server->run("GEOADD", "vans", "-73.98", "40.74", "a", "-73.95", "40.70", "b");
        // So that removing a job has to copy a set and a TTL.
        const QByteArray failedJob = "rq:job:" + m_server->members("rq:failed:reports").first();
        m_server->run("EXPIRE", failedJob, 600);
        m_server->run("SADD", failedJob + ":dependents", "next");
        // So that running a job now has to find its place, and to set a TTL.
        m_server->run("HSET", "bull:invoices:13", "priority", 1);
        m_server->run("HSET", "bull:emails:21", "priority", 1);
        for (const QByteArray& id : m_server->members("rq:scheduled:reports")) {
            m_server->run("HSET", QByteArray("rq:job:" + id), "ttl", 600);
        }
    }

    void lookAtEverything()
    {
        open(orders::indexKey, "timeline");
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 0");
        for (const ViewKind& kind : viewKinds()) {
            QVERIFY2(visit(*m_user, kind.name), qPrintable(kind.name));
        }
        QVERIFY(visit(*m_user, "history"));
        m_user->choose("watch", "Watch this key");
        AWAIT(m_server->run("INFO", "commandstats").bytes.contains("cmdstat_object"));
        m_user->clickTab("bottomTabs", "Expiry events");
        AWAIT_TEXT(m_user->text("eventsAnswer"), "cannot tell whether notifications are on");
        open("shop:words", "timeline");
        m_user->enter("goTo", "bb");
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 2");
        m_user->enter("goTo", "a*");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"a"});
        open("shop:expiry", "sweep");
        m_user->type("member", "c:*");
        m_user->enter("record", "shop:c:*");
        AWAIT_TEXT(m_user->text("banner"), "4 members have expired");
        QVERIFY(visit(*m_user, "timeline"));
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 0");
    }

    void lookAtLibraryJob(const QByteArray& key, const QString& id = {})
    {
        open(key, "jobs");
        id.isEmpty() ? m_user->clickRow("jobs", 0) : m_user->enter("findJob", id);
        AWAIT(!m_user->text("inspector").contains("Select a job") && m_user->window().isSettled());
    }

    void lookAtLibraries()
    {
        lookAtLibraryJob("bull:emails:delayed", "21");
        lookAtLibraryJob("bull:invoices:delayed", "13");
        lookAtLibraryJob("bq:thumbnails:delayed");
        lookAtLibraryJob("rq:scheduled:reports",
                         QString::fromUtf8(m_server->members("rq:failed:reports").first()));
        lookAtLibraryJob("arq:queue");
        AWAIT_TEXT(m_user->text("inspector"), "arq's payload");
        lookAtLibraryJob("asynq:{mail}:scheduled");
        AWAIT_TEXT(m_user->text("inspector"), "asynq's payload");
        lookAtLibraryJob("schedule");
        lookAtLibraryJob("unacked_index");
        lookAtLibraryJob("events");
        lookAtLibraryJob("{hangfire}:schedule");
    }

    void runLibraryJobs()
    {
        const QList<std::pair<QByteArray, QString>> jobs{
            {"bull:emails:delayed", "21"},
            {"bull:invoices:delayed", "13"},
            {"schedule", {}},
            {"rq:scheduled:reports", QString::fromUtf8(m_server->members("rq:scheduled:reports").last())}};
        for (const auto& [key, id] : jobs) {
            lookAtLibraryJob(key, id);
            m_user->click("runNow");
            m_user->click("confirmJobs");
            AWAIT_TEXT(m_user->text("notice"), " run now.");
        }
        const QList<std::pair<QByteArray, QString>> removed{
            {"bull:emails:delayed", "parent"},
            {"bq:thumbnails:delayed", {}},
            {"rq:scheduled:reports", m_server->members("rq:failed:reports").first()},
            {"queues:mail", {}}};
        for (const auto& [key, id] : removed) {
            lookAtLibraryJob(key, id);
            m_user->click("removeJobs");
            m_user->click("confirmJobs");
            AWAIT_TEXT(m_user->text("notice"), "Removed ");
            m_user->click("noticeAction");
            m_user->click("confirm");
            AWAIT_TEXT(m_user->text("notice"), "Put back");
        }
        lookAtLibraryJob("events", "1-1");
        m_user->click("acknowledge");
        m_user->click("confirmJobs");
        AWAIT_TEXT(m_user->text("notice"), "Acknowledged entry 1-1.");
        m_user->click("noticeAction");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "Put back");
    }

    void useWindowsJobsAndSweeps()
    {
        open("shop:ratelimit:ann", "window");
        m_user->enter("limit", "5");
        AWAIT_TEXT(m_user->text("banner"), "ann has 1 of 5 used");
        m_user->click("send");
        AWAIT_TEXT(m_user->text("banner"), "ann has 2 of 5 used");
        m_user->clickTab("windowPanes", "Compare");
        m_user->type("trafficConnections", "2");
        m_user->click("compare");
        AWAIT_TEXT(m_user->text("banner"), "limiters exceeded");

        open("shop:mail", "jobs");
        m_user->click("enqueue");
        m_user->type("delay", "0s");
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "Enqueued");
        m_user->click("claim");
        m_user->click("completeChosen");
        AWAIT_EQUAL(m_user->column("jobs", 1).filter("done").size(), 1);

        open("shop:expiry", "sweep");
        m_user->type("member", "c:*");
        m_user->enter("record", "shop:c:*");
        AWAIT_TEXT(m_user->text("banner"), "expired");
        AWAIT_EQUAL(m_user->column("preview", 3).value(0), "archive, then delete");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "4 records archived and deleted.");
        m_user->click("noticeAction");
        m_user->click("confirmRestore");
        AWAIT_TEXT(m_user->text("notice"), "4 of 4 restored");
    }

    void editAndRepair()
    {
        open("shop:words", "timeline");
        m_user->choose("edit", "Set the TTL");
        m_user->enter("ttl", "20d12h");
        AWAIT_TEXT(m_user->text("inspector"), "TTL: 20 d");
        m_user->choose("edit", "Set the TTL");
        m_user->enter("ttl", "none");
        AWAIT_TEXT(m_user->text("inspector"), "TTL: none");
        m_user->clickRow("members", 0);
        m_user->click("removeMember");
        AWAIT_TEXT(m_user->text("notice"), "1 removed.");

        open(orders::indexKey, "reconcile");
        m_user->click("adoptMapping");
        m_user->click("repair");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "1 added");
    }

    void migrate()
    {
        QVERIFY(visit(*m_user, "migrate"));
        AWAIT_TEXT(m_user->text("match"), "✓");
        m_user->click("previewBackfill");
        m_user->click("backfill");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "Backfilled.");
        m_user->click("step4");
        m_user->click("previewSwap");
        m_user->click("swap");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("banner"), "kept as");

        for (int combination = 0; combination < 3; ++combination) {
            open("shop:sales", "migrate");
            m_user->enter("newKey", QStringLiteral("shop:mix%1").arg(combination));
            AWAIT(m_user->window().isSettled() && m_user->shows("otherKeys") &&
                  m_user->find("otherKeys")->isEnabled());
            for (int step = 0; step < combination; ++step) {
                QTest::keyClick(m_user->find("combination"), Qt::Key_Down);
            }
            m_user->enter("otherKeys", "shop:likes");
            m_user->click("combine");
            m_user->click("confirm");
            AWAIT_TEXT(m_user->text("step1"), "✓");
        }
    }

    QStringList unusedOf(const MinimalRules& least)
    {
        const QString stats = QString::fromLatin1(m_server->run("INFO", "commandstats").bytes);
        // Redis 6.2 does not count subcommands apart.
        const bool countsFamilies = m_server->admin().server().version.startsWith("6.");
        QStringList unused;
        for (const QString& rule : least.rules.filter(QRegularExpression("^\\+[^@]"))) {
            const QString name = countsFamilies ? rule.mid(1).section(u'|', 0, 0) : rule.mid(1);
            if (!stats.contains(
                    QRegularExpression("cmdstat_" + QRegularExpression::escape(name) + ":calls=[1-9]"))) {
                unused.append(rule);
            }
        }
        return unused;
    }

    void checkBothWays(const MinimalRules& least)
    {
        QStringList refused = aclDenialsOn(*m_server).keys();
        if (m_server->admin().server().version.startsWith("6.")) {
            // It has no ACL DRYRUN, so the optional commands are tried.
            refused.removeIf([](const QString& name) {
                return name == "config" || name == "client" || name == "publish";
            });
        }
        QCOMPARE(refused.join(u' '), QString());
        QCOMPARE(unusedOf(least).join(u' '), QString());
    }

    /// From here on, only the admin's INFO and ZRANGE count besides the window's commands.
    void start(const MinimalRules& least, bool writes)
    {
        m_writes = writes;
        arrange(least.line());
        loadLibraries();
        m_server->run("CONFIG", "RESETSTAT");
    }

    void widenTo(AccessLevel use) { m_login = m_server->addUser("least", minimalRules({.use = use}).line()); }

private slots:
    void cleanup() { m_user.reset(); }

    void inspect()
    {
        const MinimalRules least = minimalRules({.use = AccessLevel::Inspect, .scope = {"shop:*"}});
        start(least, false);
        lookAtEverything();
        m_user.reset();
        widenTo(AccessLevel::Inspect);
        lookAtLibraries();
        checkBothWays(least);
    }

    void operate()
    {
        MinimalRules least = minimalRules({.use = AccessLevel::Operate, .scope = {"shop:*"}});
        start(least, true);
        useWindowsJobsAndSweeps();
        editAndRepair();
        migrate();
        m_user.reset();
        widenTo(AccessLevel::Operate);
        runLibraryJobs();
        const QStringList forLooking = minimalRules({.use = AccessLevel::Inspect}).rules;
        least.rules.removeIf([&](const QString& rule) { return forLooking.contains(rule); });
        checkBothWays(least);
    }

    void windowsJobsAndSweepsWorkForTheUsualUser()
    {
        m_writes = true;
        arrange(QString("~shop:* ") + typicalAppRules);
        useWindowsJobsAndSweeps();
        QVERIFY(!m_user->shows("refusal"));
    }
};

SCORELINE_TEST(MinimalRulesTest);

} // namespace scoreline

#include "minimal_rules_test.moc"
