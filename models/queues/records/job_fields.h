#pragma once

#include "models/queues/descriptions/library_description.h"

namespace scoreline::queues {

/// A job's fields, by the names in its library's description.
///
/// A path such as `opts/attempts` leads through hash fields, JSON objects and arrays, and JSON inside
/// strings. A step such as `#7` is a field of a protobuf message. A path that starts with `/` ignores the
/// record's root.
class JobFields {
public:
    JobFields() = default;
    /// From a job that is stored as one value.
    JobFields(const LibraryDescription& library, const QByteArray& stored, const QByteArray& root);
    JobFields(const LibraryDescription& library, const QHash<QByteArray, QByteArray>& hash);

    /// A string's content, or any other value as it is stored. The payload is always as it is stored.
    [[nodiscard]] QByteArray text(const QByteArray& name) const { return m_values.value(name); }
    [[nodiscard]] bool has(const QByteArray& name) const { return m_values.contains(name); }
    [[nodiscard]] std::optional<double> number(const QByteArray& name) const;
    /// In milliseconds, from an ISO date or a Unix time in any unit.
    [[nodiscard]] std::optional<double> time(const QByteArray& name) const;

private:
    QHash<QByteArray, QByteArray> m_values;
};

/// Each value of a protobuf message's field: a number in decimal, or the bytes. Empty if it is damaged.
QList<QByteArray> protobufField(const QByteArray& message, quint32 number);
/// The same as JobFields::time().
std::optional<double> millisecondsIn(const QByteArray& text);

} // namespace scoreline::queues
