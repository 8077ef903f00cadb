// The part of backfill.h that finds safety warnings.

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/key_versions.h"
#include "models/indexes/migration/backfill.h"
#include "models/indexes/reconcile/mapping_guess.h"
#include "models/indexes/reconcile/repair.h"
#include "models/keys/edits/running_change.h"

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

constexpr int maxSampleSteps = 40;
constexpr qint64 sampledRecords = 200;
constexpr qint64 minPercentWithScore = 5;
/// A smaller key may hold only dual-written members, whose scores are not representative.
constexpr qint64 minMembersToJudge = 100;

/// An empty key does not reveal that it is meant for timestamps, but the other records do.
std::optional<double> sentinelAmongDates(const QList<Difference>& cases, ScoreCodec codec)
{
    std::optional<double> sentinel;
    bool hasDates = false;
    for (const Difference& difference : cases) {
        const double score = difference.recordScore.value_or(infiniteScore);
        if (isSentinel(score)) {
            sentinel = score == infiniteScore ? sentinel : score;
        } else {
            hasDates = hasDates || (codec.hasDates() && isDateOfThisCentury(score, codec));
        }
    }
    return hasDates ? sentinel : std::nullopt;
}

/// For example, `orders:v2`.
bool isNamedAsVersion(const QByteArray& key)
{
    const QByteArray original = originalOf(key);
    return original != key && key.at(original.size() + 1) == 'v';
}

/// True if the key's members come from an earlier backfill or from dual-writes. The members do not show
/// this: a list of pending orders also holds just the newest records.
Task<bool> isNewKeyOfMigration(MigrationStore& store, UndoJournal& journal, IndexRecords records)
{
    if (isNamedAsVersion(records.index())) {
        co_return true;
    }
    const Migration saved = co_await store.find(records.index());
    if (saved.inSyncAt) {
        co_return true;
    }
    if (saved.records != records.mapping() || saved.scoreField != records.scoreField()) {
        co_return false;
    }
    const QList<RecordedChange> changes = co_await journal.changes();
    const auto latest = std::ranges::find_if(changes, [&](const RecordedChange& change) {
        return change.kind == RecordedChange::Kind::Backfill && change.key == records.index();
    });
    co_return latest == changes.end() || !latest->isUndone;
}

} // namespace

void BackfillPlan::applyPreview(const BackfillReport& preview)
{
    expectedRecords = preview.records + preview.resumedAfter.value_or(0);
    journalBytes = preview.journalBytes;
    if (journalBytes > maxChangeBytes) {
        warnings.append(undoNoteFor(journalBytes));
    }
}

Task<BackfillPlan> planBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                IndexRecords records)
{
    if (!records.scoreField()) {
        co_return fail(ErrorKind::BadInput, tr("No score field is set."),
                       tr("Enter the field that holds each record's score, such as created_at."));
    }
    IndexSurvey sample{.records = records};
    if (records.facts().members > 0) {
        sample.matches = co_await matchSample(session, records);
    }
    if (records.facts().members < minMembersToJudge) {
        sample.matches.compared = 0;
    }
    FullScan walk = records.walk();
    for (int step = 0; step < maxSampleSteps && sample.recordsSeen < sampledRecords && !walk.isFinished();
         ++step) {
        const QList<Member> names = co_await walk.step(session);
        const CheckResult checked = co_await checkRecordsAgainstIndex(session, records, namesOf(names));
        sample.take(checked);
    }
    BackfillPlan plan{.records = records, .warnings = warningsAboutIndex(session, records.facts())};
    DifferenceTally& missing = sample.tallies.at(static_cast<std::size_t>(Kind::Missing));
    // The sample does not show how much journal space the full backfill needs.
    missing.journalBytes = 0;
    if (!missing.nonTimestampScore) {
        missing.nonTimestampScore = sentinelAmongDates(missing.cases, records.facts().codec);
    }
    plan.warnings += planRepair(session, sample, {Kind::Missing}).warnings;
    plan.warnings.removeDuplicates();
    const qint64 readable = sample.recordsSeen - sample.of(Kind::Unknown).count;
    if (const qint64 withScore = readable - sample.of(Kind::NoScore).count;
        withScore * 100 < readable * minPercentWithScore) {
        plan.warnings.append(
            tr("%1 of %2 sampled records have a number or a date in %3, so it may be the wrong field.")
                .arg(countText(withScore), countText(readable), previewText(*records.scoreField(), 60)));
    }
    if (sample.recordsSeen == 0 && walk.isFinished()) {
        plan.warnings.append(
            tr("No record matches %1, so the mapping may be wrong.").arg(records.mapping().recordsText()));
    }
    if (records.facts().members > 0) {
        const bool isNew = co_await isNewKeyOfMigration(store, journal, records);
        if (!isNew) {
            plan.warnings.append(
                tr("%1 already has %2, and is not known to be the new key of a migration. If it is meant to "
                   "hold only some of the records, a backfill would add all the others.")
                    .arg(previewText(records.index()), membersText(records.facts().members)));
        }
    }
    co_return plan;
}

} // namespace scoreline::indexes
