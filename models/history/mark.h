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

    bool operator==(const Mark&) const = default;

    Instant time;
    /// A word in lower case. A kind that this release does not know is shown as it is.
    QString kind;
    QString text;
};

} // namespace scoreline::history
