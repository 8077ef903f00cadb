#include "models/limiters/kinds/quota.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <cmath>

namespace scoreline::limiters {

KnownRule KnownRule::filledFrom(const KnownRule& other) const
{
    return {limit ? limit : other.limit, window ? window : other.window, burst ? burst : other.burst};
}

void KnownRule::applyTo(Pattern& pattern) const
{
    pattern.limit = limit;
    pattern.window = window;
    pattern.burst = burst;
}

Result<Done> KnownRule::check(ScoreCodec codec) const
{
    if (burst && (*burst < 1 || *burst > maxRequestLimit)) {
        return fail(ErrorKind::BadInput, tr("A burst of %1 is out of range.").arg(countText(*burst)),
                    tr("Use a whole number from 1 to %1.").arg(countText(maxRequestLimit)));
    }
    const Span anyWindow = codec.isTime() ? Span(Duration(1s)) : Span(RawScore{1});
    return withoutValue(LimiterRule::make(limit.value_or(1), window.value_or(anyWindow), codec));
}

std::optional<qint64> KnownRule::capacity(Algorithm algorithm) const
{
    return burst && hasBurst(algorithm) ? burst : limit;
}

std::optional<double> KnownRule::width(ScoreCodec codec) const
{
    return window ? valueOf(codec.lengthOf(*window)) : std::nullopt;
}

QString KnownRule::text() const
{
    if (!limit && !window) {
        return {};
    }
    const QString rate = tr("%1 per %2")
                             .arg(limit ? countText(*limit) : QStringLiteral("?"),
                                  window ? spanText(*window) : QStringLiteral("?"));
    return burst && burst != limit ? tr("%1, burst %2").arg(rate, countText(*burst)) : rate;
}

std::optional<qint64> Quota::remaining() const
{
    return used && capacity ? std::optional(std::max<qint64>(*capacity - *used, 0)) : std::nullopt;
}

std::optional<double> Quota::retryAfter() const
{
    if (!nextAllowed) {
        return std::nullopt;
    }
    if (log) {
        return log->usage.retryAfter;
    }
    return std::ceil(*nextAllowed - now);
}

void Quota::setExpiry(std::optional<double> expiresAt, double runningNow)
{
    exists = true;
    neverExpires = !expiresAt;
    if (expiresAt) {
        timeToLive = std::chrono::milliseconds(std::llround(std::max(*expiresAt - runningNow, 0.0)));
    }
}

} // namespace scoreline::limiters
