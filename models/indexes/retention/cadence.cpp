#include "models/indexes/retention/cadence.h"

#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QRegularExpression>

namespace scoreline::indexes {

using namespace history;

namespace {

using namespace std::chrono_literals;

/// A doubt is the same one when only its counts differ.
QString withoutFigures(QString doubt)
{
    static const QRegularExpression figures("[0-9][0-9,]*");
    return doubt.remove(figures);
}

} // namespace

Result<Duration> parseCadence(const QString& text)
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
                    tr("Repeating needs scores that are times, a cutoff that is one, and a running clock."));
    }
    return Done{};
}

QString repeatedCutoffText(const SweepPlan& plan)
{
    const Duration offset = plan.cutoffFromNow.value_or(Duration());
    if (offset == Duration()) {
        return tr("Each run takes what has expired by then.");
    }
    return (offset < Duration() ? tr("Each run takes what expired %1 or more before it.")
                                : tr("Each run takes what expires up to %1 after it."))
        .arg(durationText(offset));
}

Task<SweepPlan> previewRepeat(Session& session, SweepPlan agreed)
{
    co_await checkCanRepeat(agreed);
    co_await session.clock.synchronize();
    KeyFacts facts = co_await describeKey(session, agreed.facts.key, agreed.facts.codec.unit());
    facts.pattern.records = agreed.facts.pattern.records;
    facts.recordsSource = agreed.facts.recordsSource;
    const QString remedy = tr("The sweep no longer repeats. Preview it, and start it again if it is right.");
    if (facts.codec != agreed.facts.codec) {
        co_return fail(ErrorKind::SafetyStop,
                       tr("The scores are now read as %1, not %2.")
                           .arg(unitWords(facts.codec.unit()), unitWords(agreed.facts.codec.unit())),
                       remedy);
    }
    const Moment cutoff = FromNow{*agreed.cutoffFromNow};
    SweepPlan plan = co_await previewSweep(session, facts, agreed.action, cutoff);
    co_await checkSameServer(agreed, plan.server);
    plan.archivePath = agreed.archivePath;
    QStringList unseen = plan.doubts;
    for (const QString& seen : std::as_const(agreed.doubts)) {
        unseen.removeIf([&](const QString& doubt) { return withoutFigures(doubt) == withoutFigures(seen); });
    }
    if (!unseen.isEmpty()) {
        co_return fail(ErrorKind::SafetyStop, unseen.join(u' '), remedy);
    }
    co_return plan;
}

bool cadenceOutlives(const Error& error)
{
    return error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::UnknownOutcome;
}

Mark markOf(const Session& session, const SweepReport& report)
{
    return {session.clock.runningTime(), Mark::sweep, report.summary()};
}

} // namespace scoreline::indexes
