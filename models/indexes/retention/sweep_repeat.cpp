#include "models/indexes/retention/sweep_repeat.h"

#include "models/base/async/waiting.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

namespace scoreline::indexes {

using namespace history;

Result<Duration> parseRepeatInterval(const QString& text)
{
    return parseDuration(text).and_then([](Duration every) -> Result<Duration> {
        if (every < 1s || every > 24 * 24h) {
            return fail(ErrorKind::BadInput, tr("A sweep cannot repeat every %1.").arg(durationText(every)),
                        tr("Give an interval from 1s to 24d."));
        }
        return every;
    });
}

Result<Done> checkCanRepeat(const SweepPlan& plan)
{
    if (!plan.cutoffFromNow) {
        return fail(ErrorKind::BadInput, tr("This sweep cannot repeat, because its cutoff would never move."),
                    tr("Repeating needs timestamp scores, a time as the cutoff, and a running clock."));
    }
    return Done{};
}

QString repeatedCutoffText(const SweepPlan& plan)
{
    const Duration offset = plan.cutoffFromNow.value_or(Duration());
    if (offset == Duration()) {
        return tr("Each run sweeps the members that have expired by then.");
    }
    return (offset < Duration() ? tr("Each run sweeps members that expired at least %1 earlier.")
                                : tr("Each run sweeps members that have expired or will expire within %1."))
        .arg(durationText(offset));
}

Task<SweepPlan> previewRepeat(Session& session, SweepPlan confirmed)
{
    co_await checkCanRepeat(confirmed);
    co_await session.clock.synchronize();
    KeyFacts facts = co_await describeKey(session, confirmed.facts.key, confirmed.facts.codec.unit());
    facts.pattern.records = confirmed.facts.pattern.records;
    facts.recordsSource = confirmed.facts.recordsSource;
    const QString remedy = tr("The sweep no longer repeats. Preview it, and start it again if it is right.");
    if (facts.codec != confirmed.facts.codec) {
        co_return fail(ErrorKind::SafetyStop,
                       tr("The scores are now read as %1, not %2.")
                           .arg(unitText(facts.codec.unit()), unitText(confirmed.facts.codec.unit())),
                       remedy);
    }
    const Moment cutoff = FromNow{*confirmed.cutoffFromNow};
    SweepPlan plan = co_await previewSweep(session, facts, confirmed.action, cutoff);
    co_await checkSameServer(confirmed, plan.server);
    plan.archivePath = confirmed.archivePath;
    QStringList unseen = plan.warnings;
    unseen.removeIf([&](const QString& warning) {
        return confirmed.warnings.contains(warning) ||
               (confirmed.mappingWarning && warning == plan.mappingWarning);
    });
    if (!unseen.isEmpty()) {
        co_return fail(ErrorKind::SafetyStop, unseen.join(u' '), remedy);
    }
    co_return plan;
}

Task<ScheduledRun> runScheduledSweep(Session& session, SweepPlan confirmed, Force force,
                                     SweepSchedule schedule, ProgressControl control,
                                     std::function<Task<Done>(ScheduledRun)> afterRun)
{
    ScheduledRun run{.plan = confirmed};
    Result<Done> isCurrent = Done{};
    if (schedule.rechecksPreview) {
        isCurrent = co_await attempt(checkStillCurrent(session, confirmed));
    }
    if (isCurrent) {
        run.report = co_await attempt(runSweep(session, run.plan, force, control));
    } else {
        run.report = fail(isCurrent.error());
    }
    while (true) {
        run.total.add(run.report ? *run.report : SweepReport{.ending = {.interruption = run.report.error()}});
        const std::optional<Error> problem = run.total.ending.problem();
        const bool canGoOn =
            !problem || problem->kind == ErrorKind::Unreachable || problem->kind == ErrorKind::UnknownOutcome;
        run.repeats =
            ++run.number < schedule.maxRuns && schedule.every && canGoOn && !control.stop.stop_requested();
        co_await afterRun(run);
        if (!run.repeats) {
            co_return run;
        }
        if (const bool proceeds = co_await waitUnlessStopped(*schedule.every, control.stop); !proceeds) {
            co_return run;
        }
        if (const Result<SweepPlan> next = co_await attempt(previewRepeat(session, confirmed))) {
            run.plan = *next;
            run.report = co_await attempt(runSweep(session, run.plan, Force::Yes, control));
        } else {
            run.report = fail(next.error());
        }
    }
}

Mark markOf(const Session& session, const SweepReport& report)
{
    return {session.clock.runningTime(), Mark::sweep, report.summary(), report.removed};
}

} // namespace scoreline::indexes
