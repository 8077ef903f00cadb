#include "models/indexes/reconcile/repair.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/reconcile/recorded_write.h"
#include "models/keys/edits/change_plan.h"

#include <QMap>

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

constexpr qint64 minPercentPresent = 5;
constexpr qint64 minPercentAgreeing = 10;
/// Fewer scores are not enough to judge the field.
constexpr qint64 minCompared = 3;

QStringList warningsAboutMapping(const IndexSurvey& survey)
{
    const MatchCounts& matches = survey.matches;
    const qint64 judged = matches.members - matches.unknown;
    if (matches.present * 100 >= judged * minPercentPresent) {
        return {};
    }
    return {tr("Under this mapping, %1 of %2 have a record, so the mapping may be wrong.")
                .arg(countText(matches.present), membersText(judged))};
}

QStringList warningsAboutField(const RepairPlan& plan)
{
    const IndexSurvey& survey = plan.survey;
    const KeyFacts& facts = survey.records.facts();
    const QString field = previewText(*survey.records.scoreField(), 60);
    // A key with scores in mixed units must remain repairable.
    const bool hasItsUnit = facts.guess && facts.guess->timeUnitsSeen.contains(facts.codec.unit());
    QStringList warnings = facts.codec.isTime() && !hasItsUnit ? warningsAboutUnit(facts) : QStringList();
    if (const MatchCounts& matches = survey.matches;
        matches.compared >= minCompared && matches.agreeing * 100 < matches.compared * minPercentAgreeing) {
        warnings.append(tr("%1 matches %2 of %3 scores, so it may be the wrong field.")
                            .arg(field, countText(matches.agreeing), countText(matches.compared)));
    }
    for (const Kind kind : plan.kinds) {
        if (const std::optional<double> odd = survey.of(kind).nonTimestampScore) {
            return warnings << tr("%1 gives scores such as %2, which does not look like a timestamp in %3.")
                                   .arg(field, QString::fromLatin1(scoreText(*odd)),
                                        unitText(facts.codec.unit()));
        }
    }
    return warnings;
}

/// Applications use a score of infinity to keep a record. With a date, the next sweep may delete it.
QStringList warningsAboutPinned(const IndexSurvey& survey)
{
    for (const Difference& difference : survey.of(Kind::WrongScore).cases) {
        if (survey.records.facts().codec.hasDates() && difference.indexScore == infiniteScore) {
            return {tr("%1 has the score inf, which may mean that it must never expire. The repair would set "
                       "a date.")
                        .arg(previewText(difference.member, 60))};
        }
    }
    return {};
}

/// One run of a plan.
class Repairer {
public:
    Repairer(Session& session, RunningChange& change, const RepairPlan& plan, RepairReport& report)
        : m_session(session), m_change(change), m_records(plan.survey.records), m_report(report),
          m_written(writtenMembersOf(session, m_records))
    {
        // Orphans go last, so that the index never becomes empty midway and loses its TTL.
        for (const Kind kind : {Kind::Missing, Kind::WrongScore, Kind::Orphan}) {
            const DifferenceTally& tally = plan.survey.of(kind);
            if (plan.kinds.contains(kind) && tally.hasAllCases()) {
                m_waiting += tally.cases;
            } else if (plan.kinds.contains(kind)) {
                m_toFind[kind] = tally.count;
            }
        }
    }

