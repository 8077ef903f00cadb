#include "models/queues/common/job.h"

#include <algorithm>
#include <array>

namespace scoreline::queues {
namespace {

constexpr std::array<const char*, 6> stateNames = {"scheduled", "claimed",   "done",
                                                   "dead",      "cancelled", "missing"};

} // namespace

QString jobStateName(JobState state)
{
    return stateNames.at(static_cast<std::size_t>(state));
}

QByteArray laneKey(const QueueKeys& queue, JobState state)
{
    return queue.all().at(state > JobState::Dead ? 0 : static_cast<qsizetype>(state));
}

JobState jobStateNamed(const QByteArray& name)
{
    const auto* found = std::find(stateNames.begin(), stateNames.end() - 1, name);
    return static_cast<JobState>(found - stateNames.begin());
}

} // namespace scoreline::queues
