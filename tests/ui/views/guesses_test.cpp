#include "models/base/store/locations.h"
#include "tests/support/checks.h"
#include "tests/support/port_forwarder.h"
#include "tests/support/program_runner.h"
#include "tests/ui/support/window_driver.h"
#include "ui/views/reconcile/reconcile_view.h"

#include <QDir>

namespace scoreline {

using namespace indexes;

/// In the window, a guess is shown as one, is not saved, and permits no write.
class GuessesTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    std::optional<WindowDriver> m_user;
    qint64 m_now = 0;

    void open(const QByteArray& key, const QString& view) { open(m_server, key, view); }
    void open(TestServer& server, const QByteArray& key, const QString& view)
    {
        m_user->open(server.adminLogin(), {.readOnly = false}, key, view);
        AWAIT(m_user->text("keyName") == key && m_user->shows("banner") && m_user->window().isSettled());
    }

    void stock(TestServer& server) const
    {
        for (int id = 1; id <= 30; ++id) {
            server.run("ZADD", "ban:expiry", m_now + qint64{id - 15} * 3600 - 1800, id);
            server.run("ZADD", "users:signup", m_now - qint64{id} * 3600, id);
            server.run("HSET", "user:" + QByteArray::number(id), "name", "Ann");
        }
    }

    QString record() { return m_user->find<QLineEdit>("record")->text(); }
    QString banner() { return m_user->text("banner"); }
    PatternStore& patterns() { return m_user->connections().session()->patterns; }

