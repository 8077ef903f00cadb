#include "models/retention/restore.h"

#include "models/core/number_text.h"
#include "models/retention/record_scripts.h"

namespace scoreline {
namespace {

enum class Parts { Both, Record, Member };

Command restoreCommand(const RankedEntry& ranked, Parts parts, qint64 now)
{
    static const Script script("retention/restore", "retention/record");
    const ArchiveEntry& entry = ranked.entry;
    const RecordContent record =
        ranked.hasLatestRecord && parts != Parts::Member ? *entry.record : RecordContent{.type = "none"};
    const auto ttl = [now](std::optional<qint64> expiry) {
        return expiry ? QByteArray::number(std::max<qint64>(*expiry - now, 0)) : QByteArray();
    };
    const QList<QByteArray> leading{entry.member.name, scoreText(entry.member.score), record.type,
                                    ttl(record.keyExpiry), ttl(record.fieldExpiry)};
    return recordCommand(script, parts == Parts::Member ? std::nullopt : std::optional(entry.place),
                         parts == Parts::Record ? std::nullopt : std::optional(entry.index),
                         leading + record.values);
}

QList<RecordPlace> unrestoredPlaces(const QList<RankedEntry>& entries, const QList<Result<Reply>>& replies)
{
    QList<RecordPlace> places;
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
    RestoreRun(Session& session, RestorePlan plan, Steering steering)
        : m_session(session), m_plan(std::move(plan)),
          m_steering(std::move(steering)), m_report{.entries = m_plan.entries}
    {
    }

    Task<RestoreReport> run()
    {
        co_await rewindArchive(m_plan);
        const NextBatch next = [this] { return nextBatch(); };
        m_report.ending = co_await runBatches(m_plan.entries, m_steering, next);
        if (m_refusal && m_report.unknown + m_report.replaced == m_plan.entries) {
            co_return fail(*m_refusal);
        }
        co_return m_report;
    }

private:
    Task<Batch> nextBatch()
    {
        const ArchivePart part =
            co_await readArchivePart(m_plan, throttledSize(restoreBatchSize, m_steering));
        QList<RankedEntry> entries = co_await m_plan.ledger->rank(part);
        m_report.replaced += entries.removeIf(
            [](const RankedEntry& ranked) { return !ranked.hasLatestRecord && !ranked.hasLatestScore; });
        const Result<Done> restored = co_await attempt(restore(entries));
        if (!restored) {
            m_failure = restored.error();
        }
        if (m_failure && m_failure->kind == ErrorKind::UnknownOutcome) {
            m_failure->remedy = tr("Restore again to finish. That overwrites nothing.");
        }
        co_return Batch{.handled = part.entries.size(),
                        .changedData = m_report.recordsWritten + m_report.membersListed > 0,
                        .isLast = part.isLast,
                        .failure = m_failure};
    }

    /// Across a cluster's slots the record goes first, and the member follows in a second round.
    Task<Done> restore(QList<RankedEntry> entries)
    {
        const qint64 now = millisecondsNow(m_session);
        QList<Command> commands;
        for (const RankedEntry& ranked : std::as_const(entries)) {
            commands.append(restoreCommand(ranked, firstPartsOf(ranked), now));
        }
        const QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        if (const QList<RecordPlace> places = unrestoredPlaces(entries, replies); !places.isEmpty()) {
            co_await m_plan.ledger->noteUnrestored(places);
        }
        commands.clear();
        QList<QByteArray> outcomesOfUnlisted;
        for (qsizetype at = 0; at < entries.size(); ++at) {
            if (!hasRun(replies[at])) {
                continue;
            }
            QByteArray outcome = replies[at]->at(0).bytes;
            m_report.recordsWritten += outcome == "written" ? 1 : 0;
            bool mayList =
                firstPartsOf(entries[at]) == Parts::Record && outcome != "newer" && outcome != "expired";
            if (outcome == "newer" && entries[at].followsItsRecord) {
                // Only the earlier entry could tell the archive's record from a newer one, which a listed
                // member would hand to the next sweep.
                const bool isNewer = co_await m_plan.ledger->isUnrestored(entries[at].entry.place);
                mayList = !isNewer;
                outcome = isNewer ? "newer" : "same";
            }
            if (mayList && entries[at].hasLatestScore) {
                commands.append(restoreCommand(entries[at], Parts::Member, now));
                outcomesOfUnlisted.append(outcome);
            } else {
                count(outcome, replies[at]->at(1).integer);
            }
        }
        const QList<Result<Reply>> listings = co_await m_session.client.callEach(commands);
        for (qsizetype at = 0; at < listings.size(); ++at) {
            if (hasRun(listings[at])) {
                count(outcomesOfUnlisted[at], listings[at]->at(1).integer);
            }
        }
        co_return Done{};
    }

    [[nodiscard]] Parts firstPartsOf(const RankedEntry& ranked) const
    {
        const bool isApart = areInDifferentSlots(m_session, ranked.entry.index, ranked.entry.place.key);
        return isApart || !ranked.hasLatestScore ? Parts::Record : Parts::Both;
    }

    bool hasRun(const Result<Reply>& reply)
    {
        if (isAboutAKey(reply)) {
            ++m_report.unknown;
            m_refusal = reply.error();
        } else if (!reply) {
            m_failure = reply.error();
        }
        return reply.has_value();
    }

    void count(const QByteArray& outcome, qint64 listed)
    {
        m_report.membersListed += listed;
        if (outcome == "written" || listed > 0) {
            ++m_report.restored;
        } else if (outcome == "newer") {
            ++m_report.newer;
        } else {
            ++(outcome == "expired" ? m_report.expired : m_report.present);
        }
    }

    Session& m_session;
    RestorePlan m_plan;
    Steering m_steering;
    RestoreReport m_report;
    std::optional<Error> m_refusal;
    std::optional<Error> m_failure;
};

} // namespace

QString RestoreReport::summary() const
{
    QStringList sentences{tr("%1 of %2 restored: %3 and %4.")
                              .arg(countText(restored), countText(entries),
                                   countText(recordsWritten, tr("%1 record"), tr("%1 records")),
                                   membersText(membersListed))};
    const auto tell = [&](qint64 count, const QString& sentence) {
        if (count > 0) {
            sentences.append(sentence.arg(countText(count)));
        }
    };
    tell(present, tr("%1 already there."));
    tell(newer, tr("%1 skipped, because a newer record is there."));
    tell(expired, tr("%1 skipped, because the record's expiry has passed."));
    tell(replaced, tr("%1 replaced by a later entry."));
    tell(unknown, tr("%1 not restored, because this user or scope may not touch the keys."));
    return sentences.join(u' ');
}

Task<RestoreReport> runRestore(Session& session, RestorePlan plan, Force force, Steering steering)
{
    co_await session.client.policy().checkWritable();
    co_await stopIfDoubtful(plan.doubts, force);
    RestoreRun restore(session, plan, steering);
    co_return co_await restore.run();
}

} // namespace scoreline
