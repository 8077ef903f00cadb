#include "models/base/decoding/compression.h"

#include "models/base/decoding/byte_cursor.h"

#include <QScopeGuard>

#define ZLIB_CONST
#include <lz4.h>
#include <lz4frame.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>
#include <span>

namespace scoreline::inline base {
namespace {

/// 128 MiB, the most that zstd's own program accepts by default.
constexpr int maxZstdWindowLog = 27;
/// An LZ4 block cannot expand by more.
constexpr qint64 maxLz4Ratio = 255;

struct DecompressionStep {
    std::size_t consumed = 0;
    std::size_t produced = 0;
    bool isFrameEnd = false;
};

/// Calls `step` with the input that is left and room for output. It returns nullopt for damaged input.
template <typename Step>
std::optional<Decompressed> decompressInSteps(const char* format, QByteArrayView input, qsizetype maxBytes,
                                              Step step)
{
    Decompressed output{format};
    qsizetype size = 0;
    while (size <= maxBytes) {
        output.bytes.resize(std::min(std::max(4 * input.size() + 256, 2 * size), maxBytes + 1));
        const std::optional<DecompressionStep> done =
            step(input, std::span(output.bytes).subspan(static_cast<std::size_t>(size)));
        if (!done || (done->consumed == 0 && done->produced == 0 && !done->isFrameEnd)) {
            return std::nullopt;
        }
        input = input.sliced(static_cast<qsizetype>(done->consumed));
        size += static_cast<qsizetype>(done->produced);
        if (done->isFrameEnd && input.isEmpty() && size <= maxBytes) {
            output.bytes.resize(size);
            return output;
        }
    }
    return Decompressed{format, {}, true};
}

std::optional<Decompressed> inflateAll(const char* format, QByteArrayView bytes, qsizetype maxBytes)
{
    constexpr int acceptsBothHeaders = 32;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + acceptsBothHeaders) != Z_OK) {
        return std::nullopt;
    }
    const auto cleanup = qScopeGuard([&] { inflateEnd(&stream); });
    return decompressInSteps(format, bytes, maxBytes, [&](QByteArrayView input, std::span<char> room) {
        stream.next_in = static_cast<const Bytef*>(static_cast<const void*>(input.data()));
        stream.avail_in = static_cast<uInt>(input.size());
        stream.next_out = static_cast<Bytef*>(static_cast<void*>(room.data()));
        stream.avail_out = static_cast<uInt>(room.size());
        const int status = inflate(&stream, Z_NO_FLUSH);
        const DecompressionStep done{static_cast<std::size_t>(input.size()) - stream.avail_in,
                                     room.size() - stream.avail_out, status == Z_STREAM_END};
        return status == Z_OK || (done.isFrameEnd && inflateReset(&stream) == Z_OK) ? std::optional(done)
                                                                                    : std::nullopt;
    });
}

std::optional<Decompressed> decompressZstd(QByteArrayView bytes, qsizetype maxBytes)
{
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), &ZSTD_freeDCtx);
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, maxZstdWindowLog);
    return decompressInSteps("zstd", bytes, maxBytes, [&](QByteArrayView input, std::span<char> room) {
        ZSTD_inBuffer from{input.data(), static_cast<std::size_t>(input.size()), 0};
        ZSTD_outBuffer to{room.data(), room.size(), 0};
        const std::size_t status = ZSTD_decompressStream(context.get(), &to, &from);
        return ZSTD_isError(status) != 0 ? std::nullopt
                                         : std::optional(DecompressionStep{from.pos, to.pos, status == 0});
    });
}

std::optional<Decompressed> decompressLz4Frame(QByteArrayView bytes, qsizetype maxBytes)
{
    LZ4F_dctx* context = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) {
        return std::nullopt;
    }
    const auto cleanup = qScopeGuard([&] { LZ4F_freeDecompressionContext(context); });
    return decompressInSteps("LZ4", bytes, maxBytes, [&](QByteArrayView input, std::span<char> room) {
        DecompressionStep done{static_cast<std::size_t>(input.size()), room.size()};
        const std::size_t status =
            LZ4F_decompress(context, room.data(), &done.produced, input.data(), &done.consumed, nullptr);
        done.isFrameEnd = status == 0;
        return LZ4F_isError(status) != 0 ? std::nullopt : std::optional(done);
    });
}

