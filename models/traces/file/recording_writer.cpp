#include "models/traces/file/recording_writer.h"

#include <QtEndian>

#include <zstd.h>

namespace scoreline::traces {

RecordingWriter::RecordingWriter(QIODevice& device, const RecordingHeader& header)
    : m_device(device), m_compressor(ZSTD_createCCtx(), ZSTD_freeCCtx)
{
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(m_compressor.get(), ZSTD_c_checksumFlag, 1);
    m_device.write(fileSignature.toByteArray() + QByteArray::number(fileVersion) + '\n');
    writeBlock(BlockKind::Header, 0, header.toCbor());
}

void RecordingWriter::add(int node, const Event& event)
{
    OpenBlock& block = m_blocks[node];
    const qint64 before = std::ssize(block.bytes);
    appendEvent(block.bytes, event, std::exchange(block.lastTime, event.time));
    m_eventBytes += std::ssize(block.bytes) - before;
    // The first blocks are small, so that damage to a short recording costs little of it.
    if (std::ssize(block.bytes) >= std::clamp(m_eventBytes / 4, firstBlockBytes, usualBlockBytes)) {
        writeBlock(BlockKind::Events, node, block.bytes);
        block.bytes.clear();
        block.lastTime = Instant();
    }
}

Result<Done> RecordingWriter::finish(const RecordingFooter& footer)
{
    for (const auto& [node, block] : m_blocks) {
        if (!block.bytes.empty()) {
            writeBlock(BlockKind::Events, node, block.bytes);
        }
    }
    writeBlock(BlockKind::Footer, 0, footer.toCbor());
    if (m_hasFailed) {
        return fail(ErrorKind::Storage,
                    tr("The recording could not be written: %1.").arg(m_device.errorString()),
                    tr("Make room for temporary files, or name another folder in TMPDIR."));
    }
    return Done{};
}

void RecordingWriter::writeBlock(BlockKind kind, int node, QByteArrayView bytes)
{
    const auto size = static_cast<std::size_t>(bytes.size());
    const std::size_t room = ZSTD_compressBound(size);
    QByteArray block(blockPrefixSize + static_cast<qsizetype>(room), Qt::Uninitialized);
    const std::size_t length =
        ZSTD_compress2(m_compressor.get(), &block[blockPrefixSize], room, bytes.data(), size);
    m_hasFailed = m_hasFailed || ZSTD_isError(length) != 0;
    if (!m_hasFailed) {
        block[0] = static_cast<char>(kind);
        qToLittleEndian(static_cast<quint16>(node), &block[1]);
        qToLittleEndian(static_cast<quint32>(length), &block[3]);
        block.truncate(blockPrefixSize + static_cast<qsizetype>(length));
        m_hasFailed = m_device.write(block) != block.size();
    }
}

} // namespace scoreline::traces
