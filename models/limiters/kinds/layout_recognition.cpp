#include "models/limiters/kinds/layout_recognition.h"

#include "models/keys/patterns/unit_guess.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/kinds/window_numbers.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

using Storage = LimiterLayout::Storage;

/// redis_rate counts from the start of 2017.
constexpr double redisRateEpochMs = 1'483'228'800'000;
/// By that count, the year 2020.
constexpr double minArrivalTime = 1e8;
/// Both GCRA libraries let a key expire at its arrival time, which one of them rounds up to a second.
constexpr double arrivalSlackMs = 2500;
/// Half of the second that Upstash adds to a sliding counter's two windows.
constexpr double upstashMarginMs = 500;

std::optional<LimiterAddress> asStorage(LimiterAddress address, Storage storage, Algorithm algorithm)
{
    address.layout.storage = storage;
    address.layout.algorithm = algorithm;
    return address;
}

std::optional<Duration> declaredWindow(const Pattern& pattern)
{
    const Duration* window = pattern.window ? std::get_if<Duration>(&*pattern.window) : nullptr;
    return window != nullptr ? std::optional(*window) : std::nullopt;
}

void setNumbering(LimiterLayout& layout, const WindowNumbering& numbering)
{
    layout.window = numbering.window;
    layout.numberStep = numbering.step;
}

/// Takes a window's number off the end of the name, if it has one.
bool splitOffWindowNumber(LimiterAddress& address, const QByteArray& key, const StoredValue& value,
                          const Declaration& declared, double now)
{
    const qsizetype colon = key.lastIndexOf(':');
    if (colon <= 0 || key.back() < '0' || key.back() > '9') {
        return false;
    }
    const qint64 number = QByteArrayView(key).sliced(colon + 1).toLongLong();
    const std::optional<WindowNumbering> numbering =
        address.layout.library == upstashLibrary
            ? numberingOfKnownNumber(number, now)
            : numberingOfPossibleNumber(number, declaredWindow(declared.pattern), value.expiresAt, now);
    if (!numbering) {
        return false;
    }
    LimiterAddress numbered = parseLimiterKey(key.first(colon), declared.glob).address;
    if (numbered.layout.library != address.layout.library || !numbered.layout.format.tail.isEmpty() ||
        numbered.layout.format.head.isEmpty()) {
        return false;
    }
    address = numbered;
    address.layout.format.middle = ":";
    address.layout.format.number = KeyFormat::Number::AfterSubject;
    setNumbering(address.layout, *numbering);
    if (address.layout.library == upstashLibrary) {
        const double width = ScoreCodec().lengthOf(numbering->window);
        const bool slides = outlivesNextWindow(value, static_cast<double>(number + 1) * width, width);
        address.layout.algorithm = slides ? Algorithm::SlidingCounter : Algorithm::FixedWindow;
    }
    return true;
}

std::optional<LimiterAddress> counterAt(LimiterName name, const QByteArray& key, const StoredValue& value,
                                        const Declaration& declared, double now)
{
    LimiterAddress& address = name.address;
    const QString library = address.layout.library;
    if (name.windowNumber) {
        const std::optional<WindowNumbering> numbering = numberingOfKnownNumber(*name.windowNumber, now);
        if (!numbering) {
            return std::nullopt;
        }
        setNumbering(address.layout, *numbering);
    } else if (library.isEmpty() || library == upstashLibrary) {
        const bool isNumbered = splitOffWindowNumber(address, key, value, declared, now);
        const bool slides = declared.pattern.algorithm == Algorithm::SlidingCounter;
        if (!isNumbered && (slides || library == upstashLibrary)) {
            return std::nullopt;
        }
        address.layout.algorithm = slides ? Algorithm::SlidingCounter : address.layout.algorithm;
        address.layout.mayResetSooner = !isNumbered && endsInRecentTime(key, now);
        if (!isNumbered && value.expiresAt && hasNamePart(key, "rl:")) {
            address.layout.library = expressLibrary;
        }
    }
    return std::move(address);
}

