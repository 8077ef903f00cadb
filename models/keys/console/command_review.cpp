#include "models/keys/console/command_review.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/console/command_spelling.h"
#include "models/keys/console/read_size.h"
#include "models/server/redis/command_secrets.h"
#include "models/server/redis/command_table.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

Failure refusal(const QString& cause, const QString& remedy = {})
{
    return fail(ErrorKind::BadInput, cause, remedy);
}

Result<Done> checkStream(const Command& command, const QByteArray& name)
{
    const QString shown = QString::fromLatin1(name);
    if (name == "MONITOR") {
        return refusal(tr("MONITOR floods its connection with every client's commands."),
                       tr("Use redis-cli for it. The Commands page shows what Scoreline sends."));
    }
    if (Names{"PSYNC", "REPLCONF", "SYNC"}.contains(name)) {
        return refusal(tr("%1 would turn this connection into a replica's.").arg(shown));
    }
    if (name == "CLIENT REPLY" || name == "SCRIPT DEBUG") {
        return refusal(tr("After %1, replies could no longer be matched to their commands.").arg(shown));
    }
    if (name == "SSUBSCRIBE") {
        return refusal(tr("The console does not listen on shard channels."),
                       tr("Use SUBSCRIBE, or redis-cli."));
    }
    if (Names{"PUNSUBSCRIBE", "SUNSUBSCRIBE", "UNSUBSCRIBE"}.contains(name)) {
        return refusal(tr("The console is not subscribed to anything."), tr("Stop ends a subscription."));
    }
    if (name == "HELLO" && command.arguments().value(1, "2") != "2") {
        return refusal(tr("The console speaks only RESP2."), tr("HELLO and HELLO 2 work."));
    }
    return Done{};
}

Result<Done> checkIdentity(const Command& command, const QByteArray& name, const Endpoint& endpoint)
{
    const Names& words = command.arguments();
    if (name == "AUTH" || (name == "HELLO" && words.size() > 2)) {
        return refusal(tr("The console stays logged in as %1, like the views.").arg(endpoint.userName()),
                       tr("To be another user, edit the connection (Ctrl+O)."));
    }
    if (name == "SELECT" && words.size() == 2 && words[1] != QByteArray::number(endpoint.database)) {
        return refusal(tr("The console stays in database %1, which the views show.").arg(endpoint.database),
                       tr("To use another, edit the connection (Ctrl+O)."));
    }
    const QList<qsizetype> places = secretPlaces(command);
    const bool isCopy = std::any_of(places.begin(), places.end(),
                                    [&](qsizetype place) { return words[place] == redactedWord; });
    if (isCopy) {
        return refusal(tr("%1 only stands for a password that was hidden.").arg(redactedWord),
                       tr("Write the password in its place."));
    }
    return Done{};
}

std::optional<Question> questionByName(const QByteArray& name, const Client& client)
{
    const QString shown = QString::fromLatin1(name);
    const QString address = client.endpoint().address();
    const QString server = client.server().isCluster ? tr("one node of %1").arg(address) : address;
    if (name == "FLUSHALL") {
        return Question{tr("FLUSHALL deletes every key in every database of %1.").arg(server),
                        tr("It cannot be undone."), true};
    }
    if (name == "FLUSHDB") {
        return Question{tr("FLUSHDB deletes every key in this database of %1.").arg(server),
                        tr("It cannot be undone."), true};
    }
    if (name == "SHUTDOWN") {
        return Question{tr("SHUTDOWN stops %1 for every client.").arg(server),
                        tr("No command can start it again."), true};
    }
    if (Names{"CLIENT PAUSE", "CLUSTER RESET", "DEBUG", "REPLICAOF", "SLAVEOF", "SWAPDB"}.contains(name)) {
        return Question{tr("%1 affects every client of %2.").arg(shown, server),
                        tr("It can stall the server or replace its data."), true};
    }
    if (name == "KEYS") {
        return Question{tr("KEYS holds up the server while it walks every key."),
                        tr("SCAN 0 MATCH … does the same in small steps.")};
    }
    return std::nullopt;
}

void keepCovered(Reply& names, const Policy& policy)
{
    std::erase_if(names.items, [&](const Reply& name) { return !policy.covers(name.bytes); });
}

} // namespace

Result<Done> checkForConsole(const Command& command, const Client& client)
{
    const QByteArray name = command.name();
    return checkStream(command, name)
        .and_then([&](Done) { return checkIdentity(command, name, client.endpoint()); })
        .and_then([&](Done) -> Result<Done> {
            Result<Done> allowed = client.policy().check(command);
            if (allowed) {
                return allowed;
            }
            if (const std::optional<QByteArray> meant = commandMeantBy(name)) {
                return refusal(tr("Scoreline does not know %1.").arg(previewText(name, 40)),
                               tr("Did you mean %1?").arg(QString::fromLatin1(*meant)));
            }
            if (!commandTable().contains(name)) {
                allowed.error().cause =
                    tr("Scoreline does not know %1, so it counts as a write to any key. %2")
                        .arg(previewText(name, 40), allowed.error().cause);
            }
            return allowed;
        });
}

Task<std::optional<Question>> questionBefore(Session& session, Command command, ScopeGuard guard)
{
    const QByteArray name = command.name();
    const Policy policy = session.client.policy();
    std::optional<Question> question = questionByName(name, session.client);
    const bool isScript = name.startsWith("EVAL") || name.startsWith("FCALL");
    if (isScript && !policy.scope.isEmpty() && guard == ScopeGuard::Client) {
        question = Question{tr("A script can reach keys outside the scope %1.").arg(policy.scopeText()),
                            tr("Only the keys that it declares were checked.")};
    }
    if (question) {
        co_return question;
    }
    const std::optional<qint64> items = co_await itemsReadBy(session, command, largeRead);
    const QString shown = QString::fromLatin1(name);
    const QString key = previewText(command.routingKey().value_or(QByteArray()), 80);
    if (!items) {
        question = Question{tr("%1 may read all of %2, whose size this user may not ask.").arg(shown, key),
                            tr("A large read holds up the server.")};
    } else if (*items > largeRead) {
        question = Question{tr("%1 reads up to %2 items of %3.").arg(shown, countText(*items), key),
                            tr("That holds up the server, and only the start of the reply is shown.")};
    }
    co_return question;
}

Reply withinScope(const Command& command, Reply reply, const Policy& policy)
{
    const QByteArray name = command.name();
    if (name == "KEYS") {
        keepCovered(reply, policy);
    } else if (name == "SCAN" && reply.size() == 2) {
        keepCovered(reply.items.back(), policy);
    }
    return reply;
}

} // namespace scoreline::inline keys
