#pragma once

#include "models/keys/session/session.h"

namespace scoreline::limiters {

/// The little of a key that a limiter's state takes.
struct StoredValue {
    [[nodiscard]] bool exists() const { return !type.isEmpty(); }
    [[nodiscard]] std::optional<double> field(const QByteArray& name) const;

    /// As TYPE names it. Empty if the key does not exist.
    QByteArray type;
    /// nullopt unless the string, or the list's first entry, is a finite number.
    std::optional<double> number;
    /// A hash's first fields that hold numbers.
    QList<std::pair<QByteArray, double>> fields;
    /// In Unix milliseconds. nullopt if it has no TTL.
    std::optional<double> expiresAt;
};

/// Reads a bounded part of each key, or only the type of one that no such limiter uses. If all have the
/// `expectedType`, strings take one round trip. An empty one asks for the types first.
Task<QList<Result<StoredValue>>> readStoredValues(Session& session, QList<QByteArray> keys,
                                                  QByteArray expectedType);

/// A time in any unit, in Unix milliseconds. nullopt if it is no date of this century.
std::optional<double> millisecondsOf(std::optional<double> time);

} // namespace scoreline::limiters
