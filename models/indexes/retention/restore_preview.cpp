#include "models/indexes/retention/restore_preview.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/retention/record_scripts.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {
namespace {

constexpr qint64 sampledEntries = 200;
constexpr qsizetype maxNamed = 5;
constexpr qsizetype maxIndexes = 1000;

/// Ignores the hash's TTL for a field, because a hash that still exists may have a later expiry by now.
bool hasExpired(const ArchiveEntry& entry, qint64 now)
{
    return entry.record &&
           (entry.place.field ? entry.record->fieldExpiry : entry.record->keyExpiry).value_or(now + 1) <= now;
}

template <typename T>
void addOnce(QList<T>& list, const T& value, qsizetype maximum)
{
    if (list.size() < maximum && !list.contains(value)) {
        list.append(value);
    }
}

void noteOrigin(RestorePlan& plan, const ArchiveEntry& entry, const QString& address)
{
    const ServerFingerprint origin = ServerFingerprint::fromText(entry.fingerprint);
    if (isSurelySameServer(origin, plan.fingerprint) ||
        (entry.server == address && !isAnotherServer(origin, plan.fingerprint))) {
        plan.hasEntriesFromHere = true;
    } else {
        addOnce(plan.otherServers, entry.server, maxNamed);
    }
}

Task<Batch> surveyPart(Session& session, RestorePlan* plan)
{
    const ArchivePart part = co_await readArchivePart(*plan, restoreBatchSize);
    co_await plan->latestEntries->note(part);
    const QString server = session.client.endpoint().address();
    const qint64 now = millisecondsNow(session);
    if (plan->log) {
        const QList<bool> restored = co_await plan->log->find(part.ids);
        plan->restoredBefore += restored.count(true);
    }
    const ArchiveEntry* previous = nullptr;
    for (const ArchiveEntry& entry : part.entries) {
        addOnce(plan->indexes, entry.index, maxIndexes + 1);
        if (previous == nullptr || previous->server != entry.server ||
            previous->fingerprint != entry.fingerprint) {
            noteOrigin(*plan, entry, server);
        }
        previous = &entry;
        if (entry.record) {
            ++plan->records;
            addOnce(plan->types, entry.record->type, plan->types.size() + 1);
        }
        plan->expired += hasExpired(entry, now) ? 1 : 0;
        plan->lastArchived = ScoreCodec().instantOf(static_cast<double>(entry.archivedAt));
    }
    if (plan->indexes.size() > maxIndexes) {
        co_return fail(
            ErrorKind::BadInput,
            tr("The archive has members of more than %1 indexes.").arg(countText(maxIndexes)),
            tr("Split the file between lines, and start each part with the archive's first line."));
    }
    plan->entries += part.entries.size();
    plan->damaged += part.damagedLines.size();
    plan->damagedLines = (plan->damagedLines + part.damagedLines).mid(0, maxNamed);
    co_return Batch{.handled = part.entries.size(), .isLast = part.isLast};
}

/// Fails if none of the indexes can be used.
Task<QStringList> warningsAboutIndexes(Session& session, QList<QByteArray> indexes)
{
    const QList<Result<KeyFacts>> described = co_await describeKeys(session, indexes);
    QStringList warnings;
    bool isAnyUsable = false;
    for (const Result<KeyFacts>& facts : described) {
        isAnyUsable = isAnyUsable || facts;
        warnings += facts ? warningsAboutWriting(session, *facts) : QStringList();
    }
    if (!isAnyUsable) {
        co_return fail(described.first().error());
    }
    warnings.removeDuplicates();
    co_return warnings;
}

RestoreOutcome outcomeOf(const RankedEntry& ranked, Presence record, const Result<Reply>& score, qint64 now)
{
    if (!ranked.hasLatestRecord && !ranked.hasLatestScore) {
        return RestoreOutcome::Superseded;
    }
    if (ranked.wasRestored) {
        return RestoreOutcome::RestoredBefore;
    }
    if (record == Presence::Unknown || !score) {
        return RestoreOutcome::Denied;
    }
    if (record == Presence::Present) {
        return RestoreOutcome::RecordExists;
    }
    if (!ranked.hasLatestRecord) {
        return score->isNil() ? RestoreOutcome::AddToIndex : RestoreOutcome::AlreadyInIndex;
    }
    if (hasExpired(ranked.entry, now)) {
        return RestoreOutcome::Expired;
    }
    return score->isNil() ? RestoreOutcome::RestoreAndAdd : RestoreOutcome::RestoreKeepingScore;
}

QStringList warningsAboutOrigin(const RestorePlan& plan, const QString& address)
{
    if (plan.otherServers.isEmpty()) {
        return {};
    }
    QStringList warnings{(plan.hasEntriesFromHere ? tr("Part of this archive came from another server, %1.")
                                                  : tr("This archive came from another server, %1."))
                             .arg(previewText(plan.otherServers.join(", ").toUtf8()))};
    if (plan.otherServers.contains(address)) {
        warnings.append(tr("That address pointed to a different server when the archive was written."));
    }
    if (plan.otherServers.size() > (plan.hasEntriesFromHere ? 0 : 1)) {
        warnings.append(
            tr("The archive mixes entries from several servers or databases. Where their keys have "
               "the same name, the last entry wins, wherever it came from."));
    }
    return warnings;
}

Task<QList<RestoreRow>> sampleRows(Session& session, RestorePlan plan)
{
    co_await rewindArchive(plan);
    const ArchivePart part = co_await readArchivePart(plan, sampledEntries);
    const QList<RankedEntry> entries = co_await rankEntries(plan, part);
    QList<RecordLocation> places;
    QList<Command> reads;
    for (const ArchiveEntry& entry : part.entries) {
        places.append(entry.place);
        reads.append(Command("ZSCORE", entry.index, entry.member.name));
    }
    const QList<RecordSummary> records = co_await summarizeRecords(session, places);
    const QList<Result<Reply>> scores = co_await session.client.callEach(reads);
    QList<RestoreRow> rows;
    for (qsizetype at = 0; at < entries.size(); ++at) {
        const ArchiveEntry& entry = entries[at].entry;
        rows.append({entry.member, entry.record ? entry.record->type : QByteArray(),
                     outcomeOf(entries[at], records[at].presence, scores[at], millisecondsNow(session))});
    }
    co_return rows;
}

} // namespace

