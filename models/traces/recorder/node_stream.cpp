#include "models/traces/recorder/node_stream.h"

#include "models/keys/session/session.h"
#include "models/server/redis/client_list.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

/// We are behind if the server holds back this much for this long.
constexpr Duration maxDelay = 1s;
constexpr qint64 maxLateBytes = qint64{1024} * 1024;
/// MONITOR writes a byte as up to four.
constexpr qint64 maxLineBytes = 4 * maxBytesOfOneEvent;
constexpr std::size_t maxHeldEvents = 1'000'000;
/// An idle server notices a timeout at its next tick, and until then would still serve the client.
constexpr Duration serverTick = 110ms;
constexpr qsizetype shortShaLength = 8;
constexpr qsizetype maxNameLength = 200;
constexpr qsizetype maxEarlyWaiters = 10'000;

/// Its name for a command that runs a script, and otherwise empty. A script's source is never stored.
QByteArray scriptCalledBy(const Words& words)
{
    const QByteArray& name = words.first();
    if (name.startsWith("EVALSHA")) {
        return name + ' ' + words.value(1).left(shortShaLength);
    }
    if (name.startsWith("FCALL")) {
        return name + ' ' + words.value(1).left(maxNameLength);
    }
    return name.startsWith("EVAL") ? name : QByteArray();
}

std::optional<QByteArray> nameSetBy(const Words& words)
{
    const bool isSetName = words.size() >= 3 && words[words.size() - 2].toUpper() == "SETNAME";
    return isSetName && (words.first() == "HELLO" || words.first() == "CLIENT")
               ? std::optional(words.last().left(maxNameLength))
               : std::nullopt;
}

} // namespace

void NodeStream::takeClientList(const QByteArray& list)
{
    for (const QByteArray& line : list.split('\n')) {
        const QByteArray command = fieldOfClient(line, "cmd").toUpper();
        const bool waits =
            fieldOfClient(line, "flags").contains('b') && ruleOf(command).operation == Operation::Pop;
        if (waits || !fieldOfClient(line, "name").isEmpty()) {
            m_senders.insert(fieldOfClient(line, "addr"),
                             {.name = fieldOfClient(line, "name").left(maxNameLength),
                              .blockedIn = waits ? command : QByteArray()});
        }
    }
}

void NodeStream::takeMissingNames(const QByteArray& list)
{
    for (const QByteArray& line : list.split('\n')) {
        const QByteArray address = fieldOfClient(line, "addr");
        const QByteArray name = fieldOfClient(line, "name").left(maxNameLength);
        if (const Sender sender = m_senders.value(address);
            sender.id && sender.name.isEmpty() && !name.isEmpty()) {
            hold({.kind = Event::Kind::Client, .client = *sender.id, .words = {address, name}});
        }
    }
}

std::optional<Ending> NodeStream::take(const QByteArray& bytes)
{
    qsizetype start = 0;
    for (qsizetype end = bytes.indexOf('\n'); end >= 0 && !m_hasEnded; end = bytes.indexOf('\n', start)) {
        QByteArrayView text = QByteArrayView(bytes).sliced(start, end - start);
        if (!m_unfinishedLine.isEmpty()) {
            text = m_unfinishedLine.append(text);
        }
        std::optional<MonitorLine> line = MonitorLine::parse(text);
        if (!line) {
            return Ending::ConnectionLost;
        }
        // A group is kept whole, unless it is far over the limit.
        const bool isInGroup = line->isFromScript() || (m_isInTransaction && line->address == m_address);
        if (m_capture.isFull() &&
            (!isInGroup || m_held.size() > maxHeldEvents / 100 || m_capture.clients >= maxClients)) {
            return Ending::SizeLimit;
        }
        takeLine(*std::move(line));
        m_unfinishedLine.clear();
        start = end + 1;
    }
    m_unfinishedLine += QByteArrayView(bytes).sliced(start);
    flush();
    if (m_unfinishedLine.size() > maxLineBytes || m_held.size() > maxHeldEvents) {
        return Ending::SizeLimit;
    }
    return start > 0 && isBehind(bytes.size()) ? std::optional(Ending::FellBehind) : std::nullopt;
}

bool NodeStream::isBehind(qsizetype newBytes)
{
    const Duration delay = localNow() - m_time;
    m_leastDelay = std::min(m_leastDelay, delay);
    m_lateBytes = delay - m_leastDelay > maxDelay ? m_lateBytes + newBytes : 0;
    return m_lateBytes > maxLateBytes;
}

