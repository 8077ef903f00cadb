#include "tests/ui/support/window_driver.h"
#include "ui/views/limiter/limiter_marks.h"

#include <QLabel>
#include <QLineEdit>

namespace scoreline {

using namespace views;

class LimiterViewTest : public QObject {
    Q_OBJECT

    static inline const Policy writable{.readOnly = false};

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    /// Requests of the last seconds, with the TTL that a limiter of ten minutes leaves.
    void addSubject(const QByteArray& key, int requests)
    {
        const qint64 now =
            std::chrono::floor<std::chrono::milliseconds>(localNow()).time_since_epoch().count();
        for (qint64 request = 0; request < requests; ++request) {
            m_server->run("ZADD", key, now - request * 1000, request);
        }
        m_server->run("PEXPIRE", key, 600'000);
    }

    void openAnn(const Login& login, const Policy& policy)
    {
        m_user->open(login, policy, "shop:ratelimit:ann", "window");
        AWAIT_TEXT(m_user->text("banner"), "The key's TTL suggests a window of 10m.");
        m_user->enter("limit", "5");
        AWAIT_TEXT(m_user->text("banner"), "ann has 3 of 5 used");
    }

    Login appUser() { return m_server->addUser("app", QString("~shop:* ") + typicalAppRules); }

    /// Painting must get through whatever is shown.
    void paint() { QVERIFY(!m_user->window().grab().isNull()); }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        addSubject("shop:ratelimit:ann", 3);
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void ruleIsAskedOnceForAllSubjects()
    {
        addSubject("shop:ratelimit:bob", 7);
        addSubject("shop:ratelimit:secret", 1);
        m_server->run("PERSIST", "shop:ratelimit:bob");
        openAnn(m_server->addUser("reader", "~shop:ratelimit:[abc]* +@read"), {});
        AWAIT_EQUAL(m_user->column("subjects", 0), QStringList{"bob", "ann", "secret"});
        QCOMPARE(m_user->column("subjects", 1), (QStringList{"7 of 5", "3 of 5", "unknown"}));
        QCOMPARE(m_user->column("subjects", 4).first(), "▲ never expires");
        VERIFY_CONTAINS(m_user->text("subjectSummary"), "3 subjects, 1 throttled, 1 unknown (no access), ");
        VERIFY_CONTAINS(m_user->text("subjectSummary"), "Scanned the whole keyspace");

        m_user->clickRow("subjects", 0);
        AWAIT_TEXT(m_user->text("banner"), "bob is throttled: 7 of 5 used.");
        AWAIT_TEXT(m_user->text("inspector"), "The window holds 2 more than the limit.");
        VERIFY_CONTAINS(contentOf(m_user->home() + "/config/scoreline/patterns.json"), "shop:ratelimit:*");
        addSubject("shop:ratelimit:cy", 9);
        AWAIT_EQUAL(m_user->column("subjects", 0).value(0), QString("cy"));
        paint();
    }

    void badRuleIsRefusedWithTheReason()
    {
        openAnn(appUser(), writable);
        m_user->enter("limit", "0");
        AWAIT_TEXT(m_user->text("notice"), "A limit of 0 is out of range.");
        m_user->type("limit", "5");
        m_user->enter("window", "60");
        AWAIT_TEXT(m_user->text("notice"), "The duration 60 has no unit");
        m_user->type("window", "10m");
        m_user->enter("subjectGlob", "other:*");
        AWAIT_TEXT(m_user->text("notice"), "does not match this key");
        m_user->click("send");
        VERIFY_CONTAINS(m_user->text("banner"), "3 of 5 used");
        m_user->enter("subjectGlob", "shop:*");
        AWAIT_EQUAL(m_user->column("subjects", 0), QStringList{"ratelimit:ann"});
        QCOMPARE(m_server->members("shop:ratelimit:ann").size(), 3);
    }

    void captionIsShortenedAndNotClipped()
    {
        const QString whole = lowerBoundCaption(1000);
        VERIFY_CONTAINS(whole, "may have been removed");
        QCOMPARE(lowerBoundCaption(labelWidth(whole) - 1), "minimum count");
        QCOMPARE(lowerBoundCaption(10), QString());
    }

    void deniedScanLeavesTheKeyItselfReadable()
    {
        openAnn(m_server->addUser("reader", "~* +@read -scan"), {});
        AWAIT_TEXT(m_user->find("subjects")->findChild<QLabel*>()->text(),
                   "unknown. reader is not allowed to run SCAN.");
    }

    void resetHasAnUndo()
    {
        openAnn(appUser(), writable);
        m_user->click("reset");
        AWAIT_EQUAL(m_user->text("counts"), QString("3 to remove."));
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->text("banner"), "ann has 0 of 5 used");
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->text("banner"), "ann has 3 of 5 used");
        QVERIFY(m_server->run("PTTL", "shop:ratelimit:ann").integer > 500'000);
    }

