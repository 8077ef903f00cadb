#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/limiters/subjects/user_search.h"

#include <QJsonArray>

#include <cmath>

namespace scoreline::app {

using namespace limiters;

namespace {

Task<UserLimits> findUser(Invocation& call)
{
    const QByteArray id = co_await parseUserId(call.arguments.bytes("ID"));
    co_await call.connect();
    ProgressLine progress;
    const ProgressControl control = progress.control();
    co_return co_await findUserLimits(call.session, id, {}, control);
}

QJsonObject limitJson(const UserLimit& limit)
{
    QJsonObject json = quotaJson(limit.facts, valueOf(limit.quota));
    json["certain"] = limit.isCertain;
    putBytes(json, "key", limit.facts.key);
    putBytes(json, "limiter", limit.limiter);
    putBytes(json, "subject", limit.subject);
    return json;
}

Outcome userOutcome(const UserLimits& user)
{
    QList<QStringList> rows;
    for (const UserLimit& limit : user.limits) {
        const Quota quota = limit.quota.value_or(Quota());
        rows.append(
            {previewText(limit.limiter), previewText(limit.subject) + (limit.isCertain ? "" : " ?"),
             limit.quota ? limiterKindText(quota.algorithm, limit.facts.roleIsGuess()) : tr("unknown"),
             usedText(quota), nextAllowedText(quota)});
    }
    const QString table =
        rows.isEmpty()
            ? QString()
            : tableText({tr("Limiter"), tr("Subject"), tr("Kind"), tr(">Used"), tr("Next slot")}, rows);
    const bool isKnown = user.isComplete();
    const std::optional<UserLimit> longest = user.longestBlock();
    const std::optional<double> wait = longest ? longest->quota->retryAfter() : 0;
    return {
        {{"limiters", mappedTo<QJsonArray>(user.limits, limitJson)},
         {"blocked", longest || isKnown ? QJsonValue(longest.has_value()) : QJsonValue()},
         {"retry_after_ms", (longest || isKnown) && std::isfinite(*wait) ? QJsonValue(*wait) : QJsonValue()},
         {"complete", isKnown}},
        table + QStringList{user.headline(), user.detail()}.join(u' ').trimmed() + u'\n'};
}

Task<Outcome> findUserCommand(Invocation& call)
{
    const UserLimits user = co_await findUser(call);
    co_return userOutcome(user);
}

Task<Outcome> unblock(Invocation& call)
{
    const UserLimits user = co_await findUser(call);
    QList<UserLimit> limits = user.blocking();
    if (call.arguments.has("--undecided")) {
        limits += user.undecided();
        limits.removeIf([](const UserLimit& limit) { return !limit.quota; });
    }
    const KeyResetPlan plan = co_await planUnblock(call.session, user.id, limits);
    Outcome outcome = co_await previewOrReset(call, plan);
    const Outcome found = userOutcome(user);
    outcome.json["limiters"] = found.json["limiters"];
    outcome.json["complete"] = found.json["complete"];
    outcome.text.prepend(found.text);
    co_return outcome;
}

} // namespace

QList<CliCommand> windowUserCommands()
{
    const Parameter id{"ID", {}, tr("The user's id or address"), Parameter::Kind::Required};
    return {{{"window find",
              tr("List every limiter that holds a user, and which ones block. Never writes"),
              {id}},
             findUserCommand},
            {{"window unblock",
              tr("Reset a user in every limiter that blocks them. Only previews without --apply"),
              {id,
               {"--undecided", {}, tr("Also in those whose rule is not known"), Parameter::Kind::Flag},
               applyParameter()}},
             unblock}};
}

} // namespace scoreline::app