void NodeStream::takeLine(MonitorLine line)
{
    RecordingFooter& footer = m_capture.footer;
    footer.start = footer.start == Instant() ? line.time : std::min(footer.start, line.time);
    footer.end = std::max(footer.end, line.time);
    if (!line.isFromScript()) {
        beginCommand(line);
    }
    m_time = line.time;
    if (!line.isFromScript() && (!m_script.isEmpty() || takeOwn(line))) {
        return;
    }
    std::optional<Words> keys = Command(line.words).keys();
    if (!keys) {
        takeWithUnknownKeys(line);
    } else if (keys->isEmpty()) {
        takeWithoutKeys(line);
    } else if (line.database == m_capture.database) {
        for (CommandFilter::Kept& kept : m_capture.filter.keep(std::move(line.words), *std::move(keys))) {
            store(std::move(kept));
        }
    }
}

void NodeStream::beginCommand(const MonitorLine& line)
{
    const bool isSameSender = line.address == m_address;
    m_groupHasEvents = m_groupHasEvents && m_isInTransaction && isSameSender;
    if (!isSameSender) {
        m_address = line.address.toByteArray();
    }
    const auto sender = m_senders.find(m_address);
    m_isInTransaction = sender != m_senders.end() && sender->isInTransaction;
    m_isSampler = sender != m_senders.end() && sender->name == samplerClientName;
    if (sender != m_senders.end() && !sender->firstSeen) {
        sender->firstSeen = line.time;
    }
    m_script = scriptCalledBy(line.words);
    if (!m_blocked.isEmpty() && !m_groupHasEvents) {
        endWaits(line);
    }
}

/// A client that sends a command is no longer blocked. Otherwise its timeout ends its wait, once the server's
/// event loop has come round.
void NodeStream::endWaits(const MonitorLine& line)
{
    const Instant noticed = std::max(m_time, line.time - serverTick);
    Words ended = m_blocked.contains(m_address) ? Words{m_address} : Words();
    if (m_nextTimeout < noticed) {
        m_nextTimeout = Instant::max();
        for (auto blocked = m_blocked.cbegin(); blocked != m_blocked.cend(); ++blocked) {
            if (*blocked < noticed) {
                ended.append(blocked.key());
            } else {
                m_nextTimeout = std::min(m_nextTimeout, *blocked);
            }
        }
    }
    for (const QByteArray& address : std::as_const(ended)) {
        if (m_blocked.remove(address)) {
            hold({.kind = Event::Kind::Unblock, .client = *m_senders[address].id});
            m_groupHasEvents = false;
        }
    }
}

/// True for the recorder's own PINGs and reads, and for the reads that sample history. All clients of a Unix
/// socket have one address, so there a read counts as the recorder's only while it is reading that key.
bool NodeStream::takeOwn(const MonitorLine& line)
{
    if (line.words.first() == "PING" && line.words.value(1).startsWith(m_capture.marker)) {
        m_ownAddress = m_address;
        m_isScanned = m_isScanned || line.words[1].endsWith(scannedMark);
        m_isEnding = m_isEnding || line.words[1].endsWith(endingMark);
        m_hasEnded = line.words[1].endsWith(endMark);
        return true;
    }
    if ((m_address != m_ownAddress && !m_isSampler) || Command(line.words).isWrite()) {
        return false;
    }
    if (m_isSampler) {
        return true;
    }
    const auto key = m_capture.keys.find(Command(line.words).keys().value_or(Words()).value(0));
    if (key == m_capture.keys.end() || !key->isBeingRead) {
        return !m_address.startsWith("unix:");
    }
    // A read that the ACL denied is never shown, so the search may pass over some.
    const auto read = std::ranges::find(key->reads, line.words, &OwnRead::words);
    if (read != key->reads.end()) {
        hold({}, *read);
        key->reads.erase(key->reads.cbegin(), std::next(read));
        key->node = m_node;
        key->isKnown = !key->isUnreadable;
        key->wasWritten = key->wasWritten && line.words.first() == "PTTL";
        key->isBeingRead = !key->reads.isEmpty();
    }
    return true;
}

void NodeStream::takeWithoutKeys(const MonitorLine& line)
{
    const QByteArray& name = line.words.first();
    if (name == "MULTI") {
        m_senders[m_address].isInTransaction = true;
    } else if (name == "EXEC" || name == "DISCARD" || name == "RESET") {
        const Sender sender = m_senders.take(m_address);
        // Its MULTI came before MONITOR did.
        for (auto held = m_held.rbegin();
             name == "EXEC" && !sender.isInTransaction && held != m_held.rend() && !held->read &&
             held->event.client == sender.id;
             ++held) {
            held->event.atomic = Atomic::Transaction;
            held->event.continuesGroup =
                std::next(held) != m_held.rend() && std::next(held)->event.client == sender.id;
        }
        if (sender.id || !sender.name.isEmpty()) {
            m_senders.insert(m_address, sender)->isInTransaction = false;
        }
        m_isInTransaction = false;
    } else if (const std::optional<QByteArray> newName = nameSetBy(line.words);
               newName && m_senders.size() < maxClients && !m_address.startsWith("unix:")) {
        Sender& sender = m_senders[m_address];
        sender.name = *newName;
        if (sender.id) {
            hold({.kind = Event::Kind::Client, .client = *sender.id, .words = {m_address, sender.name}});
        }
    }
}

