#include "tests/support/checks.h"
#include "ui/kit/charts/chart_canvas.h"

#include <QGraphicsTextItem>
#include <QRandomGenerator>

#include <cmath>

namespace scoreline {

using namespace history;
using namespace std::chrono_literals;

/// What a chart paints, read from its pixels. Its axes run to 100 s and to 100.
class ChartCanvasTest : public QObject {
    Q_OBJECT

    static Stretch level(qint64 value, Duration from, Duration to)
    {
        return {{Instant(from), value}, {Instant(to), value}};
    }

    void paint(const QList<ChartLine>& lines, const QList<Mark>& marks = {},
               std::optional<qint64> plannedMaximum = {})
    {
        ChartCanvas canvas(Measure::Members);
        canvas.resize(400, 200);
        canvas.show();
        canvas.plot({.from = Instant(),
                     .to = Instant(100s),
                     .lines = lines,
                     .ticks = {{0, "0"}, {100, "100"}},
                     .marks = marks,
                     .plannedMaximum = plannedMaximum});
        QCoreApplication::processEvents();
        // The gaps must follow a change of size without a new plot.
        canvas.resize(700, 300);
        QCoreApplication::processEvents();
        m_image = QImage(canvas.size(), QImage::Format_RGB32);
        m_image.fill(themeColour(Colour::Panel));
        canvas.QWidget::render(&m_image);
        m_plot = canvas.chart()->plotArea();
    }

    [[nodiscard]] QPoint placeOf(double second, double value) const
    {
        return QPointF(m_plot.left() + m_plot.width() * second / 100,
                       m_plot.bottom() - m_plot.height() * value / 100)
            .toPoint();
    }

    /// Within two pixels above or below, because a line's edges are smoothed.
    [[nodiscard]] bool isInked(double second, double value, Colour colour) const
    {
        const QColor wanted = themeColour(colour);
        return std::ranges::any_of(std::array{-2, -1, 0, 1, 2}, [&](int offset) {
            const QColor seen = m_image.pixelColor(placeOf(second, value) + QPoint(0, offset));
            return std::abs(seen.red() - wanted.red()) + std::abs(seen.green() - wanted.green()) +
                       std::abs(seen.blue() - wanted.blue()) <
                   170;
        });
    }

    [[nodiscard]] int inkedSeconds(int first, int last, double value, Colour colour) const
    {
        int count = 0;
        for (int second = first; second <= last; ++second) {
            count += isInked(second, value, colour) ? 1 : 0;
        }
        return count;
    }

    QImage m_image;
    QRectF m_plot;

private slots:
    void aLineRunsThroughItsSamples()
    {
        paint({{Colour::Accent, {{{Instant(0s), 20}, {Instant(50s), 70}, {Instant(100s), 20}}}}});
        QVERIFY(isInked(25, 45, Colour::Accent));
        QVERIFY(isInked(75, 45, Colour::Accent));
        QVERIFY(!isInked(50, 45, Colour::Accent));
    }

    void aGapIsShadedAndNotBridged()
    {
        paint({{Colour::Accent, {level(50, 0s, 30s), level(50, 60s, 100s)}}});
        QVERIFY(isInked(15, 50, Colour::Accent));
        QVERIFY(isInked(80, 50, Colour::Accent));
        QVERIFY(!isInked(45, 50, Colour::Accent));
        QVERIFY(m_image.pixel(placeOf(45, 70)) != m_image.pixel(placeOf(15, 70)));
    }

    void aLoneSampleIsADot()
    {
        paint({{Colour::Accent, {{{Instant(40s), 60}}}}});
        QVERIFY(isInked(40, 60, Colour::Accent));
        QVERIFY(!isInked(42, 60, Colour::Accent));
    }

    void aDotAtTheEdgeIsWhole()
    {
        paint({{Colour::Accent, {{{Instant(0s), 60}}}}});
        QVERIFY(isInked(-0.3, 60, Colour::Accent));
    }

    void aJumpAcrossAShortGapLeavesNoTrace()
    {
        // From a tenth of a pixel to six pixels.
        for (Duration gap = 15ms; gap < 1s; gap += 45ms) {
            paint({{Colour::Accent, {level(10, 0s, 50s), level(90, 50s + gap, 100s)}}});
            for (int tenth = 490; tenth < 520; ++tenth) {
                for (const double value : {16, 50, 84}) {
                    QVERIFY(!isInked(tenth / 10.0, value, Colour::Accent));
                }
            }
        }
    }

