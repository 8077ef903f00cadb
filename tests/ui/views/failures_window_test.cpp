#include "models/queues/actions/rq_call.h"
#include "tests/support/checks.h"
#include "tests/support/failed_jobs.h"
#include "tests/support/library_peer.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/widgets/row_table.h"

#include <QPlainTextEdit>
#include <QTreeView>

namespace scoreline {

/// Finding, understanding and fixing the jobs of a library's queue.
class FailuresWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QByteArray& key = {}, const QString& view = "overview")
    {
        m_user->open(m_server->adminLogin(), {.readOnly = false}, key, view);
    }
    qint64 failed() { return m_server->run("ZCARD", "bull:emails:failed").integer; }

    void clickCell(const QString& name, int row, int column)
    {
        auto* table = m_user->find<RowTable>(name)->findChild<QTreeView*>();
        AWAIT(table->model()->rowCount() > row);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {},
                          table->visualRect(table->model()->index(row, column)).center());
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        addFailedJobs(*m_server, 900);
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void whichJobWasTheCustomers()
    {
        m_server->run("HSET", "bull:emails:711", "data",
                      QByteArray('"' + queues::zlibCompressed("{\"customer\":4711}").toBase64() + '"'));
        open();
        m_user->enter("findAnyJob", "4711");
        AWAIT_EQUAL(m_user->column("matches", 1), QStringList{"711 · receipt"});
        AWAIT_TEXT(m_user->text("coverage"), "All 900 jobs were searched.");
        AWAIT_TEXT(m_user->text("inspector"), "\"customer\": 4711");
        AWAIT_TEXT(m_user->text("inspector"), "at send (/app/mail.js:12:9)");
        const auto* subjects = m_user->find<QAbstractItemView>("subjectList");
        QTest::mouseClick(subjects->viewport(), Qt::LeftButton, {},
                          subjects->visualRect(subjects->model()->index(0, 0)).center());
        AWAIT_EQUAL(m_user->window().state().view, "overview");
    }

    void whyDidTheyFailAndRetryOnlyThatKind()
    {
        open();
        m_user->click("problem1Link");
        AWAIT_TEXT(m_user->text("banner"), "900 jobs failed, with 2 different errors.");
        AWAIT_EQUAL(m_user->column("errors", 0),
                    QStringList{"550 mailbox <email> unavailable", "connect ECONNREFUSED <address>"});
        clickCell("errors", 1, 4);
        AWAIT_EQUAL(m_user->text("confirmJobs"), "Retry 300 jobs");
        QCOMPARE(failed(), 900);
        m_user->click("confirmJobs");
        AWAIT_TEXT(m_user->text("notice"), "Retried 300 jobs.");
        QCOMPARE(m_server->run("LLEN", "bull:emails:wait").integer, 300);
        AWAIT_TEXT(m_user->text("banner"), "600 jobs failed, all with the same error.");
    }

    void aSearchWithinAGroupIsRemovedAndPutBack()
    {
        open("bull:emails:failed", "failures");
        AWAIT_EQUAL(m_user->column("errors", 1), QStringList{"600", "300"});
        m_user->clickRow("errors", 1);
        m_user->enter("findFailure", ":471");
        AWAIT_EQUAL(m_user->text("removeJobsMatches"), "Remove 3…");
        m_user->click("exportJobs");
        const QString path = m_user->chooseFile("jobs.csv");
        AWAIT_EQUAL(contentOf(path).count('\n'), 4);
        m_user->click("removeJobsMatches");
        AWAIT_TEXT(m_user->text("jobEffect"), "undone");
        const QWidget* effect = m_user->find("jobEffect");
        AWAIT(effect->height() >= effect->heightForWidth(effect->width()));
        m_user->click("confirmJobs");
        AWAIT_EQUAL(failed(), 897);
        AWAIT_EQUAL(m_user->text("noticeAction"), "Undo");
        m_user->click("noticeAction");
        m_user->click("confirm");
        AWAIT_EQUAL(failed(), 900);
        AWAIT_EQUAL(m_user->column("errors", 1), QStringList{"600", "300"});
    }

    void aJobIsEditedAndAddedAgain()
    {
        open("bull:emails:failed", "failures");
        m_user->clickRow("matches", 0);
        m_user->click("copyJob");
        AWAIT_TEXT(m_user->find<QPlainTextEdit>("payload")->toPlainText(), "4900");
        m_user->find<QPlainTextEdit>("payload")->setPlainText("{\"customer\": ");
        m_user->click("submitJob");
        AWAIT_TEXT(m_user->text("notice"), "JSON");
        QCOMPARE(m_server->run("GET", "bull:emails:id").bytes, "900");
        m_user->find<QPlainTextEdit>("payload")->setPlainText("{\"customer\": 1}");
        m_user->click("submitJob");
        AWAIT_EQUAL(m_server->run("HGET", "bull:emails:901", "data").bytes, "{\"customer\":1}");
        QCOMPARE(m_server->run("HGET", "bull:emails:901", "name").bytes, "welcome");
    }

    void aQueueIsPausedAndResumed()
    {
        open("bull:emails:failed", "jobs");
        for (const int isPaused : {1, 0}) {
            AWAIT_TEXT(m_user->text("pauseQueue"), isPaused == 1 ? "Pause" : "Resume");
            m_user->click("pauseQueue");
            m_user->click("confirm");
            AWAIT_EQUAL(m_server->run("HEXISTS", "bull:emails:meta", "paused").integer, isPaused);
        }
    }

    void schedulesWorkersAndFlowsOfARealQueue()
    {
        LibraryPeer peer(*m_server, "bullmq");
        peer.sendToPeer("repeat",
                        idField("nightly") + ",\"rule\":{\"pattern\":\"30 3 1 1 *\",\"tz\":\"Asia/Tokyo\"}");
        peer.sendToPeer("addFlow", "\"flow\":" + flowNode("root", flowNode("leaf", {}, "{\"hang\":true}")));
        peer.sendToPeer("work");
        open(peer.scheduledKey(), "schedules");
        AWAIT_EQUAL(m_user->column("schedules", 2), QStringList{"Asia/Tokyo"});
        m_user->clickTab("views", "Workers");
        AWAIT_TEXT(m_user->column("workerList", 4).join(u' '), "leaf");
        m_user->clickTab("views", "Jobs");
        m_user->enter("findJob", "leaf");
        m_user->click("relative");
        AWAIT_TEXT(m_user->text("inspector"), "1 of its children has not finished");
    }

    void tabsThatDoNotFitAreInAMenu()
    {
        m_user->window().resize(1024, 640);
        open("bull:emails:failed", "failures");
        m_user->clickRow("matches", 0);
        m_user->choose("viewMenu", "History");
        AWAIT_EQUAL(m_user->window().state().view, "history");
    }
};

SCORELINE_TEST(FailuresWindowTest);

} // namespace scoreline

#include "failures_window_test.moc"
