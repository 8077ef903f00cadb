#include "models/base/store/locations.h"
#include "tests/support/test_paths.h"
#include "tests/ui/support/shell_kit.h"
#include "ui/shell/window/window_settings.h"

#include <QCoreApplication>
#include <QSplitter>
#include <QTabBar>

namespace scoreline {

using namespace shell;

class LayoutTest : public QObject {
    Q_OBJECT

    static void drag(QSplitterHandle* handle, QPoint by)
    {
        const QPoint start = handle->rect().center();
        QTest::mousePress(handle, Qt::LeftButton, {}, start);
        QTest::mouseMove(handle, start + by);
        QTest::mouseRelease(handle, Qt::LeftButton, {}, start);
    }

    static int keysWidth(WindowDriver& user) { return user.find("keyFilter")->parentWidget()->width(); }
    static int bottomHeight(WindowDriver& user) { return user.find("bottomTabs")->parentWidget()->height(); }

    /// Through the file, as a start of the program would read it.
    static WindowState stored(const WindowState& state)
    {
        WindowSettings().setState(state);
        return WindowSettings().state();
    }

    static void openSaved(WindowDriver& user, TestServer& server, const QString& id)
    {
        const Login login = server.adminLogin();
        user.connections().openProfile({.id = id, .name = id, .endpoint = login.endpoint},
                                       {.secrets = secretsOf(login)});
        QVERIFY(waitUntil([&] { return user.shows("notifyMe") && user.window().isSettled(); }));
    }

private slots:
    void releasedSettingsOpenWhole()
    {
        const QString path = settingsPath("window.ini");
        makePrivateFolderFor(path);
        writeFile(path, contentOf(sourcePath("tests/fixtures/released/window.ini")));
        const QScopeGuard removal([&] { QFile::remove(path); });
        QCOMPARE(WindowSettings().theme(), ThemeChoice::Dark);
        QCOMPARE(WindowSettings().zone(), Zone::Local);
        const WindowState state = WindowSettings().state();
        QCOMPARE(state.connection + u' ' + state.view, "62fa79fe5448bc93 history");
        QCOMPARE(state.key, QByteArray("shop:\xff\0:bin", 11));
        QCOMPARE(state.arrangement.bottomHeights, (QList<int>{180, 0, 240}));
        QCOMPARE(state.arrangement.keysWidth, 260);
        QVERIFY(!state.arrangement.showsInspector && !state.geometry.isEmpty());
    }

    void theCommandLogGivesWayWhenTheWindowIsMadeLow()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        const int foldedHeight = bottomHeight(user);
        user.clickTab("bottomTabs", "Commands");
        const int usualHeight = bottomHeight(user);
        QVERIFY(foldedHeight < 45 && usualHeight > 80);
        user.window().resize(1024, 640);
        AWAIT(bottomHeight(user) < usualHeight - 30);
        user.window().resize(1440, 900);
        AWAIT_EQUAL(bottomHeight(user), usualHeight);
        user.click("foldBottom");
        AWAIT_EQUAL(bottomHeight(user), foldedHeight);
    }

    void theShopsButtonsStayInTheMenuBarOfANarrowWindow()
    {
        WindowDriver user;
        user.connections().openPractice();
        AWAIT_TEXT(user.text("clock"), "Server time");
        const QWidget* pause = user.find("pauseTraffic");
        const QWidget* menus = user.window().menuWidget();
        QVERIFY(!menus->isAncestorOf(pause));
        user.window().resize(1024, 640);
        AWAIT(menus->isAncestorOf(pause));
        for (int turn = 0; turn < 20; ++turn) {
            QVERIFY(menus->isAncestorOf(pause) && pause->isVisible());
            QCoreApplication::processEvents();
        }
        user.window().resize(1440, 900);
        AWAIT(!menus->isAncestorOf(pause) && pause->isVisible());
    }

    void theClockTicksAndShowsAHandSettingAsOtherTimes()
    {
        TestServer server;
        WindowDriver user;
        openSmallShop(user, server);
        AWAIT_TEXT(user.text("clock"), "Server time");
        for (int tick = 0; tick < 2; ++tick) {
            const QString shown = user.text("clock");
            AWAIT(user.text("clock") != shown);
        }
        user.setNowManually("2026-12-20T10:00+01:00");
        QCOMPARE(user.text("clock"), "Clock set manually to 2026-12-20 09:00:00 UTC");
    }

    void panelsComeBackAsTheyWereLeft()
    {
        TestServer server;
        WindowState left;
        int usualWidth = 0;
        int width = 0;
        int height = 0;
        {
            WindowDriver user;
            openSmallShop(user, server);
            usualWidth = keysWidth(user);
            auto* rows = user.window().findChild<QSplitter*>();
            drag(rows->findChild<QSplitter*>()->handle(1), {40, 0});
            press(user, Qt::CTRL | Qt::Key_J);
            const int usualHeight = bottomHeight(user);
            drag(rows->handle(1), {0, -20});
            press(user, Qt::CTRL | Qt::SHIFT | Qt::Key_B);
            width = keysWidth(user);
            height = bottomHeight(user);
            QVERIFY(width > usualWidth + 30);
            QVERIFY(height > usualHeight + 10);
            left = stored(user.window().state());
        }
        WindowDriver user;
        user.window().resume(left);
        user.window().resize(1440, 900);
        openSmallShop(user, server);
        QCOMPARE(keysWidth(user), width);
        QCOMPARE(user.find<QTabBar>("bottomTabs")->currentIndex(), 2);
        user.clickTab("bottomTabs", "Console");
        QCOMPARE(bottomHeight(user), height);
        QVERIFY(!user.shows("inspector"));

        // Another connection has a workspace of its own.
        openSmallShop(user, server);
        QCOMPARE(keysWidth(user), width);

        runByPalette(user, "reset layout");
        QCOMPARE(keysWidth(user), usualWidth);
        QVERIFY(user.shows("inspector"));
    }

    void theKeyComesBackOnlyOnItsConnectionAndBehindTheOverview()
    {
        TestServer server;
        const QByteArray odd("z:\xff,@=\n");
        server.run("ZADD", "a", 1, "a");
        server.run("ZADD", odd, 1, "a");
        WindowDriver user;
        openSaved(user, server, "one");
        runByPalette(user, "z: history");
        const WindowState left = stored(user.window().state());

        user.window().resume(left);
        openSaved(user, server, "two");
        QCOMPARE(user.window().state().key, "");
        user.window().resume(left);
        openSaved(user, server, "one");
        QCOMPARE(user.window().state().key, odd);
        QCOMPARE(user.window().state().view, "overview");
    }

    void nonsenseInTheFileLeavesAUsableWindow()
    {
        TestServer server;
        WindowDriver user;
        QSettings file(settingsPath("window.ini"), QSettings::IniFormat);
        file.setValue("layout/keys_width", std::numeric_limits<int>::max());
        file.setValue("layout/inspector_width", "wide");
        file.setValue("layout/bottom_page", 99);
        file.setValue("layout/bottom_heights", QStringList{"99999", "-4"});
        user.window().resume(WindowSettings().state());
        user.window().resize(1440, 900);
        openSmallShop(user, server);
        QVERIFY(user.find("canvas")->visibleRegion().boundingRect().width() > 400);
        QVERIFY(bottomHeight(user) < 600);
        QCOMPARE(user.find<QTabBar>("bottomTabs")->currentIndex(), 0);
    }
};

SCORELINE_TEST(LayoutTest);

} // namespace scoreline

#include "layout_test.moc"