    Task<BatchOutcome> run(qint64 total, ProgressControl control)
    {
        co_await m_written.begin();
        const NextBatch next = [this] { return step(); };
        BatchOutcome ending = co_await runBatches(total, control, next);
        m_report.counts.gone = co_await m_written.check(ending);
        co_return ending;
    }

private:
    Task<Batch> step()
    {
        const bool seeksMissing = m_toFind.contains(Kind::Missing);
        if (seeksMissing && (m_waiting.isEmpty() || m_waiting.first().kind == Kind::Orphan)) {
            co_await findMore(SurveyWalk::Sides::Records);
        } else if (m_waiting.isEmpty() && !m_toFind.isEmpty()) {
            co_await findMore(SurveyWalk::Sides::Members);
        }
        const QList<Difference> cases = nextCases();
        const qint64 before = m_report.counts.changed();
        if (!cases.isEmpty()) {
            co_await write(cases);
        }
        co_return Batch{.handled = cases.size(),
                        .changedData = m_report.counts.changed() > before,
                        .isLast = m_waiting.isEmpty() && m_toFind.isEmpty()};
    }

    Task<Done> findMore(SurveyWalk::Sides side)
    {
        if (!m_walk) {
            m_walk.emplace(m_records, side);
        }
        const CheckResult checked = co_await m_walk->step(m_session);
        if (m_walk->scanError()) {
            co_return fail(*m_walk->scanError());
        }
        for (const Difference& difference : checked.differences) {
            if (m_toFind.value(difference.kind) > 0) {
                --m_toFind[difference.kind];
                m_waiting.insert(difference.kind == Kind::Orphan ? m_waiting.size() : 0, difference);
            }
        }
        const QList<Kind> sought = side == SurveyWalk::Sides::Records
                                       ? QList<Kind>{Kind::Missing}
                                       : QList<Kind>{Kind::Orphan, Kind::WrongScore};
        const auto isFound = [this](Kind kind) { return m_toFind.value(kind) == 0; };
        if (m_walk->isFinished() || std::ranges::all_of(sought, isFound)) {
            m_walk.reset();
            for (const Kind kind : sought) {
                m_toFind.remove(kind);
            }
        }
        co_return Done{};
    }

    /// A batch holds either only orphans or no orphans.
    QList<Difference> nextCases()
    {
        const bool removesOrphans = !m_waiting.isEmpty() && m_waiting.first().kind == Kind::Orphan;
        if (removesOrphans && m_toFind.contains(Kind::Missing)) {
            return {};
        }
        const auto otherKind =
            std::find_if(m_waiting.cbegin(), m_waiting.cend(), [&](const Difference& next) {
                return (next.kind == Kind::Orphan) != removesOrphans;
            });
        return takeCases(m_waiting, otherKind - m_waiting.cbegin());
    }

    Task<Done> write(QList<Difference> cases)
    {
        co_await m_change.record(editsOf(cases));
        const Result<CheckedWrite> written =
            co_await attempt(writeAndSettle(m_session, m_change, m_records, cases));
        if (!written) {
            Error error = written.error();
            if (error.kind == ErrorKind::UnknownOutcome) {
                const std::optional<qint64> id = m_change.undoId();
                error.remedy = tr("The last batch was applied completely or not at all. Reconcile again to "
                                  "check and finish.");
                error.remedy += id ? tr(" To undo it, undo change %1.").arg(*id) : QString();
            }
            co_return fail(error);
        }
        const QList<MemberEdit> made = editsOf(written->made);
        for (const MemberEdit& edit : made) {
            m_report.counts.count(edit);
        }
        m_report.counts.skipped += written->skipped.size();
        co_return co_await m_written.note(made);
    }

    Session& m_session;
    RunningChange& m_change;
    IndexRecords m_records;
    RepairReport& m_report;
    WrittenMembers m_written;
    QList<Difference> m_waiting;
    /// How many more differences of each kind a new scan may add.
    QMap<Kind, qint64> m_toFind;
    std::optional<SurveyWalk> m_walk;
};

} // namespace

QString RepairPlan::undoNote() const
{
    return undoNoteFor(journalBytes);
}

QString RepairPlan::rulesNeeded() const
{
    return QStringLiteral("+eval +evalsha +zscore +zadd +zrem ") +
           (survey.records.mapping().hash() ? "+hget" : "+type +hget +get");
}

