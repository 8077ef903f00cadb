#include "models/keys/facts/safety.h"

#include "models/base/values/bytes.h"
#include "models/keys/patterns/recognition.h"

#include <QDateTime>

#include <cmath>

namespace scoreline::inline keys {
namespace {

/// March 1973. A smaller score in a time key is a duration, a count or a date's digits.
constexpr double earliestLikelySeconds = 1e8;

/// 20270101, with or without hours, minutes and seconds.
std::optional<QString> dateSpeltBy(double score)
{
    const QString digits = QString::fromLatin1(scoreText(score));
    const QString form = QStringLiteral("yyyyMMddHHmmss").left(digits.size());
    const bool hasForm = (digits.size() == 8 || digits.size() == 12 || digits.size() == 14) &&
                         (digits.startsWith("19") || digits.startsWith("20"));
    const QDateTime time = hasForm ? QDateTime::fromString(digits, form) : QDateTime();
    if (!time.isValid()) {
        return std::nullopt;
    }
    return time.toString(digits.size() == 8 ? "yyyy-MM-dd" : "yyyy-MM-dd'T'HH:mm:ss");
}

bool hasOtherOwner(const KeyFacts& facts)
{
    const bool isThirdParty = facts.pattern.library || !facts.suspectedLibrary.isEmpty();
    return facts.owningQueue || (isThirdParty && !facts.pattern.allowsWrites.value_or(false));
}

QString undeclaredText(Role role, const KeyFacts& facts)
{
    const QString key = previewText(facts.key);
    const QStringList dangers{
        tr("%1 is not known to be a rate limiter, whose members may be pruned and expire."),
        tr("%1 is not known to be a job queue, whose members may be claimed and rescheduled."),
        tr("The scores of %1 are not known to be expiry times, and the cutoff is not in the past.")};
    QStringList sentences{dangers.at(static_cast<qsizetype>(role)).arg(key)};
    if (facts.role && facts.role != role) {
        sentences.append(tr("Its name suggests \"%1\".").arg(roleText(*facts.role)));
    }
    sentences.append(tr("To declare its role, give --role %1, or use \"Describe this key\" in the window.")
                         .arg(roleName(role)));
    return sentences.join(u' ');
}

QStringList warningsAboutRole(Role role, const KeyFacts& facts)
{
    if (facts.role && !facts.roleIsGuess() && facts.role != role && !hasOtherOwner(facts)) {
        return {tr("%1 has the role \"%2\", but this write treats it as \"%3\".")
                    .arg(previewText(facts.key), roleText(*facts.role), roleText(role))};
    }
    return needsDeclaring(role, facts) ? QStringList{undeclaredText(role, facts)} : QStringList();
}

QStringList warningsAboutGeohashes(const KeyFacts& facts)
{
    if (!facts.mayBeGeohashes()) {
        return {};
    }
    return {tr("The scores may be geohashes, as GEOADD stores them, and not times. If they are microseconds, "
               "give --unit us, or set the unit in the window.")};
}

QStringList warningsAboutCutoff(const Session& session, const KeyFacts& facts, double cutoff)
{
    if (cutoff <= session.clock.now(facts.codec).value_or(std::numeric_limits<double>::max())) {
        const bool isAmongDates = facts.guess && facts.guess->unit == facts.codec.unit();
        return isAmongDates && unitBySize(cutoff) == Unit::Plain ? warningsAboutScore(cutoff, facts.codec)
                                                                 : QStringList();
    }
    if (std::isinf(cutoff)) {
        return {tr("The cutoff is infinite, so this removes every member.")};
    }
    return {tr("The cutoff is in the future, so this may remove members that have not expired yet.")};
}

} // namespace

QStringList warningsAboutUnit(const KeyFacts& facts)
{
    if (!facts.guess) {
        return {};
    }
    if (facts.guess->timeUnitsSeen.size() > 1) {
        return {tr("This key's scores seem to be in more than one unit.")};
    }
    if (facts.guess->unit != facts.codec.unit() && facts.guess->unit != Unit::Plain) {
        return {tr("This key is read as %1, but its scores look like %2.")
                    .arg(unitText(facts.codec.unit()), unitText(facts.guess->unit))};
    }
    return {};
}

QStringList warningsAboutScore(double score, ScoreCodec codec)
{
    if (!codec.isTime() || isSentinel(score) || isDateOfThisCentury(score, codec)) {
        return {};
    }
    const QString number = QString::fromLatin1(scoreText(score));
    if (const std::optional<QString> date = dateSpeltBy(score)) {
        return {tr("As %1, the score %2 is %3. If you mean the date, write %4.")
                    .arg(unitText(codec.unit()), number, codec.pointText(score), *date)};
    }
    if (const Unit looksLike = unitBySize(score); looksLike != Unit::Plain) {
        return {tr("%1 looks like %2, but this key's scores are %3.")
                    .arg(number, unitText(looksLike), unitText(codec.unit()))};
    }
    if (std::abs(score / codec.unitsPerSecond()) < earliestLikelySeconds) {
        return {tr("This key's scores are %1 since 1970, so %2 is %3. If it is a number of seconds from now, "
                   "write now+%2s.")
                    .arg(unitText(codec.unit()), number, codec.pointText(score))};
    }
    return {};
}

Result<Done> stopOnWarnings(const QStringList& warnings, Force force)
{
    if (warnings.isEmpty() || force == Force::Yes) {
        return Done{};
    }
    return fail(ErrorKind::SafetyStop, warnings.join(u' '), tr("Nothing was written."));
}

QStringList warningsAboutWriting(const Session& session, const KeyFacts& facts)
{
    QStringList warnings;
    const bool isProtected = !facts.pattern.allowsWrites.value_or(false);
    if (isProtected && !facts.pattern.library && !facts.suspectedLibrary.isEmpty()) {
        warnings.append(tr("This key may belong to %1. The keys that would confirm it cannot be read.")
                            .arg(facts.suspectedLibrary));
    }
    if (isProtected && facts.pattern.library) {
        warnings.append(
            tr("This key belongs to %1, and writing to it directly can break that library's data.")
                .arg(facts.pattern.library->name));
    }
    if (facts.isTooLargeToSample) {
        warnings.append(
            tr("This key's members are too large to sample, so its unit and its owner are not known."));
    }
    if (facts.owningQueue) {
        warnings.append(tr("This key is part of the job queue %1, which could lose jobs.")
                            .arg(previewText(*facts.owningQueue)));
    }
    if (facts.pattern.records && facts.recordsSource == FactSource::Guessed) {
        warnings.append(tr("The record pattern %1 is only a suggestion, and you have not accepted it.")
                            .arg(facts.pattern.records->recordsText()));
    }
    if (facts.codec.isTime() && session.clock.source() == Clock::Source::Manual) {
        warnings.append(tr("The clock is set manually, but this key holds real timestamps."));
    }
    return warnings;
}

bool needsDeclaring(Role role, const KeyFacts& facts)
{
    const bool hasKnownRole = facts.role && !facts.roleIsGuess();
    return facts.members > 0 && !hasKnownRole && !hasOtherOwner(facts) && !nameStatesRole(facts.key, role);
}

QStringList warningsAboutUse(Role role, const Session& session, const KeyFacts& facts)
{
    return warningsAboutWriting(session, facts) + warningsAboutGeohashes(facts) +
           warningsAboutRole(role, facts);
}

QStringList warningsAboutSweep(const Session& session, const KeyFacts& facts, double cutoff, bool isCutoffNow)
{
    // Plain numbers may have no current time. Any cutoff is then deliberate, unless it spells a date.
    const Result<double> now = session.clock.now(facts.codec);
    const bool isPast = !isCutoffNow && !facts.isKnownAs(Role::Queue) &&
                        (now ? cutoff < *now : std::isfinite(cutoff) && !dateSpeltBy(cutoff));
    const QStringList aboutKey = isPast ? warningsAboutWriting(session, facts) + warningsAboutGeohashes(facts)
                                        : warningsAboutUse(Role::Expiry, session, facts);
    return aboutKey + (isCutoffNow ? QStringList() : warningsAboutCutoff(session, facts, cutoff));
}

Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force)
{
    QStringList warnings = warningsAboutUse(role, session, facts);
    // A queue's first write fixes its unit permanently. After that, one odd score must not stop its workers.
    if (role == Role::Queue ? !facts.hasQueueLayout : facts.codec.isTime()) {
        warnings += warningsAboutUnit(facts);
    }
    return session.client.policy().checkWritable().and_then(
        [&](Done) { return stopOnWarnings(warnings, force); });
}

} // namespace scoreline::inline keys
