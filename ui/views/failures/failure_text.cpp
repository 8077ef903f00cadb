#include "ui/views/failures/failure_text.h"

#include "models/base/values/number_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

/// An error has stopped once it has been absent for as long as it lasted, within these bounds.
constexpr std::chrono::seconds justHappened{10};
constexpr std::chrono::minutes stillHappening{2};

bool isRecent(const ErrorGroup& group, const FailureSummary& failures)
{
    const std::optional<ScoreRange> times = group.times.extent();
    return times && failures.now && failures.codec.isTime() &&
           *failures.now - times->to < std::clamp(times->width(),
                                                  failures.codec.lengthOf(Duration(justHappened)),
                                                  failures.codec.lengthOf(Duration(stillHappening)));
}

QString courseText(const FailureSummary& failures)
{
    const ErrorGroup& top = *failures.groups.first();
    const std::optional<ScoreRange> times = top.times.extent();
    if (!times || !failures.now || top.count == 1 || !failures.coverage.hasEnded) {
        return {};
    }
    const QString subject = failures.groups.size() > 1 ? tr("The most common") : tr("It");
    const QString start = failures.codec.relativeText(times->from, *failures.now);
    const QString end = failures.codec.relativeText(times->to, *failures.now);
    return isRecent(top, failures) ? tr("%1 began %2 and is still happening.").arg(subject, start)
                                   : tr("%1 began %2, and last happened %3.").arg(subject, start, end);
}

} // namespace

QueueSummary summarizeFailures(const FailureSummary& failures)
{
    const SearchCoverage& coverage = failures.coverage;
    const QString gaps = coverage.gapTexts().join(u' ');
    if (!failures.keepsFailures) {
        return {Tone::Neutral, tr("This queue keeps no failed jobs in Redis.")};
    }
    if (failures.groups.isEmpty()) {
        return coverage.isComplete()
                   ? QueueSummary{Tone::Good, tr("No failed job is kept.")}
                   : QueueSummary{Tone::Neutral, {}, coverage.hasEnded ? gaps : tr("Reading…")};
    }
    const QString jobs = countText(coverage.matched, tr("%1 job failed"), tr("%1 jobs failed"));
    const QString count = failures.groups.last()->isRest ? tr("over %1").arg(countText(maxErrorGroups))
                                                         : countText(failures.groups.size());
    QString headline = coverage.matched == 1 ? jobs + u'.' : tr("%1, all with the same error.").arg(jobs);
    if (failures.groups.size() > 1) {
        headline = tr("%1, with %2 different errors.").arg(jobs, count);
    }
    const QString progress =
        coverage.hasEnded ? QString()
                          : tr("So far %1 of %2 were read.")
                                .arg(countText(coverage.searched), countText(coverage.total.value_or(0)));
    return {Tone::Warning, headline,
            QStringList{courseText(failures), progress, gaps}.join(u' ').simplified()};
}

Details groupDetails(const QString& title, const ErrorGroup& group, const FailureSummary& failures,
                     const QString& remedy)
{
    Details details(title);
    details.code(group.title()).fact(tr("Jobs"), countText(group.count));
    details.fact(
        tr("Share"),
        tr("%1% of the failures").arg(100 * group.count / std::max<qint64>(failures.coverage.matched, 1)));
    if (const std::optional<ScoreRange> times = group.times.extent()) {
        details.fact(tr("First"), failures.codec.pointText(times->from))
            .fact(tr("Last"), failures.codec.pointText(times->to));
    }
    if (!remedy.isEmpty()) {
        details.heading(tr("What to do")).paragraph(remedy);
    }
    return details;
}

} // namespace scoreline::views
