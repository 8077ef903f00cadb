#include "models/indexes/migration/backfill.h"

#include "models/base/values/number_text.h"
#include "models/indexes/reconcile/recorded_write.h"

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

constexpr int maxTriesPerRecord = 3;
constexpr qsizetype maxExamples = 100;
constexpr qsizetype expectedNameCount = 8;
/// The first HSCAN steps return few fields.
constexpr int maxStepsToVerifyCursor = 3;
constexpr qsizetype maxExpectedNameLength = 500;
constexpr std::chrono::milliseconds timeBetweenSaves{500};

/// One pass over the records.
class Backfiller {
public:
    /// If `change` is nullptr, it only counts.
    Backfiller(Session& session, MigrationStore& store, const IndexRecords& records, RunningChange* change,
               Force force)
        : m_session(session), m_store(store), m_change(change), m_force(force), m_records(records),
          m_walk(records.walk()),
          m_written(writtenMembersOf(session, records)), m_report{.isApplied = change != nullptr}
    {
    }

    Task<BackfillReport> run(std::optional<qint64> expectedRecords, ProgressControl control)
    {
        co_await resume();
        if (m_report.isApplied) {
            co_await m_written.begin();
        }
        if (expectedRecords) {
            *expectedRecords = std::max<qint64>(*expectedRecords - m_report.resumedAfter.value_or(0), 0);
        }
        const NextBatch next = [this] { return step(); };
        Result<BatchOutcome> ending =
            co_await attempt(runBatches(expectedRecords, withEstimatedTotal(control), next));
        if (ending) {
            m_report.gone = co_await m_written.check(*ending);
        }
        const bool isComplete = ending && ending->isComplete();
        if (isComplete || m_report.gone > 0 || m_hasMissedRecords) {
            m_position.reset();
        }
        if (m_report.isApplied && (ending || m_position || m_hasMissedRecords)) {
            co_await save(isComplete && !hasLeftAnyOut());
        }
        m_report.ending = co_await ending;
        co_return m_report;
    }

private:
    [[nodiscard]] bool hasLeftAnyOut() const { return m_report.unknown + m_report.skipped > 0; }

    Task<Done> resume()
    {
        const Migration saved = co_await m_store.find(m_records.index());
        const Reply size = co_await m_session.client.call(Command("ZCARD", m_records.index()));
        m_sizeAtStart = size.integer;
        if (!saved.position || saved.records != m_records.mapping() ||
            saved.scoreField != m_records.scoreField()) {
            co_return Done{};
        }
        FullScan trial = m_records.walk();
        trial.moveTo(saved.position->cursor);
        QList<QByteArray> names;
        for (int step = 0;
             step < maxStepsToVerifyCursor && names.size() < expectedNameCount && !trial.isFinished();
             ++step) {
            const QList<Member> found = co_await trial.step(m_session);
            names += namesOf(found);
        }
        const QList<QByteArray>& expectedNames = saved.position->expectedNames;
        const bool isCursorValid =
            expectedNames.size() >= expectedNameCount && m_sizeAtStart >= saved.position->members &&
            std::ranges::all_of(expectedNames, [&](const QByteArray& name) { return names.contains(name); });
        if (isCursorValid) {
            m_walk.moveTo(saved.position->cursor);
            m_position = saved.position;
            m_report.resumedAfter = saved.position->recordsBefore;
        } else {
            m_report.notes.append(
                tr("The server or the key has changed since the last run, so this one starts "
                   "from the beginning."));
        }
        co_return Done{};
    }

    Task<Batch> step()
    {
        BackfillPosition position{.cursor = m_walk.cursor(),
                                  .recordsBefore = m_report.resumedAfter.value_or(0) + m_report.records,
                                  .members = m_sizeAtStart + m_report.added};
        const bool isCleanSoFar = !hasLeftAnyOut();
        const qint64 addedBefore = m_report.added;
        const Result<QList<Member>> step = co_await attempt(m_walk.step(m_session));
        m_hasMissedRecords = !step && m_walk.isFinished();
        const QList<Member> found = co_await step;
        const qint64 recordsBefore = m_report.records;
        const Result<Done> outcome = co_await attempt(addMembers(namesOf(found)));

        for (const Member& name : found) {
            if (position.expectedNames.size() < expectedNameCount &&
                name.name.size() <= maxExpectedNameLength) {
                position.expectedNames.append(name.name);
            }
        }
        // The resume position is the start of this step, and never advances past a record that was left out.
        if (isCleanSoFar && position.expectedNames.size() == expectedNameCount && position.cursor != "0") {
            m_position = position;
        }
        if (m_report.isApplied && m_position && m_nextSave.hasExpired()) {
            co_await save(false);
        }
        co_return Batch{.handled = m_report.records - recordsBefore,
                        .changedData = m_report.isApplied && m_report.added > addedBefore,
                        .isLast = m_walk.isFinished(),
                        .failure = outcome ? std::nullopt : std::optional(explained(outcome.error()))};
    }

    static Error explained(Error error)
    {
        if (error.kind == ErrorKind::UnknownOutcome) {
            error.remedy =
                tr("The last batch was applied completely or not at all. Backfill again to finish.");
        }
        return error;
    }

    /// Retries a record that changes between the read and the write.
    Task<Done> addMembers(QList<QByteArray> names)
    {
        for (int tried = 0; tried < maxTriesPerRecord && !names.isEmpty(); ++tried) {
            const CheckResult checked = co_await checkRecordsAgainstIndex(m_session, m_records, names);
            m_report.records += tried == 0 ? checked.records : 0;
            QList<Difference> missing;
            for (const Difference& difference : checked.differences) {
                m_report.unknown += difference.kind == Kind::Unknown ? 1 : 0;
                m_report.noScore += difference.kind == Kind::NoScore ? 1 : 0;
                if (difference.kind == Kind::Missing) {
                    missing.append(difference);
                }
            }
            names = co_await write(missing);
        }
        m_report.skipped += names.size();
        co_return Done{};
    }

