#pragma once

#include "models/base/values/time.h"

#include <QString>

namespace scoreline::history {

/// Something that happened to a key, shown on its history charts.
struct Mark {
    static inline const QString sweep = QStringLiteral("sweep");
    static inline const QString restore = QStringLiteral("restore");
    static inline const QString encoding = QStringLiteral("encoding");
    static inline const QString restart = QStringLiteral("restart");
    /// The end of made-up samples.
    static inline const QString simulation = QStringLiteral("simulation");

    bool operator==(const Mark&) const = default;

    Instant time;
    /// A lower-case word. An unknown kind is displayed unchanged.
    QString kind;
    QString text;
    /// How many members a sweep removed.
    qint64 members = 0;
};

} // namespace scoreline::history