QString RestoreRow::recordText() const
{
    return type.isEmpty() ? tr("no record") : QString::fromLatin1(type);
}

QString RestoreRow::outcomeText() const
{
    const QStringList texts{tr("skip: a later entry replaces it"),
                            tr("skip: restored before"),
                            tr("skip: permission denied"),
                            tr("keep the existing record"),
                            tr("add to index"),
                            tr("skip: already in the index"),
                            tr("skip: its TTL has run out"),
                            tr("restore and add to index"),
                            tr("restore, keeping the score")};
    return texts.at(static_cast<int>(outcome));
}

QString RestorePlan::contentText() const
{
    if (entries == 0) {
        return tr("The archive is empty.");
    }
    QString text = tr("The archive holds %1 of %2, with %3.")
                       .arg(membersText(entries),
                            indexes.size() == 1 ? previewText(indexes.first(), 60)
                                                : tr("%1 indexes").arg(countText(indexes.size())),
                            countText(records, tr("%1 record"), tr("%1 records")));
    if (lastArchived) {
        text +=
            u' ' +
            tr("The last was archived at %1 %2.").arg(dateTimeText(*lastArchived), zoneText(*lastArchived));
    }
    if (expired > 0) {
        text += u' ' + countText(expired, tr("%1 record has expired and will not be restored."),
                                 tr("%1 records have expired and will not be restored."));
    }
    if (restoredBefore > 0 && again == RestoreAgain::No) {
        text += u' ' + countText(restoredBefore, tr("%1 entry was restored before, and is skipped."),
                                 tr("%1 entries were restored before, and are skipped."));
    } else if (restoredBefore > 0) {
        text +=
            u' ' +
            countText(restoredBefore,
                      tr("%1 entry was restored before, and is restored again even if it was deleted since."),
                      tr("%1 entries were restored before, and are restored again even if they were deleted "
                         "since."));
    }
    return text;
}

