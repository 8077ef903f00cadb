#include "models/redis/error_replies.h"

#include "models/core/bytes.h"

#include <QRegularExpression>

namespace scoreline {
namespace {

Error deniedKey(const Command& command, const QString& user)
{
    const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
    const QString key = previewText(keys.value(0));
    if (keys.size() > 1) {
        return {ErrorKind::KeyDenied, tr("%1 may not use %2, or a key that goes with it.").arg(user, key),
                tr("Ask for an ACL key pattern that covers them all, such as ~%1*.").arg(key)};
    }
    return {ErrorKind::KeyDenied, tr("%1 may not use the key %2.").arg(user, key),
            tr("Ask for the ACL rule ~%1.").arg(key)};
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
                tr("%1 may not run a command inside the script %2.").arg(user, command.script()->name()),
                tr("Ask for the ACL rules that the script's header lists.")};
    }
    return {ErrorKind::CommandDenied, tr("%1 may not run %2.").arg(user, rule.toUpper().replace(u'|', u' ')),
            tr("Ask for the ACL rule +%1.").arg(rule)};
}

std::optional<Error> explainLogin(const QString& text, const Endpoint& endpoint)
{
    if (text.startsWith("WRONGPASS")) {
        return Error(ErrorKind::LoginRefused,
                     tr("%1 refused the password for %2.").arg(endpoint.address(), endpoint.userName()),
                     tr("Check the user name and the password, and that the user is switched on."));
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
                     tr("%1 is at its memory limit and takes no new data.").arg(address),
                     tr("Free some memory, or raise maxmemory."));
    }
    if (text.contains("READONLY ")) {
        return Error(ErrorKind::ReadOnly, tr("%1 is a read-only replica.").arg(address),
                     tr("Connect to its primary to write."));
    }
    if (text.startsWith("LOADING") || text.startsWith("BUSY")) {
        return Error(ErrorKind::Unreachable,
                     tr("%1 is busy loading its data or running a script.").arg(address),
                     tr("Try again in a moment."));
    }
    if (text.startsWith("MOVED ") || text.startsWith("ASK ") || text.startsWith("CROSSSLOT")) {
        return Error(ErrorKind::ServerRefused,
                     tr("%1 is a cluster node, and does not hold every key that this needs.").arg(address),
                     tr("This release does not follow a cluster's redirects. The server said: %1").arg(text));
    }
    return std::nullopt;
}

} // namespace

Error explainErrorReply(const QByteArray& text, const Command& command, const Endpoint& endpoint)
{
    static const QRegularExpression ownError(
        R"(SCORELINE-(INPUT|REFUSED) (.*?)(?: script: (?:\w+, )?on @.*)?$)");
    static const QRegularExpression keyDenial(
        "(permissions to access|can't access at least one of the keys)");
    static const QRegularExpression commandDenial("(^NOPERM|permissions to run|can't run this command)");

    const QString said = previewText(text, 400);
    if (const QRegularExpressionMatch own = ownError.match(said); own.hasMatch()) {
        return {own.captured(1) == "INPUT" ? ErrorKind::BadInput : ErrorKind::ServerRefused, own.captured(2)};
    }
    if (std::optional<Error> error = explainLogin(said, endpoint)) {
        return *error;
    }
    if (said.contains(keyDenial)) {
        return deniedKey(command, endpoint.userName());
    }
    if (said.contains(commandDenial)) {
        return deniedCommand(said, command, endpoint.userName());
    }
    if (said.contains("WRONGTYPE")) {
        const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
        const QString cause = keys.size() > 1
                                  ? tr("%1, or a key that goes with it, holds another type of value.")
                                  : tr("%1 holds another type of value.");
        return {ErrorKind::WrongType, cause.arg(previewText(keys.value(0))), tr("Choose another key.")};
    }
    if (std::optional<Error> error = explainServerState(said, endpoint.address())) {
        return *error;
    }
    const QString name = QString::fromLatin1(command.name());
    if (said.contains("unknown command")) {
        // The reply echoes the arguments, and those of HELLO hold the password.
        return {ErrorKind::CommandDenied,
                tr("%1 does not have the command %2.").arg(endpoint.address(), name),
                tr("Scoreline needs Redis 6.2 or newer, with that command not renamed.")};
    }
    return {ErrorKind::ServerRefused, tr("The server refused %1: %2").arg(name, said)};
}

} // namespace scoreline
