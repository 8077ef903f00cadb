#include "tests/ui/support/window_driver.h"
#include "ui/panels/keys/key_tree_model.h"

#include <QAbstractItemModelTester>
#include <QTreeView>

#include <span>

namespace scoreline {

class TimelineTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    /// The members m0, m1, … with the scores 0, 1, …
    void openCounting(int members)
    {
        m_server->run("EVAL", "for n = 0, ARGV[1] - 1 do redis.call('ZADD', KEYS[1], n, 'm' .. n) end", 1,
                      "counting", members);
        m_user->open(m_server->adminLogin(), {}, "counting");
        AWAIT(m_user->window().isSettled() && !m_user->column("members", 1).isEmpty());
    }

    ScoreRange view() { return m_user->canvas().scene().view; }

    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton)
    {
        QTest::mousePress(&m_user->canvas(), button, {}, from);
        QTest::mouseMove(&m_user->canvas(), to);
        QTest::mouseRelease(&m_user->canvas(), button, {}, to);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void sidekiqsScheduleShowsItsTrueDates()
    {
        m_server->loadFixture("sidekiq.resp");
        m_user->open(m_server->adminLogin(), {}, "schedule");
        AWAIT_EQUAL(m_user->column("members", 2),
                    QStringList{"2026-12-20 09:00:05.000", "2026-12-20 09:01:00.000",
                                "2026-12-20 09:01:00.000", "2026-12-20 09:15:00.250",
                                "2026-12-20 10:00:00.000", "2026-12-21 09:00:00.000",
                                "2027-01-19 09:00:00.000"});
        m_user->clickRow("members", 3);
        AWAIT_TEXT(m_user->text("inspector"), "\"café ☕\"");
        const QStringList labels =
            m_user->column("members", 1).replaceInStrings(QRegularExpression(" · .*"), "");
        QCOMPARE(QSet<QString>(labels.begin(), labels.end()).size(), 7);
        QVERIFY2(labels[3].contains(QRegularExpression(R"(^\w+ [0-9a-f]{8}$)")), qPrintable(labels[3]));
        QVERIFY(m_user->text("inspector").startsWith(labels[3]));
    }

    void wheelZoomsAboutThePointer()
    {
        openCounting(1000);
        const double before = view().width();
        const QPointF pointer = m_user->pointAt(250);
        const double under = m_user->canvas().scene().scale().scoreAt(pointer.x());
        QWheelEvent turn(pointer, pointer, {}, {0, 360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&m_user->canvas(), &turn);
        QVERIFY(view().width() < before / 2);
        QCOMPARE(m_user->canvas().scene().scale().scoreAt(pointer.x()), under);
        QTest::keyClick(&m_user->canvas(), Qt::Key_F);
        QCOMPARE(view().width(), before);
    }

    void draggingPansOrSelects()
    {
        openCounting(1000);
        drag(m_user->pointAt(400), m_user->pointAt(600));
        const ScoreRange selected = m_user->canvas().scene().selection.value();
        QVERIFY(std::abs(selected.from - 400) < 2 && std::abs(selected.to - 600) < 2);
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "m" + QString::number(std::ceil(selected.from)));
        QTest::keyClick(&m_user->canvas(), Qt::Key_Escape);
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "m0");

        const double start = view().from;
        drag(m_user->pointAt(600), m_user->pointAt(400), Qt::MiddleButton);
        QVERIFY(std::abs(view().from - start - 200) < 3);
    }

    void aSelectionDoesNotDimWhatLiesOutOfSight()
    {
        openCounting(1000);
        drag(m_user->pointAt(600), m_user->pointAt(400), Qt::MiddleButton);
        const QRect caption(m_user->canvas().scene().plot().topLeft().toPoint() + QPoint(8, 6),
                            QSize(70, 12));
        const auto darkest = [&] {
            const QImage image =
                m_user->canvas().grab(caption).toImage().convertToFormat(QImage::Format_Grayscale8);
            int least = 255;
            for (int y = 0; y < image.height(); ++y) {
                least = std::min<int>(least,
                                      std::ranges::min(std::span(image.constScanLine(y),
                                                                 static_cast<std::size_t>(image.width()))));
            }
            return least;
        };
        AWAIT(m_user->window().isSettled() && darkest() < 140);
        drag(m_user->pointAt(700), m_user->pointAt(800));
        QVERIFY(m_user->canvas().scene().selection);
        QVERIFY2(darkest() < 140, qPrintable(QString::number(darkest())));
    }

    void clickingAMarkChoosesItsMember()
    {
        openCounting(5);
        const QPointF mark = m_user->canvas().scene().placeOf({0, {"m3", 3}});
        QTest::mouseClick(&m_user->canvas(), Qt::LeftButton, {}, mark.toPoint());
        AWAIT_TEXT(m_user->text("inspector"), "m3\nPosition\nScore: 3\nRank: 3");
    }

    void nowIsDraggedOnAPlainKey()
    {
        openCounting(101);
        m_user->setNowManually("20");
        const int axisY = 14;
        drag({m_user->pointAt(20).x(), axisY}, {m_user->pointAt(70.5).x(), axisY});
        AWAIT_TEXT(m_user->text("banner"), "71 up to now, 30 in the future.");
    }

    void followsNowUntilPanned()
    {
        const qint64 now = m_server->run("TIME").at(0).bytes.toLongLong();
        m_server->run("ZADD", "live", now - 20, "past", now + 60, "future");
        m_user->open(m_server->adminLogin(), {}, "live");
        AWAIT_EQUAL(m_user->text("follow"), "Following now");
        const double start = view().from;
        AWAIT(view().from > start);
        QTest::keyClick(&m_user->canvas(), Qt::Key_A);
        QCOMPARE(m_user->text("follow"), "Follow now");
    }

    void aLargeSetIsNeverReadWhole()
    {
        openCounting(200'000);
        QTest::keyClick(m_user->find("members")->findChild<QTreeView*>(), Qt::Key_End);
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 199,999");
        m_user->click("highestFirst");
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "m199999");
        // The members' names alone are 1.3 MB.
        const QString stats = m_server->run("INFO", "stats").bytes;
        const qint64 sent =
            QRegularExpression(R"(total_net_output_bytes:(\d+))").match(stats).captured(1).toLongLong();
        QVERIFY2(sent > 0 && sent < 200'000, qPrintable(QString::number(sent)));
    }

    void arrivalsAndDeparturesAreMarked()
    {
        openCounting(5);
        const auto& lane = dynamic_cast<const DensityLane&>(*m_user->canvas().scene().lanes.first());
        m_server->run("EVAL", "redis.call('ZADD', KEYS[1], 2.5, 'new') redis.call('ZREM', KEYS[1], 'm1')", 1,
                      "counting");
        AWAIT(lane.isAnimating());
        QCOMPARE(lane.changes().arrived, (QList<Member>{{"new", 2.5}}));
        QCOMPARE(lane.changes().departed, (QList<Member>{{"m1", 1}}));
    }

    void aPausedOrHiddenViewCountsNothing()
    {
        openCounting(1000);
        qint64 counts = 0;
        qint64 samples = 0;
        // A batch is logged when its reply comes, so one from just before may still be on its way.
        Instant since;
        const QObject listener;
        connect(&m_user->connections().session()->client.log(), &CommandLog::recorded, &listener,
                [&](const LoggedBatch& batch) {
                    for (const LoggedCommand& entry : batch.commands) {
                        counts += entry.command.name() == "ZCOUNT" && batch.sentAt > since ? 1 : 0;
                        samples += entry.command.name() == "MEMORY USAGE" ? 1 : 0;
                    }
                });
        // Two of the history's samples span two of the view's refreshes.
        const auto countsMeanwhile = [&] {
            waitUntil([&] { return m_user->window().isSettled(); });
            counts = samples = 0;
            since = localNow();
            return waitUntil([&] { return samples >= 2; }) ? counts : -1;
        };
        m_user->choose("picture", "Pause");
        QCOMPARE(countsMeanwhile(), 0);
        m_user->click("resume");
        QVERIFY(countsMeanwhile() > 0);
        m_user->clickTab("views", "History");
        QCOMPARE(countsMeanwhile(), 0);
    }

    void oddScoresAndBytesAreShown()
    {
        const QByteArray key("a\xfe\0b", 4);
        m_server->run("ZADD", key, "-inf", "\x80\x01", 250'000'000'070'000, "", "inf",
                      QByteArray(5'000'000, 'x'));
        m_user->open(m_server->adminLogin(), {}, key);
        AWAIT_EQUAL(m_user->column("members", 4), QStringList{"-inf", "250000000070000", "inf"});
        QCOMPARE(m_user->text("keyName"), R"(a\xfe\x00b)");
        QCOMPARE(m_user->column("members", 1).first(2), (QStringList{R"(\x80\x01)", "(empty)"}));
        m_user->clickRow("members", 2);
        AWAIT_TEXT(m_user->text("inspector"), "text, first 16.0 KiB of 4.8 MiB");
    }

    void theKeyTreeFollowsTheServer()
    {
        openCounting(1);
        const QAbstractItemModelTester tester(m_user->keyTree()->model());
        m_server->run("ZADD", "a:user10", 1, "x");
        m_server->run("ZADD", "a:user2", 1, "x", 2, "y");
        AWAIT_EQUAL(m_user->keyRows(), QStringList{"counting 1", "a 2 keys", "user2 2", "user10 1"});
        m_server->run("DEL", "a:user2");
        AWAIT_EQUAL(m_user->keyRows(), QStringList{"a:user10 1", "counting 1"});
        QCOMPARE(m_user->text("keyName"), "counting");
    }
};

SCORELINE_TEST(TimelineTest);

} // namespace scoreline

#include "timeline_test.moc"
