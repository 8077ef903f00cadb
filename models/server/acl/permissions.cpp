#include "models/server/acl/permissions.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/server/acl/minimal_rules.h"
#include "models/server/redis/error_replies.h"

#include <QTimer>

#include <algorithm>

namespace scoreline::inline server {
namespace {

constexpr std::chrono::seconds denialLifetime(60);
constexpr qsizetype maxDeniedReads = 100'000;
constexpr qsizetype maxDeniedKeyLists = 64;
/// A longer list is a batch of records, and no action depends on all of those.
constexpr qsizetype maxKeyListSize = 8;

QByteArray commandSubject(const Command& command)
{
    return '+' + ruleNameOf(command.name());
}

QByteArray keySubject(const Command& command)
{
    return '~' + command.keys().value_or(QList<QByteArray>()).join(' ');
}

bool isOptional(const Command& command)
{
    const QByteArray& family = command.arguments().first();
    return family == "CONFIG" || family == "CLIENT";
}

} // namespace

Permissions::Permissions(Client& client)
    : m_client(client), m_wasConnected(client.state() == Client::State::Connected)
{
    connect(&client, &Client::denied, this, &Permissions::learn);
    connect(&client, &Client::policyChanged, this, &Permissions::changed);
    connect(&client, &Client::stateChanged, this, [this] {
        const bool isConnected = m_client.state() == Client::State::Connected;
        if (!std::exchange(m_wasConnected, isConnected) && isConnected) {
            forget();
        }
    });
}

void Permissions::forget()
{
    m_deniedCommands.clear();
    m_deniedKeys.clear();
    m_deniedReads.clear();
    m_deniedOnAskedKey.clear();
    m_optionalToSend.clear();
    m_answersScripts = true;
    m_answersDryRuns = true;
    emit changed();
    emit forgotten();
}

bool Permissions::isReadDenied(const QByteArray& commandName) const
{
    return m_deniedReads.contains('+' + ruleNameOf(commandName));
}

bool Permissions::isReadDeniedRecently(const QByteArray& commandName) const
{
    const auto denial = m_deniedReads.constFind('+' + ruleNameOf(commandName));
    return denial != m_deniedReads.constEnd() && !denial->expiry.hasExpired();
}

QString Permissions::memoryUnknownReason() const
{
    if (m_client.policy().recording) {
        return tr("not recorded");
    }
    const auto denial = m_deniedReads.constFind("+memory|usage");
    return denial != m_deniedReads.constEnd() && denial->reason.missingRule.isEmpty()
               ? tr("the server has no MEMORY command")
               : tr("needs +memory|usage");
}

void Permissions::learn(const Command& command, const Error& reason)
{
    const bool isAboutKey = reason.kind == ErrorKind::KeyDenied;
    if (!command.isWrite()) {
        cacheDenial(isAboutKey ? keySubject(command) : commandSubject(command), reason);
        return;
    }
    if (isAboutKey) {
        const QList<QByteArray> keys = command.keys().value_or(QList<QByteArray>());
        if (keys.isEmpty() || keys.size() > maxKeyListSize || m_deniedKeys.contains(keys)) {
            return;
        }
        m_deniedKeys.prepend(keys);
        m_deniedKeys.resize(std::min(m_deniedKeys.size(), maxDeniedKeyLists));
    } else {
        m_deniedCommands.insert(command.script() != nullptr ? reason.missingRule : ruleNameOf(command.name()),
                                reason);
    }
    emit changed();
}

void Permissions::cacheDenial(const QByteArray& subject, const Error& reason)
{
    if (m_deniedReads.size() >= maxDeniedReads) {
        m_deniedReads.clear();
    }
    m_deniedReads.insert(subject, {reason, QDeadlineTimer(denialLifetime)});
}

QStringList Permissions::missingRules(const AclRequirements& needs) const
{
    QStringList rules;
    for (const QByteArray& command : needs.commands) {
        if (m_deniedCommands.contains(command)) {
            rules.append(u'+' + QString::fromLatin1(command));
        }
    }
    if (rules.contains("+evalsha") && !rules.contains("+eval")) {
        rules.prepend("+eval");
    }
    const auto isNeeded = [&](const QByteArray& key) { return needs.keys.contains(key); };
    const bool lacksKey = std::ranges::any_of(
        m_deniedKeys, [&](const auto& keys) { return std::ranges::all_of(keys, isNeeded); });
    return lacksKey ? rules << "~" : rules;
}

Result<Done> Permissions::check(const QList<AclRequirements>& actions, const QByteArray& key) const
{
    if ((m_client.policy().isReplica || m_client.policy().recording) && !actions.isEmpty()) {
        return m_client.policy().checkWritable();
    }
    QStringList rules;
    bool lacksKey = false;
    bool needsCompanions = false;
    for (const AclRequirements& needs : actions) {
        rules += missingRules(needs);
        if (rules.removeAll("~") > 0) {
            lacksKey = true;
            needsCompanions = needsCompanions || needs.keys != QList<QByteArray>{key};
        }
        for (const QByteArray& command : needs.commands) {
            if (key == m_askedKey && m_deniedOnAskedKey.contains(command)) {
                rules.append(u'+' + QString::fromLatin1(command));
            }
        }
    }
    if (lacksKey) {
        rules.append(u'~' + previewText(globForAcl(globForLiteral(key))) + (needsCompanions ? "*" : ""));
    }
    rules.removeDuplicates();
    if (rules.isEmpty()) {
        return Done{};
    }
    const QString cause =
        rules.size() == 1 ? tr("%1 lacks the ACL rule %2.") : tr("%1 lacks the ACL rules %2.");
    return fail(lacksKey ? ErrorKind::KeyDenied : ErrorKind::CommandDenied,
                cause.arg(m_client.endpoint().userName(), rules.join(u' ')));
}

Task<Done> Permissions::ask(QByteArray key, AclRequirements all)
{
    if (!m_answersScripts || !m_client.policy().allowsWrites()) {
        co_return Done{};
    }
    static const Script script("access/denied");
    const QList<QByteArray> arguments = QList<QByteArray>{all.commands.join(' ')} + all.keys;
    const Command question(script, {}, arguments);
    const Result<Reply> answer = co_await attempt(m_client.call(question));
    if (!answer || answer->isNil()) {
        m_answersScripts = !answer && !answer.error().isDenied();
        if (!answer && answer.error().isDenied()) {
            QTimer::singleShot(denialLifetime, this, [this] { m_answersScripts = true; });
        }
        co_return Done{};
    }
    m_deniedKeys.removeIf([&](const QList<QByteArray>& keys) { return all.keys.contains(keys.first()); });
    for (const Reply& denied : answer->at(1).items) {
        m_deniedKeys.prepend({denied.bytes});
    }
    m_deniedKeys.resize(std::min(m_deniedKeys.size(), maxDeniedKeyLists));
    m_askedKey = key;
    m_deniedOnAskedKey.clear();
    for (const Reply& denied : answer->at(0).items) {
        m_deniedOnAskedKey.insert(denied.bytes);
    }
    for (const QByteArray& command : all.commands + QList<QByteArray>{"eval", "evalsha"}) {
        m_deniedCommands.remove(command);
    }
    emit changed();
    co_return Done{};
}

std::optional<Error> Permissions::cachedDenial(const Command& command, Origin origin)
{
    if (m_deniedReads.isEmpty()) {
        return std::nullopt;
    }
    for (const QByteArray& subject : {commandSubject(command), keySubject(command)}) {
        const auto denial = m_deniedReads.constFind(subject);
        if (denial == m_deniedReads.constEnd()) {
            continue;
        }
        if (origin != Origin::User && !denial->expiry.hasExpired()) {
            return denial->reason;
        }
        m_deniedReads.remove(subject);
    }
    return std::nullopt;
}

Task<Done> Permissions::checkOptional(Command command, Origin origin)
{
    if (const std::optional<Error> denial = cachedDenial(command, origin)) {
        co_return fail(*denial);
    }
    co_await m_client.open();
    const QByteArray subject = commandSubject(command);
    if (!m_answersDryRuns || m_optionalToSend.contains(subject)) {
        co_return Done{};
    }
    const QString user = m_client.endpoint().user.isEmpty() ? "default" : m_client.endpoint().user;
    const Command question(QList<QByteArray>{"ACL", "DRYRUN", user.toUtf8()} + command.arguments());
    const Result<Reply> answer = co_await attempt(m_client.call(question));
    if (answer && answer->bytes != "OK") {
        const Error reason = commandDenied(ruleNameOf(command.name()), m_client.endpoint().userName());
        cacheDenial(subject, reason);
        co_return fail(reason);
    }
    // If ACL DRYRUN is unavailable, the only way to find out is to send the command.
    m_answersDryRuns = answer || !answer.error().isDenied();
    m_optionalToSend.insert(subject);
    co_return Done{};
}

Task<QList<Result<Reply>>> Permissions::readEach(QList<Command> commands)
{
    if (m_deniedReads.isEmpty() && std::none_of(commands.cbegin(), commands.cend(), isOptional)) {
        co_return co_await m_client.callEach(std::move(commands));
    }
    const Origin origin = co_await currentOrigin();
    QList<Result<Reply>> outcomes;
    QList<Command> sent;
    Origin optionalOrigin = origin;
    for (const Command& command : std::as_const(commands)) {
        std::optional<Error> denial;
        if (isOptional(command)) {
            // One check serves the whole batch.
            const Origin asker = std::exchange(optionalOrigin, Origin::Routine);
            const Result<Done> allowed = co_await attempt(checkOptional(command, asker));
            if (!allowed && allowed.error().isDenied()) {
                denial = allowed.error();
            }
        } else {
            denial = cachedDenial(command, origin);
        }
        outcomes.append(denial ? Result<Reply>(fail(*denial)) : Reply());
        if (!denial) {
            sent.append(command);
        }
    }
    QList<Result<Reply>> replies = co_await m_client.callEach(std::move(sent));
    for (Result<Reply>& outcome : outcomes) {
        if (outcome) {
            outcome = replies.takeFirst();
        }
    }
    Q_ASSERT(replies.isEmpty());
    co_return outcomes;
}

Task<QList<Reply>> Permissions::readAll(QList<Command> commands)
{
    const Origin origin = co_await currentOrigin();
    for (const Command& command : std::as_const(commands)) {
        if (const std::optional<Error> denial = cachedDenial(command, origin)) {
            co_return fail(*denial);
        }
    }
    co_return co_await m_client.callAll(std::move(commands));
}

Task<Reply> Permissions::read(Command command)
{
    QList<Command> commands{std::move(command)};
    QList<Result<Reply>> outcomes = co_await readEach(std::move(commands));
    co_return outcomes.takeFirst();
}

Task<QList<NodeReply>> Permissions::readEveryPrimary(Command command)
{
    const Origin origin = co_await currentOrigin();
    std::optional<Error> denial = cachedDenial(command, origin);
    if (!denial && isOptional(command)) {
        const Result<Done> allowed = co_await attempt(checkOptional(command, origin));
        if (!allowed && allowed.error().isDenied()) {
            denial = allowed.error();
        }
    }
    if (!denial) {
        co_return co_await m_client.callEveryPrimary(std::move(command));
    }
    co_return mapped(m_client.server().primaries, [&](const NodeAddress& node) {
        return NodeReply{node, fail(*denial)};
    });
}

} // namespace scoreline::inline server
