#include "models/window/window_trace.h"

#include <QMap>

#include <cmath>

namespace scoreline {
namespace {

constexpr double windowsKept = 4;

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

void WindowTrace::restart(const std::optional<WindowRule>& rule)
{
    *this = WindowTrace();
    m_rule = rule;
}

void WindowTrace::observe(const WindowStatus& status)
{
    const double now = status.usage.now;
    const double width = m_rule->width;
    // After a break of a whole window, requests may have come and gone unseen.
    if (!isComplete() || now < m_status->usage.now - width || now >= m_status->usage.now + width) {
        m_exactFrom = now;
    }
    m_status = status;

    // The server is the truth for the window and for all it still holds. Memory fills in what lies before.
    const double listedFrom = status.requests.isEmpty() ? infiniteScore : status.requests.first().score;
    m_requests.removeIf([&](const Member& request) {
        return request.score >= listedFrom || request.score > now - width ||
               request.score < now - windowsKept * width;
    });
    m_requests += status.requests;
    m_requests.removeIf([](const Member& request) { return !std::isfinite(request.score); });
    m_denials.removeIf([&](double at) { return at < now - windowsKept * width; });
    m_exactFrom = std::max(std::min(m_exactFrom, now), now - (windowsKept - 1) * width);
    m_steps = stepsOf(m_requests, width);
}

void WindowTrace::addDenial(double at)
{
    m_denials.append(at);
}

} // namespace scoreline
