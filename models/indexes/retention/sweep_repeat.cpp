#include "models/indexes/retention/sweep_repeat.h"

#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QRegularExpression>

namespace scoreline::indexes {

using namespace history;

namespace {

using namespace std::chrono_literals;

/// Two safety warnings count as the same if only their numbers differ.
QString withoutNumbers(QString warning)
{
    static const QRegularExpression figures("[0-9][0-9,]*");
    return warning.remove(figures);
}

} // namespace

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
    for (const QString& seen : std::as_const(confirmed.warnings)) {
        unseen.removeIf(
            [&](const QString& warning) { return withoutNumbers(warning) == withoutNumbers(seen); });
    }
    if (!unseen.isEmpty()) {
        co_return fail(ErrorKind::SafetyStop, unseen.join(u' '), remedy);
    }
    co_return plan;
}

bool canRepeatAfter(const Error& error)
{
    return error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::UnknownOutcome;
}

Mark markOf(const Session& session, const SweepReport& report)
{
    return {session.clock.runningTime(), Mark::sweep, report.summary()};
}

} // namespace scoreline::indexes
