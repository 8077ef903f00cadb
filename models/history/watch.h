#pragma once

#include "models/base/values/glob.h"

namespace scoreline::history {

/// Limits both the keys sampled in a round and the entries of a watch list.
inline constexpr qsizetype maxWatchedKeys = 1000;
/// In bytes, for a key name or a glob.
inline constexpr qsizetype maxWatchLength = 4096;

/// An entry of the watch list.
struct Watch {
    [[nodiscard]] bool covers(const QByteArray& key) const
    {
        return isGlob ? globMatches(text, key) : text == key;
    }

    bool operator==(const Watch&) const = default;

    QByteArray text;
    bool isGlob = false;
};

} // namespace scoreline::history
