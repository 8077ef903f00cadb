#include "models/server/redis/command_log.h"

#include "models/base/platform/logging.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/server/redis/command_secrets.h"
#include "models/server/redis/command_table.h"

#include <QMetaMethod>

namespace scoreline::inline server {
namespace {

constexpr qsizetype shownItems = 6;
constexpr qsizetype shownArguments = 12;
/// Of one pipeline, besides its errors. Describing more would slow a search down.
constexpr qsizetype repliesKept = 200;

QString replySummary(const Reply& reply)
{
    switch (reply.type) {
    case Reply::Type::Nil:
        return QStringLiteral("nil");
    case Reply::Type::Integer:
        return QString::number(reply.integer);
    case Reply::Type::Bytes:
        return previewText(reply.bytes, 40);
    case Reply::Type::Error:
        return previewText(reply.bytes);
    case Reply::Type::Array:
        break;
    }
    QStringList items;
    for (qsizetype index = 0; index < std::min(reply.size(), shownItems); ++index) {
        items.append(replySummary(reply.at(index)));
    }
    if (reply.size() > shownItems) {
        items.append(tr("… %1 items").arg(countText(reply.size())));
    }
    return u'[' + items.join(", ") + u']';
}

LoggedCommand logged(const Command& command, const Reply* reply)
{
    if (reply == nullptr) {
        return {withoutSecrets(command), tr("no reply"), true};
    }
    if (reply->isError() && reply->bytes.startsWith("NOSCRIPT") && command.script() != nullptr) {
        return {command, tr("NOSCRIPT, so it is sent again with its source")};
    }
    if (reply->type == Reply::Type::Bytes && command.name() == "ACL GENPASS") {
        return {command, redactedText};
    }
    if (command.script() != nullptr && !reply->isError()) {
        const QString words = command.script()->explain(command, *reply);
        return {withoutSecrets(command),
                words.isEmpty() ? replySummary(*reply) : words + " · " + replySummary(*reply)};
    }
    const std::optional<Reply> redacted = redactedReply(command, *reply);
    return {withoutSecrets(command), replySummary(redacted ? *redacted : *reply), reply->isError()};
}

/// "ZCARD, ZCOUNT ×120". An unknown command is not named, because it may be a password typed in the console.
QString commandNames(const QList<Command>& commands)
{
    QMap<QString, qsizetype> counts;
    for (const Command& command : commands) {
        ++counts[commandTable().contains(command.name()) ? QString::fromLatin1(command.name()) : "(other)"];
    }
    QStringList names;
    for (const auto [name, count] : counts.asKeyValueRange()) {
        names.append(count > 1 ? name + " ×" + QString::number(count) : name);
    }
    return names.join(", ");
}

} // namespace

void CommandLog::record(LoggedBatch batch, const QList<Command>& commands, const QList<Reply>& replies)
{
    qCInfo(commandLog).noquote() << commandNames(commands) << "-" << replies.size() << "replies in"
                                 << durationText(batch.took);
    if (!isSignalConnected(QMetaMethod::fromSignal(&CommandLog::recorded))) {
        return;
    }
    for (qsizetype index = 0; index < commands.size(); ++index) {
        const Reply* reply = index < replies.size() ? &replies[index] : nullptr;
        if (index >= repliesKept && reply != nullptr && !reply->isError()) {
            batch.commands.append({withoutSecrets(commands[index]), QStringLiteral("…")});
        } else {
            batch.commands.append(logged(commands[index], reply));
        }
    }
    emit recorded(batch);
}

QString commandSummary(const Command& command)
{
    const QList<QByteArray>& arguments = command.arguments();
    qsizetype first = 0;
    QStringList words;
    if (const Script* script = command.script()) {
        const qsizetype keyCount = arguments.value(2).toLongLong();
        words = {QString::fromLatin1(arguments.first()), script->name(), previewText(arguments.value(3))};
        if (keyCount > 1) {
            words.append(tr("(+%1 keys)").arg(keyCount - 1));
        }
        first = 3 + keyCount;
    }
    for (const QByteArray& argument : arguments.mid(first, shownArguments)) {
        words.append(argument.size() > 80 ? previewText(argument, 60) : quotedArgument(argument));
    }
    if (const qsizetype more = arguments.size() - first - shownArguments; more > 0) {
        words.append(tr("… %1 more").arg(countText(more)));
    }
    return words.join(u' ');
}

QString commandForRedisCli(const Command& command)
{
    const Command complete = command.script() != nullptr ? command.withScriptSource() : command;
    return mapped(complete.arguments(), quotedArgument).join(u' ');
}

} // namespace scoreline::inline server
