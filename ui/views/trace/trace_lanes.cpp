#include "ui/views/trace/trace_lanes.h"

#include "models/base/values/number_text.h"

#include <algorithm>
#include <numeric>

namespace scoreline::views {

using namespace traces;

namespace {

constexpr double boxHeight = 19;
constexpr double rowPitch = 21;
constexpr double textInset = 7;
constexpr double maxBoxWidth = 190;
constexpr double minWidthForText = 34;

Colour colourOf(StepRow::Look look)
{
    const QList<Colour> colours{Colour::Muted, Colour::Accent, Colour::Lease, Colour::Warning, Colour::Muted};
    return colours[static_cast<qsizetype>(look)];
}

void paintProofSpan(QPainter& painter, const LaneFrame& frame, const TraceMarks& marks)
{
    if (marks.proofSpan) {
        const double left = frame.scale.xOf(marks.proofSpan->from) - 3;
        painter.fillRect(QRectF(left, frame.area.top() + 1, frame.scale.xOf(marks.proofSpan->to) + 3 - left,
                                frame.area.height() - 1),
                         themeColour(Colour::Danger, 0.07));
    }
}

Pick pickOfTime(QPointF point, const LaneFrame& frame, const QString& what = {})
{
    const double time = frame.scale.scoreAt(point.x());
    return {.member = Member{{}, time}, .description = what + exactText(time, frame.codec)};
}

} // namespace

void CommandLane::present(const TracePicture::ClientLane& lane, ScoreRange range)
{
    m_lane = lane;
    m_range = range;
}

bool CommandLane::isProof(const TracePicture::Box& box) const
{
    return std::ranges::any_of(m_marks.proof,
                               [&](qint64 step) { return step >= box.first && step <= box.last; });
}

/// A box starts at its time. It moves to a lower row if it would cover another, and cuts that one short if
/// there is none.
QList<QRectF> CommandLane::placeBoxes(const LaneFrame& frame) const
{
    const auto rows = std::max<qsizetype>(static_cast<qsizetype>((frame.area.height() - 3) / rowPitch), 1);
    QList<QRectF> places;
    QList<qsizetype> lastInRow;
    for (const TracePicture::Box& box : m_lane.boxes) {
        const double left = frame.scale.xOf(box.from);
        const auto rightEdge = [&](qsizetype index) { return places[index].right(); };
        auto place =
            std::ranges::find_if(lastInRow, [&](qsizetype index) { return rightEdge(index) + 2 <= left; });
        if (place == lastInRow.end() && lastInRow.size() < rows) {
            place = lastInRow.insert(lastInRow.cend(), 0);
        } else if (place == lastInRow.end()) {
            place = std::ranges::min_element(lastInRow);
            if (!isProof(m_lane.boxes[*place])) {
                places[*place].setRight(std::max(left - 1, places[*place].left() + 2));
            }
        }
        *place = places.size();
        const double width = std::max(std::min(labelWidth(box.text) + 2 * textInset, maxBoxWidth),
                                      frame.scale.xOf(box.to) - left);
        places.append({left, static_cast<double>(place - lastInRow.begin()) * rowPitch, width, boxHeight});
    }
    const double top =
        std::round(frame.area.center().y() - static_cast<double>(lastInRow.size()) * rowPitch / 2) + 1;
    return mapped(places, [&](const QRectF& place) { return place.translated(0, top); });
}

void CommandLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    paintProofSpan(painter, frame, m_marks);
    paintColumns(painter, frame);
    const QList<QRectF> places = placeBoxes(frame);
    const QFontMetricsF metrics(themeFont(Font::Small));
    QList<qsizetype> order(places.size());
    std::iota(order.begin(), order.end(), 0);
    // The proof is drawn last, so that nothing covers it.
    std::stable_partition(order.begin(), order.end(),
                          [&](qsizetype index) { return !isProof(m_lane.boxes[index]); });
    for (const qsizetype index : std::as_const(order)) {
        const TracePicture::Box& box = m_lane.boxes[index];
        const QRectF& place = places[index];
        const auto holds = [&](qint64 step) { return step >= box.first && step <= box.last; };
        const Colour colour =
            !m_marks.proof.isEmpty() && holds(m_marks.proof.last()) ? Colour::Danger : colourOf(box.look);
        const bool hasHappened = box.first < m_marks.position;
        painter.setBrush(themeColour(Colour::Panel));
        painter.setPen(Qt::NoPen);
        painter.drawRoundedRect(place, 3, 3);
        painter.setBrush(themeColour(colour, hasHappened ? 0.2 : 0.08));
        if (holds(m_marks.position - 1)) {
            painter.setPen(QPen(themeColour(Colour::Text), 1.5));
        } else if (box.isInGroup) {
            painter.setPen(QPen(themeColour(colour), 1));
        }
        painter.drawRoundedRect(place, 3, 3);
        painter.fillRect(QRectF(place.left(), place.top(), std::min(3.0, place.width()), place.height()),
                         themeColour(colour));
        if (place.width() >= minWidthForText) {

            drawLabel(painter, {place.left() + textInset, place.center().y()}, Qt::AlignLeft,
                      metrics.elidedText(box.text, Qt::ElideRight, place.width() - textInset - 3),
                      hasHappened || isProof(box) ? Colour::Text : Colour::Muted);
        }
    }
}

