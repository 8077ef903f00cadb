#include "models/queues/jobs/flow_meter.h"

namespace scoreline::queues {
namespace {

constexpr std::chrono::seconds minWatchLength(2);
constexpr std::chrono::seconds maxWatchLength(15);

} // namespace

void FlowMeter::addSample(Instant time, std::optional<qint64> open, std::optional<qint64> finishedSoFar)
{
    m_readings.removeIf([&](const Reading& reading) {
        return time - reading.time > maxWatchLength || !open || finishedSoFar < reading.finished;
    });
    if (open && finishedSoFar) {
        m_readings.append({time, *open, *finishedSoFar});
    }
}

std::optional<Flow> FlowMeter::flow() const
{
    if (m_readings.isEmpty() || m_readings.last().time - m_readings.first().time < minWatchLength) {
        return std::nullopt;
    }
    const Reading& first = m_readings.first();
    const Reading& last = m_readings.last();
    const double seconds = secondsOf(last.time - first.time);
    const qint64 finished = last.finished - first.finished;
    return Flow{static_cast<double>(std::max<qint64>(last.open - first.open + finished, 0)) / seconds,
                static_cast<double>(finished) / seconds};
}

} // namespace scoreline::queues
