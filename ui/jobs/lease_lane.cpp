#include "ui/jobs/lease_lane.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"

namespace scoreline {
namespace {

constexpr double roomiestRow = 17;
constexpr double tightestRow = 11;
constexpr double margin = 5;

/// A library that keeps no deadline gets a bar up to now.
double endOf(const Job& job, const LaneFrame& frame)
{
    return job.time.value_or(frame.now.value_or(job.claimedAt.value_or(0)));
}

} // namespace

void LeaseLane::setLeases(const QList<Job>& leases, qint64 total)
{
    m_leases = leases;
    m_total = total;
}

void LeaseLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    qsizetype row = 0;
    for (; row < m_leases.size() && !barOf(row, frame).isEmpty(); ++row) {
        const Job& job = m_leases[row];
        const QRectF bar = barOf(row, frame);
        const bool ranOut = frame.now && job.time && job.time <= frame.now;
        painter.setPen(Qt::NoPen);
        painter.setBrush(ink(ranOut ? Ink::Danger : Ink::Lease));
        painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2);

        QString label = job.owner.isEmpty() ? previewText(job.id, 30) : job.owner;
        if (ranOut) {
            label = tr("%1 · lease ran out %2").arg(label, frame.codec.relativeText(*job.time, *frame.now));
        }
        const double reach = labelWidth(label) + 16;
        const bool fitsLeft = bar.left() - reach > frame.area.left();
        const bool onLeft = fitsLeft && (ranOut || bar.right() + reach > frame.area.right());
        const double x = onLeft ? std::min(bar.left(), frame.area.right()) - 7
                                : std::max(bar.right(), frame.area.left()) + 11;
        drawLabel(painter, {x, bar.center().y()}, onLeft ? Qt::AlignRight : Qt::AlignLeft, label,
                  ranOut ? Ink::Danger : Ink::Muted);
    }
    if (m_total > row) {
        drawLabel(painter, frame.area.bottomRight() - QPointF(8, 11), Qt::AlignRight,
                  tr("%1 more").arg(countText(m_total - row)), Ink::Muted);
    }
}

std::optional<Pick> LeaseLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (qsizetype row = 0; row < m_leases.size(); ++row) {
        if (barOf(row, frame).adjusted(-3, -3, 3, 3).contains(point)) {
            return pickOf({m_leases[row].id, endOf(m_leases[row], frame)}, frame.codec);
        }
    }
    return std::nullopt;
}

QPointF LeaseLane::placeOf(const Member& member, const LaneFrame& frame) const
{
    const auto found =
        std::find_if(m_leases.begin(), m_leases.end(), [&](const Job& job) { return job.id == member.name; });
    const QRectF bar = found == m_leases.end() ? QRectF() : barOf(found - m_leases.begin(), frame);
    return bar.isEmpty() ? Lane::placeOf(member, frame)
                         : QPointF(bar.right() - bar.height() / 2, bar.center().y());
}

QRectF LeaseLane::barOf(qsizetype row, const LaneFrame& frame) const
{
    const double room = frame.area.height() - 2 * margin;
    const double pitch = std::clamp(room / static_cast<double>(m_leases.size()), tightestRow, roomiestRow);
    if (static_cast<double>(row + 1) * pitch > room + 1) {
        return {};
    }
    const Job& job = m_leases[row];
    const double height = pitch * 0.6;
    const double right = frame.scale.xOf(endOf(job, frame));
    const double left = std::min(frame.scale.xOf(job.claimedAt.value_or(endOf(job, frame))), right - height);
    return {left, frame.area.top() + margin + static_cast<double>(row) * pitch + (pitch - height) / 2,
            right - left, height};
}

} // namespace scoreline