void CommandLane::paintColumns(QPainter& painter, const LaneFrame& frame) const
{
    const qint64 tallest = m_lane.columns.isEmpty() ? 0 : std::ranges::max(m_lane.columns);
    const double step = m_range.width() / static_cast<double>(std::max<qsizetype>(m_lane.columns.size(), 1));
    for (qsizetype index = 0; index < m_lane.columns.size(); ++index) {
        if (m_lane.columns[index] > 0) {
            const double height = 4 + (frame.area.height() - 14) *
                                          static_cast<double>(m_lane.columns[index]) /
                                          static_cast<double>(tallest);
            const double left = std::round(frame.scale.xOf(m_range.from + step * static_cast<double>(index)));
            painter.fillRect(QRectF(left, frame.area.bottom() - 4 - height, 3, height),
                             themeColour(Colour::Accent, 0.6));
        }
    }
}

std::optional<Pick> CommandLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    const QList<QRectF> places = placeBoxes(frame);
    for (qsizetype index = places.size() - 1; index >= 0; --index) {
        if (const TracePicture::Box& box = m_lane.boxes[index];
            places[index].adjusted(-2, 0, 2, 0).contains(point)) {
            return Pick{.member = Member{QByteArray::number(box.last), box.from},
                        .description = box.description};
        }
    }
    return pickOfTime(point, frame);
}

void SizeLane::present(const QList<TracePicture::SizePoint>& points, std::optional<qint64> limit)
{
    m_points = points;
    m_limit = limit;
}

std::optional<qint64> SizeLane::sizeAt(double time) const
{
    const auto point =
        std::find_if(m_points.rbegin(), m_points.rend(), [&](const TracePicture::SizePoint& each) {
            return each.time <= time && (each.size || &each != &m_points.last() || each.time < time);
        });
    return point != m_points.rend() ? point->size : std::nullopt;
}

void SizeLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    paintProofSpan(painter, frame, m_marks);
    QList<qint64> values;
    for (const TracePicture::SizePoint& point : m_points) {
        if (point.size) {
            values.append(*point.size);
        }
    }
    if (values.isEmpty()) {
        drawLabel(painter, frame.area.center(), Qt::AlignHCenter, tr("The size is not known here."),
                  Colour::Muted);
        return;
    }
    values.append(m_limit.value_or(values.first()));
    const auto [lowest, highest] = std::ranges::minmax(values);
    const QRectF area = frame.area.adjusted(0, std::min(22.0, frame.area.height() / 3), 0, -8);
    const auto yOf = [&, low = lowest, high = highest](qint64 size) {
        return high == low ? area.center().y()
                           : area.bottom() - area.height() * static_cast<double>(size - low) /
                                                 static_cast<double>(high - low);
    };
    if (m_limit) {
        painter.setPen(QPen(themeColour(Colour::Danger), 1, Qt::DashLine));
        painter.drawLine(QLineF(area.left(), yOf(*m_limit), area.right(), yOf(*m_limit)));
    }
    QList<QLineF> lines;
    for (qsizetype index = 0; index + 1 < m_points.size(); ++index) {
        const TracePicture::SizePoint& next = m_points[index + 1];
        if (const std::optional<qint64> size = m_points[index].size) {
            const QPointF corner(std::min(frame.scale.xOf(next.time), area.right() + 2), yOf(*size));
            lines.append(
                {{std::max(frame.scale.xOf(m_points[index].time), area.left() - 2), corner.y()}, corner});
            lines.append({corner, {corner.x(), yOf(next.size.value_or(*size))}});
        }
    }
    painter.setPen(QPen(themeColour(Colour::Accent), 2));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawLines(lines);
    for (const qint64 end : {lowest, highest}) {
        drawLabel(painter, {area.left() + 4, yOf(end) - 8}, Qt::AlignLeft, countText(end), Colour::Muted);
    }
    if (const std::optional<qint64> size =
            frame.now && frame.scale.range.contains(*frame.now) ? sizeAt(*frame.now) : std::nullopt) {
        const double x = frame.scale.xOf(*frame.now);
        const bool isAtRight = x > area.right() - 70;
        drawLabel(painter, {x + (isAtRight ? -8 : 8), yOf(*size) - 10},
                  isAtRight ? Qt::AlignRight : Qt::AlignLeft,
                  m_limit ? tr("%1 of %2").arg(countText(*size), countText(*m_limit)) : countText(*size),
                  m_limit && size > m_limit ? Colour::Danger : Colour::Text, Font::SmallStrong);
    }
}

std::optional<Pick> SizeLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    const std::optional<qint64> size = sizeAt(frame.scale.scoreAt(point.x()));
    return pickOfTime(point, frame, size ? countText(*size) + " · " : QString());
}

} // namespace scoreline::views
