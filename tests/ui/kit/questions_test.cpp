#include "tests/support/library_peer.h"
#include "tests/ui/support/window_driver.h"

#include <QApplication>
#include <QLineEdit>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

constexpr int maxActions = 3;

/// A user who has just connected, and whose actions are counted: a click, a shortcut, or one text and Enter.
/// Text goes where the focus is, so reaching a field is an action too.
class CountedUser {
public:
    explicit CountedUser(const Login& login, const Policy& policy = {})
    {
        m_driver.connections().openProfile({.name = "shop", .endpoint = login.endpoint, .policy = policy},
                                           {.secrets = secretsOf(login), .timeout = login.timeout});
        m_driver.find("notifyMe");
        waitUntil([this] { return m_driver.window().isSettled(); });
    }

    /// What "Describe this key…" stores. The questions start after that.
    void describe(const QByteArray& glob, const PatternStore::Change& change)
    {
        must(m_driver.connections().session()->patterns.choose(glob, change));
    }

    void enter(const QString& text)
    {
        ++m_actions;
        QWidget* focused = QApplication::focusWidget();
        QVERIFY2(qobject_cast<QLineEdit*>(focused) != nullptr, "No field has the focus.");
        QTest::keyClicks(focused, text);
        QTest::keyClick(focused, Qt::Key_Return);
    }

    void pressControl(Qt::Key key)
    {
        ++m_actions;
        QTest::keyClick(&m_driver.window(), key, Qt::ControlModifier);
    }

    void click(const QString& name)
    {
        ++m_actions;
        m_driver.click(name);
    }

    void choose(const QString& chip, const QString& entry)
    {
        ++m_actions;
        m_driver.choose(chip, entry);
    }

    void clickKey(const QString& label)
    {
        ++m_actions;
        m_driver.clickKey(label);
    }

    void clickTab(const QString& title)
    {
        ++m_actions;
        m_driver.clickTab("views", title);
    }

    [[nodiscard]] int actions() const { return m_actions; }
    [[nodiscard]] QString answer() const { return m_driver.text("banner"); }
    /// For looking only.
    [[nodiscard]] const WindowDriver* operator->() const { return &m_driver; }

private:
    WindowDriver m_driver;
    int m_actions = 0;
};

} // namespace

