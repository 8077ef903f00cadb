#include "ui/panels/command_log/command_rate.h"

#include "models/base/values/number_text.h"

#include <numeric>

namespace scoreline::panels {
namespace {

constexpr std::chrono::seconds rateTick{2};
constexpr qsizetype ticksAveraged = 5;

} // namespace

CommandRate::CommandRate(const CommandLog& log)
{
    setObjectName("commandRate");
    setProperty("look", "muted");
    setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setToolTip(tr("The average of the last %1 seconds. Background reads are paced to stay under 1% of a "
                  "server core.")
                   .arg((rateTick * ticksAveraged).count()));
    connect(&log, &CommandLog::recorded, this,
            [this](const LoggedBatch& batch) { m_counts.last() += batch.commands.size(); });
    m_tick.callOnTimeout(this, &CommandRate::showRate);
    m_tick.start(rateTick);
}

void CommandRate::showRate()
{
    const qint64 seconds = (rateTick * m_counts.size()).count();
    const qint64 rate = (std::reduce(m_counts.begin(), m_counts.end()) + seconds - 1) / seconds;
    m_text = countText(rate, tr("Scoreline sends %1 command/s"), tr("Scoreline sends %1 commands/s"));
    showIfItFits();
    m_counts.append(0);
    m_counts = m_counts.last(std::min(m_counts.size(), ticksAveraged));
}

void CommandRate::resizeEvent(QResizeEvent* /*event*/)
{
    showIfItFits();
}

void CommandRate::showIfItFits()
{
    setText(fontMetrics().horizontalAdvance(m_text) < width() ? m_text : QString());
}

} // namespace scoreline::panels
