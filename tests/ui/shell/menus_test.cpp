#include "tests/ui/support/shell_kit.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QClipboard>
#include <QMenuBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>

namespace scoreline {

using namespace shell;

class MenusTest : public QObject {
    Q_OBJECT

private slots:
    void numbersStepThroughEveryView()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        QStringList shown;
        for (const int number : {2, 3, 4, 5, 6, 7, 7, 7, 7, 8, 8, 9, 9, 9, 9, 1, 9}) {
            press(user, QKeySequence(QStringLiteral("Ctrl+%1").arg(number)));
            shown.append(user.window().state().view);
        }
        QCOMPARE(shown.join(u' '), "window jobs failures schedules workers sweep reconcile migrate sweep "
                                   "history look-back findings hot-keys "
                                   "capacity checklist timeline checklist");

        // Qt runs neither of two shortcuts with the same keys.
        QList<QKeySequence> taken;
        for (const QAction* action : user.window().menuBar()->findChildren<QAction*>()) {
            taken += action->shortcuts();
        }
        for (const QShortcut* shortcut : user.window().findChildren<QShortcut*>()) {
            if (shortcut->context() == Qt::WindowShortcut) {
                taken += shortcut->keys();
            }
        }
        QCOMPARE(QSet(taken.begin(), taken.end()).size(), taken.size());
    }

    void undoTakesBackTheChangeThatIsShown()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server, {.readOnly = false});
        // The palette has seen Undo disabled, which must not outlast it.
        QVERIFY(searchPalette(user, "undo the last").filter("Undo").isEmpty());
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Escape);
        user.clickRow("members", 0);
        press(user, QKeySequence::Delete);
        user.click("applyChange");
        AWAIT_EQUAL(server.run("ZCARD", "shop:orders").integer, 1);
        AWAIT_EQUAL(user.text("noticeAction"), "Undo");
        user.window().activateWindow();
        AWAIT(user.window().isActiveWindow());
        press(user, QKeySequence::Undo);
        user.click("applyChange");
        AWAIT_EQUAL(server.run("ZCARD", "shop:orders").integer, 2);
    }

    void undoStillOffersTheKeysLastChangeOnceItsNoticeIsGone()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server, {.readOnly = false});
        user.clickRow("members", 0);
        user.click("removeMember");
        AWAIT_EQUAL(user.text("noticeAction"), "Undo");
        user.click("closeNotice");
        AWAIT(user.window().findChild<WorkspaceWidget*>()->availableUndo() != nullptr);
        user.clickRow("members", 0);
        press(user, QKeySequence::Undo);
        user.click("applyChange");
        AWAIT_EQUAL(server.run("ZCARD", "shop:orders").integer, 2);
    }

    void aCancelledExportStillLetsKeysChooseTheirView()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        runByPalette(user, "mail");
        AWAIT(user.window().state().view == "jobs" && user.window().isSettled());
        runByPalette(user, "export members");
        QTest::keyClick(user.find("fileNameEdit"), Qt::Key_Escape);
        QCOMPARE(user.window().state().view, "timeline");
        user.enter("keyFilter", "shop:ratelimit:ann");
        AWAIT_EQUAL(user.window().state().view, "window");
    }

    void editEntriesActOnWhatHasTheFocus()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        press(user, Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        QCOMPARE(QApplication::clipboard()->text(), "shop:orders");
        press(user, Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        runByPalette(user, "paste");
        QCOMPARE(user.find<QLineEdit>("keyFilter")->text(), "shop:orders");
    }

    void manualOpensAtAHeadingAndFollowsItsLinks()
    {
        WindowDriver user;
        runByPalette(user, "keyboard shortcuts");
        auto* text = user.find<QTextBrowser>("manualText");
        QCOMPARE(text->cursorForPosition({30, 30}).block().text(), "Shortcuts");
        emit text->anchorClicked(QUrl("console.md"));
        VERIFY_CONTAINS(text->document()->firstBlock().text().toLower(), "console");
        user.click("manualBack");
        QCOMPARE(text->document()->firstBlock().text(), "The window");
        QVERIFY(!user.find("manualBack")->isEnabled());
    }
};

SCORELINE_TEST(MenusTest);

} // namespace scoreline

#include "menus_test.moc"
