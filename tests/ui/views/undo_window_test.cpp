#include "models/keys/edits/undo_journal.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/bulk_data.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"
#include "tests/ui/support/shell_kit.h"

#include <QApplication>
#include <QLabel>

namespace scoreline {

using namespace orders;

/// The window promises only an undo that exists, and reports only what is there.
class UndoWindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QByteArray& key, const std::optional<Login>& login = {})
    {
        m_user->open(login.value_or(m_server->adminLogin()), {.readOnly = false}, key, "timeline");
        AWAIT(m_user->window().isSettled() && m_user->shows("edit"));
    }

    void import(const QString& path)
    {
        m_user->choose("edit", "Import");
        m_user->chooseFile(path);
    }

    void previewRemovalOfAll()
    {
        m_user->enter("goTo", "from -inf to +inf");
        AWAIT(m_user->canvas().scene().selection.has_value());
        m_user->choose("edit", "Remove the selected range");
    }

    void previewBackfill(const QString& newKey)
    {
        m_user->open(m_server->adminLogin(), {.readOnly = false}, indexKey, "migrate");
        AWAIT(m_user->window().isSettled() && m_user->shows("previewBackfill"));
        m_user->enter("newKey", newKey);
        AWAIT_TEXT(m_user->text("commandLine"), "backfill " + newKey + " --member");
        AWAIT(m_user->window().isSettled());
        // Adopting the mapping starts the preview.
        m_user->click("adoptMapping");
        m_user->click("backfill");
    }

    void pressUndo()
    {
        m_user->window().activateWindow();
        AWAIT(m_user->window().isActiveWindow());
        m_user->canvas().setFocus();
        press(*m_user, QKeySequence::Undo);
    }

    static QString dialogText()
    {
        QString text;
        if (const QWidget* dialog = QApplication::activeModalWidget()) {
            for (const QLabel* label : dialog->findChildren<QLabel*>()) {
                text += label->text() + u'\n';
            }
        }
        return text;
    }

    QString notice() { return m_user->text("notice"); }
    qint64 size(const QByteArray& key) { return m_server->run("ZCARD", key).integer; }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "k", 10, "a", 20, "b", 30, "c");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void aShortTtlStopsAndItsUndoSaysThatTheKeyExpired()
    {
        open("k");
        m_user->choose("edit", "Set the TTL");
        m_user->enter("ttl", "1s");
        AWAIT_TEXT(notice(), "Redis would delete k with its 3 members");
        QCOMPARE(m_server->run("PTTL", "k").integer, -1);
        m_user->click("noticeAction");
        AWAIT(size("k") == 0);
        m_user->click("noticeAction");
        AWAIT_TEXT(notice(), "k has expired");
    }

    void aRemovalThatCannotBeUndoneNeedsATickAndHidesNoOlderChange()
    {
        addSeeminglyHugeSet(*m_server, "huge");
        QCOMPARE(runCli(m_server->adminLogin(), "member add huge x 5000").status, 0);
        open("huge");
        previewRemovalOfAll();
        AWAIT_TEXT(dialogText(), "It cannot be undone");
        QVERIFY(!m_user->find("applyChange")->isEnabled());
        m_user->click("sure");
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "1,201 removed. It cannot be undone.");
        AWAIT((pressUndo(), notice().contains("is not in the undo journal")));
    }

    void aJournalFullOfRunningChangesAsksAgain()
    {
        UndoJournal journal(UndoJournal::defaultPath(), "elsewhere");
        const StartedChange first = must(journal.begin({.summary = "Import"}, maxChangeBytes - 300));
        const StartedChange second = must(journal.begin({.summary = "Import"}, maxChangeBytes - 300));
        open("k");
        previewRemovalOfAll();
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "The undo journal is full");
        QCOMPARE(size("k"), 3);
        m_user->click("noticeAction");
        AWAIT_TEXT(notice(), "3 removed. It cannot be undone.");
    }

    void aChangeThatRunsElsewhereIsNotUndone()
    {
        UndoJournal journal(UndoJournal::defaultPath(), m_server->adminLogin().endpoint.address());
        const StartedChange running = must(journal.begin({.key = "k", .summary = "Import 9 members"}, 1000));
        open("k");
        m_user->choose("edit", "Undo \"Import 9 members\"");
        AWAIT_TEXT(notice(), "is still running");
    }

    void undoOnAnotherServerNeedsATick()
    {
        TestServer other;
        other.run("ZADD", "k", 1, "z");
        PortForwarder tunnel(m_server->addUser("app", "~* +@all"));
        QCOMPARE(runCli(tunnel.login(), "remove k a --apply").status, 0);
        tunnel.pointAt(other.addUser("app", "~* +@all"));
        open("k", tunnel.login());
        m_user->choose("edit", "Undo \"Remove a\"");
        AWAIT_TEXT(dialogText(), "Change 1 was made on a different server");
        QVERIFY(!m_user->find("applyChange")->isEnabled());
    }

    void anImportThatIsEvictedSaysSo()
    {
        open("k");
        evictSoon(*m_server);
        import(writeNumbered(m_user->home() + "/many.csv", 20'000, 100));
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "Of the 20,000 members written to k");
    }

    void anEditedTimeIsRefusedAndAQuotedLineEndKept()
    {
        open("k");
        import(writeFile(m_user->home() + "/edited.csv",
                         "member,score,time,member_hex\na,1804150800,2027-03-04T10:00:00.000Z,\n"));
        AWAIT_TEXT(notice(), "disagree");
        import(writeFile(m_user->home() + "/ends.csv", "member,score\r\n\"d\r\ne\",40\r\n"));
        m_user->click("applyChange");
        AWAIT_EQUAL(m_server->members("k"), Names{"a", "b", "c", "d\r\ne"});
    }

    void largeMembersAreImportedAndUndone()
    {
        open("k");
        import(writeNumbered(m_user->home() + "/large.csv", 20, 500'000));
        AWAIT_EQUAL(m_user->text("counts"), "20 to add.");
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "20 added.");
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "20 removed.");
    }

    void aBackfillIntoALiveSubsetNeedsATickAndCanBeUndone()
    {
        fill(*m_server, 300);
        addMembers(*m_server, 298, 300, "orders:pending");
        previewBackfill("orders:pending");
        AWAIT_TEXT(dialogText(), "orders:pending already has 3 members");
        QVERIFY(!m_user->find("confirm")->isEnabled());
        m_user->click("sure");
        m_user->click("confirm");
        AWAIT_TEXT(notice(), "297 members added");
        AWAIT_TEXT(m_user->text("step1"), "✓");
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_TEXT(notice(), "297 removed.");
        QCOMPARE(m_server->members("orders:pending"), (Names{"o:298", "o:299", "o:300"}));
        AWAIT(!m_user->text("step1").contains("✓"));
    }

    void aBackfillWhoseKeyIsDeletedIsNotDone()
    {
        fill(*m_server, 6000);
        previewBackfill("shop:next");
        m_user->click("confirm");
        AWAIT(size("shop:next") > 0);
        m_server->run("DEL", "shop:next");
        AWAIT_TEXT(notice(), "are gone");
        QVERIFY(!m_user->text("step1").contains("✓"));
    }
};

SCORELINE_TEST(UndoWindowTest);

} // namespace scoreline

#include "undo_window_test.moc"
