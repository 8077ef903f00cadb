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
    /// A job has so few fields that a list is faster than a hash.
    using Values = QList<std::pair<QByteArray, QByteArray>>;

    JobFields() = default;
    explicit JobFields(Values values) : m_values(std::move(values)) {}
    /// From a job that is stored as one value.
    JobFields(const LibraryDescription& library, const QByteArray& stored, const QByteArray& root);
    JobFields(const LibraryDescription& library, const QHash<QByteArray, QByteArray>& hash);

    /// A string's content, or any other value as it is stored. The payload is always as it is stored.
    [[nodiscard]] QByteArray text(QByteArrayView name) const;
    [[nodiscard]] bool has(QByteArrayView name) const { return !text(name).isEmpty(); }
    /// With its type in front, where that is stored apart.
    [[nodiscard]] QByteArray error() const;
    [[nodiscard]] std::optional<double> number(QByteArrayView name) const;
    /// In milliseconds, from an ISO date or a Unix time in any unit.
    [[nodiscard]] std::optional<double> time(QByteArrayView name) const;
    void set(const QByteArray& name, const QByteArray& value) { m_values.emplaceFront(name, value); }

private:
    Values m_values;
};

/// Each value of a protobuf message's field: a number in decimal, or the bytes. Empty if it is damaged.
QList<QByteArray> protobufField(const QByteArray& message, quint32 number);
/// The same as JobFields::time().
std::optional<double> millisecondsIn(const QByteArray& text);

} // namespace scoreline::queues
