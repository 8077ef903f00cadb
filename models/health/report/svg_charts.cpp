#include "models/health/report/svg_charts.h"

#include "models/history/value_axis.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr double left = 76;
constexpr double right = 770;
constexpr double top = 18;
constexpr double bottom = 166;
constexpr int timeTicks = 6;
constexpr int valueSteps = 3;
constexpr qsizetype maxPoints = 1400;

QString number(double value)
{
    return QString::number(value, 'f', 1);
}

QString label(double x, double y, const char* anchor, const QString& text)
{
    return QStringLiteral("<text x=\"%1\" y=\"%2\" text-anchor=\"%3\" fill=\"#737d8c\">%4</text>\n")
        .arg(number(x), number(y), anchor, text.toHtmlEscaped());
}

QString rule(double x1, double y1, double x2, double y2, double opacity)
{
    return QStringLiteral("<path d=\"M%1 %2L%3 %4\" stroke=\"#737d8c\" stroke-opacity=\"%5\"/>\n")
        .arg(number(x1), number(y1), number(x2), number(y2), number(opacity));
}

struct Plot {
    [[nodiscard]] double xOf(double score) const
    {
        // Halve first, because the width of a range of plain numbers may overflow a double.
        const double width = range.to / 2 - range.from / 2;
        return left + (right - left) * (width > 0 ? (score / 2 - range.from / 2) / width : 0.5);
    }

    [[nodiscard]] double yOf(double value) const
    {
        return bottom - (bottom - top) * value / std::max(values.isEmpty() ? 0.0 : values.last().score, 1.0);
    }

    [[nodiscard]] QString framing(const QString& marks, const QString& title) const
    {
        QString svg = "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 800 192\" role=\"img\" "
                      "font-size=\"12\"><title>" +
                      title.toHtmlEscaped() + "</title>\n";
        for (const Tick& tick : values) {
            const double y = yOf(tick.score);
            svg += rule(left, y, right, y, 0.3) + label(left - 8, y + 4, "end", tick.label);
        }
        const QList<Tick> ticks = range.width() > 0 ? axisTicks(range, codec, timeTicks)
                                                    : QList<Tick>{{range.from, codec.pointText(range.from)}};
        for (const Tick& tick : ticks) {
            const double x = xOf(tick.score);
            svg += rule(x, bottom, x, bottom + 4, 1) + label(x, bottom + 18, "middle", tick.label);
        }
        return svg + marks + "</svg>\n";
    }

    ScoreRange range;
    ScoreCodec codec;
    QList<Tick> values;
};

} // namespace

QString histogramSvg(const Histogram& histogram, ScoreCodec codec, std::optional<double> now,
                     const QString& title)
{
    const qint64 tallest = *std::max_element(histogram.counts.begin(), histogram.counts.end());
    const Plot plot{{histogram.edges.first(), histogram.edges.last()},
                    codec,
                    valueTicks({Stretch{{Instant(), tallest}}}, Measure::Members, valueSteps)};
    QString marks;
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] > 0) {
            const double x = plot.xOf(histogram.edges[bin]);
            const double height =
                std::max(bottom - plot.yOf(static_cast<double>(histogram.counts[bin])), 1.5);
            marks +=
                QStringLiteral("<rect x=\"%1\" y=\"%2\" width=\"%3\" height=\"%4\" fill=\"#4a8fe7\"/>\n")
                    .arg(number(x), number(bottom - height),
                         number(std::max(plot.xOf(histogram.edges[bin + 1]) - x - 1, 4.0)), number(height));
        }
    }
    if (now && plot.range.contains(*now)) {
        const double x = plot.xOf(*now);
        marks += rule(x, top - 3, x, bottom, 1) + label(x, top - 7, "middle", tr("now"));
    }
    return plot.framing(marks, title);
}

QString historySvg(const QList<Sample>& samples, Measure measure, const QString& title)
{
    const QList<Stretch> stretches = seriesOf(samples, measure, maxPoints);
    if (stretches.isEmpty() || (stretches.size() == 1 && stretches.first().size() < 2)) {
        return {};
    }
    const ScoreCodec codec(Unit::Milliseconds);
    const Plot plot{{codec.scoreOf(samples.first().time), codec.scoreOf(samples.last().time)},
                    codec,
                    valueTicks(stretches, measure, valueSteps)};
    QString path;
    for (const Stretch& stretch : stretches) {
        QStringList points;
        for (const SeriesPoint& point : stretch) {
            points.append(number(plot.xOf(codec.scoreOf(point.time))) + u' ' +
                          number(plot.yOf(static_cast<double>(point.value))));
        }
        // The tiny final segment makes a lone sample show as a dot.
        path += u'M' + points.join(u'L') + "h0.1";
    }
    return plot.framing("<path class=\"series\" d=\"" + path +
                            "\" fill=\"none\" stroke=\"#4a8fe7\" stroke-width=\"2\" stroke-linecap=\"round\" "
                            "stroke-linejoin=\"round\"/>\n",
                        title);
}

} // namespace scoreline::health
