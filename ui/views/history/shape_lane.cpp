#include "ui/views/history/shape_lane.h"

#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::views {

using namespace history;

namespace {

constexpr double headroom = 26;
constexpr double floorGap = 4;
constexpr double leastPixels = 2;

/// Shifts text centred on `x` so that it does not overlap the now line.
double clearOfNow(double x, const QString& text, const LaneFrame& frame)
{
    const double reach = labelWidth(text, Font::SmallStrong) / 2 + 12;
    const double nowX = frame.now ? frame.scale.xOf(*frame.now) : x + reach;
    if (std::abs(nowX - x) >= reach) {
        return x;
    }
    return nowX - 2 * reach > frame.area.left() ? nowX - reach : nowX + reach;
}

} // namespace

ShapeLane::ShapeLane(QString title, QString momentName)
    : Lane(std::move(title), 1), m_momentName(std::move(momentName))
{
}

void ShapeLane::show(const std::optional<Shape>& shape, const QString& emptyText)
{
    m_shape = shape;
    m_emptyText = emptyText;
    setSubtitle(shape ? compactCountText(shape->members()) : QString());
}

double ShapeLane::highestDensity() const
{
    if (!m_shape || m_shape->counts.isEmpty()) {
        return 0;
    }
    return static_cast<double>(*std::max_element(m_shape->counts.begin(), m_shape->counts.end())) /
           m_shape->step;
}

void ShapeLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    const QRectF& area = frame.area;
    if (!m_shape || m_shape->members() == 0) {
        const QString text = m_shape ? tr("no members") : m_emptyText;
        drawLabel(painter, {clearOfNow(area.center().x(), text, frame), area.center().y()}, Qt::AlignHCenter,
                  text, Colour::Muted);
    }
    if (!m_shape) {
        return;
    }
    const std::optional<double> moment = m_shape->now();
    const double momentX = moment ? frame.scale.xOf(*moment) : area.left();
    const double room = std::max(area.height() - headroom - floorGap, area.height() / 2);
    for (qsizetype column = 0; column < m_shape->counts.size(); ++column) {
        const double density = static_cast<double>(m_shape->counts[column]) / m_shape->step;
        if (density > 0) {
            const double height = std::max(room * std::min(density / m_fullDensity, 1.0), leastPixels);
            const double left = frame.scale.xOf(m_shape->edge(column));
            const double width = std::max(frame.scale.xOf(m_shape->edge(column + 1)) - left - 1, leastPixels);
            QRectF bar(left, area.bottom() - floorGap - height, width, height);
            painter.fillRect(bar, themeColour(Colour::Accent));
            if (momentX > left) {
                bar.setRight(std::min(bar.right(), momentX));
                painter.fillRect(bar, themeColour(m_pastInk));
            }
        }
    }
    if (m_shape->outside > 0) {
        drawLabel(painter, area.topRight() + QPointF(-8, 13), Qt::AlignRight,
                  tr("%1 more out of range").arg(countText(m_shape->outside)), Colour::Muted);
    }
    QRectF name(momentX, 0, 0, 0);
    if (moment && !m_momentName.isEmpty() && frame.scale.range.contains(*moment)) {
        painter.fillRect(QRectF(momentX - 1, area.top(), 2, area.height()), themeColour(Colour::Lease));
        name = drawPill(painter, {clearOfNow(momentX, m_momentName, frame), area.top() + 13}, m_momentName,
                        Colour::Lease, area);
    }
    if (m_pastInk == Colour::Warning && m_shape->past > 0 && moment && frame.scale.range.contains(*moment)) {
        const QString label = tr("%1 overdue").arg(countText(m_shape->past));
        constexpr double gap = 8;
        const bool fitsLeft = name.left() - gap - labelWidth(label, Font::SmallStrong) > area.left();
        drawLabel(painter, {fitsLeft ? name.left() - gap : name.right() + gap, area.top() + 13},
                  fitsLeft ? Qt::AlignRight : Qt::AlignLeft, label, Colour::Warning, Font::SmallStrong);
    }
}

std::optional<Pick> ShapeLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    const double place = m_shape ? (frame.scale.scoreAt(point.x()) - m_shape->start) / m_shape->step : -1;
    if (place < 0 || place >= static_cast<double>(m_shape->counts.size())) {
        return std::nullopt;
    }
    const auto column = static_cast<qsizetype>(place);
    return Pick{.description =
                    tr("%1 in the %2 from %3")
                        .arg(membersText(m_shape->counts[column]), frame.codec.lengthText(m_shape->step),
                             frame.codec.pointText(m_shape->edge(column)))};
}

} // namespace scoreline::views