    void expectATick(const QString& confirm)
    {
        AWAIT(m_user->shows("sure"));
        QVERIFY(!m_user->find(confirm)->isEnabled());
        m_user->click("cancel");
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_now = QDateTime::currentSecsSinceEpoch();
        stock(m_server);
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void aSuggestedMappingIsNeitherSavedNorUsedUntilItIsAdopted()
    {
        m_server.run("UNLINK", "user:30");
        open("ban:expiry", "reconcile");
        AWAIT_TEXT(banner(), "Suggestion: the records may be user:*.");
        VERIFY_CONTAINS(banner(), "1 member has no record");
        AWAIT_EQUAL(m_user->text("match"), "29 of 30 sampled have a record.");
        QVERIFY(
            m_user->window().findChild<views::ReconcileView*>()->context().reconciliations.keys().isEmpty());
        m_user->click("repair");
        expectATick("confirm");
        m_user->clickTab("viewsWithin", "Sweep");
        AWAIT_TEXT(banner(), "No record key pattern is set for this index.");
        QCOMPARE(record(), "");
        QVERIFY(!m_user->find("sweep")->isEnabled());
        QVERIFY(!QFile::exists(settingsPath("patterns.json")));

        m_user->click("reconcile");
        m_user->click("adoptMapping");
        AWAIT(contentOf(settingsPath("patterns.json")).contains("user:*"));
        m_user->clickTab("viewsWithin", "Sweep");
        AWAIT_TEXT(banner(), "15 members have expired");
        QCOMPARE(m_user->column("preview", 3).value(0), "archive, then delete");
    }

    void aDescriptionIsItsServers()
    {
        TestServer other;
        stock(other);
        open("ban:expiry", "sweep");
        m_user->enter("record", "user:*");
        AWAIT(patterns().lookUp("ban:expiry").records.has_value());

        open(other, "ban:expiry", "sweep");
        QCOMPARE(record(), "");
        QVERIFY(!m_user->find("sweep")->isEnabled());
        open("ban:expiry", "sweep");
        QCOMPARE(record(), "user:*");
    }

    void aDescriptionDoesNotFollowAForwardedPort()
    {
        TestServer other;
        stock(other);
        PortForwarder port(m_server.addUser("app", "~* +@all"));
        m_user->open(port.login(), {.readOnly = false}, "ban:expiry", "sweep");
        AWAIT(m_user->shows("record") && m_user->window().isSettled());
        m_user->enter("record", "user:*");
        AWAIT(patterns().lookUp("ban:expiry").records.has_value());
        AWAIT(m_user->window().isSettled());

        port.pointAt(other.addUser("app", "~* +@all"));
        AWAIT_TEXT(m_user->text("notice"), "the records may be user:*");
        QCOMPARE(record(), "");
        QVERIFY(!m_user->find("sweep")->isEnabled());
    }

    void aDescriptionWithoutAServerIsOnlySuggested()
    {
        QDir().mkpath(settingsPath({}));
        writeFile(settingsPath("patterns.json"), R"({"format": 1, "patterns": [
            {"key": "ban:expiry", "role": "expiry", "unit": "s", "member": "*", "record": "user:*"}]})");
        open("users:signup", "timeline");
        must(patterns().loadChoices());
        open("ban:expiry", "sweep");
        QCOMPARE(m_user->text("keyMeaning"), "Expiration index (guessed from the name) · scores are seconds");
        QCOMPARE(record(), "");
        VERIFY_CONTAINS(m_user->text("notice"), "the records may be user:*");
        m_user->click("noticeAction");
        AWAIT_TEXT(banner(), "15 members have expired");
    }

    void optionsHoldForTheNamedKeyAlone()
    {
        m_server.run("ZADD", "trial:expiry", m_now - 60, "1");
        open("ban:expiry", "sweep");
        patterns().setOptions({.role = Role::Expiry, .records = must(RecordMapping::make("*", "user:*"))});
        patterns().limitOptionsTo("ban:expiry", m_user->connections().source().serverName());
        open("ban:expiry", "sweep");
        QCOMPARE(record(), "user:*");
        open("trial:expiry", "sweep");
        QCOMPARE(record(), "");
        QVERIFY(!m_user->find("sweep")->isEnabled());

        const CliRun keyless =
            runWithSecrets("scoreline", {"--record", "user:*", "--screenshot", m_user->home() + "/a.png"});
        QCOMPARE(keyless.status, 2);
        VERIFY_CONTAINS(keyless.errors, "--record describes one key");
    }

    void aSweepOfAnUnknownKeyWaitsForACutoffOrADeclaration()
    {
        open("users:signup", "sweep");
        QCOMPARE(m_user->text("keyMeaning"), "Sorted set · scores look like seconds");
        VERIFY_CONTAINS(banner(), "These scores are not known to be expiry times.");
        m_user->type("record", "user:*");
        m_user->enter("cutoff", "now");
        AWAIT_TEXT(banner(), "--role expiry");
        m_user->click("sweep");
        expectATick("confirmSweep");

        m_user->enter("cutoff", "now-10h");
        AWAIT_TEXT(banner(), "21 members would be swept");
        m_user->click("sweep");
        QVERIFY(m_user->find("confirmSweep")->isEnabled());
        m_user->click("cancel");

        m_user->type("cutoff", "x");
        QTest::keyClick(m_user->find("cutoff"), Qt::Key_Backspace);
        QTest::keyClick(m_user->find("cutoff"), Qt::Key_Return);
        m_user->click("bannerAction");
        AWAIT_TEXT(banner(), "30 members have expired");
        QCOMPARE(patterns().lookUp("users:signup").role, Role::Expiry);
    }

    void aClaimAsksWhatTheKeyIsAndRemembersOnlyAYes()
    {
        open("users:signup", "jobs");
        m_user->click("claim");
        AWAIT_TEXT(m_user->text("notice"), "Use users:signup as \"Job queue\"?");
        QCOMPARE(m_server.members("users:signup").size(), 30);
        QVERIFY(!QFile::exists(settingsPath("patterns.json")));
        m_user->click("noticeAction");
        AWAIT_EQUAL(m_server.members("users:signup").size(), 29);
        QCOMPARE(patterns().lookUp("users:signup").role, Role::Queue);
    }

    void aRequestToANewKeySavesNoRole()
    {
        open("ann", "window");
        m_user->type("limit", "5");
        m_user->enter("window", "60s");
        for (const int count : {1, 2}) {
            m_user->click("send");
            AWAIT_EQUAL(m_server.members("ann").size(), count);
            AWAIT(m_user->window().isSettled());
        }
        QVERIFY(!patterns().lookUp("ann").role);
    }

    void aRequestToAnOrdinarySetSaysWhatItWouldCost()
    {
        open("users:signup", "window");
        m_user->type("limit", "5");
        m_user->enter("window", "60s");
        m_user->click("send");
        AWAIT_TEXT(m_user->text("notice"), "would remove 30 of its 30 members");
        QCOMPARE(m_server.members("users:signup").size(), 30);
    }

    void aResetOfAnOrdinarySetNeedsATick()
    {
        open("users:signup", "window");
        m_user->type("limit", "5");
        m_user->enter("window", "60s");
        m_user->click("reset");
        expectATick("applyChange");
    }

    void aGeoSetIsNotDated()
    {
        m_server.run("GEOADD", "stores", -122.27, 37.80, "a", -74.0, 40.7, "b");
        open("stores", "timeline");
        QCOMPARE(m_user->text("keyMeaning"), "Sorted set · scores may be geohashes");
    }

    void aParentThatWaitsIsBullMqs()
    {
        m_server.loadFixture("bullmq.resp");
        m_server.run("ZADD", "bull:emails:waiting-children", m_now * 1000, "parent");
        open("bull:emails:waiting-children", "timeline");
        VERIFY_CONTAINS(m_user->text("keyMeaning"), "bullmq");
        m_user->clickRow("members", 0);
        QTest::keyClick(m_user->find("members"), Qt::Key_Delete);
        AWAIT(m_user->text("notice").contains("belongs to bullmq") || m_user->shows("sure"));
        QCOMPARE(m_server.members("bull:emails:waiting-children"), Names{"parent"});
    }

    void aLibrarysOtherKeyIsNoQueueOfOurs()
    {
        m_server.run("ZADD", "asynq:servers", m_now, "host");
        open("asynq:servers", "jobs");
        AWAIT_TEXT(banner(), "asynq:servers belongs to asynq");
        QVERIFY(!m_user->shows("claim"));
    }

    void summingTimesNeedsATick()
    {
        m_server.run("ZADD", "scores", 5, "1");
        open("scores", "migrate");
        AWAIT(m_user->shows("otherKeys") && m_user->find("otherKeys")->isEnabled());
        m_user->enter("otherKeys", "users:signup");
        AWAIT_TEXT(banner(), "different units");
        m_user->click("combine");
        expectATick("confirm");
    }
};

SCORELINE_TEST(GuessesTest);

} // namespace scoreline

#include "guesses_test.moc"
