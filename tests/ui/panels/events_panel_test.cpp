#include "models/keys/catalog/open_key.h"
#include "models/keys/expiry_events/event_log.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/widgets/row_table.h"

#include <QLabel>
#include <QRegularExpression>

namespace scoreline {

class EventsPanelTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    QString answer() { return m_user->text("eventsAnswer"); }
    bool hasSubscriber() { return !m_server->run("CLIENT", "LIST", "TYPE", "pubsub").bytes.isEmpty(); }

    void open(const Login& login, bool readOnly = false)
    {
        m_user->open(login, {.readOnly = readOnly, .scope = {"shop:*"}}, "shop:index");
        AWAIT(m_user->shows("members") && m_user->window().isSettled());
        QVERIFY(!hasSubscriber());
        m_user->clickTab("bottomTabs", "Expiry events");
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "shop:index", 1, "a");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void offersTheMissingFlagsOnceWritesAreAllowed()
    {
        open(m_server->adminLogin(), true);
        AWAIT_TEXT(answer(), "lacks the flags K and x. Allow writes");
        QVERIFY(!m_user->shows("eventsAction"));
        m_user->connections().session()->client.setReadOnly(false);
        m_user->click("eventsAction");
        AWAIT_EQUAL(answer(), "Listening. No key has expired yet.");

        m_server->run("PEXPIRE", "shop:index", 2500);
        AWAIT_EQUAL(m_user->column("events", 1), QStringList{"shop:index"});
        VERIFY_CONTAINS(answer(), "1 key has expired. The 1 with a known expiry time was");
        QVERIFY(m_user->column("events", 2).first() != "unknown");
    }

    void withNoScopeTheEmptyListNamesNone()
    {
        m_user->open(m_server->adminLogin(), {}, "shop:index");
        AWAIT(m_user->shows("members"));
        m_user->clickTab("bottomTabs", "Expiry events");
        AWAIT_TEXT(m_user->find("events")->findChild<QLabel*>()->text(), "Keys show here");
    }

    void theOfferGoesWhenTheServerRefusesIt()
    {
        open(m_server->addUser("watcher", "~* &* +@read +@connection +@pubsub +config|get"));
        m_user->click("eventsAction");
        AWAIT_TEXT(answer(), "Ask for the ACL rule +config|set.");
        QVERIFY(!m_user->shows("eventsAction"));
    }

    void theUsualUserIsToldWhatToAskFor()
    {
        open(m_server->addUser("app", QString("resetchannels ~shop:* ") + typicalAppRules));
        AWAIT_TEXT(answer(), "+subscribe &__keyevent@0__:expired");
        m_server->run("ACL", "SETUSER", "app", "+subscribe", "&__keyevent@0__:expired");
        m_user->click("eventsAction");
        AWAIT_TEXT(answer(), "cannot tell whether notifications are on");
        VERIFY_CONTAINS(m_user->text("eventsNote"), "reveals keys outside the scope");
    }

    void marksGapsAndListensBehindAnotherTab()
    {
        m_server->run("CONFIG", "SET", "notify-keyspace-events", "Kx");
        open(m_server->adminLogin());
        AWAIT_TEXT(answer(), "Listening.");
        m_server->run("CLIENT", "KILL", "TYPE", "pubsub");
        AWAIT_TEXT(m_user->column("events", 1).value(0), "its events are lost");
        m_user->clickTab("bottomTabs", "Commands");
        m_server->run("SET", "shop:<b>a</b>", 1, "PX", 1);
        AWAIT(m_server->run("EXISTS", "shop:<b>a</b>").integer == 0);
        m_user->clickTab("bottomTabs", "Expiry events");
        AWAIT_EQUAL(m_user->column("events", 1).value(0), "shop:<b>a</b>");
        VERIFY_CONTAINS(answer(), "Other events may have been missed during 1 gap.");

        m_user->click("listen");
        AWAIT(!hasSubscriber());
        QCOMPARE(m_user->column("events", 1).value(0), "Ongoing gap. Listening was stopped.");
        m_user->click("listen");
        AWAIT_TEXT(answer(), "2 gaps");
    }

    void asksNothingWhileHidden()
    {
        m_server->run("CONFIG", "SET", "notify-keyspace-events", "Kx");
        open(m_server->adminLogin());
        AWAIT_TEXT(answer(), "Listening.");
        const auto calls = [this](const QString& command) {
            const QString stats = QString::fromLatin1(m_server->run("INFO", "commandstats").bytes);
            return QRegularExpression("cmdstat_" + command + ":calls=(\\d+)")
                .match(stats)
                .captured(1)
                .toInt();
        };
        // Another poller marks the time that passes.
        const auto awaitPolls = [&] {
            OpenKey key(*m_user->connections().session());
            int reads = 0;
            connect(&key, &OpenKey::changed, &key, [&] { ++reads; });
            key.open("shop:index");
            AWAIT(reads > 3);
        };
        m_user->clickTab("bottomTabs", "Commands");
        awaitPolls();
        const int flagReads = calls("config.get");
        awaitPolls();
        QCOMPARE(calls("config.get"), flagReads);
        QVERIFY(hasSubscriber());
        m_user->clickTab("bottomTabs", "Expiry events");
        AWAIT(calls("config.get") > flagReads);
    }

    void aFloodIsCountedButNotKept()
    {
        m_server->run("CONFIG", "SET", "notify-keyspace-events", "Kx");
        open(m_server->adminLogin());
        AWAIT_TEXT(answer(), "Listening.");
        m_server->run("EVAL", "for n = 1, 60000 do redis.call('SET', 'shop:' .. n, 1, 'PX', 1) end", 0);
        AWAIT_EQUAL(answer(), "60,000 keys have expired.");
        auto* table = m_user->find<RowTable>("events");
        table->scrollToRow(60'000);
        QCOMPARE(table->firstRow() + table->pageSize(), static_cast<qint64>(EventLog::maxEntries));

        table->scrollToRow(100);
        const QStringList inSight = m_user->column("events", 1);
        m_server->run("SET", "shop:one-more", 1, "PX", 1);
        AWAIT_TEXT(answer(), "60,001");
        QCOMPARE(m_user->column("events", 1), inSight);
    }

    void thePracticeServerHasAKeyToTry()
    {
        m_user->connections().openPractice();
        m_user->clickTab("bottomTabs", "Expiry events");
        m_user->click("tryExpiry");
        const auto rowOfTheKey = [this] {
            return m_user->column("events", 1).indexOf(QRegularExpression("atlasmart:demo:short-lived:.*"));
        };
        AWAIT(rowOfTheKey() >= 0);
        QVERIFY(m_user->column("events", 2).at(rowOfTheKey()) != "unknown");
        VERIFY_CONTAINS(m_user->text("eventsNote"), "Subscribed to __keyspace@0__:atlasmart:*.");
    }
};

SCORELINE_TEST(EventsPanelTest);

} // namespace scoreline

#include "events_panel_test.moc"
