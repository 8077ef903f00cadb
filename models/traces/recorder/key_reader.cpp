#include "models/traces/recorder/key_reader.h"

namespace scoreline::traces {
namespace {

constexpr const char* tooLarge = "too-large";
constexpr const char* denied = "denied";
constexpr const char* otherType = "type";
/// The key changed its type between two reads.
constexpr const char* changedType = "changed";
constexpr qint64 membersSampled = 100;
constexpr qint64 leastItemBytes = 32;

/// A key that does not exist is read as a sorted set, which proves that it still does not.
const KeyType* typeToRead(const KeyReader::Plan& plan)
{
    return KeyType::named(plan.type == "none" ? "zset" : plan.type);
}

/// One item stands in for MEMORY USAGE where that is denied.
Command sampleOf(const KeyType& type, const QByteArray& key)
{
    if (type.name == "hash" || type.name == "set") {
        return Command(type.name == "hash" ? "HSCAN" : "SSCAN", key, 0, "COUNT", 1);
    }
    return type.isString() ? Command("STRLEN", key) : type.read(key, 1);
}

} // namespace

Task<QList<KeyReader::Plan>> KeyReader::plan(QList<QByteArray> keys)
{
    QList<Command> questions = mapped(keys, [](const QByteArray& key) { return Command("TYPE", key); });
    const QList<Result<Reply>> types = co_await m_session.client.callEach(std::exchange(questions, {}));
    const bool asksMemory = !m_session.permissions.isReadDeniedRecently("MEMORY USAGE");
    QList<Plan> plans;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        Plan& plan = plans.emplaceBack(Plan{keys[index], types[index].value_or(Reply()).bytes});
        const KeyType* type = typeToRead(plan);
        if (type == nullptr || (!type->isSortedSet() && !m_capture.filter.hasValues())) {
            plan.whyUnread = types[index] ? otherType : denied;
        } else if (plan.type != "none") {
            questions << Command(type->sizeCommand, plan.key)
                      << (asksMemory ? Command("MEMORY", "USAGE", plan.key, "SAMPLES", membersSampled)
                                     : sampleOf(*type, plan.key));
        }
    }
    QList<Result<Reply>> sizes = co_await m_session.permissions.readEach(questions);
    if (asksMemory && m_session.permissions.isReadDeniedRecently("MEMORY USAGE")) {
        co_return co_await plan(keys);
    }
    for (Plan& plan : plans) {
        if (plan.whyUnread.isEmpty() && plan.type != "none") {
            const Result<Reply> size = sizes.takeFirst();
            decide(plan, size, sizes.takeFirst());
        }
    }
    m_keys += plans.size();
    co_return plans;
}

void KeyReader::decide(Plan& plan, const Result<Reply>& size, const Result<Reply>& memory)
{
    if (!size) {
        plan.whyUnread = size.error().kind == ErrorKind::WrongType ? changedType : denied;
        return;
    }
    const qint64 items = plan.type == "string" ? 1 : size->integer;
    const Reply sample = memory.value_or(Reply());
    const qint64 sampledItems = std::max<qint64>(sample.at(1).size(), 1);
    plan.bytes =
        std::max({sample.integer, sample.byteCount() / sampledItems * items, leastItemBytes * items});
    // Half of the room is kept for sorted sets.
    const qint64 share = plan.type == "zset" ? 1 : 2;
    if (items > maxItemsOfOneKey || plan.bytes > maxBytesOfOneKey || m_items + items > maxItemsRead / share ||
        m_bytes + plan.bytes > maxBytesOfAllKeys / share) {
        plan.whyUnread = tooLarge;
        plan.bytes = 0;
    } else {
        m_items += items;
        m_bytes += plan.bytes;
    }
}

