#include "tests/ui/support/access_kit.h"

#include <QComboBox>
#include <QLineEdit>

namespace scoreline {

/// The course's first exercises, as a user who is limited to the course's keys and has no TIME.
class LessonsWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QByteArray& key, const QString& view)
    {
        const Login student =
            m_server->addUser("atlasmart-app", QString("~atlasmart:ch06:* ") + typicalAppRules);
        m_user->open(student, {.readOnly = false, .scope = {"atlasmart:ch06:*"}}, "atlasmart:ch06:" + key,
                     view);
    }

    void unlistUpTo(const QString& cutoff, const QString& expected)
    {
        QTest::keyClick(m_user->find("action"), Qt::Key_End);
        m_user->enter("cutoff", cutoff);
        AWAIT_TEXT(m_user->text("banner"), expected);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void limiterMechanics()
    {
        m_server->run("ZADD", "atlasmart:ch06:ratelimit:user7", 100, "req:a", 120, "req:b", 170, "req:c");
        open("ratelimit:user7", "window");
        AWAIT_TEXT(m_user->text("banner"), "there is no current time");
        VERIFY_CONTAINS(m_user->text("clock"), "TIME is denied");
        m_user->setNowManually("170");
        m_user->type("limit", "5");
        m_user->enter("window", "60");
        AWAIT_TEXT(m_user->text("banner"), "user7 has 2 of 5 used, 3 remaining.");
        m_user->clickTab("windowPanes", "Requests");
        AWAIT_EQUAL(m_user->column("requests", 0), QStringList{"req:b", "req:c"});
        QCOMPARE(m_user->text("clock"), "Clock set manually to 170");

        QVERIFY(access::visit(*m_user, "sweep"));
        unlistUpTo("110", "1 member would be swept up to 110.");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "1 of 1 removed from the index");
        QCOMPARE(m_server->members("atlasmart:ch06:ratelimit:user7"), (Names{"req:b", "req:c"}));
    }

    void discovery()
    {
        m_server->run("ZADD", "atlasmart:ch06:scheduler", 1000, "job:a", 2000, "job:b", 3000, "job:c");
        open("scheduler", "jobs");
        m_user->setNowManually("2100");
        AWAIT_TEXT(m_user->text("banner"), "2 jobs are overdue, the oldest by 1100.");
        AWAIT_EQUAL(m_user->column("jobs", 1), QStringList{"● overdue", "● overdue", "○ waiting"});
        QCOMPARE(m_user->column("jobs", 0), (QStringList{"job:a", "job:b", "job:c"}));
        QCOMPARE(m_server->run("ZCARD", "atlasmart:ch06:scheduler").integer, 3);
        QCOMPARE(m_server->run("DBSIZE").integer, 1);
    }

    void expirationIndex()
    {
        m_server->run("ZADD", "atlasmart:ch06:expiry-index", 100, "customer:temp1", 150, "customer:temp2",
                      500, "customer:temp3");
        m_server->run("MSET", "atlasmart:ch06:customer:temp1", "a", "atlasmart:ch06:customer:temp2", "b");
        open("expiry-index", "sweep");
        unlistUpTo("200", "2 members have expired up to 200.");
        QCOMPARE(m_user->column("preview", 0), (QStringList{"customer:temp1", "customer:temp2"}));
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "2 of 2 removed from the index, 0 records deleted.");
        QCOMPARE(m_server->members("atlasmart:ch06:expiry-index"), Names{"customer:temp3"});
        QCOMPARE(
            m_server->run("EXISTS", "atlasmart:ch06:customer:temp1", "atlasmart:ch06:customer:temp2").integer,
            2);
    }

    void presetNamesTheCoursesContainer()
    {
        m_user->choose("server", "Connections");
        m_user->click("coursePreset");
        QCOMPARE(m_user->text("host") + u':' + m_user->text("port"), "127.0.0.1:6379");
        QCOMPARE(m_user->text("user"), "atlasmart-app");
        QCOMPARE(m_user->text("scope"), "atlasmart:ch06:* ratelimit:*");
        QCOMPARE(m_user->find("allowWrites")->property("checked"), false);
    }
};

SCORELINE_TEST(LessonsWindowTest);

} // namespace scoreline

#include "lessons_window_test.moc"
