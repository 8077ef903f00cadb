#pragma once

#include "models/limiters/request_replay.h"

namespace scoreline::limiters {

/// The observed history of one limiter key, including requests that have since been pruned.
class LimiterTrace {
public:
    static constexpr qint64 maxRequests = 1000;

    /// Clears the history.
    void restart(const std::optional<LimiterRule>& rule);
    /// `status` must list up to maxRequests requests.
    void observe(const LimiterStatus& status);
    void addDenial(double at);

    [[nodiscard]] const std::optional<LimiterRule>& rule() const { return m_rule; }
    [[nodiscard]] const std::optional<LimiterStatus>& status() const { return m_status; }
    /// Oldest first.
    [[nodiscard]] const QList<Member>& requests() const { return m_requests; }
    /// Only denials of this program's own requests, because the limiter does not record them.
    [[nodiscard]] const QList<double>& denials() const { return m_denials; }
    [[nodiscard]] const QList<CountStep>& steps() const { return m_steps; }
    /// What a fixed-window counter would have decided for the known requests and denials.
    [[nodiscard]] const RequestReplay& underFixedWindow() const { return m_underFixedWindow; }
    /// Before this time, counts are lower bounds: requests may have been pruned before they were read.
    [[nodiscard]] double exactFrom() const { return m_exactFrom; }
    /// Before this, nothing is known.
    [[nodiscard]] double knownFrom() const;
    /// False if the window holds more requests than are read. The steps are then samples.
    [[nodiscard]] bool isComplete() const { return m_status && m_status->sampledCounts.isEmpty(); }

private:
    std::optional<LimiterRule> m_rule;
    std::optional<LimiterStatus> m_status;
    QList<Member> m_requests;
    QList<double> m_denials;
    QList<CountStep> m_steps;
    RequestReplay m_underFixedWindow;
    double m_exactFrom = 0;
};

} // namespace scoreline::limiters
