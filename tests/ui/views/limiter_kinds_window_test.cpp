#include "tests/support/test_paths.h"
#include "tests/ui/support/window_driver.h"
#include "ui/views/limiter/limiter_marks.h"

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

namespace scoreline {

using namespace views;

class LimiterKindsWindowTest : public QObject {
    Q_OBJECT

    static inline const Policy writable{.readOnly = false};

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    static qint64 nowMs() { return localNow().time_since_epoch() / 1ms; }
    Login appUser() { return m_server->addUser("app", QString("~* ") + typicalAppRules); }
    void paint() { QVERIFY(!m_user->window().grab().isNull()); }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void counterShowsWhatIsKnownAndAsksOnce()
    {
        m_server->run("SET", "rlflx:ann", 7, "EX", 4650);
        m_server->run("SET", "rlflx:bob", 2, "EX", 600);
        m_user->open(m_server->addUser("reader", "~* +@read"), {}, "rlflx:ann", "window");
        AWAIT_TEXT(m_user->text("banner"), "ann has 7 requests counted. The counter resets in 1 h 17 min.");
        AWAIT_EQUAL(m_user->column("subjects", 1), QStringList{"7", "2"});
        VERIFY_CONTAINS(m_user->text("keyMeaning"), "rate-limiter-flexible · fixed window");
        QVERIFY(!m_user->shows("send"));
        paint();
        m_user->enter("limit", "5");
        AWAIT_TEXT(m_user->text("banner"),
                   "ann is throttled: 7 of 5 used. The next request will be admitted in 1 h 17 min");
        AWAIT_EQUAL(m_user->column("subjects", 1), QStringList{"7 of 5", "2 of 5"});
        m_user->clickRow("subjects", 1);
        AWAIT_TEXT(m_user->text("banner"), "bob has 2 of 5 used");

        m_server->run("DEL", "rlflx:bob");
        AWAIT_TEXT(m_user->text("banner"), "bob has 0 of 5 used");
        paint();
    }

    void bucketTakesABurst()
    {
        m_server->run("HSET", "@upstash/ratelimit:ann", "refilledAt", nowMs(), "tokens", 0);
        m_user->open(appUser(), {}, "@upstash/ratelimit:ann", {});
        AWAIT_TEXT(m_user->text("banner"), "ann has 0 tokens left.");
        paint();
        m_user->type("limit", "2");
        m_user->type("window", "1h");
        m_user->enter("burst", "10");
        AWAIT_TEXT(m_user->text("banner"), "ann is throttled: 10 of 10 used.");
        AWAIT_TEXT(m_user->text("inspector"), "2 per 1h, burst 10");
        paint();
    }

    void ruleInTheNameCannotBeChangedAndTheLimiterHasAHistory()
    {
        m_server->run("LPUSH", "LIMITER/ann/login/2/1/hour", nowMs() / 1000, nowMs() / 1000);
        m_server->run("EXPIRE", "LIMITER/ann/login/2/1/hour", 3600);
        m_user->open(appUser(), {}, "LIMITER/ann/login/2/1/hour", "window");
        AWAIT_TEXT(m_user->text("banner"), "ann/login is throttled: 2 of 2 used.");
        QVERIFY(!m_user->find("limit")->isEnabled());
        paint();
        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("inspector"), "Throttled subjects: 1");
    }

