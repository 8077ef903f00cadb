#include "models/indexes/retention/restore.h"

#include "models/base/values/number_text.h"
#include "models/indexes/retention/record_scripts.h"

namespace scoreline::indexes {
namespace {

enum class Parts {
    Both,
    Record,
    Member,
    Neither, ///< Only compares the archived record with the server's.
};

constexpr qint64 forgetBatchSize = 2000;

Command restoreCommand(const RankedEntry& ranked, Parts parts, qint64 now)
{
    static const Script script("retention/restore", "retention/record");
    const ArchiveEntry& entry = ranked.entry;
    const RecordContent record =
        ranked.hasLatestRecord && parts != Parts::Member ? *entry.record : RecordContent{.type = "none"};
    // The script writes no record whose TTL has run out.
    const auto ttl = [&](std::optional<qint64> expiry) {
        return ttlArgument(parts == Parts::Neither ? now : expiry, now);
    };
    const bool addsMember = parts == Parts::Both || parts == Parts::Member;
    const QList<QByteArray> leading{entry.member.name, scoreText(entry.member.score), record.type,
                                    ttl(record.keyExpiry), ttl(record.fieldExpiry)};
    return recordCommand(script, parts == Parts::Member ? std::nullopt : std::optional(entry.place),
                         addsMember ? std::optional(entry.index) : std::nullopt, leading + record.values);
}

QList<RecordLocation> unrestoredPlaces(const QList<RankedEntry>& entries, const QList<Result<Reply>>& replies)
{
    QList<RecordLocation> places;
    for (qsizetype at = 0; at < entries.size(); ++at) {
        const QByteArray outcome = replies[at] ? replies[at]->at(0).bytes : QByteArray();
        if (entries[at].hasLatestRecord && outcome != "written" && outcome != "same") {
            places.append(entries[at].entry.place);
        }
    }
    return places;
}

/// One restore under way.
class RestoreRun {
public:
    RestoreRun(Session& session, RestorePlan plan, ProgressControl control)
        : m_session(session), m_plan(std::move(plan)),
          m_control(std::move(control)), m_report{.entries = m_plan.entries}
    {
    }

    Task<RestoreReport> run()
    {
        if (m_plan.log) {
            co_await m_plan.log->beginWriting();
        }
        if (m_plan.log && m_plan.again == RestoreAgain::Yes) {
            co_await forgetEarlierRestores();
        }
        co_await rewindArchive(m_plan);
        const NextBatch next = [this] { return nextBatch(); };
        m_report.ending = co_await runBatches(m_plan.entries, m_control, next);
        if (m_denial && m_report.unknown + m_report.replaced == m_plan.entries) {
            co_return fail(*m_denial);
        }
        co_return m_report;
    }

private:
    /// Forgets all entries up front, so that a plain restore can finish this one if it is interrupted.
    Task<Done> forgetEarlierRestores()
    {
        co_await rewindArchive(m_plan);
        for (bool isLast = false; !isLast && !m_control.stop.stop_requested();) {
            const ArchivePart part = co_await readArchivePart(m_plan, forgetBatchSize);
            co_await m_plan.log->forget(part.ids);
            isLast = part.isLast;
        }
        co_return Done{};
    }

    Task<Batch> nextBatch()
    {
        const ArchivePart part = co_await readArchivePart(m_plan, throttledSize(restoreBatchSize, m_control));
        QList<RankedEntry> entries = co_await rankEntries(m_plan, part);
        m_report.replaced += entries.removeIf(
            [](const RankedEntry& ranked) { return !ranked.hasLatestRecord && !ranked.hasLatestScore; });
        entries = co_await withoutRestored(entries);
        const Result<Done> restored = co_await attempt(restore(entries));
        if (!restored) {
            m_failure = restored.error();
        }
        if (part.isLast && !m_failure) {
            m_done += std::exchange(m_outdated, {});
        }
        if (const QList<EntryId> done = std::exchange(m_done, {}); m_plan.log) {
            if (const Result<Done> noted = co_await attempt(m_plan.log->note(done)); !noted) {
                m_failure = noted.error();
            }
        }
        if (m_failure && m_failure->kind == ErrorKind::UnknownOutcome) {
            m_failure->remedy = tr("Restore again to finish. Nothing will be overwritten.");
        }
        co_return Batch{.handled = part.entries.size(),
                        .changedData = m_report.recordsWritten + m_report.membersAdded > 0,
                        .isLast = part.isLast,
                        .failure = m_failure};
    }

    Task<QList<RankedEntry>> withoutRestored(QList<RankedEntry> entries)
    {
        // A later entry without a record gets its member added only if the server still has this record.
        QList<RankedEntry> compared;
        QList<Command> commands;
        for (const RankedEntry& ranked : std::as_const(entries)) {
            if (ranked.wasRestored && ranked.hasLatestRecord && m_plan.records < m_plan.entries) {
                compared.append(ranked);
                commands.append(restoreCommand(ranked, Parts::Neither, 0));
            }
        }
        const QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        co_await m_plan.latestEntries->markUnrestored(unrestoredPlaces(compared, replies));
        m_report.restoredBefore += entries.removeIf(std::mem_fn(&RankedEntry::wasRestored));
        co_return entries;
    }

