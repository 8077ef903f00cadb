#include "tests/support/checks.h"
#include "ui/kit/charts/chart_canvas.h"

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

    void paint(const QList<ChartLine>& lines)
    {
        ChartCanvas canvas(Measure::Members);
        canvas.resize(700, 300);
        canvas.show();
        canvas.plot(
            {.from = Instant(), .to = Instant(100s), .lines = lines, .ticks = {{0, "0"}, {100, "100"}}});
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

    void seriesAreReusedAndReleased()
    {
        ChartCanvas canvas(Measure::Members);
        canvas.resize(700, 300);
        const auto plot = [&](const QList<Stretch>& stretches) {
            canvas.plot({.to = Instant(100s),
                         .lines = {{Colour::Accent, stretches}},
                         .ticks = {{0, "0"}, {100, "100"}}});
            return canvas.chart()->series();
        };
        const QList<QAbstractSeries*> first = plot({level(1, 0s, 30s), level(1, 60s, 90s)});
        // One for each stretch, and one for the dots.
        QCOMPARE(first.size(), 3);
        QCOMPARE(plot({level(2, 5s, 35s), level(3, 65s, 95s)}), first);
        QCOMPARE(plot({level(2, 5s, 35s)}).size(), 2);
    }

    void aSecondLineIsDashed()
    {
        paint({{Colour::Accent, {level(20, 0s, 100s)}}, {Colour::Danger, {level(70, 0s, 100s)}}});
        int solid = 0;
        int dashed = 0;
        for (int second = 1; second < 100; ++second) {
            solid += isInked(second, 20, Colour::Accent) ? 1 : 0;
            dashed += isInked(second, 70, Colour::Danger) ? 1 : 0;
        }
        QCOMPARE(solid, 99);
        QVERIFY2(dashed > 40 && dashed < 95, qPrintable(QString::number(dashed)));
    }
};

SCORELINE_TEST(ChartCanvasTest);

} // namespace scoreline

#include "chart_canvas_test.moc"
