#pragma once

#include "models/traces/file/recording_writer.h"
#include "models/traces/recorder/command_filter.h"

#include <QSet>

namespace scoreline::traces {

inline constexpr int maxReadsOfOneKey = 5;

/// One of the recorder's own reads. MONITOR shows it, which gives its reply a place among the commands.
struct OwnRead {
    Words words;
    bool isAnswered = false;
    /// What goes in that place. Empty if the read failed.
    QList<Event> events;
};

/// What the streams of all nodes and the reader of keys share while a recording runs.
struct Capture {
    struct Key {
        /// The node whose stream has named it.
        std::optional<int> node;
        /// A scan has found it.
        bool existed = false;
        /// A replay will know its contents at this point.
        bool isKnown = false;
        /// It is waiting to be read, or being read.
        bool isBeingRead = false;
        /// Since it was last read.
        bool wasWritten = false;
        /// Reading it again would not help.
        bool isUnreadable = false;
        int readCount = 0;
        /// Those that MONITOR has not shown yet, in order.
        QList<std::shared_ptr<OwnRead>> reads;
    };

    Capture(QIODevice& device, const RecordingHeader& header) : filter(header), writer(device, header) {}

    /// Has the key read soon, unless that was tried often enough.
    void askToRead(const QByteArray& name, Key& key)
    {
        if (!key.isBeingRead && !key.isUnreadable && key.readCount < maxReadsOfOneKey &&
            filter.readsContents(name)) {
            key.isBeingRead = true;
            toRead.append(name);
        }
    }

    [[nodiscard]] bool isFull() const
    {
        return commands >= commandLimit || writer.eventBytes() >= maxEventBytes || clients >= maxClients ||
               keys.size() >= maxKeys || writer.hasFailed();
    }

    CommandFilter filter;
    RecordingWriter writer;
    RecordingFooter footer;
    int database = 0;
    /// Starts the argument of each PING by which the recorder marks a place in the streams.
    QByteArray marker;
    QHash<QByteArray, Key> keys;
    QList<QByteArray> toRead;
    qint64 commandLimit = maxCommands;
    qint64 commands = 0;
    int clients = 0;
};

} // namespace scoreline::traces
