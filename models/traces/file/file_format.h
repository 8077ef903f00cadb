#pragma once

// The layout of a recording, which docs/trace.md describes.

#include "models/traces/file/event.h"

#include <string>

namespace scoreline::traces {

inline constexpr QByteArrayView fileSignature = "scoreline-trace ";
inline constexpr int fileVersion = 1;

enum class BlockKind : char { Header = 'H', Events = 'E', Footer = 'F' };

/// A block's kind, its node in two bytes, and its compressed length in four.
inline constexpr qint64 blockPrefixSize = 7;
/// A block of events ends with the first one that reaches a size between these.
inline constexpr qint64 firstBlockBytes = 2048;
inline constexpr qint64 usualBlockBytes = qint64{256} * 1024;
inline constexpr qint64 maxBlockBytes = usualBlockBytes + maxBytesOfOneEvent + 8 * maxWordsOfOneEvent;

/// `previous` is the time of the block's event before, or 0 for its first.
void appendEvent(std::string& block, const Event& event, Instant previous);

/// Takes one event from the front of a block. nullopt if it is damaged.
std::optional<Event> takeEvent(QByteArrayView& block, Instant previous);

} // namespace scoreline::traces