    /// Sends each entry's first command, and resends those that CROSSSLOT has just shown to be cross-slot.
    Task<QList<Result<Reply>>> sendFirstParts(QList<RankedEntry> entries, qint64 now)
    {
        QList<Command> commands;
        QList<Parts> sent;
        for (const RankedEntry& ranked : std::as_const(entries)) {
            sent.append(firstPartsOf(ranked));
            commands.append(restoreCommand(ranked, sent.last(), now));
        }
        QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        QList<qsizetype> refused;
        commands.clear();
        for (qsizetype at = 0; at < entries.size(); ++at) {
            if (isServerError(replies[at]) && firstPartsOf(entries[at]) != sent[at]) {
                refused.append(at);
                commands.append(restoreCommand(entries[at], Parts::Record, now));
            }
        }
        const QList<Result<Reply>> repeats = co_await m_session.client.callEach(commands);
        for (qsizetype at = 0; at < refused.size(); ++at) {
            replies[refused[at]] = repeats[at];
        }
        co_return replies;
    }

    /// Across a cluster's slots the record goes first, and the member follows in a second round.
    Task<Done> restore(QList<RankedEntry> entries)
    {
        const qint64 now = millisecondsNow(m_session);
        const QList<Result<Reply>> replies = co_await sendFirstParts(entries, now);
        if (const QList<RecordLocation> places = unrestoredPlaces(entries, replies); !places.isEmpty()) {
            co_await m_plan.latestEntries->markUnrestored(places);
        }
        QList<Command> commands;
        QList<std::pair<EntryId, QByteArray>> pendingMemberOutcomes;
        for (qsizetype at = 0; at < entries.size(); ++at) {
            if (!hasRun(replies[at])) {
                continue;
            }
            QByteArray outcome = replies[at]->at(0).bytes;
            m_report.recordsWritten += outcome == "written" ? 1 : 0;
            bool mayAddMember = firstPartsOf(entries[at]) == Parts::Record &&
                                replies[at]->at(1).integer == 0 && outcome != "newer" && outcome != "expired";
            if (outcome == "newer" && entries[at].followsItsRecord) {
                // Only the earlier entry can distinguish the archived record from a newer one, which the next
                // sweep would delete if the member were added.
                const bool isNewer = co_await m_plan.latestEntries->isUnrestored(entries[at].entry.place);
                mayAddMember = !isNewer;
                outcome = isNewer ? "newer" : "same";
            }
            if (mayAddMember && entries[at].hasLatestScore) {
                commands.append(restoreCommand(entries[at], Parts::Member, now));
                pendingMemberOutcomes.emplaceBack(entries[at].id, outcome);
            } else {
                count(entries[at].id, outcome, replies[at]->at(1).integer);
            }
        }
        const QList<Result<Reply>> additions = co_await m_session.client.callEach(commands);
        for (qsizetype at = 0; at < additions.size(); ++at) {
            if (hasRun(additions[at])) {
                count(pendingMemberOutcomes[at].first, pendingMemberOutcomes[at].second,
                      additions[at]->at(1).integer);
            }
        }
        co_return Done{};
    }

    [[nodiscard]] Parts firstPartsOf(const RankedEntry& ranked) const
    {
        const bool isCrossSlot = areInDifferentSlots(m_session, ranked.entry.index, ranked.entry.place.key);
        return isCrossSlot || !ranked.hasLatestScore ? Parts::Record : Parts::Both;
    }

    bool hasRun(const Result<Reply>& reply)
    {
        if (isKeyDenied(reply)) {
            ++m_report.unknown;
            m_denial = reply.error();
        } else if (!reply) {
            m_failure = reply.error();
        }
        return reply.has_value();
    }

    void count(const EntryId& entry, const QByteArray& outcome, qint64 added)
    {
        if (outcome != "expired") {
            (outcome == "newer" ? m_outdated : m_done).append(entry);
        }
        m_report.membersAdded += added;
        if (outcome == "written" || added > 0) {
            ++m_report.restored;
        } else if (outcome == "newer") {
            ++m_report.newer;
        } else {
            ++(outcome == "expired" ? m_report.expired : m_report.present);
        }
    }

    Session& m_session;
    RestorePlan m_plan;
    ProgressControl m_control;
    RestoreReport m_report;
    /// The entries of this batch that are fully present on the server.
    QList<EntryId> m_done;
    /// Entries superseded by a newer record, which must not be restored after that one is deleted. They are
    /// logged last, because a resumed restore has to process them again.
    QList<EntryId> m_outdated;
    std::optional<Error> m_denial;
    std::optional<Error> m_failure;
};

} // namespace

QString RestoreReport::summary() const
{
    QStringList sentences{tr("%1 of %2 restored: %3 and %4.")
                              .arg(countText(restored), countText(entries),
                                   countText(recordsWritten, tr("%1 record"), tr("%1 records")),
                                   membersText(membersAdded))};
    const auto addSentence = [&](qint64 count, const QString& sentence) {
        if (count > 0) {
            sentences.append(sentence.arg(countText(count)));
        }
    };
    addSentence(present, tr("%1 already existed."));
    addSentence(restoredBefore, tr("%1 restored before, and skipped."));
    addSentence(newer, tr("%1 skipped, because a newer record exists."));
    addSentence(expired, tr("%1 skipped, because the record has expired."));
    addSentence(replaced, tr("%1 replaced by a later entry."));
    addSentence(unknown, tr("%1 not restored, because the ACL or the scope denies access to the keys."));
    return sentences.join(u' ');
}

Task<RestoreReport> runRestore(Session& session, RestorePlan plan, Force force, ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    const ServerFingerprint now = co_await readFingerprint(session);
    if (isAnotherServer(plan.fingerprint, now)) {
        co_return fail(ErrorKind::SafetyStop,
                       tr("%1 points to a different server than it did at the preview.")
                           .arg(session.client.endpoint().address()),
                       tr("Nothing was written. Preview the restore again."));
    }
    RestoreRun restore(session, plan, control);
    co_return co_await restore.run();
}

} // namespace scoreline::indexes
