#pragma once

#include "models/keys/facts/key_facts.h"

#include <QJsonObject>

namespace scoreline::app {

/// How many rows a preview lists.
inline constexpr qsizetype previewRows = 10;

/// Sets `name` to the bytes as UTF-8 text, and `name_hex` to the exact bytes. JSON null for nullopt.
void putBytes(QJsonObject& object, const QString& name, const std::optional<QByteArray>& bytes);

QJsonValue scoreJson(double score);
/// JSON null for nullopt.
QJsonValue timeJson(std::optional<Instant> time);

template <typename T>
QJsonValue orNull(const std::optional<T>& value)
{
    return value ? QJsonValue(*value) : QJsonValue();
}

/// The score's date in UTC, or a dash.
QString timeCell(const KeyFacts& facts, double score);

/// Aligned columns. A heading that starts with `>` right-aligns its column.
QString tableText(const QStringList& headings, const QList<QStringList>& rows);

/// Writes to standard output and flushes.
void print(const QString& text);

} // namespace scoreline::app
