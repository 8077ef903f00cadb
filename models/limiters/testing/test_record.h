#pragma once

#include "models/base/values/score.h"
#include "models/keys/patterns/pattern.h"

// What a test of a limiter saw. Times are milliseconds since its start.

namespace scoreline::limiters {

inline constexpr qint64 maxTestedLimit = 10'000;
inline constexpr Duration minTestedWindow = 200ms;
inline constexpr Duration maxTestedWindow = 1h;

/// What the limiter is meant to do.
struct TestedRule {
    /// Without an algorithm, it may be a sliding log, a sliding counter, a token bucket or GCRA.
    static Result<TestedRule> make(qint64 limit, const Span& window, std::optional<qint64> burst = {},
                                   std::optional<Algorithm> algorithm = {});

    /// How many requests a fresh subject may send at once.
    [[nodiscard]] qint64 capacity() const { return burst.value_or(limit); }
    [[nodiscard]] double width() const { return ScoreCodec().lengthOf(window); }
    /// A timing that is off by less is no fault.
    [[nodiscard]] double tolerance() const { return std::max(width() / 20, 15.0); }

    qint64 limit = 1;
    Duration window{};
    std::optional<qint64> burst;
    std::optional<Algorithm> algorithm;
};

enum class Scenario {
    Limit,    ///< One request after another, until one is denied.
    Race,     ///< Many at once.
    Boundary, ///< One request, the rest just before its window ends, and more just after.
    Retries,  ///< Up to the limit, and then steady retries.
    Idle,     ///< Up to the limit, nothing for a window, and up to the limit again.
};

/// The name in JSON: limit, race, boundary, retries, idle.
QString scenarioName(Scenario scenario);
QString scenarioTitle(Scenario scenario);

enum class Expected { Either, Allowed, Denied };

/// The limiter decided at some moment from `start` to `end`.
struct TestRequest {
    [[nodiscard]] bool isWronglyAllowed() const { return allowed && expected == Expected::Denied; }
    [[nodiscard]] bool isWronglyDenied() const { return !allowed && expected == Expected::Allowed; }

    double start = 0;
    double end = 0;
    bool allowed = false;
    /// Set by the judge.
    Expected expected = Expected::Either;
};

/// One scenario on a subject of its own.
struct ScenarioRun {
    [[nodiscard]] qint64 allowed() const { return std::ranges::count(requests, true, &TestRequest::allowed); }
    [[nodiscard]] qint64 denied() const { return requests.size() - allowed(); }

    Scenario scenario = Scenario::Limit;
    QByteArray subject;
    /// In the order in which they ended.
    QList<TestRequest> requests;
    /// How many of them came before the scenario's wait, or before its race.
    qsizetype prepared = 0;
};

/// A key that the limiter wrote for one of the test's subjects.
struct TestedKey {
    QByteArray key;
    /// nullopt if it has no TTL.
    std::optional<Duration> timeToLive;
};

struct TestRecord {
    /// True if a counter that resets at multiples of the window could have reset during the run.
    [[nodiscard]] bool crossesBoundary(const ScenarioRun& run) const;
    /// The first multiple of the window after this time.
    [[nodiscard]] double boundaryAfter(double time) const;
    /// nullptr if the test did not get that far.
    [[nodiscard]] const ScenarioRun* lastRunOf(Scenario scenario) const;
    /// How many requests the limiter really allows at once, which the later scenarios go by.
    [[nodiscard]] qint64 measuredCapacity() const;
    /// True if a fresh subject was denied after another had used up its limit.
    [[nodiscard]] bool sharesOneLimit() const;
    [[nodiscard]] qint64 requestCount() const;

    TestedRule rule;
    /// The start in Unix milliseconds.
    double startedAt = 0;
    /// The multiple of the window at which the timed scenarios began.
    double firstBoundary = 0;
    QList<ScenarioRun> runs;
    /// nullopt until they have been looked for.
    std::optional<Result<QList<TestedKey>>> keys;
    /// What the limiter printed when it first denied a request.
    QString denialMessage;
    bool wasStopped = false;
};

} // namespace scoreline::limiters