QStringList RestorePlan::damageNotes() const
{
    QStringList sentences;
    if (damaged > 0) {
        const QStringList numbers = mapped(damagedLines, [](qint64 line) { return QString::number(line); });
        sentences.append(countText(damaged, tr("%1 line is truncated or damaged, and is skipped"),
                                   tr("%1 lines are truncated or damaged, and are skipped")) +
                         tr(": line %1.").arg(numbers.join(", ") + (damaged > numbers.size() ? ", …" : "")));
    }
    return sentences;
}

QString RestorePlan::rulesNeeded() const
{
    static const QHash<QByteArray, QString> byType{{"string", "+get +set"},    {"hash", "+hscan +hset"},
                                                   {"list", "+lrange +rpush"}, {"set", "+sscan +sadd"},
                                                   {"zset", "+zadd"},          {"field", "+hget +hset"}};
    QStringList rules =
        QStringLiteral("+eval +evalsha +type +zcard +zrange +zscore +zadd +pttl +pexpire").split(u' ');
    for (const QByteArray& type : types) {
        rules += byType[type].split(u' ');
    }
    rules.removeDuplicates();
    return rules.join(u' ');
}

Task<Done> rewindArchive(const RestorePlan& plan)
{
    return runInBackground<Done>([reader = plan.reader] { return reader->rewind(); });
}

Task<ArchivePart> readArchivePart(const RestorePlan& plan, qint64 maxEntries)
{
    return runInBackground<ArchivePart>(
        [reader = plan.reader, maxEntries] { return reader->next(maxEntries); });
}

Task<QList<RankedEntry>> rankEntries(RestorePlan plan, ArchivePart part)
{
    QList<RankedEntry> entries = co_await plan.latestEntries->rank(part);
    if (plan.log && plan.again == RestoreAgain::No) {
        const QList<bool> restored = co_await plan.log->find(part.ids);
        for (qsizetype at = 0; at < entries.size(); ++at) {
            entries[at].wasRestored = restored[at];
        }
    }
    co_return entries;
}

Task<RestorePlan> previewRestore(Session& session, QString path, ProgressControl control, RestoreAgain again)
{
    RestorePlan plan{.path = path,
                     .again = again,
                     .reader = std::make_shared<ArchiveReader>(path),
                     .latestEntries = std::make_shared<LatestEntryStore>()};
    co_await rewindArchive(plan);
    const QString address = session.client.endpoint().address();
    plan.fingerprint = co_await readFingerprint(session);
    plan.log = std::make_shared<RestoreLog>(address, plan.fingerprint);
    const Result<Done> logOpened = co_await attempt(plan.log->open());
    if (!logOpened) {
        plan.log.reset();
    }
    control.maxPerSecond = nullptr;
    const NextBatch next = [&] { return surveyPart(session, &plan); };
    const BatchOutcome ending = co_await runBatches(std::nullopt, control, next);
    if (const std::optional<Error> problem = ending.problem()) {
        co_return fail(*problem);
    }
    if (plan.entries == 0 && plan.damaged > 1) {
        co_return fail(ErrorKind::BadInput,
                       tr("No entry of %1 matches its checksum.").arg(displayText(path.toUtf8())),
                       tr("Use a copy that has not been changed by an editor or a formatter."));
    }
    if (plan.entries > 0) {
        plan.warnings = co_await warningsAboutIndexes(session, plan.indexes);
        plan.warnings += warningsAboutOrigin(plan, address);
        if (!logOpened) {
            plan.warnings.append(
                tr("%1 Scoreline cannot check what was restored before, and cannot record this restore.")
                    .arg(logOpened.error().cause));
        }
        plan.sample = co_await sampleRows(session, plan);
    }
    co_return plan;
}

} // namespace scoreline::indexes
