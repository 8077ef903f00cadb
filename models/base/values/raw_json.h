#pragma once

#include "models/base/error.h"

#include <QByteArray>
#include <QList>
#include <QString>

#include <optional>

namespace scoreline::inline base {

// JSON as it was written. QJsonDocument rounds large numbers, sorts fields, and silently keeps the last of
// two fields with one name.

/// The top level of a JSON object. It accepts Infinity and NaN, as Python writes them.
class RawJson {
public:
    struct Field {
        QByteArray name;
        /// A string's content, or any other value as it was written. Empty for null.
        QByteArray text;
        /// Where the value is in the JSON.
        qsizetype start = 0;
        qsizetype length = 0;
    };

    explicit RawJson(QByteArray json);

    [[nodiscard]] bool isObject() const { return m_problem.isEmpty(); }
    /// Why it is not an object.
    [[nodiscard]] const QString& problem() const { return m_problem; }
    /// In their order, including repeated ones.
    [[nodiscard]] const QList<Field>& fields() const { return m_fields; }

    /// Empty if there is no such field.
    [[nodiscard]] QByteArray raw(const QByteArray& name) const { return raw(field(name)); }
    [[nodiscard]] QByteArray raw(const Field& entry) const { return m_json.mid(entry.start, entry.length); }
    [[nodiscard]] QByteArray text(const QByteArray& name) const { return field(name).text; }
    [[nodiscard]] std::optional<double> number(const QByteArray& name) const;

    /// The whole object with one field replaced or added, and every other byte as it was.
    [[nodiscard]] QByteArray with(const QByteArray& name, const QByteArray& rawValue) const;

private:
    [[nodiscard]] Field field(const QByteArray& name) const;

    QByteArray m_json;
    QList<Field> m_fields;
    QString m_problem;
};

struct RepeatedField {
    QByteArray name;
    qsizetype firstOffset = 0;
    qsizetype offset = 0;
};

/// The first field that an object has twice, at any depth.
std::optional<RepeatedField> findRepeatedField(const QByteArray& json);

/// Appends the bytes in quotes. Only quotes, backslashes and control characters are escaped.
void appendJsonString(QByteArray& json, QByteArrayView bytes);
QByteArray quotedJson(QByteArrayView bytes);

/// The object's fields, each as `"name":value`, except for those named.
QByteArrayList fieldsExcept(const QByteArray& object, const QList<QByteArray>& names);

/// Any one value of strict JSON, without the white space between its parts. The error says where it is
/// invalid.
Result<QByteArray> compactJson(const QByteArray& json);

/// nullopt unless it is a valid object or array.
std::optional<QByteArray> indentedJson(const QByteArray& json);

} // namespace scoreline::inline base
