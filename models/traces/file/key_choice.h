#pragma once

#include "models/keys/patterns/pattern.h"

namespace scoreline::traces {

/// The most keys, and the most globs, that one recording can name.
inline constexpr qsizetype maxChoices = 1000;

/// The keys that a recording is about.
struct KeyChoice {
    /// Also adds the key's records, if the pattern says where they are.
    void addKey(const QByteArray& key, const Pattern& pattern);
    void addGlob(const QByteArray& glob, const Pattern& pattern);
    void addPatterns(const QList<Pattern>& declared);

    /// True if the key's contents and commands are wanted.
    [[nodiscard]] bool covers(const QByteArray& key) const;
    /// True if its commands are wanted, with or without their values.
    [[nodiscard]] bool follows(const QByteArray& key) const;
    [[nodiscard]] bool isEmpty() const { return keys.isEmpty() && globs.isEmpty(); }
    /// "shop:orders and shop:order:*"
    [[nodiscard]] QString text() const;

    QList<QByteArray> keys;
    QList<QByteArray> globs;
    /// The records of an index. Only the names of their commands are stored.
    QList<QByteArray> recordGlobs;
    /// What the user has declared about these keys.
    QList<Pattern> patterns;
};

} // namespace scoreline::traces