    /// Returns the records that had changed.
    Task<QList<QByteArray>> write(QList<Difference> missing)
    {
        QList<QByteArray> changed;
        while (!missing.isEmpty()) {
            CheckedWrite written{.made = takeCases(missing)};
            if (m_report.isApplied) {
                written = co_await writeBatch(written.made);
            }
            m_report.added += written.made.size();
            for (const Difference& added : std::as_const(written.made)) {
                m_report.journalBytes += journalBytesFor(added.member.size());
            }
            for (const Difference& added : written.made.mid(0, maxExamples - m_report.examples.size())) {
                m_report.examples.append({added.member, *added.recordScore});
            }
            for (const Difference& skipped : std::as_const(written.skipped)) {
                const RecordLocation position = *m_records.recordOf(skipped.member);
                changed.append(position.field.value_or(position.key));
            }
        }
        co_return changed;
    }

    Task<CheckedWrite> writeBatch(QList<Difference> cases)
    {
        // Save first, so that the next run knows where these members came from even if this one is killed.
        if (m_report.added == 0) {
            co_await save(false);
        }
        const Result<Done> recorded = co_await attempt(m_change->record(editsOf(cases)));
        if (!recorded && recorded.error().kind == ErrorKind::Stopped && m_force == Force::Yes) {
            co_await m_change->stopRecording();
        } else {
            co_await recorded;
        }
        const CheckedWrite written = co_await writeAndSettle(m_session, *m_change, m_records, cases);
        co_await m_written.note(editsOf(written.made));
        co_return written;
    }

    /// Losing the resume position only costs time, so a failure becomes a note.
    Task<Done> save(bool isFilled)
    {
        const MigrationStore::Change change = [records = m_records, position = m_position,
                                               isFilled](Migration& migration) {
            migration.records = records.mapping();
            migration.scoreField = records.scoreField();
            migration.unit = records.facts().codec.unit();
            migration.position = position;
            migration.filledAt = isFilled ? std::optional(localNow()) : std::nullopt;
            migration.comparedAt.reset();
        };
        const Result<Done> saved = co_await attempt(m_store.update(m_records.index(), change));
        if (!saved) {
            m_report.notes.append(tr("The progress could not be saved. %1").arg(saved.error().message()));
            m_report.notes.removeDuplicates();
        }
        m_nextSave = m_position ? QDeadlineTimer(timeBetweenSaves) : QDeadlineTimer();
        co_return Done{};
    }

    Session& m_session;
    MigrationStore& m_store;
    RunningChange* m_change;
    Force m_force;
    IndexRecords m_records;
    FullScan m_walk;
    /// The scan failed at its very end, so the next run has to start from the beginning.
    bool m_hasMissedRecords = false;
    WrittenMembers m_written;
    BackfillReport m_report;
    std::optional<BackfillPosition> m_position;
    qint64 m_sizeAtStart = 0;
    QDeadlineTimer m_nextSave;
};

} // namespace

QString BackfillReport::summary() const
{
    QStringList sentences{
        (isApplied ? tr("%1 added from %2.") : tr("%1 to add from %2."))
            .arg(membersText(added), countText(records, tr("%1 record"), tr("%1 records")))};
    if (resumedAfter) {
        sentences.append(tr("An earlier run processed %1 more.").arg(countText(*resumedAfter)));
    }
    if (noScore > 0) {
        sentences.append(tr("%1 left out, with no number or date in the field.").arg(countText(noScore)));
    }
    if (unknown > 0) {
        sentences.append(
            tr("%1 left out, because this user has no permission to read them.").arg(countText(unknown)));
    }
    if (skipped > 0) {
        sentences.append(tr("%1 kept changing; backfill again for those.").arg(countText(skipped)));
    }
    if (isApplied && added > 0 && !undoId) {
        sentences.append(tr("It cannot be undone."));
    }
    return (sentences + notes).join(u' ');
}

Task<BackfillReport> previewBackfill(Session& session, MigrationStore& store, BackfillPlan plan,
                                     ProgressControl control)
{
    Backfiller backfiller(session, store, plan.records, nullptr, Force::No);
    co_return co_await backfiller.run(plan.expectedRecords, control);
}

Task<BackfillReport> runBackfill(Session& session, MigrationStore& store, UndoJournal& journal,
                                 BackfillPlan plan, Force force, ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    const RecordedChange entry{.kind = RecordedChange::Kind::Backfill,
                               .key = plan.records.index(),
                               .summary = tr("Backfill from %1").arg(plan.records.mapping().recordsText())};
    RunningChange change(journal);
    co_await change.begin(session, entry, plan.journalBytes, force);
    Backfiller backfiller(session, store, plan.records, &change, force);
    Result<BackfillReport> report = co_await attempt(backfiller.run(plan.expectedRecords, control));
    const bool mayHaveChanged = report ? report->added > 0 : report.error().kind == ErrorKind::UnknownOutcome;
    const std::optional<qint64> undoId = co_await change.end(mayHaveChanged);
    if (report) {
        report->undoId = undoId;
    }
    co_return report;
}

Task<Done> forgetBackfill(MigrationStore& store, const QByteArray& newKey)
{
    return store.update(newKey, [](Migration& migration) {
        migration.position.reset();
        migration.filledAt.reset();
        migration.comparedAt.reset();
    });
}

} // namespace scoreline::indexes
