#pragma once

#include "models/base/store/spool.h"
#include "models/traces/replay/replay_server.h"
#include "models/traces/steps/binary_stream.h"

namespace scoreline::traces {

/// Takes the private server to any position of a trace. It holds the plain writes that the first replay ran,
/// with expiries and blocking pops resolved, and checkpoints of all keys between them.
class WriteLog {
public:
    explicit WriteLog(ReplayServer& server) : m_server(server) {}

    /// The write is part of every position from this one on.
    void add(qint64 position, const Command& write);
    /// Call it when the server has run all that was added. It takes a checkpoint if one is due.
    Task<Done> save();

    /// Only one may run at a time, and it must not be cancelled.
    Task<Done> moveTo(qint64 position);
    /// Without checkpoints, for comparison.
    Task<Done> replayFromStart(qint64 position);

private:
    struct Checkpoint {
        qint64 position = 0;
        /// Its RESTORE commands are in `m_dumps`, and the writes after it start at `nextBlock`.
        qsizetype firstDump = 0;
        qsizetype dumpCount = 0;
        qsizetype nextBlock = 0;
    };

    Task<Done> takeCheckpoint();
    Task<Done> rebuild(Checkpoint from, qint64 position);
    /// Runs the block's writes after one position, up to and including another.
    Task<Done> run(Client& client, Result<QByteArray> block, qint64 after, qint64 upTo);

    ReplayServer& m_server;
    BinaryWriter m_unsaved;
    Spool m_blocks;
    /// The position of each block's last write.
    QList<qint64> m_blockEnds;
    Spool m_dumps;
    QList<Checkpoint> m_checkpoints{Checkpoint()};
    qint64 m_lastPosition = 0;
    qint64 m_writesToCheckpoint = 0;
    /// Where the server is. nullopt after a failure.
    std::optional<qint64> m_position;
};

} // namespace scoreline::traces