QString RepairReport::summary() const
{
    QString text = tr("%1 removed from the index, %2 added, %3.")
                       .arg(countText(counts.removed), countText(counts.added),
                            countText(counts.updated, tr("%1 score corrected"), tr("%1 scores corrected")));
    if (counts.skipped > 0) {
        text += u' ' + tr("%1 skipped, because they changed meanwhile.").arg(countText(counts.skipped));
    }
    if (counts.changed() > 0 && !undoId) {
        text += u' ' + tr("It cannot be undone.");
    }
    return text;
}

QString repairName(DifferenceKind kind)
{
    return QStringList{"orphans", "missing", "scores"}.value(static_cast<qsizetype>(kind));
}

QStringList warningsAboutIndex(const Session& session, const KeyFacts& facts)
{
    QStringList warnings = warningsAboutWriting(session, facts);
    const bool isRoleDeclared = !facts.roleIsGuess() && !facts.pattern.library;
    if (facts.hasQueueLayout || (isRoleDeclared && facts.role == Role::Queue)) {
        warnings.append(tr("This is a job queue: adding or removing members runs or drops jobs."));
    } else if (isRoleDeclared && facts.role == Role::Window) {
        warnings.append(tr("This is a rate limiter's key, not an index of records."));
    }
    return warnings;
}

RepairPlan planRepair(const Session& session, const IndexSurvey& survey, const QList<DifferenceKind>& chosen)
{
    RepairPlan plan{.survey = survey};
    const auto take = [&](Kind kind) {
        const bool isPossible = kind == Kind::Orphan || survey.records.scoreField();
        if (!chosen.contains(kind) || !isPossible || survey.of(kind).count == 0) {
            return qint64{0};
        }
        plan.kinds.append(kind);
        plan.journalBytes += survey.of(kind).journalBytes;
        return survey.of(kind).count;
    };
    plan.counts = {
        .added = take(Kind::Missing), .updated = take(Kind::WrongScore), .removed = take(Kind::Orphan)};
    if (plan.counts.changed() > 0) {
        plan.warnings = warningsAboutIndex(session, survey.records.facts()) + warningsAboutMapping(survey);
    }
    if (plan.counts.added + plan.counts.updated > 0) {
        plan.warnings += warningsAboutField(plan);
    }
    if (plan.counts.updated > 0) {
        plan.warnings += warningsAboutPinned(survey);
    }
    if (!plan.isUndoable()) {
        plan.warnings.append(tr("This repair is too large for the undo journal, so it cannot be undone."));
    }
    return plan;
}

Task<RepairReport> runRepair(Session& session, UndoJournal& journal, RepairPlan plan, Force force,
                             ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    if (!plan.survey.ending.isComplete()) {
        co_return fail(ErrorKind::BadInput, tr("The check did not finish, so there is no preview."),
                       tr("Check again first."));
    }
    co_await stopOnWarnings(plan.warnings, force);
    RepairReport report;
    const qint64 total = plan.counts.changed();
    RunningChange change(journal);
    if (total > 0) {
        const QByteArray index = plan.survey.records.index();
        const Result<std::optional<Instant>> expiry = co_await attempt(readExpiry(session, index));
        const RecordedChange entry{.key = index,
                                   .summary = tr("Repair %1").arg(membersText(total)),
                                   .expiryBefore = expiry.value_or(std::optional<Instant>())};
        co_await change.begin(session, entry, plan.journalBytes, force);
    }
    Repairer repairer(session, change, plan, report);
    const Result<BatchOutcome> ending = co_await attempt(repairer.run(total, control));
    const bool isOutcomeUnknown = !ending && ending.error().kind == ErrorKind::UnknownOutcome;
    report.undoId = co_await change.end(report.counts.changed() > 0 || isOutcomeUnknown);
    report.ending = co_await ending;
    if (report.ending.isComplete()) {
        report.counts.skipped = total - report.counts.changed();
    }
    co_return report;
}

} // namespace scoreline::indexes
