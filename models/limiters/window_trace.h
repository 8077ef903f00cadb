#pragma once

#include "models/limiters/request_replay.h"

namespace scoreline::limiters {

/// What has been seen of one rate window. It keeps requests that the limiter has pruned since.
class WindowTrace {
public:
    static constexpr qint64 mostRequests = 1000;

    /// Forgets everything.
    void restart(const std::optional<WindowRule>& rule);
    /// `status` must list up to mostRequests requests.
    void observe(const WindowStatus& status);
    void addDenial(double at);

    [[nodiscard]] const std::optional<WindowRule>& rule() const { return m_rule; }
    [[nodiscard]] const std::optional<WindowStatus>& status() const { return m_status; }
    /// Oldest first.
    [[nodiscard]] const QList<Member>& requests() const { return m_requests; }
    /// Only those that this program met: a limiter does not record them.
    [[nodiscard]] const QList<double>& denials() const { return m_denials; }
    [[nodiscard]] const QList<CountStep>& steps() const { return m_steps; }
    /// What a fixed-window counter would have made of the requests and denials that are known.
    [[nodiscard]] const RequestReplay& underFixedWindow() const { return m_underFixedWindow; }
    /// Before this, a count is only a lower bound, because requests were pruned unseen.
    [[nodiscard]] double exactFrom() const { return m_exactFrom; }
    /// Before this, nothing is known.
    [[nodiscard]] double knownFrom() const;
    /// False if the window holds more requests than are read. The steps are then samples.
    [[nodiscard]] bool isComplete() const { return m_status && m_status->sampledCounts.isEmpty(); }

private:
    std::optional<WindowRule> m_rule;
    std::optional<WindowStatus> m_status;
    QList<Member> m_requests;
    QList<double> m_denials;
    QList<CountStep> m_steps;
    RequestReplay m_underFixedWindow;
    double m_exactFrom = 0;
};

} // namespace scoreline::limiters
