#include "models/traces/file/recording_reader.h"

#include "models/base/decoding/byte_cursor.h"
#include "models/base/decoding/compression.h"
#include "models/base/values/number_text.h"

namespace scoreline::traces {
namespace {

constexpr qint64 maxInfoBytes = qint64{4} * 1024 * 1024;
/// The recorder passes its limits by what was under way when it reached them.
constexpr qint64 maxBytesRead = 2 * maxEventBytes;
constexpr qint64 maxEventsRead = 3 * maxCommands;
constexpr qint64 maxBlocks = 2 * (maxBytesRead / usualBlockBytes + maxNodes);

} // namespace

Words keysOf(const Event& event)
{
    if (event.kind == Event::Kind::Unblock || event.kind == Event::Kind::Client) {
        return {};
    }
    if (event.kind != Event::Kind::Command) {
        return event.words.mid(0, 1);
    }
    return event.isPartial || event.words.isEmpty() ? event.words.mid(1, 1)
                                                    : Command(event.words).keys().value_or(Words());
}

Result<RecordingReader> RecordingReader::open(QIODevice& device, const QString& name)
{
    const QByteArray firstLine = device.seek(0) ? device.readLine(32) : QByteArray();
    const int version = firstLine.mid(fileSignature.size()).trimmed().toInt();
    if (!firstLine.startsWith(fileSignature) || version < 1) {
        return fail(ErrorKind::BadInput, tr("%1 is not a Scoreline recording.").arg(name),
                    tr("Choose a file that was saved from a trace."));
    }
    if (version > fileVersion) {
        return fail(ErrorKind::BadInput,
                    tr("%1 has format %2, and this release reads format %3.")
                        .arg(name, QString::number(version), QString::number(fileVersion)),
                    tr("Open it with a newer Scoreline."));
    }
    if (device.size() > maxBytesRead) {
        return fail(ErrorKind::BadInput,
                    tr("%1 is larger than a recording can be, %2.").arg(name, byteSizeText(maxBytesRead)));
    }
    RecordingReader reader(device);
    if (!reader.findBlocks()) {
        return fail(ErrorKind::BadInput, tr("%1 is damaged or cut short at its start.").arg(name),
                    tr("Get another copy. It must be sent as a binary file."));
    }
    for (auto& [number, node] : reader.m_nodes) {
        reader.advance(node);
    }
    return reader;
}

/// False if there is no header.
bool RecordingReader::findBlocks()
{
    std::optional<RecordingHeader> header;
    for (qint64 position = m_device->pos(); m_device->seek(position) && m_blockCount < maxBlocks;) {
        const QByteArray prefix = m_device->read(blockPrefixSize);
        ByteCursor cursor(prefix);
        const auto kind = static_cast<BlockKind>(cursor.takeByte());
        const auto node = static_cast<int>(cursor.takeLittleEndian(2));
        const Block block{position + blockPrefixSize, cursor.takeLittleEndian(4)};
        position = block.start + block.length;
        if (!cursor.isValid() || position > m_device->size() || node >= maxNodes) {
            break;
        }
        if (kind == BlockKind::Header && !header) {
            header = RecordingHeader::fromCbor(read(block, maxInfoBytes).value_or(QByteArray()));
        } else if (kind == BlockKind::Events) {
            m_nodes[node].blocks.push_back(block);
            ++m_blockCount;
        } else if (kind == BlockKind::Footer) {
            m_footer = RecordingFooter::fromCbor(read(block, maxInfoBytes).value_or(QByteArray()))
                           .value_or(RecordingFooter());
        }
        if (!header || (kind != BlockKind::Events && (kind != BlockKind::Header || m_blockCount > 0))) {
            break;
        }
    }
    m_header = header.value_or(RecordingHeader());
    return header.has_value();
}

std::optional<QByteArray> RecordingReader::read(Block block, qint64 maxBytes)
{
    if (block.length > 2 * maxBytes || !m_device->seek(block.start)) {
        return std::nullopt;
    }
    const std::optional<Decompressed> plain = decompressFrame(m_device->read(block.length), maxBytes);
    return plain && !plain->bytes.isEmpty() ? std::optional(plain->bytes) : std::nullopt;
}

void RecordingReader::advance(Node& node)
{
    node.next.reset();
    if (node.position == node.bytes.size() && !node.blocks.empty()) {
        node.bytes = read(node.blocks.front(), std::min(maxBlockBytes, maxBytesRead - m_eventBytes))
                         .value_or(QByteArray());
        node.blocks.pop_front();
        node.position = 0;
        node.lastTime = Instant();
        m_eventBytes += node.bytes.size();
        ++m_blocksRead;
    } else if (node.position == node.bytes.size()) {
        // Without a footer, later blocks of this node may be missing, and the other nodes would run ahead.
        m_hasStopped = m_hasStopped || m_footer.ending == Ending::Damaged;
        return;
    }
    QByteArrayView rest = QByteArrayView(node.bytes).sliced(node.position);
    node.next = takeEvent(rest, node.lastTime);
    if (!node.next || !isValid(*node.next) || ++m_events > maxEventsRead) {
        stop();
        return;
    }
    node.position = node.bytes.size() - rest.size();
    node.lastTime = node.next->time;
}

bool RecordingReader::isValid(const Event& event) const
{
    if (event.kind == Event::Kind::Unblock || event.kind == Event::Kind::Client) {
        return true;
    }
    const Words keys = keysOf(event);
    return !keys.isEmpty() &&
           std::ranges::all_of(keys, [&](const QByteArray& key) { return m_header.choice.follows(key); });
}

void RecordingReader::stop()
{
    m_hasStopped = true;
    m_footer.ending = Ending::Damaged;
    m_footer.listsAllKeys = false;
}

std::optional<Event> RecordingReader::next()
{
    const auto comesFirst = [&](const auto& entry) {
        const std::optional<Event>& event = entry.second.next;
        const bool goesOn = event && event->continuesGroup && entry.first == m_lastNode;
        return std::pair(!goesOn, event ? event->time : Instant::max());
    };
    const auto first = std::ranges::min_element(m_nodes, {}, comesFirst);
    if (m_hasStopped || first == m_nodes.end() || !first->second.next) {
        return std::nullopt;
    }
    Event event = *std::move(first->second.next);
    m_lastNode = first->first;
    m_lastTime = event.time = std::max(event.time, m_lastTime);
    advance(first->second);
    return event;
}

} // namespace scoreline::traces
