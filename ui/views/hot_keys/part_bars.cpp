#include "ui/views/hot_keys/part_bars.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/timeline/lane.h"
#include "ui/kit/widgets/accessible_chart.h"

#include <QPaintEvent>

namespace scoreline::views {

using namespace health;

namespace {

constexpr int rowHeight = 21;
constexpr qsizetype maxNameLength = 400;
constexpr double unevenAbove = 1.25;

QString partsText(const Partition& partition)
{
    if (partition.parts.isEmpty()) {
        return tr("There are no parts.");
    }
    const auto [smallest, largest] = std::ranges::minmax_element(partition.parts, {}, &Part::members);
    return tr("%1 parts. The smallest has %2. The largest, %3 in slot %4, has %5.")
        .arg(countText(partition.parts.size()), membersText(smallest->members), previewText(largest->key, 60),
             QString::number(largest->slot), membersText(largest->members));
}

} // namespace

PartBars::PartBars()
{
    setObjectName("partBars");
    presentAsChart(*this, [this] { return partsText(m_partition); });
    setAccessibleName(tr("The parts, with their slots and sizes"));
}

void PartBars::plot(const Partition& partition)
{
    m_partition = partition;
    m_longestName = 0;
    const QFontMetrics metrics(themeFont(Font::Small));
    for (const Part& part : partition.parts) {
        m_longestName =
            std::max(m_longestName, metrics.horizontalAdvance(previewText(part.key, maxNameLength)));
    }
    setMinimumHeight(static_cast<int>(partition.parts.size()) * rowHeight);
    update();
}

void PartBars::paintEvent(QPaintEvent* event)
{
    const QList<Part>& all = m_partition.parts;
    if (all.isEmpty() || m_partition.members == 0) {
        return;
    }
    const qint64 largest = std::max<qint64>(std::ranges::max_element(all, {}, &Part::members)->members, 1);
    const double average = static_cast<double>(m_partition.members) / static_cast<double>(all.size());
    const QString about = m_partition.sampled ? "~" : "";
    const int nameWidth = std::min(m_longestName + 2, width() * 45 / 100);
    const double barLeft = nameWidth + labelWidth(tr("slot %1").arg(16383)) + 26;
    const double perMember = std::max(width() - barLeft - labelWidth(about + countText(largest)) - 18, 1.0) /
                             static_cast<double>(largest);
    const QFontMetrics metrics(themeFont(Font::Small));

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const qsizetype end = std::min<qsizetype>((event->rect().bottom() / rowHeight) + 1, all.size());
    for (qsizetype index = event->rect().top() / rowHeight; index < end; ++index) {
        const Part& part = all[index];
        const auto members = static_cast<double>(part.members);
        const double y = (static_cast<double>(index) + 0.5) * rowHeight;
        // The end of a name tells the parts apart.
        drawLabel(painter, {0, y}, Qt::AlignLeft,
                  metrics.elidedText(previewText(part.key, maxNameLength), Qt::ElideLeft, nameWidth),
                  Colour::Text);
        drawLabel(painter, {nameWidth + 14.0, y}, Qt::AlignLeft, tr("slot %1").arg(part.slot), Colour::Muted);
        painter.setPen(Qt::NoPen);
        painter.setBrush(themeColour(members > unevenAbove * average ? Colour::Warning : Colour::Accent));
        painter.drawRoundedRect(
            QRectF(barLeft, y - 6, std::max(members * perMember, std::min(members, 1.5)), 12), 2, 2);
        drawLabel(painter, {width() - 8.0, y}, Qt::AlignRight, about + countText(part.members), Colour::Text);
    }
    const double averageX = barLeft + (average * perMember);
    painter.setPen(QPen(themeColour(Colour::Muted), 1, Qt::DashLine));
    painter.drawLine(QPointF(averageX, 0), QPointF(averageX, static_cast<double>(all.size()) * rowHeight));
}

} // namespace scoreline::views
