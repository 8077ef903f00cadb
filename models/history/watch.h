#pragma once

#include "models/base/values/glob.h"

#include <QByteArray>

namespace scoreline::history {

/// No more keys than this are sampled in a round, and no list has more entries.
inline constexpr qsizetype mostWatchedKeys = 1000;
/// Of a key or glob on the list.
inline constexpr qsizetype longestWatch = 4096;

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
