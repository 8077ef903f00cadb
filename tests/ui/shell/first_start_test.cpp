#include "models/training/practice/shop_data_generator.h"
#include "tests/support/test_paths.h"
#include "tests/ui/support/window_driver.h"

#include <QImage>
#include <QProcess>
#include <QScopeGuard>

namespace scoreline {

using namespace training;

class FirstStartTest : public QObject {
    Q_OBJECT

    static int runProgram(const QStringList& arguments)
    {
        QProcess program;
        program.start(programPath("scoreline"), arguments);
        return program.waitForFinished(60'000) && program.exitStatus() == QProcess::NormalExit
                   ? program.exitCode()
                   : -1;
    }

private slots:
    void opensOnAMovingTimeline()
    {
        WindowDriver user;
        user.connections().openPractice();
        AWAIT_TEXT(user.text("banner"), "overdue");
        QCOMPARE(user.text("keyName"), "atlasmart:demo:scheduler");
        QCOMPARE(user.text("mode"), "Writes allowed in atlasmart:*");
        QVERIFY(user.canvas().isFollowing());
        QCOMPARE(user.window().focusWidget(), user.find("keyFilter"));
        const QString doneAtFirst = user.canvas().scene().lanes[2]->subtitle();
        AWAIT(user.canvas().scene().lanes[2]->subtitle() != doneAtFirst);

        user.click("pauseTraffic");
        QCOMPARE(user.text("pauseTraffic"), "Resume traffic");
        Client admin(user.connections().source().publicLogins().constLast(), {.readOnly = false});
        must(admin.call(Command("UNLINK", shop::expiryIndex)));
        user.click("resetShop");
        AWAIT_EQUAL(must(admin.call(Command("ZCARD", shop::expiryIndex))).integer, 9000);

        AWAIT(user.window().isSettled());
        user.choose("workers", "2 practice workers");
        user.click("resetShop");
        AWAIT_TEXT(user.text("warning"), "The practice shop was not reset. 2 practice workers");
    }

    void withoutAServerProgramItSaysHowToGetOneAndConnectsElsewhere()
    {
        TestServer elsewhere;
        elsewhere.run("ZADD", "mine", 1, "a");
        const QByteArray path = qgetenv("PATH");
        const QByteArray chosen = qgetenv("SCORELINE_SERVER");
        const auto restore = qScopeGuard([&] {
            qputenv("PATH", path);
            qputenv("SCORELINE_SERVER", chosen);
        });
        WindowDriver user;
        qputenv("PATH", user.home().toUtf8());
        qunsetenv("SCORELINE_SERVER");
        user.connections().openPractice();
        AWAIT_TEXT(user.text("statePanel"), "sudo apt install redis-tools");
        user.click("firstWayOn");
        user.enter("url", "redis://admin:secret-of-the-admin@" + elsewhere.adminLogin().endpoint.address());
        AWAIT_TEXT(user.text("overviewContents"), " in db 0.");
    }

    void passwordThatNoKeychainGivesComesFromTheEnvironment()
    {
        TestServer server;
        const WindowDriver user;
        Profile profile = Profile::blank();
        profile.name = "staging";
        profile.endpoint = server.adminLogin().endpoint;
        profile.needs = {Secret::Password};
        QVERIFY(ProfileStore().save(profile));
        const auto hasScanned = [&] {
            return runProgram({"--profile", "staging", "--screenshot", user.home() + "/window.png"}) == 0 &&
                   server.run("INFO", "commandstats").bytes.contains("cmdstat_scan");
        };
        QVERIFY(!hasScanned());

        qputenv("REDISCLI_AUTH", server.adminLogin().password);
        const auto restore = qScopeGuard([] { qunsetenv("REDISCLI_AUTH"); });
        QVERIFY(hasScanned());
    }

    void screenshotSavesTheThemeAskedFor()
    {
        const QTemporaryDir folder;
        const QString file = folder.filePath("window.png");
        QCOMPARE(
            runProgram({"--theme", "dark", "--view", "sweep", "--size", "1024x640", "--screenshot", file}),
            0);
        const QImage dark(file);
        QCOMPARE(dark.size(), QSize(1024, 640));
        QCOMPARE(dark.pixelColor(2, 2), QColor(0x1b2029));
        // The columns of expired members are there, so it waited for the data.
        const auto* pixels = reinterpret_cast<const QRgb*>(dark.constBits());
        QVERIFY(std::count(pixels, pixels + qsizetype{dark.width()} * dark.height(), 0xfff2ae49) > 1000);
    }

    void screenshotAlsoSavesAWindowThatCannotConnect()
    {
        TestServer gone;
        gone.process().stop();
        const QTemporaryDir folder;
        const QString port = QString::number(gone.process().port());
        QCOMPARE(runProgram({"-p", port, "--screenshot", folder.filePath("down.png")}), 0);
        QCOMPARE(QImage(folder.filePath("down.png")).size(), QSize(1440, 900));
        QCOMPARE(runProgram({"-p", port, "--screenshot", folder.filePath("no/such/folder.png")}), 2);
        QCOMPARE(runProgram({"-p", port, "--view", "graph"}), 2);
    }
};

SCORELINE_TEST(FirstStartTest);

} // namespace scoreline

#include "first_start_test.moc"
