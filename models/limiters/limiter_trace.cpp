#include "models/limiters/limiter_trace.h"

#include <QMap>

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr double windowsKept = 4;
constexpr qsizetype maxMarksKept = 5 * LimiterTrace::maxRequests;

QList<CountStep> stepsOf(const QList<Member>& requests, double width)
{
    QMap<double, qint64> changes;
    for (const Member& request : requests) {
        ++changes[request.score];
        --changes[request.score + width];
    }
    QList<CountStep> steps;
    qint64 count = 0;
    for (const auto& [at, change] : changes.asKeyValueRange()) {
        count += change;
        steps.append({at, count});
    }
    return steps;
}

} // namespace

void LimiterTrace::restart(const std::optional<LimiterRule>& rule)
{
    *this = LimiterTrace();
    m_rule = rule;
}

void LimiterTrace::observe(const LimiterStatus& status)
{
    const double now = status.usage.now;
    const double width = m_rule->width;
    // After a gap of a whole window, requests may have been added and pruned without being read.
    if (!isComplete() || now < m_status->usage.now - width || now >= m_status->usage.now + width) {
        m_exactFrom = now;
    }
    m_status = status;

    // The server is authoritative for the window and all it still holds. Earlier reads supply the rest.
    const double listedFrom = status.requests.isEmpty() ? infiniteScore : status.requests.first().score;
    m_requests.removeIf([&](const Member& request) {
        return request.score >= listedFrom || request.score > now - width ||
               request.score < now - windowsKept * width;
    });
    m_requests += status.requests;
    m_requests.removeIf([](const Member& request) { return !std::isfinite(request.score); });
    m_denials.removeIf([&](double at) { return at < now - windowsKept * width; });
    m_exactFrom = std::max(std::min(m_exactFrom, now), now - (windowsKept - 1) * width);
    m_requests.remove(0, std::max<qsizetype>(m_requests.size() - maxMarksKept, 0));
    m_steps = isComplete() ? stepsOf(m_requests, width) : status.sampledCounts;
    if (!isComplete()) {
        m_exactFrom = now;
    }

    QList<double> arrivals = m_denials;
    for (const Member& request : std::as_const(m_requests)) {
        arrivals.append(request.score);
    }
    std::sort(arrivals.begin(), arrivals.end());
    m_underFixedWindow = RequestReplay::fixed(arrivals, m_rule->limit, width);
}

double LimiterTrace::knownFrom() const
{
    const auto first = std::ranges::find_if(m_steps, [](const CountStep& step) { return step.count > 0; });
    return first == m_steps.end() ? m_exactFrom : std::min(first->at, m_exactFrom);
}

void LimiterTrace::addDenial(double at)
{
    m_denials.append(at);
    if (m_denials.size() > maxMarksKept) {
        m_denials.removeFirst();
    }
}

} // namespace scoreline::limiters