/// Such a command's arguments may hold anything, even a password. Only names that are known to be keys pass.
void NodeStream::takeWithUnknownKeys(const MonitorLine& line)
{
    const QByteArray& name = line.words.first();
    const bool isHere = line.database == m_capture.database;
    if (!Command(line.words).isWrite() ||
        (!isHere && !Words{"FLUSHALL", "SWAPDB", "MOVE", "COPY"}.contains(name))) {
        return;
    }
    Words keys = line.words.mid(1);
    if (name == "FLUSHALL" || name == "FLUSHDB" || name == "SWAPDB") {
        keys = m_capture.keys.keys();
    }
    if (name == "SWAPDB" || (!isHere && name != "FLUSHALL")) {
        // Keys may have arrived that the scan did not see.
        m_isScanned = false;
    }
    for (const QByteArray& key : std::as_const(keys)) {
        if (m_capture.keys.value(key).node == m_node) {
            store({{name.left(maxNameLength), key}, {key}, true});
        }
    }
}

void NodeStream::store(CommandFilter::Kept kept)
{
    Sender& sender = m_senders[m_address];
    if (!sender.id) {
        sender.id = m_capture.clients++;
        hold({.kind = Event::Kind::Client, .client = *sender.id, .words = {m_address, sender.name}});
    }
    noteKeys(kept);
    if (kept.words.first().startsWith('B') && !kept.isPartial && !m_isInTransaction && m_script.isEmpty()) {
        noteWait(kept.words, sender);
    }
    const Atomic outsideTransaction = m_script.isEmpty() ? Atomic::No : Atomic::Script;
    hold({.client = *sender.id,
          .atomic = m_isInTransaction ? Atomic::Transaction : outsideTransaction,
          .isPartial = kept.isPartial,
          .script = m_script,
          .words = std::move(kept.words)});
    ++m_capture.commands;
}

void NodeStream::noteKeys(const CommandFilter::Kept& kept)
{
    const Operation operation = ruleOf(kept.words.first()).operation;
    const bool isWrite = Command(kept.words).isWrite();
    bool isEffectKnown = operation == Operation::Delete || (operation != Operation::Other && !kept.isPartial);
    for (const QByteArray& name : kept.keys) {
        Capture::Key& key = m_capture.keys[name];
        if (!key.node && m_isScanned && !key.existed && !key.isBeingRead &&
            m_capture.filter.readsContents(name)) {
            key.isKnown = true;
            hold({.kind = Event::Kind::Absent, .client = *m_senders[m_address].id, .words = {name}});
        }
        key.node = m_node;
        isEffectKnown = isEffectKnown && key.isKnown;
    }
    for (const QByteArray& name : kept.keys) {
        Capture::Key& key = m_capture.keys[name];
        key.wasWritten = key.wasWritten || isWrite;
        key.isKnown = isWrite ? isEffectKnown : key.isKnown;
        if (!key.isKnown) {
            m_capture.askToRead(name, key);
        }
    }
}

void NodeStream::noteWait(const Words& words, Sender& sender)
{
    const std::optional<Pop> pop = Pop::in(words);
    if (!pop) {
        return;
    }
    const Instant timeout = pop->timeout
                                ? std::chrono::floor<std::chrono::milliseconds>(m_time) + *pop->timeout + 1ms
                                : Instant::max();
    m_blocked.insert(m_address, timeout);
    m_nextTimeout = std::min(m_nextTimeout, timeout);
    QList<EarlyWaiter>& early = m_capture.footer.earlyWaiters;
    if (std::exchange(sender.blockedIn, {}) == words.first() && early.size() < maxEarlyWaiters) {
        early.append({*sender.id, sender.firstSeen.value_or(m_time), words});
    }
}

void NodeStream::hold(Event event, const std::shared_ptr<OwnRead>& read)
{
    event.time = m_time;
    event.continuesGroup = std::exchange(m_groupHasEvents, true);
    m_held.push_back({std::move(event), read});
}

void NodeStream::flush()
{
    for (; !m_held.empty() && (!m_held.front().read || m_held.front().read->isAnswered); m_held.pop_front()) {
        const Held& held = m_held.front();
        if (!held.read) {
            m_capture.writer.add(m_node, held.event);
            continue;
        }
        for (Event& event : held.read->events) {
            event.time = held.event.time;
            m_capture.writer.add(m_node, event);
        }
    }
}

void NodeStream::finish()
{
    for (const Held& held : m_held) {
        if (held.read) {
            held.read->isAnswered = true;
        }
    }
    flush();
}

} // namespace scoreline::traces