std::optional<Command> KeyReader::contentsRead(const Plan& plan) const
{
    if (plan.whyUnread.isEmpty()) {
        // The key may have grown since it was measured.
        return typeToRead(plan)->read(plan.key, 2 * maxItemsOfOneKey);
    }
    const bool readsMember = plan.whyUnread == tooLarge && plan.type == "zset" && m_member;
    return readsMember ? std::optional(Command("ZSCORE", plan.key, *m_member)) : std::nullopt;
}

Task<Done> KeyReader::read(QList<Plan> plans)
{
    while (!plans.isEmpty()) {
        QList<Plan> together;
        for (qint64 bytes = 0; !plans.isEmpty() && bytes < maxBytesOfOneKey / 2;) {
            bytes += plans.first().bytes;
            together.append(plans.takeFirst());
        }
        co_await readTogether(together);
    }
    co_return Done{};
}

Task<Done> KeyReader::readTogether(QList<Plan> plans)
{
    QList<Command> commands;
    QList<std::shared_ptr<OwnRead>> reads;
    for (const Plan& plan : std::as_const(plans)) {
        Capture::Key& key = m_capture.keys[plan.key];
        key.isBeingRead = true;
        key.isUnreadable = !plan.whyUnread.isEmpty() && plan.whyUnread != changedType;
        ++key.readCount;
        const std::optional<Command> contents = contentsRead(plan);
        for (const Command& command :
             (contents ? QList{*contents} : QList<Command>()) + QList{Command("PTTL", plan.key)}) {
            commands.append(command);
            reads.append(std::make_shared<OwnRead>(OwnRead{command.arguments()}));
            key.reads.append(reads.last());
        }
    }
    QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
    for (Plan& plan : plans) {
        if (contentsRead(plan)) {
            reads.first()->events = eventsOf(plan, replies.takeFirst());
            reads.takeFirst()->isAnswered = true;
        }
        const Result<Reply> ttl = replies.takeFirst();
        const std::shared_ptr<OwnRead> read = reads.takeFirst();
        if (!plan.whyUnread.isEmpty()) {
            read->events.append(
                {.kind = Event::Kind::Unread, .words = {plan.key, plan.type, plan.whyUnread}});
        }
        read->events.append(
            {.kind = Event::Kind::Ttl, .words = {plan.key, QByteArray::number(ttl ? ttl->integer : -1)}});
        read->isAnswered = true;
        Capture::Key& key = m_capture.keys[plan.key];
        if (!ttl || !plan.whyUnread.isEmpty()) {
            key.isKnown = false;
            key.isUnreadable = plan.whyUnread != changedType;
        }
        if (plan.whyUnread == changedType && key.readCount < maxReadsOfOneKey) {
            m_capture.toRead.append(plan.key);
        }
        // MONITOR does not show a command that the ACL denies, so the key is left out.
        m_capture.footer.listsAllKeys = m_capture.footer.listsAllKeys && ttl.has_value();
    }
    co_return Done{};
}

QList<Event> KeyReader::eventsOf(Plan& plan, const Result<Reply>& contents) const
{
    if (!contents) {
        plan.whyUnread = contents.error().kind == ErrorKind::WrongType ? changedType : denied;
        return {};
    }
    const KeyType& type = *typeToRead(plan);
    if (contents->size() >= 2 * maxItemsOfOneKey * type.wordsPerItem ||
        contents->byteCount() > maxBytesOfOneEvent / 2) {
        plan.whyUnread = tooLarge;
        return {};
    }
    Event event{.kind = Event::Kind::Contents,
                .isPartial = !plan.whyUnread.isEmpty(),
                .words = {plan.key, type.name}};
    if (contents->type == Reply::Type::Bytes) {
        event.words += event.isPartial ? Words{*m_member, contents->bytes} : Words{contents->bytes};
    }
    for (const Reply& item : contents->items) {
        event.words.append(item.bytes);
    }
    for (qsizetype at = 2; type.isSortedSet() && at < event.words.size(); at += 2) {
        event.words[at] = m_capture.filter.member(event.words[at]);
    }
    return {event};
}

} // namespace scoreline::traces
