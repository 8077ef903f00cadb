#pragma once

#include "models/traces/file/file_format.h"
#include "models/traces/file/recording_info.h"

#include <QIODevice>

#include <deque>
#include <map>

namespace scoreline::traces {

/// Reads a recording, which may come from anyone. It gives only events on the keys that the header names, and
/// ends before the first thing that is damaged.
class RecordingReader {
public:
    /// The device must be open, and outlive the reader. `name` is for messages.
    static Result<RecordingReader> open(QIODevice& device, const QString& name);

    /// The next event by time, of any node. A group's events stay together, and time never goes back.
    std::optional<Event> next();

    [[nodiscard]] const RecordingHeader& header() const { return m_header; }
    /// Its ending is Damaged if the file has none, or once next() has met damage.
    [[nodiscard]] const RecordingFooter& footer() const { return m_footer; }
    [[nodiscard]] qint64 blockCount() const { return m_blockCount; }
    [[nodiscard]] qint64 blocksRead() const { return m_blocksRead; }

private:
    struct Block {
        qint64 start = 0;
        qint64 length = 0;
    };

    struct Node {
        std::deque<Block> blocks;
        QByteArray bytes;
        qsizetype position = 0;
        Instant lastTime;
        std::optional<Event> next;
    };

    explicit RecordingReader(QIODevice& device) : m_device(&device) {}

    bool findBlocks();
    std::optional<QByteArray> read(Block block, qint64 maxBytes);
    void advance(Node& node);
    [[nodiscard]] bool isValid(const Event& event) const;
    void stop();

    QIODevice* m_device;
    RecordingHeader m_header;
    RecordingFooter m_footer;
    std::map<int, Node> m_nodes;
    int m_lastNode = 0;
    Instant m_lastTime;
    bool m_hasStopped = false;
    qint64 m_blockCount = 0;
    qint64 m_blocksRead = 0;
    qint64 m_eventBytes = 0;
    qint64 m_events = 0;
};

/// The keys that an event names.
Words keysOf(const Event& event);

} // namespace scoreline::traces
