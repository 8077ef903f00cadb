#include "models/limiters/traffic/limiter_comparison.h"

#include "models/base/values/number_text.h"
#include "models/limiters/traffic/concurrent_clients.h"

namespace scoreline::limiters {
namespace {

struct ComparisonRun {
    /// The next group of simultaneous requests, at most one per connection.
    [[nodiscard]] QList<PlannedRequest> nextGroup() const
    {
        QList<PlannedRequest> group = result.plan.requests.mid(result.sent, result.plan.connections);
        group.removeIf([at = group.first().at](const PlannedRequest& request) { return request.at != at; });
        for (PlannedRequest& request : group) {
            request.at -= result.plan.boundary.value_or(0);
        }
        return group;
    }

    /// The first connection's clock is the fastest, and the last one's the slowest.
    [[nodiscard]] double clockError(int connection) const
    {
        const int last = result.plan.connections - 1;
        return last == 0 ? 0 : result.skew * (0.5 - static_cast<double>(connection) / last);
    }

    Task<QList<Result<bool>>> decideTogether(LimiterKind kind, QList<PlannedRequest> group)
    {
        std::vector<Task<bool>> calls;
        for (const PlannedRequest& request : std::as_const(group)) {
            calls.push_back(limiters.decide(kind, callers.at(request.connection), request.at));
        }
        co_return co_await runTogether(std::move(calls));
    }

    /// With skewed clocks the order matters, so send one at a time to keep the result reproducible.
    Task<QList<Result<bool>>> decideInTurn(LimiterKind kind, QList<PlannedRequest> group)
    {
        QList<Result<bool>> answers;
        for (const PlannedRequest& request : std::as_const(group)) {
            const double ownTime = request.at + clockError(request.connection);
            const Result<bool> answer =
                co_await attempt(limiters.decide(kind, callers.at(request.connection), ownTime));
            answers.append(answer);
        }
        co_return answers;
    }

    Task<Done> offer(LimiterRun& run, QList<PlannedRequest> group)
    {
        Task<QList<Result<bool>>> deciding = run.kind == LimiterKind::SkewedClocks
                                                 ? decideInTurn(run.kind, group)
                                                 : decideTogether(run.kind, group);
        const QList<Result<bool>> answers = co_await std::move(deciding);
        for (const Result<bool>& answer : answers) {
            if (!answer && answer.error().kind == ErrorKind::CommandDenied) {
                run = {.kind = run.kind, .denial = answer.error()};
                break;
            }
            const bool admitted = co_await answer;
            run.replay.verdicts.append({group.first().at, admitted});
        }
        co_return Done{};
    }

    Task<Batch> next()
    {
        const QList<PlannedRequest> group = nextGroup();
        for (LimiterRun& run : result.runs) {
            if (!run.denial) {
                co_await offer(run, group);
            }
        }
        if (std::all_of(result.runs.cbegin(), result.runs.cend(),
                        [](const LimiterRun& run) { return run.denial.has_value(); })) {
            co_return fail(*result.runs.first().denial);
        }
        result.sent += group.size();
        co_return Batch{.handled = group.size(),
                        .changedData = true,
                        .isLast = result.sent == result.plan.requests.size()};
    }

    LimiterComparison result;
    ScratchLimiters limiters;
    SimulatedClients callers;
};

QString exceededExplanation(LimiterKind kind, const QString& skew)
{
    return QStringList{
        tr("One script decides and records, so this should never happen. Did something change its scratch "
           "key?"),
        tr("The counter resets at the window boundary, so the full limit is allowed on each side of it."),
        tr("Several clients count before any of them adds its request, so they all see the same free slot."),
        tr("It counts before adding, and admits the request when the count equals the limit, which is one "
           "too many."),
        tr("With clocks %1 apart, a slow client misses newer requests and a fast client prunes too early.")
            .arg(skew)}
        .at(static_cast<int>(kind));
}

QString withinLimitExplanation(LimiterKind kind)
{
    return QStringList{
        tr("One script prunes, counts, decides and records atomically."),
        tr("It kept to the limit here. It fails when traffic peaks on both sides of a window boundary."),
        tr("It kept to the limit here. It fails when simultaneous requests compete for the last free slot."),
        tr("It kept to the limit here. It admits one too many once the limit is reached."),
        tr("It kept to the limit here. It fails when clocks differ and the limit is reached.")}
        .at(static_cast<int>(kind));
}

} // namespace

QString LimiterComparison::summary() const
{
    qint64 ran = 0;
    qint64 failed = 0;
    const LimiterRun* worst = nullptr;
    for (const LimiterRun& run : runs) {
        ran += run.denial ? 0 : 1;
        failed += exceeds(run) ? 1 : 0;
        worst = worst == nullptr || run.worst.count > worst->worst.count ? &run : worst;
    }
    if (failed == 0) {
        return tr("With this traffic, all %1 limiters that ran kept to %2.").arg(countText(ran), rule.text());
    }
    return tr("%1 of %2 limiters exceeded %3. The worst, \"%4\", let %5 through in one window.")
        .arg(countText(failed), countText(ran), rule.text(), limiterTitle(worst->kind),
             countText(worst->worst.count));
}

QString LimiterComparison::explanation(const LimiterRun& run) const
{
    if (run.denial) {
        return tr("Not run: %1").arg(run.denial->message());
    }
    return exceeds(run) ? exceededExplanation(run.kind, plan.codec.lengthText(skew))
                        : withinLimitExplanation(run.kind);
}

QString LimiterComparison::method() const
{
    QString words =
        tr("%1. Each limiter ran on this server, on scratch keys and a simulated clock.").arg(plan.text());
    if (sent < plan.requests.size()) {
        words += u' ' + tr("The comparison ended after %1 of the requests.").arg(countText(sent));
    }
    if (cleanupProblem) {
        words += u' ' +
                 tr("The scratch keys could not be removed, and will expire: %1").arg(cleanupProblem->cause);
    }
    return words;
}

Task<LimiterComparison> compareLimiters(Session& session, QByteArray key, LimiterRule rule, TrafficPlan plan,
                                        std::optional<Span> skew, ProgressControl control)
{
    LimiterComparison blank{.rule = rule, .plan = plan, .skew = rule.length() * defaultSkewInWindows};
    if (skew) {
        blank.skew = co_await plan.codec.lengthOf(*skew);
    }
    for (const LimiterKind kind : allLimiterKinds()) {
        blank.runs.append({.kind = kind});
    }
    ComparisonRun run{std::move(blank), ScratchLimiters(key, rule),
                      SimulatedClients(session, plan.connections)};
    co_await run.limiters.checkAllowed(session);
    co_await run.callers.open();

    const NextBatch next = [&run] { return run.next(); };
    const Result<BatchOutcome> ending = co_await attempt(runBatches(plan.requests.size(), control, next));
    const Result<Done> removed = co_await attempt(run.limiters.removeKeys(session));
    run.result.ending = co_await ending;
    if (!removed) {
        run.result.cleanupProblem = removed.error();
    }
    for (LimiterRun& limiter : run.result.runs) {
        limiter.worst = limiter.replay.worstWindow(rule.length());
    }
    co_return run.result;
}

} // namespace scoreline::limiters
