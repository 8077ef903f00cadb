#pragma once

#include "models/base/error.h"
#include "models/base/values/time.h"

namespace scoreline::inline base {

enum class Unit {
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
    Plain,
    /// Bull's: milliseconds times 4096, plus a sequence number.
    MillisecondsWithSequence,
    /// Horizon's: the latest time is the lowest score.
    NegatedSeconds,
    /// Mastodon's status ids: milliseconds times 65,536, plus a sequence number.
    SnowflakeId,
};

QList<Unit> allUnits();
/// The name in options, files and JSON: s, ms, us, ns, plain, ms4096, neg-s, ms65536.
QString unitName(Unit unit);
/// The name in a sentence: "scores are milliseconds".
QString unitText(Unit unit);
Result<Unit> parseUnit(const QString& name);

/// Turns scores into times and back, for one unit. Every bound, cutoff and new score goes through it.
class ScoreCodec {
public:
    ScoreCodec() = default;
    explicit ScoreCodec(Unit unit) : m_unit(unit) {}

    [[nodiscard]] Unit unit() const { return m_unit; }
    /// True if scores represent dates.
    [[nodiscard]] bool hasDates() const { return m_unit != Unit::Plain; }
    /// True if scores also increase with time, so that they can be compared with the current time.
    [[nodiscard]] bool isTime() const { return unitsPerSecond() > 0; }
    /// Score units in one second; 0 for plain numbers, and -1 for negated seconds.
    [[nodiscard]] double unitsPerSecond() const;

    /// nullopt for a plain number, an infinity, or a score outside the years 1 to 9999.
    [[nodiscard]] std::optional<Instant> instantOf(double score) const;
    [[nodiscard]] double scoreOf(Instant instant) const { return lengthOf(instant.time_since_epoch()); }
    /// The highest score that represents the same time as this one.
    [[nodiscard]] double maxScoreAtSameTime(double score) const;
    [[nodiscard]] double lengthOf(Duration duration) const;
    /// Rejects a bare number if the scores are times, and a duration if they are plain numbers.
    [[nodiscard]] Result<double> lengthOf(const Span& span) const;

    /// A date with its zone, or the bare score.
    [[nodiscard]] QString pointText(double score) const;
    /// "38 s", or the bare number.
    [[nodiscard]] QString lengthText(double length) const;
    /// "44 s ago", "in 3 min"; for plain numbers "50 before now".
    [[nodiscard]] QString relativeText(double score, double now) const;

    bool operator==(const ScoreCodec&) const = default;

private:
    Unit m_unit = Unit::Milliseconds;
};

} // namespace scoreline::inline base
