#pragma once

#include "models/base/error.h"

#include <QJsonObject>

#include <limits>
#include <memory>

namespace scoreline::inline base {

/// Reads the fields of one JSON object. The first error is kept with its location, and reading goes on with
/// an empty value.
class JsonFields {
public:
    explicit JsonFields(const QJsonValue& object)
        : JsonFields(object, {}, std::make_shared<std::optional<Error>>())
    {
    }

    [[nodiscard]] bool has(const QString& name) const { return m_object.contains(name); }
    [[nodiscard]] QStringList names() const { return m_object.keys(); }
    /// Reports those that are missing, null or empty.
    void require(const QStringList& fieldNames);

    // A field that is left out gives an empty value.
    QJsonValue take(const QString& name);
    QString text(const QString& name);
    bool flag(const QString& name, bool ifMissing = false);
    /// A whole number, zero or more.
    qint64 count(const QString& name);
    QList<QJsonValue> list(const QString& name, qsizetype maxItems = std::numeric_limits<qsizetype>::max());
    /// Text with the escapes of displayText().
    std::optional<QByteArray> bytes(const QString& name);
    QList<QByteArray> bytesList(const QString& name);
    /// `value` comes from the field `name`, or from a list in it.
    QByteArray fromHex(const QString& name, const QJsonValue& value);

    /// `parse` turns the text of a string or number into a Result<T>. nullopt if missing or null.
    template <typename T, typename Parse>
    std::optional<T> parsed(const QString& name, Parse parse)
    {
        const std::optional<QString> written = scalar(name);
        return written ? checked<T>(name, parse(*written)) : std::nullopt;
    }

    /// Reports an error in `value` as one in that field.
    template <typename T>
    std::optional<T> checked(const QString& name, const Result<T>& value)
    {
        if (!value) {
            report(name, value.error().cause, value.error().remedy);
        }
        return valueOf(value);
    }

    [[nodiscard]] JsonFields nested(const QString& location, const QJsonValue& value) const;
    /// The object in a field, or an empty one if the field is left out.
    JsonFields object(const QString& name);
    /// The objects in a list that must be there. `location` takes an entry's number: "profile %1".
    QList<JsonFields> entries(const QString& name, const QString& location);

    /// An empty name means the object as a whole.
    void report(const QString& name, const QString& cause, const QString& remedy = {});
    /// Reports a field that was never read, so that a misspelt name does not pass unnoticed.
    void refuseOtherFields();

    /// The value, or the first error in any part of the document: `pattern 2, "limit": CAUSE`.
    template <typename T>
    [[nodiscard]] Result<T> result(T value) const
    {
        return *m_error ? Result<T>(fail(**m_error)) : std::move(value);
    }

private:
    JsonFields(const QJsonValue& object, QString location, std::shared_ptr<std::optional<Error>> error);
    QJsonValue typed(const QString& name, QJsonValue::Type type, const QString& problem);
    std::optional<QString> scalar(const QString& name);

    QJsonObject m_object;
    QString m_location;
    QStringList m_knownFields;
    std::shared_ptr<std::optional<Error>> m_error;
};

/// The counterpart of JsonFields::bytesList().
QJsonArray bytesListJson(const QList<QByteArray>& items);

} // namespace scoreline::inline base
