#include "models/keys/expiry_events/subscription.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/server/acl/minimal_rules.h"

namespace scoreline::inline keys {
namespace {

constexpr const char* flagsSetting = "notify-keyspace-events";

QList<QByteArray> namesOf(ExpiryChannel channel, const Client& client)
{
    const QByteArray database = QByteArray::number(client.endpoint().database);
    if (channel == ExpiryChannel::Keyevent) {
        return {"__keyevent@" + database + "__:expired"};
    }
    QList<QByteArray> patterns;
    for (const QByteArray& glob :
         client.policy().scope.isEmpty() ? QList<QByteArray>{"*"} : client.policy().scope) {
        // The ACL must contain exactly this pattern. Events outside the scope are dropped on arrival.
        if (const QByteArray pattern = "__keyspace@" + database + "__:" + globForAcl(glob);
            !patterns.contains(pattern)) {
            patterns.append(pattern);
        }
    }
    return patterns;
}

/// The one that needs the fewest new flags comes first. Without a scope, keyspace channels only add traffic.
QList<ExpiryChannel> channelsByPreference(const NotifyFlags& flags, bool hasScope)
{
    QList<ExpiryChannel> channels{ExpiryChannel::Keyevent};
    channels.insert(hasScope ? 0 : 1, ExpiryChannel::Keyspace);
    if (flags && flagsMissingFor(channels[1], *flags).size() < flagsMissingFor(channels[0], *flags).size()) {
        channels.swapItemsAt(0, 1);
    }
    return channels;
}

/// Adds what is granted to `granted`, and returns the ACL rules for the rest.
Task<QStringList> ask(Session& listener, ExpiryChannel channel, QList<QByteArray>* granted)
{
    const char* command = channel == ExpiryChannel::Keyspace ? "PSUBSCRIBE" : "SUBSCRIBE";
    const QList<QByteArray> names = namesOf(channel, listener.client);
    QStringList rules;
    // One name for each command, because each name has a reply of its own.
    for (const QByteArray& name : names) {
        const QList<NodeReply> replies = co_await listener.client.callEveryPrimary(Command(command, name));
        const auto failed =
            std::ranges::find_if(replies, [](const NodeReply& reply) { return !reply.outcome; });
        if (failed == replies.end()) {
            granted->append(name);
            continue;
        }
        const Error& error = failed->outcome.error();
        if (!error.isDenied()) {
            co_return fail(error);
        }
        if (error.kind == ErrorKind::CommandDenied && rules.isEmpty()) {
            rules.append(u'+' + QString(command).toLower());
        }
        rules.append(u'&' + displayText(name));
    }
    co_return rules;
}

struct NodeFlags {
    NodeAddress node;
    QByteArray flags;
};

Task<QList<NodeFlags>> flagsByNode(Session& session)
{
    const QList<NodeReply> replies =
        co_await session.permissions.readEveryPrimary(Command("CONFIG", "GET", flagsSetting));
    QList<NodeFlags> found;
    for (const NodeReply& reply : replies) {
        const Reply settings = co_await reply.outcome;
        if (settings.field(flagsSetting).isNil()) {
            co_return fail(ErrorKind::ServerRefused, tr("The server does not show %1.").arg(flagsSetting));
        }
        found.append({reply.node, settings.field(flagsSetting).bytes});
    }
    co_return found;
}

/// The flag A is an alias for most event classes, including x.
bool hasFlag(const QByteArray& flags, char flag)
{
    return flags.contains(flag) || (flag == 'x' && flags.contains('A'));
}

/// The flags that every node has.
QByteArray commonFlags(const QList<NodeFlags>& nodes)
{
    QByteArray common = nodes.first().flags;
    for (const NodeFlags& node : nodes) {
        if (common.contains('A') && !node.flags.contains('A')) {
            common.replace('A', 'x');
        }
        common.removeIf([&](char flag) { return !hasFlag(node.flags, flag); });
    }
    return common;
}

/// A key name that routes a command to this node. Every slot is hit by some number below the limit.
QByteArray keyOn(const NodeAddress& node, const Client& client)
{
    constexpr int enoughForEverySlot = 110'000;
    int number = 0;
    while (number < enoughForEverySlot && client.nodeOf(QByteArray::number(number)).value_or(node) != node) {
        ++number;
    }
    return QByteArray::number(number);
}

} // namespace

QByteArray flagsMissingFor(ExpiryChannel channel, const QByteArray& flags)
{
    const char letter = channel == ExpiryChannel::Keyspace ? 'K' : 'E';
    QByteArray missing;
    if (!flags.contains(letter)) {
        missing += letter;
    }
    if (!hasFlag(flags, 'x')) {
        missing += 'x';
    }
    return missing;
}

Task<QByteArray> readNotifyFlags(Session& session)
{
    co_return commonFlags(co_await flagsByNode(session));
}

Task<QByteArray> addMissingFlags(Session& session, ExpiryChannel channel)
{
    const QList<NodeFlags> nodes = co_await flagsByNode(session);
    QList<Command> changes;
    for (const auto& [node, flags] : nodes) {
        if (const QByteArray all = flags + flagsMissingFor(channel, flags); all != flags) {
            changes.append(Command("CONFIG", "SET", flagsSetting, all).routedBy(keyOn(node, session.client)));
        }
    }
    co_await session.client.callAll(changes);
    co_return flagsMissingFor(channel, commonFlags(nodes));
}

bool Subscription::includes(ExpiryChannel channel) const
{
    return channel == ExpiryChannel::Keyspace ? !patterns.isEmpty() : !keyevent.isEmpty();
}

ExpiryChannel Subscription::main() const
{
    return includes(ExpiryChannel::Keyevent) ? ExpiryChannel::Keyevent : ExpiryChannel::Keyspace;
}

QList<QByteArray> Subscription::names() const
{
    return keyevent.isEmpty() ? patterns : patterns + QList<QByteArray>{keyevent};
}

Task<Subscription> subscribeToExpiries(Session& listener, NotifyFlags flags)
{
    const bool hasScope = !listener.client.policy().scope.isEmpty();
    const QList<ExpiryChannel> channels = channelsByPreference(flags, hasScope);
    Subscription subscription;
    QList<QByteArray> keyevent;
    QStringList remedies;
    for (const ExpiryChannel channel : channels) {
        const QStringList rules = co_await ask(
            listener, channel, channel == ExpiryChannel::Keyspace ? &subscription.patterns : &keyevent);
        if (!rules.isEmpty()) {
            remedies.append(rules.join(u' '));
        } else if (flags || !hasScope) {
            break;
        }
    }
    if (remedies.size() == channels.size()) {
        co_return fail(ErrorKind::CommandDenied,
                       tr("%1 does not have permission to subscribe to expiry events.")
                           .arg(listener.client.endpoint().userName()),
                       tr("Ask for the ACL rules %1, or else for %2.").arg(remedies[0], remedies[1]));
    }
    subscription.keyevent = keyevent.value(0);
    co_return subscription;
}

std::optional<QByteArray> ExpiryDecoder::keyIn(const Subscription& subscription, const QByteArray& channel,
                                               const QByteArray& message)
{
    // The server sends one expiry to each matching pattern, and then to the keyevent channel, all in a row.
    if (channel.startsWith("__keyevent@")) {
        const bool isRepeat = std::exchange(m_keyeventIsRepeat, false) && message == m_lastKey;
        return isRepeat ? std::nullopt : std::optional(message);
    }
    if (message != "expired") {
        return std::nullopt;
    }
    const QByteArray key = channel.mid(channel.indexOf(':') + 1);
    if (m_repeatsToCome > 0 && key == m_lastKey) {
        --m_repeatsToCome;
        return std::nullopt;
    }
    m_lastKey = key;
    m_keyeventIsRepeat = true;
    m_repeatsToCome =
        std::ranges::count_if(subscription.patterns,
                              [&](const QByteArray& pattern) { return globMatches(pattern, channel); }) -
        1;
    return key;
}

} // namespace scoreline::inline keys
