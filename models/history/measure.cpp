#include "models/history/measure.h"

namespace scoreline::history {
namespace {

struct Field {
    const char* name;
    /// Null for the number of members, which is always known.
    std::optional<qint64> Sample::*value;
};

const Field& fieldOf(Measure measure)
{
    static constexpr std::array<Field, allMeasures.size()> fields{{
        {"members", nullptr},
        {"bytes", &Sample::bytes},
        {"overdue", &Sample::overdue},
        {"lateness_ms", &Sample::latenessMilliseconds},
        {"latency_median_us", &Sample::medianMicroseconds},
        {"latency_p99_us", &Sample::p99Microseconds},
        {"reply_bytes", &Sample::replyBytes},
        {"server_used_bytes", &Sample::serverUsedBytes},
        {"server_max_bytes", &Sample::serverMaxBytes},
        {"waiting", &Sample::waiting},
        {"oldest_wait_ms", &Sample::oldestWaitMilliseconds},
        {"active", &Sample::active},
        {"failed", &Sample::failed},
        {"subjects", &Sample::subjects},
        {"throttled", &Sample::throttled},
        {"requests", &Sample::requests},
    }};
    return fields.at(static_cast<std::size_t>(measure));
}

} // namespace

QString measureName(Measure measure)
{
    return QString::fromLatin1(fieldOf(measure).name);
}

std::optional<qint64> valueIn(const Sample& sample, Measure measure)
{
    return measure == Measure::Members ? sample.members : sample.*fieldOf(measure).value;
}

void setValueIn(Sample& sample, Measure measure, std::optional<qint64> value)
{
    if (measure == Measure::Members) {
        sample.members = value.value_or(0);
    } else {
        sample.*fieldOf(measure).value = value;
    }
}

Period::Period(const Sample& sample)
    : first(sample.time), last(sample.time), due(sample.time + sample.interval * 3 / 2 + 500ms),
      bytesAreEstimate(sample.bytesAreEstimate())
{
    for (const Measure measure : allMeasures) {
        if (const std::optional<qint64> value = valueIn(sample, measure)) {
            values.at(static_cast<std::size_t>(measure)) = Extremes{*value, *value};
        }
    }
}

QList<Period> periodsOf(const QList<Sample>& samples)
{
    QList<Period> periods;
    periods.reserve(samples.size());
    for (const Sample& sample : samples) {
        periods.emplaceBack(sample);
    }
    return periods;
}

} // namespace scoreline::history
