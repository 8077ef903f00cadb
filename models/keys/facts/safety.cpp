#include "models/keys/facts/safety.h"

#include "models/base/values/bytes.h"
#include "models/keys/patterns/recognition.h"

#include <QDateTime>

#include <cmath>

namespace scoreline::inline keys {
namespace {

/// Until March 1973. A smaller score in a key of times is a length, a count or a date's digits.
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

bool isSomebodyElses(const KeyFacts& facts)
{
    const bool isLibrarys = facts.pattern.library || !facts.suspectedLibrary.isEmpty();
    return facts.owningQueue || (isLibrarys && !facts.pattern.allowsWrites.value_or(false));
}

QString undeclaredText(Role role, const KeyFacts& facts)
{
    const QString key = previewText(facts.key);
    const QStringList dangers{
        tr("Nothing says that %1 is a rate window, whose members may be pruned and expire."),
        tr("Nothing says that %1 is a job queue, whose members may be taken and rescored."),
        tr("Nothing says that the scores of %1 are deadlines, and the cutoff is not in the past.")};
    QStringList sentences{dangers.at(static_cast<qsizetype>(role)).arg(key)};
    if (facts.role && facts.role != role) {
        sentences.append(tr("By its name, it is \"%1\".").arg(roleWords(*facts.role)));
    }
    sentences.append(
        tr("To declare it, give --role %1, or use \"Describe this key\" in the window.").arg(roleName(role)));
    return sentences.join(u' ');
}

/// Only about the role.
QStringList doubtsAboutRole(Role role, const KeyFacts& facts)
{
    if (facts.role && !facts.roleIsGuess() && facts.role != role && !isSomebodyElses(facts)) {
        return {tr("%1 is known as \"%2\", and this would write to it as \"%3\".")
                    .arg(previewText(facts.key), roleWords(*facts.role), roleWords(role))};
    }
    return needsDeclaring(role, facts) ? QStringList{undeclaredText(role, facts)} : QStringList();
}

QStringList doubtsAboutGeohashes(const KeyFacts& facts)
{
    if (!facts.mayBeGeohashes()) {
        return {};
    }
    return {tr("The scores may be geohashes, as GEOADD stores them, and no times. If they are microseconds, "
               "give --unit us, or set the unit in the window.")};
}

QStringList doubtsAboutCutoff(const Session& session, const KeyFacts& facts, double cutoff)
{
    if (cutoff <= session.clock.now(facts.codec).value_or(std::numeric_limits<double>::max())) {
        const bool isAmongDates = facts.guess && facts.guess->unit == facts.codec.unit();
        return isAmongDates && unitBySize(cutoff) == Unit::Plain ? doubtsAboutScore(cutoff, facts.codec)
                                                                 : QStringList();
    }
    if (std::isinf(cutoff)) {
        return {tr("The cutoff is infinite, so this takes every member.")};
    }
    return {tr("The cutoff lies after now, so this may take members that have not expired yet.")};
}

} // namespace

QStringList doubtsAboutUnit(const KeyFacts& facts)
{
    if (!facts.guess) {
        return {};
    }
    if (facts.guess->timeUnitsSeen.size() > 1) {
        return {tr("This key's scores seem to be in more than one unit.")};
    }
    if (facts.guess->unit != facts.codec.unit() && facts.guess->unit != Unit::Plain) {
        return {tr("This key is read as %1, but its scores look like %2.")
                    .arg(unitWords(facts.codec.unit()), unitWords(facts.guess->unit))};
    }
    return {};
}

QStringList doubtsAboutScore(double score, ScoreCodec codec)
{
    if (!codec.isTime() || isSentinel(score) || isDateOfThisCentury(score, codec)) {
        return {};
    }
    const QString number = QString::fromLatin1(scoreText(score));
    if (const std::optional<QString> date = dateSpeltBy(score)) {
        return {tr("As %1, the score %2 is %3. If you mean the date, write %4.")
                    .arg(unitWords(codec.unit()), number, codec.pointText(score), *date)};
    }
    if (const Unit looksLike = unitBySize(score); looksLike != Unit::Plain) {
        return {tr("%1 looks like %2, but this key's scores are %3.")
                    .arg(number, unitWords(looksLike), unitWords(codec.unit()))};
    }
    if (std::abs(score / codec.unitsPerSecond()) < earliestLikelySeconds) {
        return {tr("This key's scores are %1 since 1970, so %2 is %3. If it is a number of seconds from now, "
                   "write now+%2s.")
                    .arg(unitWords(codec.unit()), number, codec.pointText(score))};
    }
    return {};
}

Result<Done> stopIfDoubtful(const QStringList& doubts, Force force)
{
    if (doubts.isEmpty() || force == Force::Yes) {
        return Done{};
    }
    return fail(ErrorKind::SafetyStop, doubts.join(u' '), tr("Nothing was written."));
}

QStringList doubtsAboutWriting(const Session& session, const KeyFacts& facts)
{
    QStringList doubts;
    const bool isProtected = !facts.pattern.allowsWrites.value_or(false);
    if (isProtected && !facts.pattern.library && !facts.suspectedLibrary.isEmpty()) {
        doubts.append(tr("This key may belong to %1. The keys that would tell cannot be read.")
                          .arg(facts.suspectedLibrary));
    }
    if (isProtected && facts.pattern.library) {
        doubts.append(tr("This key belongs to %1, and writing to it directly can break that library's data.")
                          .arg(facts.pattern.library->name));
    }
    if (facts.isTooLargeToSample) {
        doubts.append(
            tr("This key's members are too large to sample, so its unit and its owner are not known."));
    }
    if (facts.owningQueue) {
        doubts.append(tr("This key is part of the job queue %1, which could lose jobs.")
                          .arg(previewText(*facts.owningQueue)));
    }
    if (facts.pattern.records && facts.recordsSource == FactSource::Guessed) {
        doubts.append(tr("The record pattern %1 is only a suggestion, and you have not adopted it.")
                          .arg(facts.pattern.records->recordsText()));
    }
    if (facts.codec.isTime() && session.clock.source() == Clock::Source::Hand) {
        doubts.append(tr("The clock is set by hand, and this key holds real times."));
    }
    return doubts;
}

bool needsDeclaring(Role role, const KeyFacts& facts)
{
    const bool hasKnownRole = facts.role && !facts.roleIsGuess();
    return facts.members > 0 && !hasKnownRole && !isSomebodyElses(facts) && !nameStatesRole(facts.key, role);
}

QStringList doubtsAboutUse(Role role, const Session& session, const KeyFacts& facts)
{
    return doubtsAboutWriting(session, facts) + doubtsAboutGeohashes(facts) + doubtsAboutRole(role, facts);
}

QStringList doubtsAboutSweep(const Session& session, const KeyFacts& facts, double cutoff, bool isCutoffNow)
{
    // Plain numbers may have no now. There, any number is a deliberate cutoff, unless it spells a date.
    const Result<double> now = session.clock.now(facts.codec);
    const bool isPast = !isCutoffNow && !facts.isKnownAs(Role::Queue) &&
                        (now ? cutoff < *now : std::isfinite(cutoff) && !dateSpeltBy(cutoff));
    const QStringList aboutKey = isPast ? doubtsAboutWriting(session, facts) + doubtsAboutGeohashes(facts)
                                        : doubtsAboutUse(Role::Expiry, session, facts);
    return aboutKey + (isCutoffNow ? QStringList() : doubtsAboutCutoff(session, facts, cutoff));
}

Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force)
{
    QStringList doubts = doubtsAboutUse(role, session, facts);
    // A queue's first write fixes its unit for good. After that, one odd score must not stop its workers.
    if (role == Role::Queue ? !facts.hasQueueLayout : facts.codec.isTime()) {
        doubts += doubtsAboutUnit(facts);
    }
    return session.client.policy().checkWritable().and_then(
        [&](Done) { return stopIfDoubtful(doubts, force); });
}

} // namespace scoreline::inline keys