/// The five questions of docs/questions.md, each in at most three actions.
class QuestionsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<CountedUser> m_user;

    CountedUser& connectUser(const Policy& policy = {})
    {
        m_user = std::make_unique<CountedUser>(m_server->adminLogin(), policy);
        return *m_user;
    }

    /// `customer:N` has the record `shop:customer:N`, and expired a day and N seconds ago, or does in a day.
    void addCustomers(int first, int last, bool areExpired)
    {
        constexpr int batch = 10'000;
        for (int start = first; start <= last; start += batch) {
            m_server->run("EVAL",
                          "local now = redis.call('TIME')[1] for n = tonumber(ARGV[1]), tonumber(ARGV[2]) do "
                          "redis.call('ZADD', 'shop:expiry', now + ARGV[3] * (86400 + n), 'customer:' .. n) "
                          "redis.call('SET', 'shop:customer:' .. n, n) end",
                          0, start, std::min(start + batch - 1, last), areExpired ? -1 : 1);
        }
    }

    static void describeCustomers(CountedUser& user, Role role = Role::Expiry)
    {
        user.describe("shop:expiry", [role](Pattern& pattern) {
            pattern.role = role;
            pattern.records = must(RecordMapping::make("customer:*", "shop:customer:*"));
        });
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        // The window opens the first key by itself, which must not be the one that is asked about.
        m_server->run("ZADD", "a:ranking", 1, "ann");
    }

    void cleanup()
    {
        const int actions = m_user ? m_user->actions() : 0;
        m_user.reset();
        QVERIFY2(actions > 0 && actions <= maxActions, qPrintable(QString::number(actions)));
    }

    void whyHasThisJobNotRun_data()
    {
        QTest::addColumn<QString>("library");
        QTest::newRow("BullMQ") << "bullmq";
        QTest::newRow("Sidekiq") << "sidekiq";
    }

    void whyHasThisJobNotRun()
    {
        QFETCH(QString, library);
        LibraryPeer peer(*m_server, library);
        QCOMPARE(peer.sendToPeer("addMany", R"("count":3000,"delay":3600000,"data":{})"), "3000");
        const QByteArray id = peer.add(2 * anHour + 600'000, R"({"to":"ann"})");
        QCOMPARE(peer.sendToPeer("addMany", R"("count":1000,"delay":86400000,"data":{})"), "1000");
        peer.sendToPeer("work");
        CountedUser& user = connectUser();

        user.enter(peer.scheduledKey());
        AWAIT_TEXT(user.answer(), "No job is overdue.");
        user.enter(id);
        AWAIT_TEXT(user->text("inspector"), "Why has it not run?\nIt is not due yet. It will be due in 2 h");
        VERIFY_CONTAINS(user->text("inspector"), "ann");
    }

    void whyHasThisJobNotRunWithoutADelayedSet()
    {
        LibraryPeer peer(*m_server, "bullmq");
        peer.sendToPeer("work");
        peer.add(0);
        peer.add(0, R"({"fail":true})");
        AWAIT_EQUAL(m_server->run("ZCARD", "{shop}:app:mail west:failed").integer, 1);
        peer.sendToPeer("pause");
        peer.sendToPeer("addMany", R"("count":2000,"delay":0,"data":{})");
        const QByteArray id = peer.add(0);
        CountedUser& user = connectUser();

        user.clickKey("completed");
        AWAIT_TEXT(user.answer(), "2,001 jobs are waiting");
        user.pressControl(Qt::Key_F);
        user.enter(id);
        AWAIT_TEXT(user->text("inspector"), "2,000 jobs are ahead of it. The queue is paused");
    }

    void isThisUserThrottled()
    {
        // A longer window than the library's keeps the answer the same on a slow machine.
        const QStringList requests = QStringList(5, "ann@now") << "bob@now";
        QCOMPARE(sendThroughLimiter(*m_server, "ratelimiter", requests), QStringList(6, "admitted"));
        m_server->run("EXPIRE", "limit:ann", 3600);
        CountedUser& user = connectUser();
        user.describe("limit:*", [](Pattern& pattern) {
            pattern.limit = 5;
            pattern.window = Duration(1h);
        });

        user.enter("limit:ann");
        AWAIT_TEXT(user.answer(), "ann is throttled: 5 of 5 used. The next request will be admitted in 5");
        VERIFY_CONTAINS(user.answer(), ", at ");
    }

    void isAUserWithoutAKeyThrottled()
    {
        CountedUser& user = connectUser();
        user.describe("limit:*", [](Pattern& pattern) {
            pattern.role = Role::Window;
            pattern.limit = 5;
            pattern.window = Duration(60s);
        });

        user.enter("limit:cy");
        AWAIT_TEXT(user.answer(),
                   "cy has 0 of 5 used, 5 remaining. This limiter admits the next request at once.");
    }

    void isThisKeyLeaking()
    {
        addCustomers(1, 300, true);
        addCustomers(301, 310, false);
        CountedUser& user = connectUser();
        describeCustomers(user);

        user.clickKey("shop:expiry");
        user.clickTab("History");
        AWAIT_TEXT(user.answer(),
                   "This key is leaking. The index still holds 300 members long past expiry, the oldest by ");
        m_server->run("ZREMRANGEBYRANK", "shop:expiry", 0, 299);
        AWAIT_TEXT(user.answer(), "No sign of a leak. No member is long past its expiry.");
    }

    void areBullMqsFinishedJobsLeaking()
    {
        LibraryPeer peer(*m_server, "bullmq");
        peer.sendToPeer("addMany", R"("count":20,"delay":0,"data":{})");
        peer.sendToPeer("work");
        const QByteArray completed = "{shop}:app:mail west:completed";
        AWAIT_EQUAL(m_server->run("ZCARD", completed).integer, 20);
        CountedUser& user = connectUser();

        user.enter(completed);
        AWAIT_TEXT(user.answer(), "No job is waiting.");
        user.clickTab("History");
        user.choose("historyScope", "This key");
        AWAIT_TEXT(user.answer(), "so the key is either trimmed or new.");
        peer.add(0);
        AWAIT_TEXT(user.answer(), "This key leaks unless something trims it.");
        AWAIT_TEXT(user.answer(),
                   "It has grown by 1 since you opened it, and the oldest member is still there.");
        m_server->run("ZREMRANGEBYRANK", completed, 0, 10);
        AWAIT_TEXT(user.answer(), "No sign of a leak. Members are being removed from it.");
    }

    void whichMembersAreOrphans()
    {
        LibraryPeer peer(*m_server, "bullmq");
        peer.sendToPeer("addMany", R"("count":500,"delay":3600000,"data":{})");
        m_server->run("UNLINK", "{shop}:app:mail west:77", "{shop}:app:mail west:401");
        CountedUser& user = connectUser();

        user.enter(peer.scheduledKey());
        AWAIT_TEXT(user.answer(), "overdue");
        user.clickTab("Retention");
        AWAIT(user.answer().startsWith("2 members have no record."));
        AWAIT_EQUAL(user->column("differences", 0).size(), 2);
        QVERIFY(user->column("differences", 0).contains("77") &&
                user->column("differences", 0).contains("401"));
    }

    void whichMembersOfALargeIndexAreOrphans()
    {
        addCustomers(1, 25'000, true);
        m_server->run("UNLINK", "shop:customer:7");
        CountedUser& user = connectUser();
        describeCustomers(user, Role::Index);

        user.enter("shop:expiry");
        AWAIT_TEXT(user.answer(), "25,000 members");
        user.clickTab("Retention");
        AWAIT_TEXT(user.answer(), "This is a time index, so its members do not expire.");
        user.click("reconcile");
        AWAIT_TEXT(user.answer(), "1 member has no record.");
        QCOMPARE(user->column("differences", 0), QStringList{"customer:7"});
    }

    void howDoIDrainExpiredMembersSafely()
    {
        addCustomers(1, 100'000, true);
        addCustomers(100'001, 100'010, false);
        CountedUser& user = connectUser({.readOnly = false});
        describeCustomers(user);

        user.enter("shop:expiry");
        AWAIT_TEXT(user.answer(), "100,000 members have expired up to");
        QCOMPARE(user->column("preview", 3).value(0), "archive, then delete");
        user.click("sweep");
        AWAIT(user->shows("confirmSweep"));
        QCOMPARE(m_server->run("ZCARD", "shop:expiry").integer, 100'010);
        user.click("confirmSweep");
        // One wait for each part of the way, so that a slow machine has time for all of it.
        for (int left = 90'010; left > 0; left -= 10'000) {
            AWAIT(m_server->run("ZCARD", "shop:expiry").integer <= left);
        }
        AWAIT_TEXT(user->text("notice"),
                   "100,000 of 100,000 removed from the index, 100,000 records archived and deleted.");
        QCOMPARE(m_server->run("DBSIZE").integer, 12);
    }
};

SCORELINE_TEST(QuestionsTest);

} // namespace scoreline

#include "questions_test.moc"
