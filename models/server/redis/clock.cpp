#include "models/server/redis/clock.h"

#include "models/base/values/time_text.h"
#include "models/server/redis/replayed_moment.h"

#include <cmath>

namespace scoreline::inline server {
namespace {

Failure timeOnPlainKey()
{
    return fail(ErrorKind::BadInput, tr("This key's scores are plain numbers, so a time cannot be used."),
                tr("Give a number without a unit, or set the key's unit."));
}

} // namespace

Clock::Clock(Client& client) : m_client(client)
{
    if (const ReplayedMoment* recording = client.policy().recording.get()) {
        connect(recording, &ReplayedMoment::moved, this, &Clock::changed);
    }
}

Instant Clock::runningTime() const
{
    const ReplayedMoment* recording = m_client.policy().recording.get();
    return recording != nullptr ? recording->now() : localNow() + m_serverOffset.value_or(Duration());
}

Task<Done> Clock::synchronize()
{
    co_await m_client.open();
    if (m_timeDenied || m_client.policy().recording) {
        co_return Done{};
    }
    const Source before = source();
    const Instant asked = localNow();
    const Result<Reply> reply = co_await attempt(m_client.call(Command("TIME")));
    if (reply) {
        const Instant answered = localNow();
        const Instant server(std::chrono::seconds(reply->at(0).bytes.toUInt()) +
                             Duration(reply->at(1).bytes.toUInt()));
        // The server read its clock between these two moments. An estimate that still fits is kept, so that
        // one slow reply does not make "now" jump.
        m_serverOffset =
            std::min(std::max(m_serverOffset.value_or(Duration()), server - answered), server - asked);
    } else if (reply.error().kind == ErrorKind::CommandDenied) {
        m_timeDenied = true;
        m_serverOffset.reset();
    } else {
        co_return fail(reply.error());
    }
    if (source() != before || m_timeDenied) {
        emit changed();
    }
    co_return Done{};
}

Result<Done> Clock::setManually(const Moment& moment)
{
    if (const auto* raw = std::get_if<RawScore>(&moment); raw != nullptr && !std::isfinite(raw->value)) {
        return fail(ErrorKind::BadInput, tr("The clock cannot be set to infinity."),
                    tr("Give a time or a finite number."));
    }
    const auto* relative = std::get_if<FromNow>(&moment);
    m_manualTime = relative != nullptr ? Moment(runningTime() + relative->offset) : moment;
    emit changed();
    return Done{};
}

void Clock::release()
{
    m_manualTime.reset();
    emit changed();
}

void Clock::copyFrom(const Clock& other)
{
    m_serverOffset = other.m_serverOffset;
    m_manualTime = other.m_manualTime;
    m_timeDenied = other.m_timeDenied;
    emit changed();
}

Clock::Source Clock::source() const
{
    if (m_manualTime || m_client.policy().recording) {
        return Source::Manual;
    }
    return m_serverOffset ? Source::Server : Source::Local;
}

QString Clock::manualTimeText() const
{
    if (!m_manualTime) {
        return {};
    }
    const auto* raw = std::get_if<RawScore>(&*m_manualTime);
    return raw != nullptr ? QString::fromLatin1(scoreText(raw->value))
                          : isoText(std::get<Instant>(*m_manualTime));
}

QString Clock::manualTimeDisplayText() const
{
    const Instant* time = m_manualTime ? std::get_if<Instant>(&*m_manualTime) : nullptr;
    return time != nullptr ? toDateTime(*time).date().toString(Qt::ISODate) + u' ' + zonedTimeText(*time)
                           : manualTimeText();
}

Result<double> Clock::now(ScoreCodec codec) const
{
    if (!codec.isTime() && !(m_manualTime && std::holds_alternative<RawScore>(*m_manualTime))) {
        return fail(
            Error(
                ErrorKind::BadInput,
                tr("This key's scores are plain numbers, so they cannot be compared with the current time."),
                tr("Set the clock manually to a number, or set the key's unit."))
                .withDetail(ErrorDetail::NoCurrentTime));
    }
    if (m_manualTime) {
        return scoreOf(*m_manualTime, codec);
    }
    // As in the scripts: seconds and milliseconds are kept to whole milliseconds.
    const Instant running = runningTime();
    return codec.scoreOf(
        codec.unitsPerSecond() > 1e3 ? running : std::chrono::floor<std::chrono::milliseconds>(running));
}

Result<double> Clock::scoreOf(const Moment& moment, ScoreCodec codec) const
{
    if (const auto* raw = std::get_if<RawScore>(&moment)) {
        return raw->value;
    }
    if (const auto* instant = std::get_if<Instant>(&moment)) {
        return codec.hasDates() ? Result<double>(codec.scoreOf(*instant)) : timeOnPlainKey();
    }
    const Duration offset = std::get<FromNow>(moment).offset;
    if (codec.hasDates() && !codec.isTime()) {
        return codec.scoreOf(runningTime() + offset);
    }
    if (!codec.isTime() && offset != Duration()) {
        return timeOnPlainKey();
    }
    return now(codec).map([&](double score) { return score + codec.lengthOf(offset); });
}

Result<ScoreRange> Clock::rangeOf(std::optional<Moment> from, std::optional<Moment> to,
                                  ScoreCodec codec) const
{
    const auto isDate = [](const std::optional<Moment>& end) {
        return end && !std::holds_alternative<RawScore>(*end);
    };
    if (codec.unit() == Unit::NegatedSeconds && (isDate(from) || isDate(to))) {
        std::swap(from, to);
    }
    return scoreOf(from.value_or(RawScore{-infiniteScore}), codec).and_then([&](double lowest) {
        return scoreOf(to.value_or(RawScore{infiniteScore}), codec).map([&](double highest) {
            return ScoreRange{lowest, isDate(to) ? codec.maxScoreAtSameTime(highest) : highest};
        });
    });
}

Result<QByteArray> Clock::nowForScript(ScoreCodec codec) const
{
    if (source() == Source::Server && codec.isTime()) {
        return QByteArray();
    }
    return now(codec).map(scoreText);
}

} // namespace scoreline::inline server
