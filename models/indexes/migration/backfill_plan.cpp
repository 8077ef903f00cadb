// The part of backfill.h that looks for signs of a mistake.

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

constexpr int mostSampleSteps = 40;
constexpr qint64 sampledRecords = 200;
constexpr qint64 leastPercentWithScore = 5;
/// A smaller key may hold only what dual-writes have put there, whose scores say little.
constexpr qint64 leastMembersToJudge = 100;

/// An empty key does not show that it is for dates, but the other records do.
std::optional<double> sentinelAmongDates(const QList<Difference>& cases, ScoreCodec codec)
{
    std::optional<double> sentinel;
    bool hasDates = false;
    for (const Difference& difference : cases) {
        const double score = difference.wanted.value_or(infiniteScore);
        if (isSentinel(score)) {
            sentinel = score == infiniteScore ? sentinel : score;
        } else {
            hasDates = hasDates || (codec.hasDates() && isDateOfThisCentury(score, codec));
        }
    }
    return hasDates ? sentinel : std::nullopt;
}

/// As `orders:v2` is.
bool isNamedAsVersion(const QByteArray& key)
{
    const QByteArray original = originalOf(key);
    return original != key && key.at(original.size() + 1) == 'v';
}

/// True if the key's members come from an earlier backfill or from dual-writes. The members cannot tell: the
/// newest records are also what a list of pending orders holds.
Task<bool> isNewKeyOfMigration(MigrationStore& store, UndoJournal& journal, IndexRecords records)
{
    if (isNamedAsVersion(records.index())) {
        co_return true;
    }
    const Migration saved = co_await store.find(records.index());
    if (saved.inStepAt) {
        co_return true;
    }
    if (saved.records != records.mapping() || saved.scoreField != records.scoreField()) {
        co_return false;
    }
    const QList<RecordedChange> changes = co_await journal.changes();
    const auto latest = std::find_if(changes.begin(), changes.end(), [&](const RecordedChange& change) {
        return change.kind == RecordedChange::Kind::Backfill && change.key == records.index();
    });
    co_return latest == changes.end() || !latest->isUndone;
}

} // namespace

void BackfillPlan::learnFrom(const BackfillReport& preview)
{
    expectedRecords = preview.records + preview.resumedAfter.value_or(0);
    journalBytes = preview.journalBytes;
    if (journalBytes > maxChangeBytes) {
        doubts.append(undoNoteFor(journalBytes));
    }
}

Task<BackfillPlan> planBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                IndexRecords records)
{
    if (!records.scoreField()) {
        co_return fail(ErrorKind::BadInput, tr("Nothing says where a record has its score."),
                       tr("Give the score field, such as created_at."));
    }
    IndexSurvey sample{.records = records};
    if (records.facts().members > 0) {
        sample.matches = co_await matchSample(session, records);
    }
    if (records.facts().members < leastMembersToJudge) {
        sample.matches.compared = 0;
    }
    CursorWalk walk = records.walk();
    for (int step = 0; step < mostSampleSteps && sample.recordsSeen < sampledRecords && !walk.isFinished();
         ++step) {
        const QList<Member> names = co_await walk.step(session);
        const Findings findings = co_await judgeRecords(session, records, namesOf(names));
        sample.take(findings);
    }
    BackfillPlan plan{.records = records, .doubts = doubtsAboutIndex(session, records.facts())};
    DifferenceTally& missing = sample.tallies.at(static_cast<std::size_t>(Kind::Missing));
    // The size of the sample says nothing about the room that the whole needs in the journal.
    missing.journalBytes = 0;
    if (!missing.oddScore) {
        missing.oddScore = sentinelAmongDates(missing.cases, records.facts().codec);
    }
    plan.doubts += planRepair(session, sample, {Kind::Missing}).doubts;
    plan.doubts.removeDuplicates();
    const qint64 readable = sample.recordsSeen - sample.of(Kind::Unknown).count;
    if (const qint64 withScore = readable - sample.of(Kind::NoScore).count;
        withScore * 100 < readable * leastPercentWithScore) {
        plan.doubts.append(
            tr("%1 of %2 sampled records have a number or a date in %3, so it may be the wrong field.")
                .arg(countText(withScore), countText(readable), previewText(*records.scoreField(), 60)));
    }
    if (sample.recordsSeen == 0 && walk.isFinished()) {
        plan.doubts.append(
            tr("There is no record %1, so the mapping may be wrong.").arg(records.mapping().recordsText()));
    }
    if (records.facts().members > 0) {
        const bool isNew = co_await isNewKeyOfMigration(store, journal, records);
        if (!isNew) {
            plan.doubts.append(
                tr("%1 has %2 already, and nothing says that it is the new key of a migration. If it lists "
                   "only some of the records on purpose, this would add all the others.")
                    .arg(previewText(records.index()), membersText(records.facts().members)));
        }
    }
    co_return plan;
}

} // namespace scoreline::indexes
