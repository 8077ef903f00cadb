#include "models/base/store/locations.h"
#include "models/health/capacity/plan_store.h"
#include "models/history/sample_store.h"
#include "models/training/practice/shop_data_generator.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/charts/history_chart.h"
#include "ui/panels/keys/sparklines.h"
#include "ui/views/history/shape_lane.h"

#include <QLabel>

namespace scoreline {

using namespace history;
using namespace health;
using namespace training;
using namespace views;
using namespace panels;
using namespace std::chrono_literals;

class HistoryViewTest : public QObject {
    Q_OBJECT

private:
    /// Half an hour in which a backlog grows by ten a minute.
    void storeABacklog() const
    {
        SampleStore store(SampleStore::defaultPath(), m_app.endpoint.address());
        const Instant start = std::chrono::floor<std::chrono::seconds>(localNow()) - 31min;
        for (qint64 minute = 0; minute <= 30; ++minute) {
            const Sample sample{.time = start + minute * 1min,
                                .members = 10 * minute + 1,
                                .interval = 1min,
                                .overdue = 10 * minute};
            const Shape shape{.time = sample.time,
                              .start = ScoreCodec().scoreOf(start),
                              .step = 60'000,
                              .counts = QList<qint64>(minute, 10) << 1,
                              .past = 10 * minute};
            must(store.record({.readings = {{.key = "shop:scheduler", .sample = sample, .shape = shape}}}));
        }
    }

    void open(const QString& view)
    {
        m_user->open(m_app, {}, "shop:scheduler", view);
        QVERIFY(waitUntil([&] { return m_user->shows("charts") && m_user->window().isSettled(); }));
        if (view == "history") {
            m_user->choose("historyScope", "This key");
            QVERIFY(waitUntil([&] { return m_user->window().isSettled(); }));
        }
    }

    HistoryChart& chart(const QString& name) { return *m_user->find<HistoryChart>(name + "Chart"); }

    void drag(const QString& name, double from, double to)
    {
        QWidget* plot = chart(name).plotWidget();
        const auto at = [&](double share) {
            return QPoint(qRound(plot->width() * share), plot->height() / 2);
        };
        QTest::mousePress(plot, Qt::LeftButton, {}, at(from));
        QTest::mouseMove(plot, at(to));
        QTest::mouseRelease(plot, Qt::LeftButton, {}, at(to));
    }

    QString exported(const QString& entry, const QString& name)
    {
        m_user->choose("exportHistory", entry);
        QString path = m_user->chooseFile(name);
        waitUntil([&] { return m_user->text("notice").contains(name); });
        return path;
    }

    std::optional<Shape> shapeInLane(qsizetype lane)
    {
        return dynamic_cast<ShapeLane&>(*m_user->canvas().scene().lanes.at(lane)).shape();
    }

    TestServer m_server;
    Login m_app = m_server.addUser("app", QString("~shop:* ") + typicalAppRules);
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_user.emplace();
        const qint64 now = localNow().time_since_epoch() / 1ms;
        m_server.run("ZADD", "shop:scheduler", now - 60'000, "late", now + 600'000, "later");
        m_server.run("ZADD", "shop:other", 1, "a", 2, "b", 3, "c");
    }

    void cleanup() { m_user.reset(); }

    void watchingAddsMeasuresOverlaysAndSparklines()
    {
        open("history");
        m_user->choose("measures", "Server memory");
        AWAIT_EQUAL(m_user->text("serverChart"), "Server memory: only for a watched key");
        m_user->choose("watch", "Watch shop:*");
        AWAIT_EQUAL(m_user->text("serverChart"), "Server memory: unknown: needs +info");
        m_user->choose("measures", "Choose automatically");
        AWAIT_EQUAL(m_user->text("overdueChart"), "Overdue: 1");

        m_user->choose("overlay", "shop:other");
        AWAIT_EQUAL(chart("members").chartData().lines.size(), 2);
        QCOMPARE(chart("members").chartData().lines.last().stretches.last().last().value, 3);
        QVERIFY(m_user->keyTree() != nullptr);
        AWAIT(!m_user->window().findChild<Sparklines*>()->of("shop:other").isEmpty());
        VERIFY_CONTAINS(contentOf(exported("Samples", "both.csv")), "\n\"shop:other\",");
        QVERIFY(QImage(exported("Charts", "both.png")).width() > chart("members").width() * 2);

        m_user->choose("watch", "Unwatch shop:*");
        AWAIT_TEXT(m_user->text("inspector"), "sampled only while it is open");
    }

    void chartsShareZoomAndCrosshair()
    {
        storeABacklog();
        open("history");
        VERIFY_CONTAINS(m_user->text("banner"), "Up to 300 were overdue.");
        const auto shown = [&](const QString& name) {
            return chart(name).chartData().to - chart(name).chartData().from;
        };
        // The backlog fills the second half of the hour.
        drag("members", 0.7, 0.8);
        QVERIFY(shown("members") > 4min && shown("members") < 10min);
        QCOMPARE(chart("overdue").chartData().from, chart("members").chartData().from);
        QCOMPARE(shown("overdue"), shown("members"));
        m_user->click("span7d");
        AWAIT(shown("overdue") == 7 * 24h);
        m_user->click("span1h");
        AWAIT(shown("overdue") == 1h);
        drag("members", 0.75, 0.75);
        const int members = chart("members").readOut().section(' ', 0, 0).toInt();
        QVERIFY(members > 100);
        QCOMPARE(chart("overdue").readOut().section(' ', 0, 0).toInt(), members - 1);
    }