    void trafficAsksFirstAndCanBeStopped()
    {
        openAnn(appUser(), writable);
        m_user->clickTab("windowPanes", "Traffic");
        m_user->type("trafficLength", "100ms");
        m_user->click("sendTraffic");
        m_user->click("cancel");
        QCOMPARE(m_server->members("shop:ratelimit:ann").size(), 3);
        m_user->click("sendTraffic");
        m_user->click("confirmTraffic");
        AWAIT_TEXT(m_user->text("notice"), "2 admitted and 38 denied.");
        AWAIT_TEXT(m_user->text("banner"), "ann is throttled");
        AWAIT_TEXT(m_user->text("inspector"), "3 Decide: 5 is not below 5");
        paint();

        AWAIT_TEXT(m_user->text("keyMeaning"), "Rate window");
        m_user->type("trafficLength", "1h");
        m_user->click("sendTraffic");
        m_user->click("confirmTraffic");
        AWAIT(m_user->shows("stop"));
        m_user->clickTab("views", "Timeline");
        AWAIT_TEXT(m_user->text("work"), "Traffic to shop:ratelimit:ann is at 0 of 40");
        QTest::mouseClick(m_user->find("work")->findChild<QWidget*>("noticeAction"), Qt::LeftButton);
        AWAIT_TEXT(m_user->text("work"), "Stopped the traffic");
    }

    void comparisonShowsEachLimitersWorstWindow()
    {
        openAnn(appUser(), {});
        m_user->clickTab("windowPanes", "Compare");
        m_user->click("compare");
        AWAIT_TEXT(m_user->text("notice"), "read-only");
        m_user->click("noticeAction");
        m_user->type("trafficConnections", "1");
        m_user->click("compare");
        AWAIT_TEXT(
            m_user->text("banner"),
            "1 of 4 limiters exceeded 5 per 10m. The worst, \"Fixed window\", let 10 through in one window.");
        QCOMPARE(m_user->column("limiters", 2).mid(0, 2), (QStringList{"5", "▲ 10"}));
        VERIFY_CONTAINS(m_user->find("comparePicture")->accessibleDescription(), "Fixed window: 10 in ");
        VERIFY_CONTAINS(m_user->text("inspector"), "Not run: app is not allowed to run MULTI.");
        VERIFY_CONTAINS(m_user->text("inspector"), "simulated clock");
        QCOMPARE(m_server->run("DBSIZE").integer, 1);
        paint();
        m_user->clickTab("windowPanes", "Subjects");
        AWAIT_TEXT(m_user->text("banner"), "ann has 3 of 5 used");
    }

    void whatIfNeedsNoWrites()
    {
        openAnn(m_server->addUser("reader", "~shop:* +@read"), {});
        m_user->clickTab("windowPanes", "What if");
        AWAIT_TEXT(m_user->text("banner"),
                   "At 5 per 10m, none of 3 recorded requests would have been denied.");
        m_user->enter("whatIfLimit", "1");
        AWAIT_TEXT(m_user->text("banner"), "At 1 per 10m, 2 of 3 recorded requests would have been denied.");
        m_user->enter("whatIfWindow", "2s");
        AWAIT_TEXT(m_user->text("banner"), "At 1 per 2s, 1 of 3 recorded requests would have been denied.");
        QCOMPARE(m_user->column("replayed", 2), (QStringList{"admitted", "✕ denied", "admitted"}));
        VERIFY_CONTAINS(m_user->text("inspector"), "Denied requests are missing");
        paint();
        m_user->enter("whatIfWindow", "0s");
        AWAIT_TEXT(m_user->text("banner"), "The window must be longer than zero.");
        QCOMPARE(m_user->find<QLineEdit>("limit")->text(), "5");
    }
};

SCORELINE_TEST(LimiterViewTest);

} // namespace scoreline

#include "limiter_view_test.moc"