    void aPeakBesideAShortGapIsShown()
    {
        paint({{Colour::Accent,
                {level(10, 0s, 49900ms) << SeriesPoint{Instant(50s), 80}, level(10, 50100ms, 100s)}}});
        QVERIFY(isInked(50, 80, Colour::Accent));
    }

    void aMarksLabelDoesNotHideTheLine()
    {
        paint({{Colour::Accent, {level(6, 0s, 100s)}}}, {{.time = Instant(50500ms), .kind = Mark::restart}});
        QCOMPARE(inkedSeconds(1, 99, 6, Colour::Accent), 99);
    }

    void thePlannedMaximumShowsOnAGridLine()
    {
        paint({{Colour::Accent, {level(20, 0s, 100s)}}}, {}, 100);
        QVERIFY(inkedSeconds(30, 99, 100, Colour::Danger) > 20);
    }

    void eachLineHasGapsOfItsOwn()
    {
        paint({{Colour::Accent, {level(20, 0s, 30s), level(20, 60s, 100s)}},
               {Colour::Danger, {level(70, 0s, 65s), level(70, 90s, 100s)}}});
        QVERIFY(inkedSeconds(35, 55, 70, Colour::Danger) > 5);
        QCOMPARE(inkedSeconds(66, 89, 70, Colour::Danger), 0);
        QCOMPARE(inkedSeconds(66, 89, 20, Colour::Accent), 24);
    }

    void aLineIsOneSeriesWhateverItsGaps()
    {
        ChartCanvas canvas(Measure::Members);
        canvas.resize(700, 300);
        const auto plot = [&](const QList<ChartLine>& lines) {
            canvas.plot({.to = Instant(100s), .lines = lines, .ticks = {{0, "0"}, {100, "100"}}});
            return canvas.chart()->series();
        };
        const ChartLine whole{Colour::Accent, {level(1, 0s, 90s)}};
        ChartLine broken;
        for (Duration start = 0s; start < 100s; start += 2s) {
            broken.stretches.append(level(2, start, start + 1s));
        }
        const QList<QAbstractSeries*> first = plot({whole});
        QCOMPARE(first.size(), 1);
        QCOMPARE(plot({broken}), first);
        QCOMPARE(plot({broken, whole}).size(), 2);
        QCOMPARE(plot({whole}), first);
    }

    void theTimeAxisAlwaysHasALabel()
    {
        ChartCanvas canvas(Measure::Members);
        canvas.show();
        QRandomGenerator random(17);
        QStringList unlabelled;
        for (int round = 0; round < 300; ++round) {
            canvas.resize(random.bounded(160, 400), random.bounded(84, 200));
            const Instant to(std::chrono::seconds(random.bounded(1'700'000'000, 1'800'000'000)));
            const std::chrono::seconds span(std::llround(std::pow(10, 1 + random.bounded(6.5))));
            canvas.plot({.from = to - span, .to = to, .ticks = {{0, "0"}, {100, "100"}}});
            QCoreApplication::processEvents();
            if (std::ranges::none_of(canvas.scene()->items(), [&](const QGraphicsItem* item) {
                    return item->type() == QGraphicsTextItem::Type && item->isVisible() &&
                           item->sceneBoundingRect().top() >= canvas.chart()->plotArea().bottom();
                })) {
                unlabelled.append(
                    QString("%1 s in %2×%3").arg(span.count()).arg(canvas.width()).arg(canvas.height()));
            }
        }
        QVERIFY2(unlabelled.isEmpty(), qPrintable(unlabelled.join(", ")));
    }

    void aSecondLineIsDashed()
    {
        paint({{Colour::Accent, {level(20, 0s, 100s)}}, {Colour::Danger, {level(70, 0s, 100s)}}});
        QCOMPARE(inkedSeconds(1, 99, 20, Colour::Accent), 99);
        const int dashed = inkedSeconds(1, 99, 70, Colour::Danger);
        QVERIFY2(dashed > 40 && dashed < 95, qPrintable(QString::number(dashed)));
    }
};

SCORELINE_TEST(ChartCanvasTest);

} // namespace scoreline

#include "chart_canvas_test.moc"
