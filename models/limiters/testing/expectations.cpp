#include "models/limiters/testing/expectations.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

/// The least and the most of its capacity that a subject can have used.
struct UsageBounds {
    double least = 0;
    double most = 0;
};

/// The requests of one subject that were allowed so far. They did not overlap.
class AllowedRequests {
public:
    AllowedRequests(const TestRecord& record, const TestRequest& first)
        : m_width(record.rule.width()), m_tolerance(record.rule.tolerance()),
          m_perMs(static_cast<double>(record.rule.limit) / m_width),
          m_earliestOrigin(record.boundaryAfter(first.start) - m_width - m_tolerance),
          m_latestOrigin(first.end + m_tolerance)
    {
    }

    void add(const TestRequest& request)
    {
        const auto number = static_cast<double>(m_starts.size());
        m_leastDebt = std::max(m_leastDebt, m_perMs * request.start - number);
        m_mostDebt = std::max(m_mostDebt, m_perMs * request.end - number);
        m_starts.append(request.start);
        m_ends.append(request.end);
    }

    [[nodiscard]] UsageBounds inLog(const TestRequest& next) const
    {
        return {countFrom(m_starts, next.end - m_width + m_tolerance),
                countFrom(m_ends, next.start - m_width - m_tolerance)};
    }

    /// The level is the highest, over all earlier requests, of those since then less what has drained since.
    [[nodiscard]] UsageBounds inBucket(const TestRequest& next) const
    {
        const auto count = static_cast<double>(m_starts.size());
        const double least = count + m_leastDebt - m_perMs * (next.end + m_tolerance);
        const double most = count + m_mostDebt - m_perMs * std::max(next.start - m_tolerance, lastEnd());
        return {std::ceil(std::max(least, 0.0)), std::max(most, 0.0)};
    }

    /// Its windows start at a multiple of their length, or with the first request.
    [[nodiscard]] UsageBounds inSlidingCounter(const TestRequest& next) const
    {
        return {std::floor(estimate(m_starts, m_latestOrigin, next.end - m_earliestOrigin)),
                estimate(m_ends, m_earliestOrigin, next.start - m_latestOrigin)};
    }

private:
    static double countFrom(const QList<double>& times, double from)
    {
        return static_cast<double>(times.end() - std::ranges::lower_bound(times, from));
    }

    [[nodiscard]] double lastEnd() const { return m_ends.isEmpty() ? 0 : m_ends.last(); }

    [[nodiscard]] double estimate(const QList<double>& times, double origin, double elapsed) const
    {
        const double windows = std::max(elapsed / m_width, 0.0);
        const auto countSince = [&](double window) {
            return countFrom(times, window > 0 ? origin + window * m_width : -infiniteScore);
        };
        const double current = countSince(std::floor(windows));
        return current +
               (countSince(std::floor(windows) - 1) - current) * (1 - (windows - std::floor(windows)));
    }

    double m_width;
    double m_tolerance;
    double m_perMs;
    double m_earliestOrigin;
    double m_latestOrigin;
    QList<double> m_starts;
    QList<double> m_ends;
    double m_leastDebt = -infiniteScore;
    double m_mostDebt = -infiniteScore;
};

/// Requests that overlap have no order, so only their number can be wrong.
void setRaceExpectations(ScenarioRun& run, const TestRecord& record, Algorithm algorithm, qint64 capacity)
{
    const TestedRule& rule = record.rule;
    const double start = std::ranges::min(run.requests, {}, &TestRequest::start).start;
    qint64 lacking = capacity - run.allowed();
    qint64 allowed = 0;
    for (TestRequest& request : run.requests) {
        const double span = request.end - start + rule.tolerance();
        const double refill = hasBurst(algorithm) ? span * static_cast<double>(rule.limit) / rule.width() : 0;
        const bool isFull = static_cast<double>(allowed + 1) > static_cast<double>(capacity) + refill;
        if (request.allowed ? allowed < capacity : lacking-- > 0) {
            request.expected = Expected::Allowed;
        } else if (span < rule.width() && (isFull || !request.allowed)) {
            request.expected = Expected::Denied;
        } else {
            request.expected = Expected::Either;
        }
        allowed += request.allowed ? 1 : 0;
    }
}

} // namespace

void setExpectations(ScenarioRun& run, const TestRecord& record, Algorithm algorithm, qint64 capacity)
{
    if (run.requests.isEmpty()) {
        return;
    }
    if (run.scenario == Scenario::Race) {
        setRaceExpectations(run, record, algorithm, capacity);
        return;
    }
    auto boundsOf = hasBurst(algorithm) ? &AllowedRequests::inBucket : &AllowedRequests::inLog;
    // Within one window, a sliding counter is a plain count.
    if (algorithm == Algorithm::SlidingCounter && run.scenario != Scenario::Limit) {
        boundsOf = &AllowedRequests::inSlidingCounter;
    }
    AllowedRequests allowed(record, run.requests.first());
    qint64 count = 0;
    for (TestRequest& request : run.requests) {
        const UsageBounds used = (allowed.*boundsOf)(request);
        if (count < capacity || used.most + 1 <= static_cast<double>(capacity)) {
            request.expected = Expected::Allowed;
        } else {
            request.expected =
                used.least >= static_cast<double>(capacity) ? Expected::Denied : Expected::Either;
        }
        if (request.allowed) {
            allowed.add(request);
            ++count;
        }
    }
}

} // namespace scoreline::limiters
