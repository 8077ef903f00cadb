#pragma once

#include "models/core/score_codec.h"
#include "models/patterns/record_mapping.h"

namespace scoreline {

enum class Role { Window, Queue, Expiry, Index };

QList<Role> allRoles();
/// The name in options, files and JSON: window, queue, expiry, index.
QString roleName(Role role);
/// The name in the window: "Job queue".
QString roleWords(Role role);
Result<Role> parseRole(const QString& name);

/// What is known about the keys that match a glob. Redis stores none of it.
struct Pattern {
    /// Takes from `other` whatever this pattern leaves open.
    void fillFrom(const Pattern& other);

    bool operator==(const Pattern&) const = default;

    QByteArray key = "*";
    std::optional<Role> role;
    std::optional<Unit> unit;
    std::optional<qint64> limit;
    std::optional<Span> window;
    std::optional<RecordMapping> records;
    std::optional<qint64> maxMembers;
};

} // namespace scoreline
