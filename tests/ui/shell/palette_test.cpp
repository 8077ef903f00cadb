#include "tests/ui/support/shell_kit.h"
#include "ui/kit/theme/theme.h"

#include <QTreeView>

namespace scoreline {

class PaletteTest : public QObject {
    Q_OBJECT

private slots:
    void partOfANameOpensTheKeyInTheViewForItsKind()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        runByPalette(user, "ANN");
        QVERIFY(!user.shows("palette"));
        AWAIT_EQUAL(user.window().state().view, "window");
        QCOMPARE(user.text("keyName"), "shop:ratelimit:ann");
        runByPalette(user, "shop mail");
        AWAIT_EQUAL(user.window().state().view, "jobs");
    }

    void lastWordNamesAViewOrItsQuestion()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        QCOMPARE(searchPalette(user, "mail hist").first(),
                 "shop:mail:queue in History, Is this key leaking?");
        runByPalette(user, "mail orphans");
        AWAIT_EQUAL(user.text("keyName"), "shop:mail:queue");
        QCOMPARE(user.window().state().view, "reconcile");
        runByPalette(user, "leaking");
        QCOMPARE(user.window().state().view, "history");

        // The user chose History, and it suits every key. Only the palette leaves it.
        user.enter("keyFilter", "shop:ratelimit:ann");
        AWAIT(user.text("keyName") == "shop:ratelimit:ann" && user.window().isSettled());
        QCOMPARE(user.window().state().view, "history");
        runByPalette(user, "mail");
        AWAIT_EQUAL(user.window().state().view, "jobs");
    }

    void namesAreBytesAndAWholeNameBeatsACommand()
    {
        TestServer server;
        server.run("ZADD", "dark", 1, "a");
        server.run("ZADD", QByteArray("<b>\xff&x"), 1, "a");
        WindowDriver user;
        openSmallShop(user, server);
        QVERIFY(searchPalette(user, "dark").first().startsWith("dark, sorted set"));
        runByPalette(user, "\\xff");
        AWAIT_EQUAL(user.window().state().key, QByteArray("<b>\xff&x"));
        QCOMPARE(searchPalette(user, "shop:new").first(), "shop:new, open a key with this name");
        runByPalette(user, "shop:new");
        AWAIT_EQUAL(user.text("keyName"), "shop:new");
    }

    void itRunsMenuEntriesAndTheViewsButtons()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        runByPalette(user, "allow writes");
        QCOMPARE(user.text("mode"), "Writes allowed in all keys");
        runByPalette(user, "dark");
        QCOMPARE(themeChoice(), ThemeChoice::Dark);
        runByPalette(user, "light");
        QCOMPARE(themeChoice(), ThemeChoice::Light);
        QVERIFY(!user.canvas().isFollowing());
        runByPalette(user, "follow now");
        AWAIT(user.canvas().isFollowing());
        runByPalette(user, "mail");
        AWAIT(user.window().state().view == "jobs" && user.window().isSettled());
        runByPalette(user, "enqueue");
        AWAIT(QApplication::activeModalWidget() != nullptr);
    }

    void fewLettersAndEnterChangeNothing()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        QCOMPARE(searchPalette(user, "allo").first(), "Allow writes, Server");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Return);
        QCOMPARE(user.text("mode"), "Read-only in all keys");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Down);
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Return);
        QCOMPARE(user.text("mode"), "Writes allowed in all keys");

        user.clickRow("members", 0);
        AWAIT_TEXT(user.text("inspector"), "Remove");
        VERIFY_CONTAINS(searchPalette(user, "rem").first(), "Remove");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Return);
        QVERIFY(user.shows("palette"));
        runByPalette(user, "no such command");
        AWAIT_EQUAL(user.window().state().view, "search");
        QCOMPARE(server.run("ZCARD", "shop:orders").integer, 2);
    }

    void focusNeverFallsOnAButtonOfTheNextView()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server, {.readOnly = false});
        runByPalette(user, "mail");
        AWAIT(user.window().state().view == "jobs" && user.window().isSettled());
        runByPalette(user, "ann");
        AWAIT(user.window().state().view == "window" && user.window().isSettled());
        QVERIFY(qobject_cast<QPushButton*>(QApplication::focusWidget()) == nullptr);
    }

    void arrowsPickARowAndEscapeGivesTheFocusBack()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        user.keyTree()->setFocus();
        QCOMPARE(searchPalette(user, "").first(), "Overview, What is wrong, and why?");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Escape);
        QVERIFY(!user.shows("palette"));
        QVERIFY(user.keyTree()->hasFocus());

        user.click("openPalette");
        for (int step = 0; step < 5; ++step) {
            QTest::keyClick(user.find("paletteInput"), Qt::Key_Down);
        }
        VERIFY_CONTAINS(user.find("paletteInput")->accessibleDescription(), "Why has this job not run?");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Return);
        QCOMPARE(user.window().state().view, "jobs");
    }

    void itClosesWithItsSessionAndWorksWithoutOne()
    {
        WindowDriver user;
        QCOMPARE(searchPalette(user, "orders"), QStringList());
        QCOMPARE(searchPalette(user, "connections").first(), "Connections…, File");
        QTest::keyClick(user.find("paletteInput"), Qt::Key_Escape);

        TestServer server;
        openSmallShop(user, server);
        QVERIFY(searchPalette(user, "orders").first().startsWith("shop:orders, sorted set"));
        user.open(server.adminLogin(), {}, "shop:orders");
        QVERIFY(!user.shows("palette"));
    }
};

SCORELINE_TEST(PaletteTest);

} // namespace scoreline

#include "palette_test.moc"
