#include "ui/views/jobs/lease_lane.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

constexpr double maxRowHeight = 17;
constexpr double minRowHeight = 13;
constexpr double margin = 5;

/// If the library stores no deadline, the bar ends at the current time.
double endOf(const Job& job, const LaneFrame& frame)
{
    return job.time.value_or(frame.now.value_or(job.claimedAt.value_or(0)));
}

bool hasExpired(const Job& job, const LaneFrame& frame)
{
    return frame.now && job.time && job.time <= frame.now;
}

} // namespace

void LeaseLane::setLeases(const QList<Job>& leases, qint64 total)
{
    m_leases = leases;
    m_total = total;
}

void LeaseLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    painter.setPen(Qt::NoPen);
    for (const auto& [job, bar] : barsIn(frame)) {
        painter.setBrush(themeColour(hasExpired(job, frame) ? Colour::Danger : Colour::Lease));
        painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2);
    }
}

void LeaseLane::paintCaptions(QPainter& painter, const LaneFrame& frame) const
{
    const QList<std::pair<Job, QRectF>> bars = barsIn(frame);
    const QString more =
        m_total > bars.size() ? tr("%1 more").arg(countText(m_total - bars.size())) : QString();
    const QPointF moreAt = frame.area.bottomRight() - QPointF(8, 11);
    for (const auto& [job, bar] : bars) {
        const bool isExpired = hasExpired(job, frame);
        QString label = job.owner.isEmpty() ? previewText(job.id, 30) : job.owner;
        if (isExpired) {
            label = tr("%1 · lease expired %2").arg(label, frame.codec.relativeText(*job.time, *frame.now));
        }
        const bool isBesideMore = !more.isEmpty() && bar.center().y() > moreAt.y() - minRowHeight;
        const double edge = isBesideMore ? moreAt.x() - labelWidth(more) - margin : frame.area.right();
        const double reach = labelWidth(label) + 16;
        const bool fitsLeft = bar.left() - reach > frame.area.left();
        const bool onLeft = fitsLeft && (isExpired || bar.right() + reach > edge);
        const double x =
            onLeft ? std::min(bar.left(), edge) - 7 : std::max(bar.right(), frame.area.left()) + 11;
        drawLabel(painter, {x, bar.center().y()}, onLeft ? Qt::AlignRight : Qt::AlignLeft, label,
                  isExpired ? Colour::Danger : Colour::Muted);
    }
    if (!more.isEmpty()) {
        drawLabel(painter, moreAt, Qt::AlignRight, more, Colour::Muted);
    }
}

std::optional<Pick> LeaseLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (const auto& [job, bar] : barsIn(frame)) {
        if (bar.adjusted(-3, -3, 3, 3).contains(point)) {
            return pickOf({job.id, endOf(job, frame)}, frame.codec);
        }
    }
    return std::nullopt;
}

QPointF LeaseLane::placeOf(const Member& member, const LaneFrame& frame) const
{
    for (const auto& [job, bar] : barsIn(frame)) {
        if (job.id == member.name) {
            return {bar.right() - bar.height() / 2, bar.center().y()};
        }
    }
    return Lane::placeOf(member, frame);
}

QList<std::pair<Job, QRectF>> LeaseLane::barsIn(const LaneFrame& frame) const
{
    const double room = frame.area.height() - 2 * margin;
    const double pitch = std::clamp(room / static_cast<double>(m_leases.size()), minRowHeight, maxRowHeight);
    QList<Job> shown = m_leases.mid(0, std::max(static_cast<qsizetype>((room + 1) / pitch), qsizetype{0}));
    const auto isChosen = [this](const Job& job) { return job.id == m_chosen->id; };
    if (m_chosen && m_total > shown.size() && !shown.isEmpty() && std::ranges::none_of(shown, isChosen)) {
        shown.last() = *m_chosen;
    }

    const double height = pitch * 0.6;
    QList<std::pair<Job, QRectF>> bars;
    for (const Job& job : std::as_const(shown)) {
        const double right = frame.scale.xOf(endOf(job, frame));
        const double left =
            std::min(frame.scale.xOf(job.claimedAt.value_or(endOf(job, frame))), right - height);
        const double top =
            frame.area.top() + margin + static_cast<double>(bars.size()) * pitch + (pitch - height) / 2;
        bars.append({job, QRectF(left, top, right - left, height)});
    }
    return bars;
}

} // namespace scoreline::views
