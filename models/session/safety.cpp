#include "models/session/safety.h"

#include "models/core/bytes.h"

namespace scoreline {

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
    if (!facts.codec.isTime()) {
        return doubts;
    }
    if (session.clock.source() == Clock::Source::Hand) {
        doubts.append(tr("The clock is set by hand, and this key holds real times."));
    }
    if (facts.guess && facts.guess->timeUnitsSeen.size() > 1) {
        doubts.append(tr("This key's scores seem to be in more than one unit."));
    } else if (facts.guess && facts.guess->unit != facts.codec.unit() && facts.guess->unit != Unit::Plain) {
        doubts.append(tr("This key is read as %1, but its scores look like %2.")
                          .arg(unitWords(facts.codec.unit()), unitWords(facts.guess->unit)));
    }
    return doubts;
}

Result<Done> checkWriteAs(Role role, const Session& session, const KeyFacts& facts, Force force)
{
    QStringList doubts = doubtsAboutWriting(session, facts);
    if (facts.role && !facts.roleIsGuess && facts.role != role) {
        doubts.append(tr("%1 is known as \"%2\", and this would write to it as \"%3\".")
                          .arg(previewText(facts.key), roleWords(*facts.role), roleWords(role)));
    }
    return session.client.policy().checkWritable().and_then(
        [&](Done) { return stopIfDoubtful(doubts, force); });
}

} // namespace scoreline
