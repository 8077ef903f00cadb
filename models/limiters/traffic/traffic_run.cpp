#include "models/limiters/traffic/traffic_run.h"

#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/traffic/concurrent_clients.h"

#include <QElapsedTimer>
#include <QMap>

#include <cmath>

namespace scoreline::limiters {
namespace {

/// The interval at which a stop request is checked.
constexpr double maxSleepMs = 50;
constexpr qsizetype maxPerBatch = 200;

using Decisions = QList<Result<LimiterDecision>>;

struct TrafficRun {
    [[nodiscard]] double untilNext() const
    {
        return waitMs + plan.requests[sent].at - static_cast<double>(sinceStart.nsecsElapsed()) / 1e6;
    }

    void take(const Result<Decisions>& decisions, qsizetype asked, Batch& batch)
    {
        if (!decisions) {
            const bool isOutcomeUnknown = decisions.error().kind == ErrorKind::UnknownOutcome;
            report.unknown += isOutcomeUnknown ? asked : 0;
            // An unknown outcome takes priority over another connection's ordinary failure.
            batch.failure = isOutcomeUnknown ? decisions.error() : batch.failure.value_or(decisions.error());
            return;
        }
        for (const Result<LimiterDecision>& decision : *decisions) {
            if (!decision) {
                batch.failure = batch.failure.value_or(decision.error());
                continue;
            }
            ++batch.handled;
            batch.changedData = true;
            report.decided.verdicts.append({decision->usage.now, decision->allowed});
            if (onDecision) {
                onDecision(*decision);
            }
        }
    }

    Task<Batch> next()
    {
        if (const double wait = untilNext(); wait > 0) {
            const std::chrono::milliseconds delay(std::llround(std::ceil(std::min(wait, maxSleepMs))));
            co_await sleepFor(delay);
            co_return Batch{};
        }
        QMap<int, QList<QByteArray>> due;
        const qsizetype end = std::min(sent + maxPerBatch, plan.requests.size());
        for (; sent < end && untilNext() <= 0; ++sent) {
            due[plan.requests[sent].connection].append(idPrefix + QByteArray::number(sent + 1));
        }
        std::vector<Task<Decisions>> calls;
        for (const auto& [connection, ids] : due.asKeyValueRange()) {
            calls.push_back(decideEach(callers.at(connection), target, ids));
        }
        const QList<Result<Decisions>> answers = co_await runTogether(std::move(calls));
        Batch batch{.isLast = sent == plan.requests.size()};
        qsizetype index = 0;
        for (const QList<QByteArray>& ids : std::as_const(due)) {
            take(answers[index++], ids.size(), batch);
        }
        co_return batch;
    }

    LimiterKey target;
    TrafficPlan plan;
    DecisionWatcher onDecision;
    SimulatedClients callers;
    /// Not seeded, or the limiter would treat a second run's requests as retries of the first's.
    QByteArray idPrefix = "req:" + randomHex(4) + ':';
    QElapsedTimer sinceStart;
    double waitMs = 0;
    qsizetype sent = 0;
    TrafficReport report;
};

} // namespace

QString TrafficReport::text(const LimiterRule& rule) const
{
    QString words = tr("%1 admitted and %2 denied. At most %3 of them got through in one window.")
                        .arg(countText(decided.admitted()), countText(decided.denied()),
                             countText(decided.worstWindow(rule.width).count));
    if (unknown > 0) {
        words += u' ' + tr("The outcome of %1 more is unknown.").arg(countText(unknown));
    }
    return words;
}

Duration waitBeforeTraffic(const Clock& clock, const LimiterRule& rule, const TrafficPlan& plan)
{
    if (!plan.boundary) {
        return {};
    }
    const double soonest = plan.codec.scoreOf(clock.runningTime()) + *plan.boundary;
    return Duration(std::llround((std::ceil(soonest / rule.length()) * rule.length() - soonest) * 1000));
}

Task<TrafficReport> sendTraffic(Session& session, LimiterKey target, TrafficPlan plan, Force force,
                                ProgressControl control, DecisionWatcher onDecision)
{
    co_await checkRequests(session, target, force);
    TrafficRun run{target, plan, std::move(onDecision), SimulatedClients(session, plan.connections)};
    co_await run.callers.open();
    run.waitMs = plan.codec.lengthOf(waitBeforeTraffic(session.clock, target.rule, plan));
    run.sinceStart.start();
    const NextBatch next = [&run] { return run.next(); };
    run.report.ending = co_await runBatches(plan.requests.size(), control, next);
    QList<RequestVerdict>& verdicts = run.report.decided.verdicts;
    std::stable_sort(verdicts.begin(), verdicts.end(),
                     [](const RequestVerdict& a, const RequestVerdict& b) { return a.at < b.at; });
    co_return run.report;
}

} // namespace scoreline::limiters
