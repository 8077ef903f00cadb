#include "models/server/redis/error_replies.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QRegularExpression>

#include <algorithm>

namespace scoreline::inline server {
namespace {

constexpr qsizetype maxKeysNamed = 3;

/// The shortest key if the others start with it, or else their common prefix up to the last colon.
QByteArray commonPrefix(const QList<QByteArray>& keys)
{
    QByteArray start = keys.first();
    for (const QByteArray& key : keys) {
        start.truncate(std::mismatch(start.cbegin(), start.cend(), key.cbegin(), key.cend()).first -
                       start.cbegin());
    }
    return keys.contains(start) ? start : start.left(start.lastIndexOf(':') + 1);
}

/// The server does not say which key it denied, so the message does not single one out.
Error deniedKey(const Command& command, const QString& user)
{
    const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
    if (keys.isEmpty()) {
        return {ErrorKind::KeyDenied,
                tr("%1 is not allowed to access a key or a channel that %2 needs.")
                    .arg(user, QString::fromLatin1(command.name())),
                tr("Ask for an ACL pattern that covers it.")};
    }
    if (keys.count(keys.first()) == keys.size()) {
        const QString key = previewText(keys.first());
        return {ErrorKind::KeyDenied, tr("%1 is not allowed to access the key %2.").arg(user, key),
                tr("Ask for the ACL rule ~%1.").arg(key)};
    }
    QStringList names =
        mapped(keys.mid(0, maxKeysNamed), [](const QByteArray& key) { return previewText(key); });
    const QString last = keys.size() > maxKeysNamed ? tr("%1 more").arg(countText(keys.size() - maxKeysNamed))
                                                    : names.takeLast();
    const QByteArray start = commonPrefix(keys);
    return {
        ErrorKind::KeyDenied,
        tr("%1 is not allowed to access at least one of the keys %2 and %3.")
            .arg(user, names.join(", "), last),
        start.isEmpty()
            ? tr("Ask for ACL key patterns that cover them all.")
            : tr("Ask for an ACL key pattern that covers them all, such as ~%1*.").arg(previewText(start))};
}

Error deniedCommand(const QString& text, const Command& command, const QString& user)
{
    static const QRegularExpression named("run the '([a-zA-Z_|-]+)' command");
    const QString inText = named.match(text).captured(1);
    const QString rule = inText.isEmpty() || command.script() == nullptr
                             ? QString::fromLatin1(command.name().toLower().replace(' ', '|'))
                             : inText.toLower();
    if (inText.isEmpty() && command.script() != nullptr) {
        return {ErrorKind::CommandDenied,
                tr("%1 is not allowed to run a command inside the script %2.")
                    .arg(user, command.script()->name()),
                tr("Ask for the ACL rules that the script's header lists.")};
    }
    return commandDenied(rule.toLatin1(), user);
}

std::optional<Error> explainLogin(const QString& text, const Endpoint& endpoint)
{
    if (text.startsWith("WRONGPASS")) {
        return Error(ErrorKind::LoginRefused,
                     tr("%1 refused the password for %2.").arg(endpoint.address(), endpoint.userName()),
                     tr("Check the user name and the password, and that the user is enabled."));
    }
    if (text.startsWith("NOAUTH")) {
        return Error(ErrorKind::LoginRefused, tr("%1 needs a login.").arg(endpoint.address()),
                     tr("Give a user name and a password."));
    }
    return std::nullopt;
}

std::optional<Error> explainServerState(const QString& text, const QString& address)
{
    if (text.contains("OOM command not allowed")) {
        return Error(ErrorKind::OutOfMemory,
                     tr("%1 is at its memory limit and accepts no new data.").arg(address),
                     tr("Free some memory, or raise maxmemory."));
    }
    if (text.contains("READONLY ")) {
        return Error(ErrorKind::ReadOnly, tr("%1 is a read-only replica.").arg(address),
                     tr("Connect to its primary to write."));
    }
    if (text.startsWith("LOADING ")) {
        return Error(ErrorKind::Unreachable, tr("%1 is loading its data.").arg(address),
                     tr("Try again in a moment."));
    }
    if (text.startsWith("BUSY ")) {
        return Error(ErrorKind::Unreachable, tr("%1 is busy running a script.").arg(address),
                     tr("Wait for it, or have an administrator send SCRIPT KILL."));
    }
    if (text.startsWith("MASTERDOWN ")) {
        return Error(ErrorKind::Unreachable, tr("%1 is a replica that has lost its primary.").arg(address),
                     tr("Wait for the primary, or connect to the new one."));
    }
    if (text.startsWith("ERR max number of clients")) {
        return Error(ErrorKind::Unreachable, tr("%1 has reached its client limit.").arg(address),
                     tr("Close some connections, or raise maxclients."));
    }
    return std::nullopt;
}

std::optional<Error> explainCluster(const QString& text, const QString& address)
{
    if (text.startsWith("CLUSTERDOWN ")) {
        return Error(ErrorKind::Unreachable,
                     tr("The cluster of %1 is down, in whole or in part.").arg(address),
                     tr("Wait for its failover, or bring the missing node back."));
    }
    if (text.startsWith("MOVED ") || text.startsWith("ASK ") || text.startsWith("TRYAGAIN ")) {
        return Error(ErrorKind::Unreachable,
                     tr("The cluster is moving this key's slot, and did not run the command."),
                     tr("Try again when the move has ended. The server said: %1").arg(text));
    }
    if (text.startsWith("CROSSSLOT ") || text.startsWith("ERR CROSSSLOT ")) {
        return Error(
            ErrorKind::ServerRefused,
            tr("CROSSSLOT: these keys are in different slots, and a cluster cannot use them together."),
            tr("Give them the same hash tag, such as {orders}."));
    }
    return std::nullopt;
}

/// Never quotes the reply, which echoes the arguments. For HELLO and AUTH, they include the password.
Error missingCommand(const Command& command, const Endpoint& endpoint)
{
    static const QList<QByteArray> oftenRemoved =
        QByteArray("ACL BGREWRITEAOF BGSAVE CLIENT CLUSTER COMMAND CONFIG DEBUG INFO MEMORY OBJECT ROLE TIME")
            .split(' ');
    return {
        ErrorKind::CommandDenied,
        tr("%1 does not have the command %2.").arg(endpoint.address(), QString::fromLatin1(command.name())),
        oftenRemoved.contains(command.arguments().first().toUpper())
            ? tr("The server's operator has removed or renamed it, as hosted services often do.")
            : tr("Scoreline needs Redis 6.2 or newer, and that command must not be renamed.")};
}

} // namespace

bool isUnknownCommand(const QByteArray& text)
{
    static const QRegularExpression wording(
        R"((unknown|unsupported) command(?! called from)|\AERR command (\S+ )?(is )?not (available|allowed|supported))",
        QRegularExpression::CaseInsensitiveOption);
    return QString::fromLatin1(text.left(200)).contains(wording);
}

Error commandDenied(const QByteArray& rule, const QString& user)
{
    Error error(
        ErrorKind::CommandDenied,
        tr("%1 is not allowed to run %2.").arg(user, QString::fromLatin1(rule.toUpper().replace('|', ' '))),
        tr("Ask for the ACL rule +%1.").arg(QString::fromLatin1(rule)));
    error.missingRule = rule;
    return error;
}

Error explainErrorReply(const QByteArray& text, const Command& command, const Endpoint& endpoint)
{
    static const QRegularExpression ownError(
        R"(SCORELINE-(INPUT|REFUSED) (.*?)(?: script: (?:\w+, )?on @.*)?$)");
    static const QRegularExpression keyDenial(
        "(permissions to access|can't access at least one of the keys)");
    static const QRegularExpression commandDenial("(^NOPERM|permissions to run|can't run this command)");

    const QString serverText = previewText(text, 400);
    if (const QRegularExpressionMatch own = ownError.match(serverText); own.hasMatch()) {
        return {own.captured(1) == "INPUT" ? ErrorKind::BadInput : ErrorKind::ServerRefused, own.captured(2)};
    }
    if (const std::optional<Error> error = explainLogin(serverText, endpoint)) {
        return error->withDetail(ErrorDetail::WrongCredentials);
    }
    if (serverText.contains(keyDenial)) {
        return deniedKey(command, endpoint.userName());
    }
    if (serverText.contains(commandDenial)) {
        return deniedCommand(serverText, command, endpoint.userName());
    }
    if (serverText.contains("WRONGTYPE")) {
        const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
        const QString cause = keys.size() > 1 ? tr("%1, or a related key, holds another type of value.")
                                              : tr("%1 holds another type of value.");
        return {ErrorKind::WrongType, cause.arg(previewText(keys.value(0))), tr("Choose another key.")};
    }
    if (std::optional<Error> error = explainServerState(serverText, endpoint.address())) {
        return *error;
    }
    if (std::optional<Error> error = explainCluster(serverText, endpoint.address())) {
        return *error;
    }
    if (isUnknownCommand(text)) {
        return missingCommand(command, endpoint);
    }
    return {ErrorKind::ServerRefused,
            tr("The server refused %1: %2").arg(QString::fromLatin1(command.name()), serverText)};
}

} // namespace scoreline::inline server
