#pragma once

#include <QByteArray>
#include <QHash>

#include <optional>

namespace scoreline::queues {

/// The top level of a JSON object, with each value as it was written. A parser would round numbers and
/// reorder fields.
class RawJson {
public:
    explicit RawJson(QByteArray json);

    [[nodiscard]] bool isObject() const { return m_end > 0; }
    /// Empty if there is no such field.
    [[nodiscard]] QByteArray raw(const QByteArray& name) const;
    /// A string's content, or any other value's raw text. Empty for null.
    [[nodiscard]] QByteArray text(const QByteArray& name) const;
    [[nodiscard]] std::optional<double> number(const QByteArray& name) const;
    /// The whole object with one field replaced or added, and every other byte as it was.
    [[nodiscard]] QByteArray with(const QByteArray& name, const QByteArray& rawValue) const;

private:
    QByteArray m_json;
    /// The start and the length of each value.
    QHash<QByteArray, std::pair<qsizetype, qsizetype>> m_values;
    /// Where the closing brace is.
    qsizetype m_end = 0;
};

} // namespace scoreline::queues
