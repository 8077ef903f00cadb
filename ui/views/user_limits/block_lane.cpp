#include "ui/views/user_limits/block_lane.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/subjects/quota_text.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr double minBlockRowHeight = 24;
constexpr double maxBlockRowHeight = 44;
constexpr double blockBarHeight = 16;

void paintBlockRow(QPainter& painter, const UserLimit& limit, const QRectF& row, const LaneFrame& frame)
{
    const double start = frame.scale.xOf(*frame.now);
    const double y = row.center().y();
    const QString name = (limit.isCertain ? "" : "? ") + previewText(limit.limiter, 80);
    drawLabel(
        painter, {start - 10, y}, Qt::AlignRight,
        QFontMetricsF(themeFont(Font::Small)).elidedText(name, Qt::ElideMiddle, start - row.left() - 16),
        limit.isCertain ? Colour::Text : Colour::Muted);
    const std::optional<double> until = limit.blockedAtMostUntil();
    if (!until) {
        const bool allows = limit.allowedAt().has_value();
        drawLabel(painter, {start + 10, y}, Qt::AlignLeft, allows ? tr("✓ allows") : tr("? cannot tell"),
                  allows ? Colour::Good : Colour::Muted, Font::SmallStrong);
        return;
    }
    const double end = std::clamp(frame.scale.xOf(*until), start + 3, std::max(row.right(), start + 3));
    painter.setPen(limit.blocks() ? QPen(Qt::NoPen) : QPen(themeColour(Colour::Muted), 1, Qt::DashLine));
    painter.setBrush(limit.blocks() ? themeColour(Colour::Danger, limit.isCertain ? 1 : 0.6)
                                    : themeColour(Colour::Hover));
    painter.drawRoundedRect(QRectF(start, y - blockBarHeight / 2, end - start, blockBarHeight), 4, 4);
    QString text = std::isinf(*until) ? tr("never ends →") : tr("ends %1").arg(nextAllowedText(*limit.quota));
    if (!limit.blocks()) {
        text = std::isinf(*until) ? tr("may block for good") : tr("may block; %1").arg(text);
    }
    const double room = std::max(end - start, row.right() - end) - 16;
    text = QFontMetricsF(themeFont(Font::SmallStrong)).elidedText(text, Qt::ElideRight, room);
    const bool isInside = end + labelWidth(text, Font::SmallStrong) + 16 > row.right();
    const Colour blockColour = isInside ? Colour::Panel : Colour::Text;
    drawLabel(painter, {isInside ? end - 8 : end + 8, y}, isInside ? Qt::AlignRight : Qt::AlignLeft, text,
              limit.blocks() ? blockColour : Colour::Muted, Font::SmallStrong);
}

} // namespace

qsizetype BlockLane::rowCount(const LaneFrame& frame) const
{
    return std::min(m_user.limits.size(),
                    static_cast<qsizetype>((frame.area.height() - 16) / minBlockRowHeight));
}

QRectF BlockLane::rowAt(qsizetype index, const LaneFrame& frame) const
{
    const double height =
        std::min((frame.area.height() - 16) / static_cast<double>(rowCount(frame)), maxBlockRowHeight);
    return {frame.area.left(), frame.area.top() + 4 + static_cast<double>(index) * height, frame.area.width(),
            height};
}

void BlockLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    if (!frame.now) {
        return;
    }
    const qsizetype rows = rowCount(frame);
    for (qsizetype index = 0; index < rows; ++index) {
        paintBlockRow(painter, m_user.limits[index], rowAt(index, frame), frame);
    }
    if (rows < m_user.limits.size()) {
        drawLabel(painter, frame.area.bottomRight() - QPointF(8, 8), Qt::AlignRight,
                  tr("%1 more in the table").arg(countText(m_user.limits.size() - rows)), Colour::Muted);
    }
}

std::optional<Pick> BlockLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (qsizetype index = 0; index < rowCount(frame); ++index) {
        if (rowAt(index, frame).contains(point)) {
            return Pick{.member = Member{QByteArray::number(index), frame.now.value_or(0)},
                        .description = previewText(m_user.limits[index].facts.key, 80)};
        }
    }
    return std::nullopt;
}

} // namespace scoreline::views
