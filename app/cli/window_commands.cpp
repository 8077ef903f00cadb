#include "app/cli/cli_command.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"
#include "models/window/rate_window.h"

namespace scoreline {
namespace {

struct OpenWindow {
    KeyFacts facts;
    WindowRule rule;
};

Task<OpenWindow> openWindow(Invocation& call)
{
    const Pattern pattern = call.session.patterns.lookUp(call.arguments.bytes("KEY"));
    const std::optional<Span> given = co_await call.arguments.parsed("--window", parseSpan);
    if ((!call.arguments.has("--limit") && !pattern.limit) || (!given && !pattern.window)) {
        co_return fail(ErrorKind::BadInput, tr("Redis does not store a window's limit and length."),
                       tr("Give --limit and --window, or a --patterns file that has them."));
    }
    const qint64 limit = co_await call.arguments.number("--limit", pattern.limit.value_or(0));
    const Span window = given ? *given : *pattern.window;
    const KeyFacts facts = co_await call.openKey();
    const WindowRule rule = co_await WindowRule::make(limit, window, facts.codec);
    co_return OpenWindow{facts, rule};
}

Outcome outcomeOf(const WindowUsage& usage, const OpenWindow& window)
{
    const ScoreCodec codec = window.facts.codec;
    const QString next = usage.remaining > 0 ? tr("%1 left.").arg(countText(usage.remaining))
                                             : tr("The next request is admitted in %1, at %2.")
                                                   .arg(codec.lengthText(usage.nextSlot(codec) - usage.now),
                                                        codec.pointText(usage.nextSlot(codec)));
    return {{{"used", usage.used}, {"remaining", usage.remaining}, {"retry_after_ms", usage.retryAfter}},
            tr("%1 of %2 used. %3\n").arg(countText(usage.used), countText(window.rule.limit), next)};
}

Task<Outcome> status(Invocation& call)
{
    const OpenWindow window = co_await openWindow(call);
    const WindowStatus read = co_await readWindow(call.session, window.facts, window.rule);
    co_return outcomeOf(read.usage, window);
}

Task<Outcome> hit(Invocation& call)
{
    if (call.arguments.has("--id") && call.arguments.raw("--id").isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("--id is empty."),
                       tr("Give an id, or leave it out for a random one."));
    }
    const OpenWindow window = co_await openWindow(call);
    const WindowDecision decision = co_await sendRequest(call.session, window.facts, window.rule,
                                                         call.arguments.bytes("--id"), call.force());
    Outcome outcome = outcomeOf(decision.usage, window);
    outcome.json["allowed"] = decision.allowed;
    outcome.json["pruned"] = decision.pruned;
    outcome.text.prepend(decision.allowed ? tr("Admitted: ") : tr("Denied: "));
    outcome.status = decision.allowed ? ExitStatus::Done : ExitStatus::AnswerIsNo;
    co_return outcome;
}

} // namespace

QList<CliCommand> windowCommands()
{
    const Parameter limit{"--limit", "N", tr("The most requests in one window")};
    const Parameter window{"--window", "D", tr("The window's length, such as 60s")};
    const Parameter id{"--id", "ID", tr("The request's id. A repeated id counts once")};
    return {{{"window status",
              tr("Say how much of the limit is used. Never writes"),
              {keyParameter(), limit, window}},
             status},
            {{"window hit", tr("Send one request through the limiter"), {keyParameter(), limit, window, id}},
             hit}};
}

} // namespace scoreline
