#include "models/training/labs/lab_file.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_recording.h"
#include "tests/ui/support/window_driver.h"

#include <QCheckBox>
#include <QSlider>

namespace scoreline {

using namespace training;

class TraceViewTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "RESETSTAT");
    }

    void aRaceIsRecordedNamedAndSteppedThrough()
    {
        WindowDriver driver;
        m_server.run("ZADD", "app:api:ann", 1, "old");
        driver.open(m_server.adminLogin(), {}, "app:api:ann", "trace");
        driver.click("record");
        QVERIFY(driver.shows("recordingTime") && !hasMonitored());
        startRecording(driver);
        runRacingProgram(m_server.adminLogin(), "racy_limiter");
        driver.click("stop");

        AWAIT(driver.shows("backToLive"));
        AWAIT_TEXT(driver.text("banner"),
                   "Two clients both counted 4 and both added a request. This happened 3 times");
        AWAIT_EQUAL(driver.column("steps", 4).join(u' ').section("; ", -1), QString("now 6"));
        AWAIT_TEXT(driver.text("inspector"), "just written by api-");
        AWAIT_EQUAL(driver.canvas().scene().lanes.size(), 3);
        QVERIFY(!m_server.run("CLIENT", "LIST").bytes.contains(" flags=O "));
        Replay& replay = *driver.connections().source().playback->replay();
        replay.moveTo(replay.time() + std::chrono::microseconds(1));
        AWAIT_TEXT(driver.text("inspector"), "1 µs ago, api-");

        driver.clickTab("views", "Timeline");
        AWAIT_TEXT(driver.text("banner"), "6 members");
        driver.click("stepBack");
        AWAIT_TEXT(driver.text("banner"), "5 members");
        QCOMPARE(driver.connections().session()->clock.runningTime(), replay.trace().steps.row(16).time);
        QTest::keyClick(driver.find("playhead"), Qt::Key_Home);
        AWAIT_EQUAL(driver.column("members", 1), QStringList{"old"});
        driver.click("play");
        AWAIT(replay.position() > 0);

        driver.click("backToLive");
        AWAIT_TEXT(driver.text("banner"), "6 members");
        driver.clickTab("views", "Trace");
        QVERIFY(driver.find("showRecording") != nullptr);

        QVERIFY(!driver.window().close());
        AWAIT_TEXT(driver.text("stakes"), "Your last recording is not saved");
        driver.click("cancel");
        driver.click("saveRecording");
        driver.chooseFile("kept.trace");
        AWAIT_TEXT(driver.text("notice"), "Saved as");
        QVERIFY(driver.window().close());
    }

    void whoKeepsRemovingThisMemberTakesThreeActions()
    {
        m_server.run("ZADD", "sessions", 5, "ann", 9, "bob");
        WindowDriver driver;
        driver.open(m_server.adminLogin(), {}, "sessions", "timeline");
        AWAIT_EQUAL(driver.column("members", 1).size(), 2);
        driver.clickRow("members", 0);
        driver.click("traceMember");
        startRecording(driver);

        Login login = m_server.adminLogin();
        login.clientName = "cleanup";
        TestSession cleanup(login);
        for (int round = 0; round < 4; ++round) {
            must(cleanup->client.callAll(
                {Command("ZREMRANGEBYSCORE", "sessions", 0, 6), Command("ZINCRBY", "sessions", 1, "bob")}));
            m_server.run("ZADD", "sessions", 5, "ann");
        }
        // Only to save the test 30 s.
        driver.click("stop");
        AWAIT(driver.shows("backToLive"));
        AWAIT_TEXT(driver.text("banner"), "cleanup removed ann 4 times, with ZREMRANGEBYSCORE.");
        AWAIT_EQUAL(driver.text("playPosition"), QString("step 8 of 8"));
    }

    void withoutMonitorTheRuleIsNamed()
    {
        WindowDriver driver;
        driver.open(m_server.addUser("app", QString("~* ") + typicalAppRules), {}, "k", "trace");
        driver.click("record");
        driver.type("recordingTime", "2h");
        driver.click("startRecording");
        driver.type("recordingTime", "1s");
        driver.click("startRecording");
        AWAIT_TEXT(driver.text("notice"), "+monitor");
        QVERIFY(!hasMonitored());
    }

    void aSavedFileOpensWithoutAConnectionAndIsReadOnly()
    {
        WindowDriver driver;
        driver.connections().openRecording(RecordingFile{sourcePath("tests/fixtures/racy-limiter.trace")});
        AWAIT_TEXT(driver.text("banner"), "so 6 were allowed at a limit of 5");
        QVERIFY(!driver.shows("backToLive") && !driver.shows("record"));
        QVERIFY(!driver.connections().source().hasUnsavedRecording());
        driver.click("saveRecording");
        const QString copy = driver.chooseFile("copy.trace");
        AWAIT_TEXT(driver.text("notice"), "Saved as");
        QCOMPARE(contentOf(copy), contentOf(sourcePath("tests/fixtures/racy-limiter.trace")));

        driver.clickTab("views", "Rate window");
        AWAIT_TEXT(driver.text("banner"), "6 of 5 used");
        QTest::keyClick(driver.find("playhead"), Qt::Key_Home);
        AWAIT(!driver.text("banner").contains("6 of 5"));
        driver.connections().session()->client.setReadOnly(false);
        QCOMPARE(errorKindOf(driver.connections().session()->client.call(Command("DEL", "app:api:ann"))),
                 ErrorKind::ReadOnly);

        driver.clickTab("views", "Trace");
        driver.click("openRecording");
        driver.chooseFile(writeFile(driver.home() + "/bad.trace", "no recording"));
        AWAIT_TEXT(driver.text("statePanel"), "is not a Scoreline recording");
    }

    void theShopsRacesAreBothFoundAndItsOwnTrafficIsNot()
    {
        WindowDriver driver;
        driver.window().openWith({}, "trace");
        driver.connections().openPractice();
        driver.find<QCheckBox>("shopRaces")->click();
        const Login admin = driver.connections().source().publicLogins().last();
        TestRecording recording(admin,
                                {.choice = {.keys = {shop::scheduler}, .globs = {"atlasmart:demo:ra*"}}});
        TestSession watcher(admin);
        AWAIT(must(watcher->client.call(Command("ZSCORE", shop::racyQueue, "email:10"))).score().has_value());
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(mapped(replay->findings(),
                        [&](const TraceFinding& finding) {
                            return faultId(finding.fault) + u' ' + replay->trace().keys[finding.key].name;
                        }),
                 (QList<QString>{QString("limiter-race ") + shop::racyLimiter,
                                 QString("double-claim ") + shop::racyQueue}));
    }

    void aLabOnARaceShowsItsTrace()
    {
        WindowDriver driver;
        driver.connections().openPractice();
        driver.window().openLab(must(findLab("atomic-limiter")));
        AWAIT(driver.shows("record") && driver.window().isSettled());
        driver.click("labChoice2");
        AWAIT_TEXT(driver.text("banner"), "were allowed at a limit of 5");
        QVERIFY(driver.connections().source().isGuided);
    }

private:
    bool hasMonitored()
    {
        return m_server.run("INFO", "commandstats").bytes.contains("cmdstat_monitor:calls=1");
    }

    void startRecording(WindowDriver& driver)
    {
        driver.click("startRecording");
        AWAIT_TEXT(driver.text("banner"), "left");
    }

    TestServer m_server;
};

SCORELINE_TEST(TraceViewTest);

} // namespace scoreline

#include "trace_view_test.moc"
