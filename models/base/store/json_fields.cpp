#include "models/base/store/json_fields.h"

#include "models/base/values/bytes.h"
#include "models/base/values/score.h"

#include <QJsonArray>

namespace scoreline::inline base {

JsonFields::JsonFields(const QJsonValue& object, QString location,
                       std::shared_ptr<std::optional<Error>> error)
    : m_object(object.toObject()), m_location(std::move(location)), m_error(std::move(error))
{
    if (!object.isObject()) {
        report({}, tr("It must be a JSON object."));
    }
}

void JsonFields::require(const QStringList& fieldNames)
{
    for (const QString& name : fieldNames) {
        const QJsonValue value = m_object.value(name);
        if (value.isUndefined() || value.isNull() || value == "" || value == QJsonArray()) {
            report(name, tr("It is missing."));
        }
    }
}

QJsonValue JsonFields::take(const QString& name)
{
    if (!m_knownFields.contains(name)) {
        m_knownFields.append(name);
    }
    return m_object.value(name);
}

QJsonValue JsonFields::typed(const QString& name, QJsonValue::Type type, const QString& problem)
{
    QJsonValue value = take(name);
    if (!value.isUndefined() && value.type() != type) {
        report(name, problem);
    }
    return value;
}

QString JsonFields::text(const QString& name)
{
    return typed(name, QJsonValue::String, tr("It must be a string.")).toString();
}

bool JsonFields::flag(const QString& name, bool ifMissing)
{
    return typed(name, QJsonValue::Bool, tr("It must be true or false.")).toBool(ifMissing);
}

qint64 JsonFields::count(const QString& name)
{
    const qint64 value = take(name).toInteger(-1);
    if (value < 0 && has(name)) {
        report(name, tr("It must be a whole number, zero or more."));
    }
    return std::max<qint64>(value, 0);
}

QList<QJsonValue> JsonFields::list(const QString& name, qsizetype maxItems)
{
    const QJsonArray items = typed(name, QJsonValue::Array, tr("It must be a list.")).toArray();
    if (items.size() > maxItems) {
        report(name, tr("It must be a list of at most %1 items.").arg(maxItems));
        return {};
    }
    return {items.begin(), items.end()};
}

std::optional<QString> JsonFields::scalar(const QString& name)
{
    const QJsonValue value = take(name);
    if (value.isString() || value.isDouble()) {
        return value.isString() ? value.toString() : QString::fromLatin1(scoreText(value.toDouble()));
    }
    if (!value.isUndefined() && !value.isNull()) {
        report(name, tr("It must be a string or a number."));
    }
    return std::nullopt;
}

std::optional<QByteArray> JsonFields::bytes(const QString& name)
{
    return parsed<QByteArray>(name, [](const QString& written) { return unescapeBytes(written.toUtf8()); });
}

QList<QByteArray> JsonFields::bytesList(const QString& name)
{
    QList<QByteArray> items;
    for (const QJsonValue& item : list(name)) {
        if (!item.isString()) {
            report(name, tr("It must be a list of strings."));
        }
        items.append(unescapeBytes(item.toString().toUtf8()));
    }
    return items;
}

QByteArray JsonFields::fromHex(const QString& name, const QJsonValue& value)
{
    const QByteArray digits = value.toString().toLatin1().toLower();
    QByteArray decoded = QByteArray::fromHex(digits);
    if (!value.isString() || decoded.toHex() != digits) {
        report(name, tr("It must have two hex digits for each byte."));
    }
    return decoded;
}

JsonFields JsonFields::nested(const QString& location, const QJsonValue& value) const
{
    return {value, m_location.isEmpty() ? location : m_location + ", " + location, m_error};
}

JsonFields JsonFields::object(const QString& name)
{
    const QJsonValue value = take(name);
    return nested(u'"' + previewText(name.toUtf8(), 40) + u'"', value.isUndefined() ? QJsonObject() : value);
}

QList<JsonFields> JsonFields::entries(const QString& name, const QString& location)
{
    if (!has(name)) {
        report(name, tr("It must be a list."));
    }
    QList<JsonFields> all;
    for (const QJsonValue& item : list(name)) {
        all.append(nested(location.arg(all.size() + 1), item));
    }
    return all;
}

void JsonFields::report(const QString& name, const QString& cause, const QString& remedy)
{
    QStringList location{m_location, name.isEmpty() ? name : u'"' + previewText(name.toUtf8(), 40) + u'"'};
    location.removeAll(QString());
    if (!*m_error) {
        m_error->emplace(ErrorKind::BadInput, location.isEmpty() ? cause : location.join(", ") + ": " + cause,
                         remedy);
    }
}

void JsonFields::refuseOtherFields()
{
    for (const QString& name : names()) {
        if (!m_knownFields.contains(name)) {
            report(name, tr("There is no such field."),
                   tr("The fields here are %1.").arg(m_knownFields.join(", ")));
        }
    }
}

QJsonArray bytesListJson(const QList<QByteArray>& items)
{
    return mappedTo<QJsonArray>(items, displayText);
}

} // namespace scoreline::inline base
