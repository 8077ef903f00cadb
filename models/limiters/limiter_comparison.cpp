#include "models/limiters/limiter_comparison.h"

#include "models/base/values/number_text.h"
#include "models/limiters/side_by_side.h"

namespace scoreline::limiters {
namespace {

struct ComparisonRun {
    /// The next requests that share an instant, one for each connection at most.
    [[nodiscard]] QList<PlannedRequest> nextVolley() const
    {
        QList<PlannedRequest> volley = result.plan.requests.mid(result.sent, result.plan.connections);
        volley.removeIf([at = volley.first().at](const PlannedRequest& request) { return request.at != at; });
        for (PlannedRequest& request : volley) {
            request.at -= result.plan.boundary.value_or(0);
        }
        return volley;
    }

    /// The first connection's clock is the fastest, and the last one's the slowest.
    [[nodiscard]] double clockError(int connection) const
    {
        const int last = result.plan.connections - 1;
        return last == 0 ? 0 : result.skew * (0.5 - static_cast<double>(connection) / last);
    }

    Task<QList<Result<bool>>> decideTogether(LimiterKind kind, QList<PlannedRequest> volley)
    {
        std::vector<Task<bool>> calls;
        for (const PlannedRequest& request : std::as_const(volley)) {
            calls.push_back(limiters.decide(kind, callers.at(request.connection), request.at));
        }
        co_return co_await runSideBySide(std::move(calls));
    }

    /// With skewed clocks the order matters, and the seed must decide it.
    Task<QList<Result<bool>>> decideInTurn(LimiterKind kind, QList<PlannedRequest> volley)
    {
        QList<Result<bool>> answers;
        for (const PlannedRequest& request : std::as_const(volley)) {
            const double ownTime = request.at + clockError(request.connection);
            const Result<bool> answer =
                co_await attempt(limiters.decide(kind, callers.at(request.connection), ownTime));
            answers.append(answer);
        }
        co_return answers;
    }

    Task<Done> offer(LimiterRun& run, QList<PlannedRequest> volley)
    {
        Task<QList<Result<bool>>> deciding = run.kind == LimiterKind::SkewedClocks
                                                 ? decideInTurn(run.kind, volley)
                                                 : decideTogether(run.kind, volley);
        const QList<Result<bool>> answers = co_await std::move(deciding);
        for (const Result<bool>& answer : answers) {
            if (!answer && answer.error().kind == ErrorKind::CommandDenied) {
                run = {.kind = run.kind, .refusal = answer.error()};
                break;
            }
            const bool admitted = co_await answer;
            run.replay.verdicts.append({volley.first().at, admitted});
        }
        co_return Done{};
    }

    Task<Batch> next()
    {
        const QList<PlannedRequest> volley = nextVolley();
        for (LimiterRun& run : result.runs) {
            if (!run.refusal) {
                co_await offer(run, volley);
            }
        }
        if (std::all_of(result.runs.cbegin(), result.runs.cend(),
                        [](const LimiterRun& run) { return run.refusal.has_value(); })) {
            co_return fail(*result.runs.first().refusal);
        }
        result.sent += volley.size();
        co_return Batch{.handled = volley.size(),
                        .changedData = true,
                        .isLast = result.sent == result.plan.requests.size()};
    }

    LimiterComparison result;
    ScratchLimiters limiters;
    Callers callers;
};

QString faultOf(LimiterKind kind, const QString& skew)
{
    return QStringList{
        tr("One script decides and records, so this should never happen. Did something change its scratch "
           "key?"),
        tr("The counter starts again at the boundary, so both sides of it get the whole limit."),
        tr("Clients count before any of them records, so all see the same free slot."),
        tr("It counts before it adds and admits a count equal to the limit, which is one too many."),
        tr("With clocks %1 apart, a slow one misses newer requests and a fast one prunes early.").arg(skew)}
        .at(static_cast<int>(kind));
}

QString luckOf(LimiterKind kind)
{
    return QStringList{tr("One script prunes, counts, decides and records, so nothing comes between."),
                       tr("It held here. It fails when traffic crowds both sides of a boundary."),
                       tr("It held here. It fails when requests arrive together at the last free slot."),
                       tr("It held here. It admits one too many once the limit is reached."),
                       tr("It held here. It fails when clocks differ and the limit is reached.")}
        .at(static_cast<int>(kind));
}

} // namespace

QString LimiterComparison::summary() const
{
    qint64 ran = 0;
    qint64 failed = 0;
    const LimiterRun* worst = nullptr;
    for (const LimiterRun& run : runs) {
        ran += run.refusal ? 0 : 1;
        failed += exceeds(run) ? 1 : 0;
        worst = worst == nullptr || run.worst.count > worst->worst.count ? &run : worst;
    }
    if (failed == 0) {
        return tr("With this traffic, all %1 limiters that ran kept to %2.").arg(countText(ran), rule.text());
    }
    return tr("%1 of %2 limiters broke %3. The worst, \"%4\", let %5 through in one window.")
        .arg(countText(failed), countText(ran), rule.text(), limiterTitle(worst->kind),
             countText(worst->worst.count));
}

QString LimiterComparison::explanation(const LimiterRun& run) const
{
    if (run.refusal) {
        return tr("Not run: %1").arg(run.refusal->message());
    }
    return exceeds(run) ? faultOf(run.kind, plan.codec.lengthText(skew)) : luckOf(run.kind);
}

QString LimiterComparison::method() const
{
    QString words =
        tr("%1. Each limiter ran on this server, on scratch keys and a simulated clock.").arg(plan.text());
    if (sent < plan.requests.size()) {
        words += u' ' + tr("It ended after %1 of them.").arg(countText(sent));
    }
    if (cleanupProblem) {
        words += u' ' +
                 tr("The scratch keys could not be removed, and will expire: %1").arg(cleanupProblem->cause);
    }
    return words;
}

Task<LimiterComparison> compareLimiters(Session& session, QByteArray key, WindowRule rule, TrafficPlan plan,
                                        std::optional<Span> skew, Steering steering)
{
    LimiterComparison blank{.rule = rule, .plan = plan, .skew = rule.length() * usualSkewInWindows};
    if (skew) {
        blank.skew = co_await plan.codec.lengthOf(*skew);
    }
    for (const LimiterKind kind : allLimiterKinds()) {
        blank.runs.append({.kind = kind});
    }
    ComparisonRun run{std::move(blank), ScratchLimiters(key, rule), Callers(session, plan.connections)};
    co_await run.limiters.checkAllowed(session);
    co_await run.callers.open();

    const NextBatch next = [&run] { return run.next(); };
    const Result<Ending> ending = co_await attempt(runBatches(plan.requests.size(), steering, next));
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