    void resetSaysThatAnotherLimiterStillBlocks()
    {
        m_server->run("ZADD", "shop:ratelimit:ann", nowMs(), "a");
        m_server->run("PEXPIRE", "shop:ratelimit:ann", 600'000);
        m_server->run("SET", "LIMITER/ann/5/2/hour", 5, "EX", 4650);
        m_user->open(appUser(), writable, "shop:ratelimit:ann", "window");
        m_user->type("window", "10m");
        m_user->enter("limit", "1");
        AWAIT_TEXT(m_user->text("banner"), "LIMITER/*/5/2/hour blocks ann for another 1 h 17 min.");
        m_user->click("reset");
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->text("banner"), "ann is blocked by another limiter.");

        m_user->click("unblock");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("banner"), "This limiter admits the next request at once.");
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
        m_user->click("noticeAction");
        m_user->click("confirm");
        AWAIT_EQUAL(m_server->run("GET", "LIMITER/ann/5/2/hour").bytes, QByteArray("5"));
    }

    void userIsFoundAndUnblockedFromTheOverview()
    {
        m_server->run("SET", "LIMITER/10.0.0.7/5/2/hour", 5, "EX", 4650);
        m_server->run("SET", "LIMITER/10.0.0.7/9/1/minute", 5, "EX", 60);
        m_server->run("SET", "LIMITER/10.0.0.71/5/2/hour", 5, "EX", 4650);
        m_user->open(appUser(), writable, "none", "overview");
        m_user->enter("findAnyUser", " 10.0.0.7 ");
        AWAIT_TEXT(m_user->text("banner"),
                   "10.0.0.7 is blocked by LIMITER/*/5/2/hour. Every limiter allows the next "
                   "request in 1 h 17 min");
        QCOMPARE(m_user->column("userLimits", 3), (QStringList{"5 of 5", "5 of 9"}));
        paint();
        m_user->click("unblock");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("banner"), "All 2 limiters found for 10.0.0.7 allow the next request.");
        QCOMPARE(m_server->run("DBSIZE").integer, 2);
        m_user->click("openLimiter");
        AWAIT_TEXT(m_user->text("banner"), "10.0.0.7 has 0 of 5 used");
    }

    void limiterThatOnlyMayBlockIsResetOnlyIfTicked()
    {
        m_server->run("SET", "LIMITER/ann/5/2/hour", 5, "EX", 4650);
        m_server->run("SET", "rl:override:ann", 500, "EX", 9000);
        m_server->run("SET", "rlflx:ann", 7, "EX", 600);
        m_user->open(appUser(), writable, "none", "overview");
        m_user->enter("findAnyUser", "ann");
        AWAIT_TEXT(m_user->text("banner"),
                   "At the latest, all that were found allow the next request in 2 h");
        m_user->click("unblock");
        QListWidgetItem* last = m_user->find<QListWidget>("limitsToReset")->item(2);
        QCOMPARE(last->text(), "rlflx:ann: 7 used; its rule is not known");
        last->setCheckState(Qt::Checked);
        m_user->click("previewUnblock");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "2 keys deleted.");
        QCOMPARE(m_server->run("KEYS", "*").at(0).bytes, "rl:override:ann");
    }

    void testTabNamesAScriptsFaultOnAReadOnlyConnection()
    {
        m_server->run("SET", "rlflx:ann", 1, "EX", 600);
        m_user->open(appUser(), {}, "rlflx:ann", "test");
        m_user->click("startTest");
        AWAIT_TEXT(m_user->text("notice"), "There is no script to test.");
        m_user->find<QPlainTextEdit>("testScript")
            ->setPlainText("local VARIANT = 'one too many'\n" +
                           contentOf(sourcePath("tests/fixtures/limiters/variants.lua")));
        m_user->enter("testWindow", "1s");
        AWAIT_TEXT(m_user->text("banner"), "1 fault found. Request 6 was allowed at a limit of 5.");
        VERIFY_CONTAINS(m_user->text("inspector"), "Cure: Allow a request only if");
        QCOMPARE(m_server->run("DBSIZE").integer, 1);
        paint();
    }

    void testTabRunsAProgramWithoutAShell()
    {
        m_user->open(appUser(), {}, "rlflx:ann", "test");
        m_user->find<QComboBox>("testKind")->setCurrentIndex(1);
        m_user->enter("testCommand", "curl http://localhost/$SCORELINE_KEY");
        AWAIT_TEXT(m_user->text("notice"), "Write {{key}} for the subject.");
        m_user->enter("testCommand", "sh -c 'echo \"no $0\" >&2; exit 3' {{key}}");
        AWAIT_TEXT(m_user->text("banner"), "The program ended with exit status 3: no scoreline-test:test");
    }

    void requestsOfOneInstantAreNumbered()
    {
        const QRectF area(0, 0, 1000, 100);
        const LaneFrame frame{area, {{0, 1000}, 0, 1000}, ScoreCodec(Unit::Plain), 1000};
        const QList<double> scores = QList<double>(10, 100) + QList<double>{300, 499, 501, 5000};
        QCOMPARE(mapped(clusterMarks(scores, frame, {}, 500), &MarkCluster::count),
                 (QList<qint64>{10, 1, 1, 1}));
    }
};

SCORELINE_TEST(LimiterKindsWindowTest);

} // namespace scoreline

#include "limiter_kinds_window_test.moc"
