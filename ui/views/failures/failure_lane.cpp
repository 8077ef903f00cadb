#include "ui/views/failures/failure_lane.h"

#include "models/base/values/number_text.h"
#include "ui/kit/timeline/flat_fill.h"

#include <numeric>

namespace scoreline::views {

using namespace queues;

namespace {

constexpr std::array groupColours{Colour::Danger, Colour::Lease, Colour::Warning, Colour::Accent};
constexpr double failureColumnPixels = 5;
constexpr double roomForCaption = 18;

} // namespace

Colour colourOfGroup(qsizetype place)
{
    return place < std::ssize(groupColours) ? groupColours.at(static_cast<std::size_t>(place))
                                            : Colour::Faint;
}

void FailureLane::setGroups(const QList<const ErrorGroup*>& groups)
{
    m_series.clear();
    Series rest{tr("other errors"), Colour::Faint, m_chosen.has_value(), TimeCounts()};
    for (qsizetype place = 0; place < groups.size(); ++place) {
        const ErrorGroup& group = *groups[place];
        const bool isChosen = !group.isRest && m_chosen == group.error.key();
        if (isChosen || colourOfGroup(place) != Colour::Faint) {
            m_series.insert(isChosen ? 0 : m_series.size(), {group.title().left(60), colourOfGroup(place),
                                                             m_chosen && !isChosen, group.times});
        } else {
            rest.times.add(group.times);
        }
    }
    m_series.append(rest);
}

FailureLane::Columns FailureLane::columnsIn(const LaneFrame& frame) const
{
    const int wanted = std::max(static_cast<int>(frame.area.width() / failureColumnPixels), 1);
    Columns columns{emptyColumnsFor({.codec = frame.codec, .range = frame.scale.range, .columns = wanted})
                        .histogram.edges};
    QList<qint64> totals(columns.edges.size() - 1);
    for (const Series& series : m_series) {
        const Histogram counted = series.times.histogram(columns.edges);
        columns.counts << counted.counts;
        columns.earlier += counted.below;
        for (qsizetype column = 0; column < totals.size(); ++column) {
            const bool isEarlier = columns.edges[column + 1] <= frame.scale.range.from;
            columns.earlier += isEarlier ? counted.counts[column] : 0;
            totals[column] +=
                isEarlier || columns.edges[column] >= frame.scale.range.to ? 0 : counted.counts[column];
            columns.tallest = std::max(columns.tallest, totals[column]);
        }
    }
    return columns;
}

void FailureLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const Columns columns = columnsIn(frame);
    const double pixelsPerJob =
        (frame.area.height() - roomForCaption) / static_cast<double>(std::max<qint64>(columns.tallest, 4));
    for (qsizetype column = 0; column + 1 < columns.edges.size(); ++column) {
        const double left = std::max(frame.scale.xOf(columns.edges[column]), frame.area.left());
        const double width = frame.scale.xOf(columns.edges[column + 1]) - left;
        double bottom = frame.area.bottom();
        for (qsizetype index = 0; width > 0 && index < m_series.size(); ++index) {
            if (const qint64 count = columns.counts[index][column]; count > 0) {
                const double height = std::max(static_cast<double>(count) * pixelsPerJob, 2.0);
                bottom -= height;
                fillColumn(painter, QRectF(left, bottom, width - std::min(width * 0.25, 2.0), height),
                           blended(themeColour(m_series[index].colour), m_series[index].isDimmed ? 0.3 : 1));
            }
        }
    }
}

void FailureLane::paintCaptions(QPainter& painter, const LaneFrame& frame) const
{
    const Columns columns = columnsIn(frame);
    if (std::ranges::all_of(m_series, [](const Series& series) { return series.times.total() == 0; })) {
        return;
    }
    QString caption =
        tr("up to %1 per %2")
            .arg(countText(columns.tallest), frame.codec.lengthText(columns.edges[1] - columns.edges[0]));
    caption += columns.earlier > 0 ? " · " + tr("%1 earlier").arg(countText(columns.earlier)) : QString();
    drawLabel(painter, frame.area.topLeft() + QPointF(6, 10), Qt::AlignLeft, caption, Colour::Muted);
}

std::optional<Pick> FailureLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    const Columns columns = columnsIn(frame);
    const qsizetype column =
        std::ranges::upper_bound(columns.edges, frame.scale.scoreAt(point.x())) - columns.edges.begin() - 1;
    const QList<qint64> counts =
        mapped(columns.counts, [column](const QList<qint64>& series) { return series.value(column); });
    const auto most = std::ranges::max_element(counts);
    if (most == counts.end() || *most == 0) {
        return std::nullopt;
    }
    const ScoreRange range{columns.edges[column],
                           std::nextafter(columns.edges[column + 1], columns.edges[column])};
    return Pick{.range = range,
                .description =
                    tr("%1 from %2, mostly %3")
                        .arg(countText(std::reduce(counts.begin(), counts.end())),
                             exactText(range.from, frame.codec), m_series[most - counts.begin()].title)};
}

} // namespace scoreline::views
