#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/doctor/checks.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace scoreline::health {

namespace {

/// An idle key keeps its members until its TTL ends, so age alone has to be far beyond the window.
constexpr double staleWindowsBeforeNow = 10;
/// Any request should have pruned members this many windows older than it.
constexpr double staleWindowsBeforeNewest = 3;
/// Long enough for a monthly quota.
constexpr std::chrono::days maxWindow{32};
constexpr double ttlSlackSeconds = 5;
/// A thousand times any of these is not a length that someone would choose.
constexpr std::array<double, 10> usualWindowSeconds{10, 15, 30, 60, 120, 300, 600, 900, 3600, 86'400};

bool isTimedLimiter(const KeyEvidence& key)
{
    return key.is(Role::Window) && key.facts.codec.isTime() && key.facts.extent;
}

/// The time in seconds, if the member's name is its own timestamp in any unit.
std::optional<double> timeInName(const Member& member, ScoreCodec codec)
{
    const std::optional<double> number = parseScore(member.name);
    if (!number || !codec.isTime()) {
        return number == member.score ? number : std::nullopt;
    }
    const ScoreCodec named(unitBySize(*number));
    if (!named.isTime()) {
        return std::nullopt;
    }
    const double seconds = *number / named.unitsPerSecond();
    return std::abs(seconds - member.score / codec.unitsPerSecond()) < 1 ? std::optional(seconds)
                                                                         : std::nullopt;
}

bool isFinerThanMilliseconds(const Member& member)
{
    return std::ranges::count_if(member.name, [](char digit) { return digit != '.'; }) > 13;
}

} // namespace

Failure unknownWindow()
{
    return fail(ErrorKind::BadInput, tr("The length of the window is not known."),
                tr("Set it in the key's pattern."));
}

std::optional<Coverage> coverageOfLimiter(const KeyEvidence& key)
{
    return key.is(Role::Window) ? std::optional(Coverage()) : std::nullopt;
}

std::optional<Coverage> coverageOfMemberIsScore(const KeyEvidence& key)
{
    return key.is(Role::Window) ? std::optional(sampleCoverage(key)) : std::nullopt;
}

Probes limiterProbes(const KeyEvidence& key)
{
    if (!key.is(Role::Window) || !key.now || !key.facts.extent) {
        return {};
    }
    const ScoreCodec codec = key.facts.codec;
    const double start = codec.isTime() ? thisCentury(codec).from : -std::numeric_limits<double>::max();
    if (const std::optional<double> window = key.window()) {
        const double newest = std::min(key.facts.extent->to, *key.now);
        return {{Probe::Stale,
                 {start, std::max(*key.now - staleWindowsBeforeNow * *window,
                                  newest - staleWindowsBeforeNewest * *window)}},
                {Probe::InWindow, {std::nextafter(*key.now - *window, infiniteScore), infiniteScore}}};
    }
    return codec.isTime() ? Probes{{Probe::Stale, {start, *key.now - codec.lengthOf(Duration(maxWindow))}}}
                          : Probes();
}

Verdict checkNoTtl(const KeyEvidence& key)
{
    if (!isTimedLimiter(key)) {
        return {};
    }
    if (!key.ttl || !key.now) {
        return fail(key.ttl ? key.now.error() : key.ttl.error());
    }
    const KeyFacts& facts = key.facts;
    // A library manages its own TTLs, so report its key only once it is clearly abandoned.
    const double idle = *key.now - facts.extent->to;
    const bool isAbandoned = idle > key.window().value_or(facts.codec.lengthOf(Duration(24h)));
    const bool isKeptOnPurpose = facts.pattern.library && facts.pattern.library->name == "redisson";
    if (*key.ttl != -1 || isKeptOnPurpose || (key.isThirdParty() && !isAbandoned)) {
        return {};
    }
    return Finding{
        .message = tr("This rate-limit key has no TTL, so it stays in memory after its last request."),
        .remedy = tr("Set a TTL of one window with every request, in the same script that adds it."),
        .evidence = {{tr("TTL"), tr("none")},
                     {tr("Members"), countText(facts.members)},
                     {tr("Last request"), facts.codec.relativeText(facts.extent->to, *key.now)}},
        .view = "window"};
}

Verdict checkShortTtl(const KeyEvidence& key)
{
    if (!isTimedLimiter(key) || (key.ttl && *key.ttl < 0)) {
        return {};
    }
    const std::optional<double> window = key.window();
    if (!key.ttl || !window) {
        return key.ttl ? unknownWindow() : fail(key.ttl.error());
    }
    const ScoreCodec codec = key.facts.codec;
    const std::chrono::milliseconds left(*key.ttl);
    const double age = std::max(codec.scoreOf(key.runningTime) - key.facts.extent->to, 0.0);
    const double lifetime = age + codec.lengthOf(Duration(left));
    if (*window - lifetime <= std::max(*window / 10, codec.lengthOf(Duration(1s)))) {
        return {};
    }
    return Finding{
        .severity = Severity::Critical,
        .message =
            tr("The key expires %1 after its last request, but the window is %2. The limit resets early.")
                .arg(codec.lengthText(lifetime), codec.lengthText(*window)),
        .remedy = tr("Renew the TTL with every request, to at least the window. EXPIRE takes seconds, and "
                     "PEXPIRE milliseconds."),
        .evidence = {{tr("TTL left"), durationText(left)},
                     {tr("Last request"), tr("%1 ago").arg(codec.lengthText(age))},
                     {tr("Window"), codec.lengthText(*window)}},
        .view = "window"};
}

Verdict checkLongTtl(const KeyEvidence& key)
{
    if (!isTimedLimiter(key) || key.ttl.value_or(0) < 0) {
        return {};
    }
    if (!key.ttl) {
        return fail(key.ttl.error());
    }
    const ScoreCodec codec = key.facts.codec;
    const std::chrono::milliseconds left(*key.ttl);
    const double age = std::max(codec.scoreOf(key.runningTime) - key.facts.extent->to, 0.0);
    const double seconds = age / codec.unitsPerSecond() + secondsOf(left);
    const auto isThousandTimes = [seconds](double window) {
        return std::abs(seconds - 1000 * window) <= ttlSlackSeconds;
    };
    const auto usual = std::ranges::find_if(usualWindowSeconds, isThousandTimes);
    if (!key.window() && usual == usualWindowSeconds.end()) {
        return unknownWindow();
    }
    const double window = key.window() ? *key.window() / codec.unitsPerSecond() : *usual;
    // A denied request may renew the TTL without adding a member, so the age alone proves nothing.
    const double provenSeconds = isThousandTimes(window) ? seconds : secondsOf(left);
    if (provenSeconds < std::max(longTtlWindows * window, minLongTtlSeconds)) {
        return {};
    }
    const QString windowText = codec.lengthText(window * codec.unitsPerSecond());
    const QString ratio = key.window() ? tr("The TTL is %1 times the window of %2.")
                                       : tr("The TTL is %1 times %2, a usual window.");
    return Finding{.message =
                       ratio.arg(countText(std::llround(seconds / window)), windowText) + u' ' +
                       (isThousandTimes(window) ? tr("Milliseconds were probably given to EXPIRE.")
                                                : tr("The key stays in memory long after it is needed.")),
                   .remedy = isThousandTimes(window) ? tr("Use PEXPIRE, which takes milliseconds.")
                                                     : tr("Set a TTL of one window with every request."),
                   .evidence = {{tr("TTL left"), durationText(left)},
                                {tr("Last request"), tr("%1 ago").arg(codec.lengthText(age))},
                                {tr("Window"), key.window() ? windowText : tr("not known")}},
                   .view = "window"};
}

Verdict checkNeverPruned(const KeyEvidence& key)
{
    if (!key.is(Role::Window) || !key.facts.extent) {
        return {};
    }
    const Result<Tally> stale = key.tally(Probe::Stale);
    if (!key.now || !stale) {
        return fail(stale ? key.now.error() : stale.error());
    }
    const std::optional<double> window = key.window();
    if (stale->count == 0) {
        return window ? Verdict() : Verdict(unknownWindow());
    }
    const ScoreCodec codec = key.facts.codec;
    return Finding{
        .message = tr("It holds %1 from long before its window, the oldest from %2.")
                       .arg(membersText(stale->count), codec.relativeText(stale->first.score, *key.now)),
        .remedy = tr("Remove members older than the window with ZREMRANGEBYSCORE before each count, and keep "
                     "the TTL close to the window's length."),
        .evidence = {{tr("Stale"), tr("%1 of %2").arg(countText(stale->count), countText(key.facts.members))},
                     {tr("Oldest"), memberText(key.facts, stale->first)},
                     {tr("Window"),
                      window ? codec.lengthText(*window)
                             : tr("not known; assumed to be at most %1").arg(durationText(maxWindow))}},
        .view = "timeline"};
}

Verdict checkMemberIsScore(const KeyEvidence& key)
{
    if (!key.is(Role::Window)) {
        return {};
    }
    if (!key.sample) {
        return fail(key.sample.error());
    }
    QList<Member> alike = *key.sample;
    alike.removeIf([&](const Member& member) { return !timeInName(member, key.facts.codec); });
    const bool isFine = std::ranges::any_of(alike, isFinerThanMilliseconds);
    // Some libraries do this with a finer clock, whose readings are occasionally a whole millisecond.
    const bool isLibraryConvention = key.isThirdParty() && (isFine || alike.size() < 3);
    if (alike.size() * 2 <= key.sample->size() || isLibraryConvention) {
        return {};
    }
    return Finding{
        .severity = isFine ? Severity::Note : Severity::Warning,
        .message = tr("Each member is its own timestamp, so requests in the same instant count as one."),
        .remedy = tr("Use a unique request id as the member, and keep the time in the score."),
        .evidence = {{tr("Sampled"), tr("%1 of %2 are timestamps")
                                         .arg(countText(alike.size()), countText(key.sample->size()))},
                     {tr("Member"), previewText(alike.first().name)},
                     {tr("Its score"), QString::fromLatin1(scoreText(alike.first().score))}},
        .view = "window"};
}

} // namespace scoreline::health
