#pragma once

#include "models/limiters/kinds/quota.h"
#include "models/limiters/sliding_log/request_replay.h"

namespace scoreline::limiters {

/// What has been observed of one subject, including requests that have since been pruned.
class LimiterTrace {
public:
    static constexpr qint64 maxRequests = 1000;

    /// Clears the history. `rule` is nullopt until both the limit and the window are known.
    void restart(const std::optional<LimiterRule>& rule);
    /// A log must list up to maxRequests requests.
    void observe(const Quota& quota);
    void addDenial(double at);

    [[nodiscard]] const std::optional<LimiterRule>& rule() const { return m_rule; }
    [[nodiscard]] const std::optional<Quota>& quota() const { return m_quota; }
    [[nodiscard]] bool isLog() const { return m_quota && m_quota->log; }
    /// Oldest first. Where a limiter keeps no log, each is a rise of its count between two reads.
    [[nodiscard]] const QList<Member>& requests() const { return m_requests; }
    /// How many requests this one stands for.
    [[nodiscard]] qint64 weightOf(const Member& request) const { return m_weights.value(request.name, 1); }
    /// Only denials of this program's own requests, because the limiter does not record them.
    [[nodiscard]] const QList<double>& denials() const { return m_denials; }
    /// A log's count, from the oldest known request until the last has left the window.
    [[nodiscard]] const QList<CountStep>& steps() const { return m_steps; }
    /// Any other limiter's usage as it was read. A new line starts after each gap.
    [[nodiscard]] const QList<QList<CurvePoint>>& levels() const { return m_levels; }
    /// What a fixed-window counter would have decided for the known requests and denials.
    [[nodiscard]] const RequestReplay& underFixedWindow() const { return m_underFixedWindow; }
    /// Before this time, counts are lower bounds: requests may have been pruned before they were read.
    [[nodiscard]] double exactFrom() const { return m_exactFrom; }
    /// Before this, nothing is known.
    [[nodiscard]] double knownFrom() const;
    /// False if the window holds more requests than are read. The steps are then samples.
    [[nodiscard]] bool isComplete() const { return isLog() && m_quota->log->sampledCounts.isEmpty(); }

private:
    void observeLog(const LimiterStatus& status, std::optional<double> before, bool wasComplete);
    void observeLevel(const std::optional<Quota>& before);
    void dropUnusedWeights();

    std::optional<LimiterRule> m_rule;
    std::optional<Quota> m_quota;
    QList<Member> m_requests;
    QHash<QByteArray, qint64> m_weights;
    QList<double> m_denials;
    QList<CountStep> m_steps;
    QList<QList<CurvePoint>> m_levels;
    RequestReplay m_underFixedWindow;
    double m_exactFrom = 0;
};

} // namespace scoreline::limiters
