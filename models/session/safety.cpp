#include "models/session/safety.h"

#include "models/core/bytes.h"
#include "models/jobs/queue_layout.h"

namespace scoreline {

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
    const Unit looksLike = unitBySize(score);
    if (!codec.isTime() || looksLike == Unit::Plain || isDateOfThisCentury(score, codec)) {
        return {};
    }
    return {tr("%1 looks like %2, but this key's scores are %3.")
                .arg(QString::fromLatin1(scoreText(score)), unitWords(looksLike), unitWords(codec.unit()))};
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
    if (const std::optional<QByteArray> queue = queueOwning(facts.key)) {
        doubts.append(
            tr("This key is part of the job queue %1, which could lose jobs.").arg(previewText(*queue)));
    }
    if (facts.codec.isTime() && session.clock.source() == Clock::Source::Hand) {
        doubts.append(tr("The clock is set by hand, and this key holds real times."));
    }
    return doubts;
}

Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force)
{
    QStringList doubts = doubtsAboutWriting(session, facts);
    // A queue's first write fixes its unit for good. After that, one odd score must not stop its workers.
    if (role == Role::Queue ? !facts.hasQueueLayout : facts.codec.isTime()) {
        doubts += doubtsAboutUnit(facts);
    }
    if (facts.role && !facts.roleIsGuess && facts.role != role) {
        doubts.append(tr("%1 is known as \"%2\", and this would write to it as \"%3\".")
                          .arg(previewText(facts.key), roleWords(*facts.role), roleWords(role)));
    }
    return session.client.policy().checkWritable().and_then(
        [&](Done) { return stopIfDoubtful(doubts, force); });
}

} // namespace scoreline
