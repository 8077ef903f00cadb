#pragma once

#include <QByteArray>

#include <optional>

namespace scoreline::inline base {

struct Decompressed {
    /// "gzip"
    const char* format = "";
    /// Empty if it is too large.
    QByteArray bytes;
    bool isTooLarge = false;
};

/// gzip, zlib, zstd, and the frame formats of LZ4 and Snappy. nullopt unless the bytes are exactly that.
std::optional<Decompressed> decompressFrame(QByteArrayView bytes, qsizetype maxBytes);

/// Raw Snappy, or an LZ4 block after its size. They have no signature, so other bytes can pass for them.
std::optional<Decompressed> decompressBlock(QByteArrayView bytes, qsizetype maxBytes);

} // namespace scoreline::inline base
