#include "models/keys/edits/key_copies.h"

namespace scoreline::inline keys {
namespace {

using KeyType = TypedKey::Type;

/// Lua can unpack only a few thousand arguments. It is even, so that pairs stay together.
constexpr qsizetype itemsPerWrite = 1000;

Command sizeReadOf(const TypedKey& key)
{
    static constexpr std::array names{"HLEN", "LLEN", "SCARD", "ZCARD", "XLEN", "EXISTS"};
    return Command(names.at(static_cast<std::size_t>(key.type)), key.name);
}

Command contentReadOf(const TypedKey& key)
{
    switch (key.type) {
    case KeyType::Hash:
        return Command("HGETALL", key.name);
    case KeyType::List:
        return Command("LRANGE", key.name, 0, -1);
    case KeyType::Set:
        return Command("SMEMBERS", key.name);
    case KeyType::SortedSet:
        return Command("ZRANGE", key.name, 0, -1, "WITHSCORES");
    case KeyType::Stream:
        return Command("XRANGE", key.name, "-", "+");
    case KeyType::String:
        break;
    }
    return Command("GET", key.name);
}

QList<Command> restorationOf(const TypedKey& key, const Reply& content)
{
    if (key.type == KeyType::String) {
        return {Command("SET", key.name, content.bytes)};
    }
    if (key.type == KeyType::Stream) {
        return mapped(content.items, [&](const Reply& entry) {
            return Command(QList<QByteArray>{"XADD", key.name, entry.at(0).bytes} +
                           mapped(entry.at(1).items, &Reply::bytes));
        });
    }
    static constexpr std::array names{"HSET", "RPUSH", "SADD", "ZADD"};
    QList<Command> writes;
    for (qsizetype index = 0; index < content.size(); ++index) {
        if (index % itemsPerWrite == 0) {
            writes.append(Command(names.at(static_cast<std::size_t>(key.type)), key.name));
        }
        // ZADD takes the score first.
        const qsizetype partner = index % 2 == 0 ? index + 1 : index - 1;
        writes.last().add(content.at(key.type == KeyType::SortedSet ? partner : index).bytes);
    }
    return writes;
}

} // namespace

Task<Done> KeyCopies::read(Session& session, QList<TypedKey> keys)
{
    const QList<Command> sizeReads = mapped(keys, sizeReadOf);
    const QList<Reply> sizes = co_await session.client.callAll(sizeReads);
    QList<Command> reads;
    QList<QByteArray> copied;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (const qint64 size = sizes[index].integer; size > 0) {
            m_copies.insert(keys[index].name, {size});
        }
        if (sizes[index].integer > 0 && sizes[index].integer <= maxCopiedItems) {
            reads << contentReadOf(keys[index]) << Command("PTTL", keys[index].name);
            copied << keys[index].name;
        }
    }
    QList<Reply> contents = co_await session.client.callAll(reads);
    const qint64 now = session.clock.runningMilliseconds();
    for (qsizetype index = 0; index < copied.size(); ++index) {
        Copy& copy = m_copies[copied[index]];
        const qint64 lifetime = contents[2 * index + 1].integer;
        copy.content = std::move(contents[2 * index]);
        copy.expiry = lifetime >= 0 ? std::optional(now + lifetime) : std::nullopt;
    }
    co_return Done{};
}

const Reply& KeyCopies::contentOf(const QByteArray& key) const
{
    static const Reply none;
    const auto copy = m_copies.constFind(key);
    return copy != m_copies.constEnd() ? copy->content : none;
}

bool KeyCopies::planDeletion(const QList<TypedKey>& keys, GuardedWrite& removal, GuardedWrite& undo) const
{
    QList<QByteArray> absent;
    QList<QByteArray> present;
    for (const TypedKey& key : keys) {
        const auto copy = m_copies.constFind(key.name);
        (copy == m_copies.constEnd() ? absent : present).append(key.name);
        if (copy == m_copies.constEnd()) {
            continue;
        }
        if (copy->size > maxCopiedItems) {
            return false;
        }
        removal.guards << Guard::is(sizeReadOf(key), copy->size);
        undo.writes << restorationOf(key, copy->content);
        if (copy->expiry) {
            undo.writes << Command("PEXPIREAT", key.name, *copy->expiry);
        }
    }
    if (!absent.isEmpty()) {
        removal.guards << Guard::is(Command(QList<QByteArray>{"EXISTS"} + absent), 0);
    }
    if (!present.isEmpty()) {
        removal.writes << Command(QList<QByteArray>{"UNLINK"} + present);
        undo.guards << Guard::is(Command(QList<QByteArray>{"EXISTS"} + present), 0);
    }
    return true;
}

} // namespace scoreline::inline keys
