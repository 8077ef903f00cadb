#include "models/limiters/subjects/limiter_trace.h"

#include <QMap>

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr double windowsKept = 4;
constexpr qsizetype maxLinesKept = 20;
constexpr qsizetype maxMarksKept = 5 * LimiterTrace::maxRequests;

/// Between reads that are further apart, a counter's line has a gap.
constexpr double maxReadIntervalMs = 5000;

/// The curve's value at a time from its start on.
double levelAt(const QList<CurvePoint>& curve, double at)
{
    const auto after = std::ranges::upper_bound(curve, at, {}, &CurvePoint::at);
    if (after == curve.begin() || after == curve.end()) {
        return after == curve.end() ? curve.last().used : after->used;
    }
    const CurvePoint& before = *std::prev(after);
    return std::lerp(before.used, after->used, (at - before.at) / (after->at - before.at));
}

QList<CountStep> stepsOf(const QList<Member>& requests, const QHash<QByteArray, qint64>& weights,
                         double width)
{
    QMap<double, qint64> changes;
    for (const Member& request : requests) {
        changes[request.score] += weights.value(request.name, 1);
        changes[request.score + width] -= weights.value(request.name, 1);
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

void LimiterTrace::observe(const Quota& quota)
{
    const bool wasComplete = isComplete();
    const std::optional<Quota> before = std::exchange(m_quota, quota);
    if (!quota.log) {
        observeLevel(before);
        return;
    }
    m_weights.insert(quota.log->weights);
    if (m_rule) {
        observeLog(*quota.log, before ? std::optional(before->now) : std::nullopt, wasComplete);
    } else {
        m_requests = quota.log->requests;
    }
    dropUnusedWeights();
}

void LimiterTrace::observeLevel(const std::optional<Quota>& before)
{
    const double now = m_quota->now;
    if (m_quota->curve.isEmpty() || (before && now < before->now)) {
        m_levels.clear();
        m_requests.clear();
    }
    if (m_quota->curve.isEmpty()) {
        return;
    }
    const double level = m_quota->curve.first().used;
    if (m_levels.isEmpty() || now - before->now > maxReadIntervalMs) {
        m_levels.append(QList<CurvePoint>{{now, level}});
        return;
    }
    // Until this read, the usage is taken to have gone the way that the last one predicted.
    QList<CurvePoint>& line = m_levels.last();
    std::ranges::copy_if(before->curve, std::back_inserter(line),
                         [&](const CurvePoint& point) { return point.at > before->now && point.at <= now; });
    const double predicted = levelAt(before->curve, now);
    if (const qint64 arrived = std::llround(level - predicted); arrived != 0) {
        line.append({now, predicted});
        if (arrived > 0) {
            m_requests.append({scoreText(now), now});
            m_weights.insert(m_requests.last().name, arrived);
        }
    }
    line.append({now, level});
    line.remove(0, std::max<qsizetype>(line.size() - maxMarksKept, 0));
    m_levels.remove(0, std::max<qsizetype>(m_levels.size() - maxLinesKept, 0));
    m_requests.remove(0, std::max<qsizetype>(m_requests.size() - maxMarksKept, 0));
    dropUnusedWeights();
}

void LimiterTrace::dropUnusedWeights()
{
    if (m_weights.size() > 2 * m_requests.size()) {
        QHash<QByteArray, qint64> kept;
        for (const Member& request : std::as_const(m_requests)) {
            kept.insert(request.name, weightOf(request));
        }
        m_weights = kept;
    }
}

void LimiterTrace::observeLog(const LimiterStatus& status, std::optional<double> before, bool wasComplete)
{
    const double now = status.usage.now;
    const double width = m_rule->width;
    // After a gap of a whole window, requests may have been added and pruned without being read.
    if (!wasComplete || now < *before - width || now >= *before + width) {
        m_exactFrom = now;
    }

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
    m_steps = isComplete() ? stepsOf(m_requests, m_weights, width) : status.sampledCounts;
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
    if (m_quota && !m_quota->log) {
        return m_levels.isEmpty() ? m_quota->now : m_levels.first().first().at;
    }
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