std::optional<Decompressed> decompressSnappyBlock(QByteArrayView bytes, qsizetype maxBytes)
{
    const auto length = static_cast<std::size_t>(bytes.size());
    std::size_t size = 0;
    if (!snappy::GetUncompressedLength(bytes.data(), length, &size) ||
        !snappy::IsValidCompressedBuffer(bytes.data(), length)) {
        return std::nullopt;
    }
    if (std::cmp_greater(size, maxBytes)) {
        return Decompressed{"Snappy", {}, true};
    }
    Decompressed output{"Snappy", QByteArray(static_cast<qsizetype>(size), Qt::Uninitialized)};
    return snappy::RawUncompress(bytes.data(), length, output.bytes.data()) ? std::optional(output)
                                                                            : std::nullopt;
}

/// Debian's library has only the block format. The checksums are not compared.
std::optional<Decompressed> decompressSnappyFrame(QByteArrayView bytes, qsizetype maxBytes)
{
    constexpr qsizetype checksumSize = 4;
    Decompressed output{"Snappy"};
    ByteCursor input(bytes);
    while (!input.isAtEnd()) {
        const qint64 type = input.takeLittleEndian(1);
        const QByteArrayView chunk = input.take(input.takeLittleEndian(3));
        if (!input.require(type >= 0x80 || (type <= 1 && chunk.size() >= checksumSize))) {
            return std::nullopt;
        }
        std::optional<Decompressed> part = Decompressed();
        if (type == 0) {
            part = decompressSnappyBlock(chunk.sliced(checksumSize), maxBytes - output.bytes.size());
        } else if (type == 1) {
            part->bytes = chunk.sliced(checksumSize).toByteArray();
        }
        if (!part || part->isTooLarge) {
            return part;
        }
        output.bytes += part->bytes;
    }
    return output;
}

std::optional<Decompressed> decompressLz4Block(QByteArrayView bytes, qsizetype maxBytes)
{
    ByteCursor input(bytes);
    const qint64 size = input.takeLittleEndian(4);
    if (size == 0 || size > std::min(bytes.size() * maxLz4Ratio, maxBytes)) {
        return std::nullopt;
    }
    const QByteArrayView block = bytes.sliced(4);
    Decompressed output{"LZ4", QByteArray(size, Qt::Uninitialized)};
    const int produced = LZ4_decompress_safe(block.data(), output.bytes.data(),
                                             static_cast<int>(block.size()), static_cast<int>(size));
    return produced == size ? std::optional(output) : std::nullopt;
}

bool hasZlibHeader(QByteArrayView bytes)
{
    const auto byteAt = [&](qsizetype index) { return unsigned{static_cast<quint8>(bytes[index])}; };
    return bytes.size() > 2 && byteAt(0) % 16 == Z_DEFLATED && (byteAt(0) * 256 + byteAt(1)) % 31 == 0;
}

} // namespace

std::optional<Decompressed> decompressFrame(QByteArrayView bytes, qsizetype maxBytes)
{
    if (bytes.startsWith("\x1f\x8b")) {
        return inflateAll("gzip", bytes, maxBytes);
    }
    if (hasZlibHeader(bytes)) {
        return inflateAll("zlib", bytes, maxBytes);
    }
    if (bytes.startsWith("\x28\xb5\x2f\xfd")) {
        return decompressZstd(bytes, maxBytes);
    }
    if (bytes.startsWith("\x04\x22\x4d\x18")) {
        return decompressLz4Frame(bytes, maxBytes);
    }
    return bytes.startsWith(QByteArrayView("\xff\x06\0\0sNaPpY", 10)) ? decompressSnappyFrame(bytes, maxBytes)
                                                                      : std::nullopt;
}

std::optional<Decompressed> decompressBlock(QByteArrayView bytes, qsizetype maxBytes)
{
    const std::optional<Decompressed> snappy = decompressSnappyBlock(bytes, maxBytes);
    return snappy ? snappy : decompressLz4Block(bytes, maxBytes);
}

} // namespace scoreline::inline base
