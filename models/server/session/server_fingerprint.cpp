#include "models/server/session/server_fingerprint.h"

#include "models/base/async/concurrent_task.h"
#include "models/server/redis/info_fields.h"

#include <QCryptographicHash>
#include <QDateTime>

#include <algorithm>

namespace scoreline::inline server {
namespace {

using Node = ServerFingerprint::Node;

// The text is short, because every entry of an archive has it: `1 DATABASE NODE…`, where a node is
// `ID,ID…/SETTINGS/STARTED/SEEN`.
constexpr QStringView textFormat = u"1";
constexpr qsizetype idDigits = 12;
constexpr qsizetype settingsDigits = 8;

QString digestOf(const QByteArray& bytes, qsizetype digits)
{
    return QString::fromLatin1(
        QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().first(digits));
}

std::optional<Node> nodeIn(const InfoFields& info)
{
    Node node;
    for (const char* name : {"run_id", "master_replid", "master_replid2"}) {
        // An id that is not set is all zeros.
        if (const QByteArray id = info.value(name); id.count('0') < id.size()) {
            node.ids.append(digestOf(id, idDigits));
        }
    }
    if (node.ids.isEmpty()) {
        return std::nullopt;
    }
    node.settings = digestOf(info.value("tcp_port") + ' ' + info.value("config_file"), settingsDigits);
    const qint64 serverTime = info.value("server_time_usec").toLongLong() / 1000;
    node.seenAt = serverTime > 0 ? serverTime : QDateTime::currentMSecsSinceEpoch();
    // The uptime is the difference of two times in whole seconds. The local clock's seconds are not aligned.
    const qint64 uptime =
        std::clamp<qint64>(info.value("uptime_in_seconds").toLongLong(), 0, node.seenAt / 1000);
    node.startedBy = std::min((node.seenAt / 1000 - uptime + (serverTime > 0 ? 1 : 2)) * 1000, node.seenAt);
    return node;
}

template <typename Test>
bool holdsForAnyPair(const ServerFingerprint& one, const ServerFingerprint& other, Test test)
{
    return std::ranges::any_of(one.nodes, [&](const Node& first) {
        return std::ranges::any_of(other.nodes, [&](const Node& second) { return test(first, second); });
    });
}

} // namespace

ServerFingerprint ServerFingerprint::fromText(const QString& text)
{
    const QStringList words = text.split(u' ');
    if (words.size() < 3 || words.first() != textFormat) {
        return {};
    }
    ServerFingerprint fingerprint{.database = words[1].toInt()};
    for (const QString& word : words.sliced(2)) {
        const QStringList parts = word.split(u'/');
        if (parts.size() != 4) {
            return {};
        }
        fingerprint.nodes.append({parts[0].split(u',', Qt::SkipEmptyParts), parts[1], parts[2].toLongLong(),
                                  parts[3].toLongLong()});
    }
    return fingerprint;
}

QString ServerFingerprint::text() const
{
    QStringList words{textFormat.toString(), QString::number(database)};
    for (const Node& node : nodes) {
        words.append(QStringList{node.ids.join(u','), node.settings, QString::number(node.startedBy),
                                 QString::number(node.seenAt)}
                         .join(u'/'));
    }
    return isEmpty() ? QStringLiteral("") : words.join(u' ');
}

Task<ServerFingerprint> readFingerprint(ServerSession& session)
{
    co_await session.client.open();
    // Two parts of one cluster would look like two servers.
    if (!session.client.server().knowsAllPrimaries) {
        co_return ServerFingerprint();
    }
    // Run as routine work, so that a recent denial is answered from the cache.
    ConcurrentTask<QList<NodeReply>> asking(session.permissions.readEveryPrimary(Command("INFO")),
                                            Origin::Routine);
    const Result<QList<NodeReply>> replies = co_await attempt(asking.join());
    if (!replies && !session.client.server().isCluster && replies.error().kind == ErrorKind::Unreachable) {
        co_return fail(replies.error());
    }
    ServerFingerprint fingerprint{.database = session.client.endpoint().database};
    for (const NodeReply& reply : replies.value_or(QList<NodeReply>())) {
        const std::optional<Node> node =
            reply.outcome ? nodeIn(infoFieldsOf(reply.outcome->bytes)) : std::nullopt;
        if (!node) {
            co_return ServerFingerprint();
        }
        fingerprint.nodes.append(*node);
    }
    co_return fingerprint;
}

bool isSurelySameServer(const ServerFingerprint& one, const ServerFingerprint& other)
{
    return one.database == other.database &&
           holdsForAnyPair(one, other, [](const Node& first, const Node& second) {
               return std::ranges::any_of(first.ids,
                                          [&](const QString& id) { return second.ids.contains(id); });
           });
}

bool isAnotherServer(const ServerFingerprint& earlier, const ServerFingerprint& now)
{
    if (earlier.isEmpty() || now.isEmpty() || isSurelySameServer(earlier, now)) {
        return false;
    }
    const auto ranAlongside = [](const Node& first, const Node& second) {
        return second.startedBy <= first.seenAt && first.startedBy <= second.seenAt;
    };
    const auto isSetUpAlike = [](const Node& first, const Node& second) {
        return first.settings == second.settings;
    };
    return earlier.database != now.database || holdsForAnyPair(earlier, now, ranAlongside) ||
           !holdsForAnyPair(earlier, now, isSetUpAlike);
}

} // namespace scoreline::inline server
