#include "models/keys/console/command_review.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/console/command_spelling.h"
#include "models/keys/console/read_size.h"
#include "models/server/redis/command_secrets.h"
#include "models/server/redis/command_table.h"

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

Failure rejection(const QString& cause, const QString& remedy = {})
{
    return fail(ErrorKind::BadInput, cause, remedy);
}

Result<Done> checkStream(const Command& command, const QByteArray& name)
{
    const QString shown = QString::fromLatin1(name);
    if (name == "MONITOR") {
        return rejection(tr("MONITOR floods its connection with every client's commands."),
                         tr("Use redis-cli for it. The Commands page shows what Scoreline sends."));
    }
    if (Names{"PSYNC", "REPLCONF", "SYNC"}.contains(name)) {
        return rejection(tr("%1 would turn this connection into a replication link.").arg(shown));
    }
    if (name == "CLIENT REPLY" || name == "SCRIPT DEBUG") {
        return rejection(tr("After %1, replies could no longer be matched to their commands.").arg(shown));
    }
    if (name == "SSUBSCRIBE") {
        return rejection(tr("The console does not listen on shard channels."),
                         tr("Use SUBSCRIBE, or redis-cli."));
    }
    if (Names{"PUNSUBSCRIBE", "SUNSUBSCRIBE", "UNSUBSCRIBE"}.contains(name)) {
        return rejection(tr("The console is not subscribed to anything."),
                         tr("To end a subscription, click Stop."));
    }
    if (name == "HELLO" && command.arguments().value(1, "2") != "2") {
        return rejection(tr("The console supports only RESP2."), tr("HELLO and HELLO 2 work."));
    }
    return Done{};
}

Result<Done> checkIdentity(const Command& command, const QByteArray& name, const Endpoint& endpoint)
{
    const Names& words = command.arguments();
    if (name == "AUTH" || (name == "HELLO" && words.size() > 2)) {
        return rejection(tr("The console stays logged in as %1, like the views.").arg(endpoint.userName()),
                         tr("To switch users, edit the connection (Ctrl+O)."));
    }
    if (name == "SELECT" && words.size() == 2 && words[1] != QByteArray::number(endpoint.database)) {
        return rejection(tr("The console stays in database %1, which the views show.").arg(endpoint.database),
                         tr("To use another, edit the connection (Ctrl+O)."));
    }
    const QList<qsizetype> places = secretIndexes(command);
    const bool isCopy =
        std::ranges::any_of(places, [&](qsizetype place) { return words[place] == redactedText; });
    if (isCopy) {
        return rejection(tr("%1 is only a placeholder for a hidden password.").arg(redactedText),
                         tr("Write the password in its place."));
    }
    return Done{};
}

std::optional<Confirmation> confirmationByName(const QByteArray& name, const Client& client)
{
    const QString shown = QString::fromLatin1(name);
    const QString address = client.endpoint().address();
    const QString server = client.server().isCluster ? tr("one node of %1").arg(address) : address;
    if (name == "FLUSHALL") {
        return Confirmation{tr("FLUSHALL deletes every key in every database of %1.").arg(server),
                            tr("It cannot be undone."), true};
    }
    if (name == "FLUSHDB") {
        return Confirmation{tr("FLUSHDB deletes every key in this database of %1.").arg(server),
                            tr("It cannot be undone."), true};
    }
    if (name == "SHUTDOWN") {
        return Confirmation{tr("SHUTDOWN stops %1 for every client.").arg(server),
                            tr("No command can start it again."), true};
    }
    if (Names{"CLIENT PAUSE", "CLUSTER RESET", "DEBUG", "REPLICAOF", "SLAVEOF", "SWAPDB"}.contains(name)) {
        return Confirmation{tr("%1 affects every client of %2.").arg(shown, server),
                            tr("It can stall the server or replace its data."), true};
    }
    if (name == "KEYS") {
        return Confirmation{tr("KEYS blocks the server while it checks every key."),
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
                return rejection(tr("Scoreline does not know %1.").arg(previewText(name, 40)),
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

Task<std::optional<Confirmation>> confirmationFor(Session& session, Command command, ScopeGuard guard)
{
    const QByteArray name = command.name();
    const Policy policy = session.client.policy();
    std::optional<Confirmation> question = confirmationByName(name, session.client);
    const bool isScript = name.startsWith("EVAL") || name.startsWith("FCALL");
    if (isScript && !policy.scope.isEmpty() && guard == ScopeGuard::Client) {
        question = Confirmation{tr("A script can reach keys outside the scope %1.").arg(policy.scopeText()),
                                tr("Only the keys that it declares were checked.")};
    }
    if (question) {
        co_return question;
    }
    const std::optional<qint64> items = co_await itemsReadBy(session, command, largeRead);
    const QString shown = QString::fromLatin1(name);
    const QString key = previewText(command.routingKey().value_or(QByteArray()), 80);
    if (!items) {
        question = Confirmation{
            tr("%1 may read all of %2, and this user does not have permission to check its size.")
                .arg(shown, key),
            tr("A large read blocks the server.")};
    } else if (*items > largeRead) {
        question = Confirmation{tr("%1 reads up to %2 items of %3.").arg(shown, countText(*items), key),
                                tr("That blocks the server, and only the start of the reply is shown.")};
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
