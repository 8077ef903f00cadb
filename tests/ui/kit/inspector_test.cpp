#include "tests/ui/support/window_driver.h"
#include "ui/kit/widgets/details_panel.h"

#include <QClipboard>

namespace scoreline {

/// What the Timeline tab's inspector says about a member and its record.
class InspectorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    QString inspector() { return m_user->text("inspector"); }

    void inspect(const QByteArray& key, int row, const std::optional<Login>& login = {})
    {
        m_user->open(login.value_or(m_server->adminLogin()), {}, key, "timeline");
        m_user->clickRow("members", row);
    }

    /// An index whose two members are to expire in a day. Only the first record has a TTL, of an hour.
    void makeExpiryIndex()
    {
        const qint64 tomorrow = m_server->run("TIME").at(0).bytes.toLongLong() + 86'400;
        m_server->run("ZADD", "atlasmart:demo:expiry-index", tomorrow, "customer:1", tomorrow, "customer:2");
        m_server->run("SET", "atlasmart:demo:customer:1", "one", "EX", 3600);
        m_server->run("SET", "atlasmart:demo:customer:2", "two");
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void aLongNameIsCopiedWithoutItsLineBreaks()
    {
        const QString member = "customer:012345678901234567890123456789";
        m_server->run("ZADD", "k", 1, member.toUtf8());
        inspect("k", 0);
        AWAIT_TEXT(inspector(), member);
        const QList<QLabel*> labels = m_user->find("inspector")->findChildren<QLabel*>();
        const auto title = std::ranges::find_if(labels, [](const QLabel* label) {
            return label->isVisible() && label->text().contains(u'\u200B');
        });
        QVERIFY(title != labels.end());
        (*title)->setFocus();
        (*title)->setSelection(0, static_cast<int>((*title)->text().size()));
        QTest::keySequence(*title, QKeySequence::Copy);
        AWAIT_EQUAL(QApplication::clipboard()->text(), member);
    }

    void aValueTooWideForItsColumnMovesBelowItsName()
    {
        const QString address = "192.168.100.200:55957";
        DetailsPanel panel;
        panel.resize(215, 400);
        panel.present(Details("Title").fact("Node", address));
        panel.show();
        const QList<QLabel*> labels = panel.findChildren<QLabel*>();
        const QLabel* name = labels.at(1);
        const QLabel* value = labels.at(2);
        const auto topOf = [&](const QLabel* label) { return label->mapTo(&panel, QPoint()).y(); };
        QCOMPARE(value->text(), address);
        AWAIT(topOf(value) > topOf(name) &&
              value->width() >= value->fontMetrics().horizontalAdvance(address));
        panel.present(Details("Title").fact("Node", "none"));
        AWAIT(topOf(value) == topOf(name));
        panel.present(Details("Title").fact("Node", address));
        AWAIT(topOf(value) > topOf(name));
        panel.resize(400, 400);
        AWAIT(topOf(value) == topOf(name));
    }

    void aValueGetsTheLinesThatItsNewTextNeeds()
    {
        DetailsPanel panel;
        panel.resize(260, 400);
        panel.present(Details("Title").fact("Late by", "1 s"));
        panel.show();
        const QLabel* value = panel.findChildren<QLabel*>().at(2);
        const auto fits = [&] { return value->height() == value->heightForWidth(value->width()); };
        for (const QString& text :
             {QString("2 s"), QString("3 s"), QString("and so on ").repeated(12), QString("4 s")}) {
            panel.present(Details("Title").fact("Late by", text));
            QCoreApplication::processEvents();
            AWAIT(fits());
        }
    }

    void aPrioritizedScoreIsTakenApart()
    {
        m_server->loadFixture("bullmq.resp");
        inspect("bull:emails:prioritized", 4);
        AWAIT_TEXT(inspector(), "Priority: 418\nCounter: 5");
        VERIFY_CONTAINS(inspector(), "data · JSON");
    }

    void anExecutionLeadsToItsJob()
    {
        const QByteArray execution = "0123456789abcdef0123456789abcdef";
        m_server->run("ZADD", "rq:wip:mail", 1'797'757'200, "job-1:" + execution, 1'797'757'201, "own:id");
        m_server->run("HSET", "rq:job:job-1", "status", "started");
        m_server->run("HSET", "rq:job:own:id", "status", "old style");
        inspect("rq:wip:mail", 0);
        AWAIT_TEXT(inspector(), "status: started");
        m_user->clickRow("members", 1);
        AWAIT_TEXT(inspector(), "status: old style");
    }

    void aQueuedIdLeadsToItsJob()
    {
        m_server->run("ZADD", "{hangfire}:schedule", 1'797'757'200, "critical:7", 1'797'757'201, "8");
        m_server->run("HSET", "{hangfire}:job:7", "Method", "Seven");
        m_server->run("HSET", "{hangfire}:job:8", "Method", "Eight");
        inspect("{hangfire}:schedule", 0);
        AWAIT_TEXT(inspector(), "Method: Seven");
        m_user->clickRow("members", 1);
        AWAIT_TEXT(inspector(), "Method: Eight");
    }

    void theRecordsTtlStandsBesideTheIndexTime()
    {
        makeExpiryIndex();
        inspect("atlasmart:demo:expiry-index", 0);
        AWAIT_TEXT(inspector(), "The index time deletes nothing.");
        QVERIFY2(inspector().contains(QRegularExpression(R"(TTL: in (1 h|60 min|59 min))")),
                 qPrintable(inspector()));
        QVERIFY2(inspector().contains(QRegularExpression(R"(The TTL ends 2[23] h.* before the index time)")),
                 qPrintable(inspector()));
        m_user->clickRow("members", 1);
        AWAIT_TEXT(inspector(), "TTL: none");
        VERIFY_CONTAINS(inspector(), "the record stays until a sweep");
        m_user->click("contentForm");
        AWAIT_TEXT(inspector(), "Value · hex\n74 77 6f");
    }

    void aFieldIsNotPromisedToStay()
    {
        m_server->run("ZADD", "redisson__timeout__set:{cache}", "1797757200000", "a");
        m_server->run("HSET", "cache", "a", "one");
        inspect("redisson__timeout__set:{cache}", 0);
        AWAIT_TEXT(inspector(), "Hash TTL: none");
        QVERIFY(!inspector().contains("the record stays"));
    }

    void whatMayNotBeReadIsUnknown()
    {
        makeExpiryIndex();
        inspect("atlasmart:demo:expiry-index", 1,
                m_server->addUser("few", "~* +@read +@connection -pttl -get"));
        AWAIT_TEXT(inspector(), "TTL: unknown: needs +pttl");
        VERIFY_CONTAINS(inspector(), "Its content is unknown. few is not allowed to run GET.");
        QVERIFY(!inspector().contains("the record stays"));
    }
};

SCORELINE_TEST(InspectorTest);

} // namespace scoreline

#include "inspector_test.moc"
