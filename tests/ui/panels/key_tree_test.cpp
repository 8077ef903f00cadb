#include "tests/support/test_server.h"
#include "tests/ui/support/window_driver.h"
#include "ui/panels/keys/key_panel.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QLineEdit>
#include <QTreeView>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace scoreline {

using namespace keys;
using namespace panels;
using namespace shell;

class KeyTreeTest : public QObject {
    Q_OBJECT

private slots:
    void theMarkFollowsAKeyOpenedElsewhereWhileTheTreeHasTheFocus()
    {
        TestServer server;
        WindowDriver user;
        server.run("ZADD", "first", 1, "m");
        server.run("ZADD", "second", 1, "m");
        user.open(server.adminLogin(), {}, "first");
        AWAIT(user.shows("members") && user.window().isSettled());
        auto* tree = user.keyTree();
        tree->setFocus();
        AWAIT(tree->hasFocus());
        user.window().findChild<WorkspaceWidget*>()->openKey("second");
        AWAIT_EQUAL(tree->currentIndex().data().toString(), "second");
    }

    void aFolderThatWasClosedUnderAFilterStaysClosedUntilTheFilterChanges()
    {
        TestServer server;
        server.run("ZADD", "jobs:mail", 1, "m");
        server.run("ZADD", "jobs:sms", 1, "m");
        TestSession session(server.adminLogin());
        KeyCatalog catalog(*session);
        KeyPanel panel(catalog, session->patterns);
        catalog.rescan();
        AWAIT(catalog.entries().size() == 2 && panel.isSettled());
        auto* filter = panel.findChild<QLineEdit*>();
        auto* tree = panel.findChild<QTreeView*>();
        const auto folder = [&] { return tree->model()->index(0, 0); };
        filter->setText("job");
        AWAIT(panel.isSettled() && tree->isExpanded(folder()));

        tree->collapse(folder());
        server.run("ZADD", "jobs:push", 1, "m");
        catalog.rescan();
        AWAIT(tree->model()->rowCount(folder()) == 3 && panel.isSettled());
        QVERIFY(!tree->isExpanded(folder()));

        filter->setText("jobs");
        AWAIT(tree->isExpanded(folder()));
    }

    void filteringDoesNotKeepTheFoldersThatItHides()
    {
#if !defined(__GLIBC__) || defined(__SANITIZE_ADDRESS__)
        QSKIP("This needs glibc's count of the bytes in use.");
#else
        TestServer server;
        server.run("EVAL",
                   "for n = 1, 400 do redis.call('ZADD', n % 10 .. ':' .. n % 100 .. ':' .. n, 1, 'm') end",
                   0);
        TestSession session(server.adminLogin());
        KeyCatalog catalog(*session);
        KeyPanel panel(catalog, session->patterns);
        catalog.rescan();
        AWAIT(catalog.entries().size() == 400 && panel.isSettled());
        catalog.setPaused(true);
        auto* filter = panel.findChild<QLineEdit*>();
        const auto heapAfter = [&](int rounds) {
            for (int round = 0; round < rounds; ++round) {
                filter->setText("nothing");
                filter->clear();
                QCoreApplication::processEvents();
            }
            return static_cast<qint64>(mallinfo2().uordblks);
        };
        const qint64 before = heapAfter(10);
        // Each round hides 110 open folders, which would add up to 2 MB.
        const qint64 growth = heapAfter(300) - before;
        QVERIFY2(growth < 500'000, qPrintable(QString::number(growth)));
        const auto* tree = panel.findChild<QTreeView*>();
        QVERIFY(tree->isExpanded(tree->model()->index(0, 0)));
#endif
    }

    void aHundredThousandKeysAreListedAndFiltered()
    {
        TestServer server;
        WindowDriver user;
        server.run("EVAL", "for n = 1, 99998 do redis.call('ZADD', 't' .. n % 2 .. ':user' .. n, n, 'm') end",
                   0);
        server.run("ZADD", "counting", 1, "m");
        user.open(server.adminLogin(), {}, "counting");
        AWAIT(user.shows("members") && user.window().isSettled());
        QCOMPARE(user.keyRows(), (QStringList{"counting 1", "t0 50.0k keys", "t1 50.0k keys"}));
        user.type("keyFilter", "user7777");
        AWAIT_EQUAL(user.keyRows().size(), 13);
        // The folders that the filter opened would now fill the list.
        user.type("keyFilter", "");
        AWAIT(user.window().isSettled());
        QCOMPARE(user.keyRows().size(), 3);
        // Enter does not wait for the tree to catch up with the filter.
        user.enter("keyFilter", "user4242");
        AWAIT_EQUAL(user.text("keyName"), "t0:user4242");
        AWAIT(user.window().isSettled());
        const auto* tree = user.keyTree();
        QCOMPARE(tree->currentIndex().data().toString(), "user4242");
        QVERIFY(tree->viewport()->rect().contains(tree->visualRect(tree->currentIndex())));
    }
};

SCORELINE_TEST(KeyTreeTest);

} // namespace scoreline

#include "key_tree_test.moc"