std::optional<LimiterAddress> stringAt(LimiterName name, const QByteArray& key, const StoredValue& value,
                                       const Declaration& declared, double now)
{
    const std::optional<double> number = value.number;
    if (!number) {
        return std::nullopt;
    }
    const std::optional<double> arrival = arrivalTimeIn(value);
    const bool endsWithKey =
        arrival && value.expiresAt && std::abs(*arrival - *value.expiresAt) <= arrivalSlackMs;
    const Unit unit = endsWithKey ? unitBySize(*number) : Unit::Seconds;
    if (unit == Unit::Nanoseconds || unit == Unit::Plain) {
        const bool isRedisRate = unit == Unit::Plain && hasNamePart(key, "rate:");
        // Any lock may store its deadline in nanoseconds.
        const bool isRedisCell = unit == Unit::Nanoseconds && mayBeLimiterKey(key);
        name.address.layout.library = isRedisRate   ? redisRateLibrary
                                      : isRedisCell ? redisCellLibrary
                                                    : QString();
        return asStorage(name.address, Storage::ArrivalTime, Algorithm::Gcra);
    }
    if (declared.pattern.algorithm == Algorithm::Gcra) {
        return arrival ? asStorage(name.address, Storage::ArrivalTime, Algorithm::Gcra) : std::nullopt;
    }
    if (*number != std::floor(*number) || (name.address.layout.library.isEmpty() && millisecondsOf(number))) {
        return std::nullopt;
    }
    return counterAt(std::move(name), key, value, declared, now);
}

/// The one field that is a time, and the one that is named for tokens or is the only other.
void findBucketFields(LimiterLayout& layout, const StoredValue& value, bool isDeclared)
{
    QList<QByteArray> times;
    QList<QByteArray> numbers;
    for (const auto& [field, number] : value.fields) {
        (millisecondsOf(number) ? times : numbers).append(field);
    }
    if (numbers.size() > 1 || !isDeclared) {
        numbers.removeIf([](const QByteArray& field) {
            const QByteArray name = field.toLower();
            return !name.contains("token") || name.contains("max") || name.contains("per");
        });
    }
    if (times.size() == 1 && numbers.size() == 1) {
        layout.timeField = times.first();
        layout.tokensField = numbers.first();
    }
}

std::optional<LimiterAddress> bucketAt(LimiterAddress address, const StoredValue& value,
                                       const Pattern& pattern)
{
    LimiterLayout& layout = address.layout;
    if (pattern.timeField && pattern.tokensField) {
        layout.timeField = *pattern.timeField;
        layout.tokensField = *pattern.tokensField;
    } else if (layout.library == upstashLibrary) {
        layout.timeField = "refilledAt";
        layout.tokensField = "tokens";
    } else {
        findBucketFields(layout, value, pattern.algorithm == Algorithm::TokenBucket);
    }
    if (value.exists() &&
        (!value.field(layout.tokensField) || !millisecondsOf(value.field(layout.timeField)))) {
        return std::nullopt;
    }
    if (layout.timeField == "refilledAt" && layout.tokensField == "tokens") {
        layout.library = upstashLibrary;
    }
    layout.refillsInSteps = pattern.refillsInSteps.value_or(layout.library == upstashLibrary);
    return asStorage(address, Storage::Bucket, Algorithm::TokenBucket);
}

std::optional<LimiterAddress> missingKeyAt(LimiterName name, const QByteArray& key,
                                           const Declaration& declared, double now)
{
    const QString library = name.address.layout.library;
    const Algorithm algorithm = declared.pattern.algorithm.value_or(Algorithm::SlidingLog);
    if (algorithm == Algorithm::Gcra) {
        return asStorage(name.address, Storage::ArrivalTime, algorithm);
    }
    if (algorithm == Algorithm::SlidingLog && library.isEmpty()) {
        return std::nullopt;
    }
    std::optional<LimiterAddress> counter =
        algorithm == Algorithm::TokenBucket ? std::nullopt : counterAt(name, key, {}, declared, now);
    if (!counter && (algorithm == Algorithm::TokenBucket || library == upstashLibrary)) {
        return bucketAt(name.address, {}, declared.pattern);
    }
    return counter;
}

} // namespace

std::optional<double> arrivalTimeIn(const StoredValue& value)
{
    const std::optional<double> number = value.number;
    if (number < minArrivalTime) {
        return std::nullopt;
    }
    const std::optional<double> time = millisecondsOf(number);
    return time ? time : millisecondsOf(*number * 1000 + redisRateEpochMs);
}

bool outlivesNextWindow(const StoredValue& value, double windowEnd, double width)
{
    return value.expiresAt > windowEnd + width + upstashMarginMs;
}

std::optional<LimiterAddress> recognizeLayout(const QByteArray& key, const StoredValue& value,
                                              const Declaration& declared, double now)
{
    if (value.type == "zset" || (!value.exists() && redissonAddressOf(key))) {
        return redissonAddressOf(key);
    }
    LimiterName name = parseLimiterKey(key, declared.glob);
    if (value.type == "string") {
        return stringAt(std::move(name), key, value, declared, now);
    }
    if (value.type == "hash") {
        return bucketAt(name.address, value, declared.pattern);
    }
    if (value.type == "list" && millisecondsOf(value.number)) {
        return asStorage(name.address, Storage::List, Algorithm::SlidingLog);
    }
    return value.exists() ? std::nullopt : missingKeyAt(name, key, declared, now);
}

} // namespace scoreline::limiters
