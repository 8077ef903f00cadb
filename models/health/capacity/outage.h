#pragma once

#include "models/health/capacity/assessment.h"

namespace scoreline::health {

inline constexpr std::chrono::hours defaultOutage{6};

enum class Source { Planned, Measured, Assumed };

/// The name in JSON: planned, measured, assumed.
QString sourceName(Source source);

struct OutageInput {
    /// "at least 12/s, measured"
    [[nodiscard]] QString text() const;

    /// The name in JSON.
    QString name;
    QString title;
    double value = 0;
    QString valueText;
    Source source = Source::Assumed;
};

/// What happens if cleanup stops for a while, and inserts go on.
struct Outage {
    qint64 addedMembers = 0;
    qint64 addedBytes = 0;
    qint64 members = 0;
    /// `nullopt` if cleanup never catches up.
    std::optional<Duration> catchUp;
    bool exceedsPlan = false;
    /// `nullopt` if maxmemory is unknown.
    std::optional<bool> exceedsMaxmemory;
    QList<OutageInput> inputs;
    /// The answer in sentences.
    QString text;
};

/// A duration above zero.
Result<Duration> parseOutage(const QString& text);

/// Fails if no insert rate is known.
Result<Outage> outageOf(const Assessment& assessment, Duration length);

} // namespace scoreline::health