    void draggingShowsTheBacklogForm()
    {
        storeABacklog();
        open("look-back");
        AWAIT_TEXT(m_user->text("banner"), "it held 1 member, 0 overdue. Now it holds 2 members, 1 overdue.");
        drag("members", 0.6, 0.76);
        const Shape then = shapeInLane(0).value_or(Shape());
        QVERIFY(then.past > 100 && then.past < 200);
        QVERIFY(m_user->canvas().scene().view.contains(then.now().value_or(0)));
        QTest::keyClick(m_user->find("charts"), Qt::Key_Right);
        QCOMPARE(shapeInLane(0).value_or(Shape()).past, then.past + 10);
        QTest::keyClick(m_user->find("charts"), Qt::Key_End);
        VERIFY_CONTAINS(m_user->text("banner"), "301 members, 300 overdue");
        QCOMPARE(shapeInLane(1).value_or(Shape()).members(), 2);
    }

    void unwatchedKeyHasNoPast()
    {
        open("look-back");
        AWAIT_TEXT(m_user->text("banner"), "has no snapshots to show");
        QVERIFY(!shapeInLane(0));
        m_user->choose("watch", "Watch this key");
        AWAIT_TEXT(m_user->text("banner"), "it held 2 members, 1 overdue.");
    }

    void practiceShopIsWatched()
    {
        m_user->window().openWith(shop::scheduler, "look-back");
        m_user->connections().openPractice();
        AWAIT_TEXT(m_user->text("banner"), "ago, it held");
        QVERIFY(!QFile::exists(SampleStore::defaultPath()));
    }

    void aMaximumFromThePlansIsDrawnUnlessThePatternHasOne()
    {
        must(writeJsonFile(PlanStore::defaultPath(), planFormat, {{"shop:*", {{Figure::MaxMembers, 12}}}}));
        m_user->window().resize(1440, 900);
        for (const char* view : {"history", "look-back", "sweep"}) {
            open(view);
            AWAIT_EQUAL(chart("members").chartData().plannedMaximum, std::optional<qint64>(12));
        }
        must(m_user->connections().session()->patterns.choose(
            "shop:scheduler", [](Pattern& pattern) { pattern.maxMembers = 9; }));
        AWAIT_EQUAL(chart("members").chartData().plannedMaximum, std::optional<qint64>(9));
    }

    void chartsLineUpAndCutNoWordsOff()
    {
        m_user->window().resize(1024, 640);
        open("history");
        for (const char* measure : {"Overdue", "Reply"}) {
            m_user->choose("measures", measure);
        }
        const auto timeUnderPointer = [&](const QString& name) {
            Instant time;
            const QObject listener;
            connect(&chart(name), &HistoryChart::pressed, &listener,
                    [&](Instant pressed) { time = pressed; });
            QTest::mouseClick(chart(name).plotWidget(), Qt::LeftButton, {}, {90, 40});
            return time;
        };
        AWAIT_TEXT(m_user->text("memoryChart"), " B");
        // Of the 60 s that are shown, this is under three pixels.
        AWAIT(std::chrono::abs(timeUnderPointer("members") - timeUnderPointer("memory")) < 800ms);
        AWAIT_TEXT(m_user->text("replyChart"), "only for a watched key");
        for (const QLabel* label : chart("reply").findChildren<QLabel*>()) {
            AWAIT(label->fontMetrics().horizontalAdvance(label->text()) <= label->width());
        }
    }

    void aGapsLabelLeavesRoomForThatOfARestart()
    {
        const Instant start = localNow();
        HistoryChart gappy(Measure::Members);
        gappy.resize(500, 300);
        gappy.show();
        gappy.plot(QList<Sample>{{.time = start, .interval = 2s}, {.time = start + 1h, .interval = 2s}}, {},
                   start, start + 1h);
        QWidget* plot = gappy.plotWidget();
        // Text is what makes a strip of the shaded gap uneven.
        const auto hasText = [&](int top, int bottom) {
            const QImage strip = plot->grab({plot->width() / 2, top, 40, bottom - top}).toImage();
            return strip != strip.mirrored(true, false);
        };
        AWAIT(hasText(0, plot->height() / 2));
        QVERIFY(!hasText(plot->height() / 2, plot->height() - 25));
    }

    void damagedFileIsToldOf()
    {
        makePrivateFolderFor(SampleStore::defaultPath());
        writeFile(SampleStore::defaultPath(), QByteArray(5000, 'x'));
        open("history");
        AWAIT_TEXT(m_user->text("notice"), "history.sqlite.damaged-");
        AWAIT_EQUAL(m_user->text("membersChart"), "Members: 2");
    }

    void newerFileStillGivesLiveCharts()
    {
        must(Sql(SampleStore::defaultPath(), {}).run("PRAGMA user_version = 99"));
        open("history");
        AWAIT_TEXT(m_user->text("inspector"), "newer Scoreline");
        AWAIT_EQUAL(m_user->text("membersChart"), "Members: 2");
    }
};

SCORELINE_TEST(HistoryViewTest);

} // namespace scoreline

#include "history_view_test.moc"
