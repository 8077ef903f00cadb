#pragma once

#include "models/traces/file/file_format.h"
#include "models/traces/file/recording_info.h"

#include <QIODevice>

#include <map>
#include <memory>

struct ZSTD_CCtx_s;

namespace scoreline::traces {

/// Writes a recording as it comes, one compressed block at a time.
class RecordingWriter {
public:
    /// The device must be open, and outlive the writer.
    RecordingWriter(QIODevice& device, const RecordingHeader& header);

    void add(int node, const Event& event);
    Result<Done> finish(const RecordingFooter& footer);

    /// Of the events, before compression.
    [[nodiscard]] qint64 eventBytes() const { return m_eventBytes; }
    [[nodiscard]] bool hasFailed() const { return m_hasFailed; }

private:
    struct OpenBlock {
        std::string bytes;
        Instant lastTime;
    };

    void writeBlock(BlockKind kind, int node, QByteArrayView bytes);

    QIODevice& m_device;
    std::shared_ptr<ZSTD_CCtx_s> m_compressor;
    std::map<int, OpenBlock> m_blocks;
    qint64 m_eventBytes = 0;
    bool m_hasFailed = false;
};

} // namespace scoreline::traces
