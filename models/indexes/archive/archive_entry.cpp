#include "models/indexes/archive/archive_entry.h"

#include "models/base/values/bytes.h"
#include "models/base/values/score.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace scoreline::indexes {
namespace {

constexpr int archiveFormat = 1;
constexpr qsizetype checksumDigits = 16;
/// JSON escapes quotes inside strings, so this occurs only at the start of an entry.
constexpr QByteArrayView entryStart = R"({"check":")";
constexpr QByteArrayView afterChecksum = R"(","entry":)";

/// The number of values per item of the type. 0 for a single-value type.
std::optional<qsizetype> widthOf(const QByteArray& type)
{
    static const QHash<QByteArray, qsizetype> widths{{"string", 0}, {"field", 0}, {"list", 1},
                                                     {"set", 1},    {"hash", 2},  {"zset", 2}};
    return widths.contains(type) ? std::optional(widths[type]) : std::nullopt;
}

QByteArray checksumOf(QByteArrayView body)
{
    return QCryptographicHash::hash(body, QCryptographicHash::Sha256).toHex().first(checksumDigits);
}

QJsonValue bytesJson(const QByteArray& bytes)
{
    const bool hasControlCodes = std::ranges::any_of(bytes, [](char byte) {
        return static_cast<unsigned char>(byte) < ' ' && byte != '\n' && byte != '\r' && byte != '\t';
    });
    const QString text = hasControlCodes ? QString() : QString::fromUtf8(bytes);
    if (text.toUtf8() == bytes) {
        return text;
    }
    return QJsonObject{{"base64", QString::fromLatin1(bytes.toBase64())}};
}

QJsonValue valuesJson(const RecordContent& record)
{
    const qsizetype width = widthOf(record.type).value_or(0);
    if (width == 0) {
        return bytesJson(record.values.value(0));
    }
    QJsonArray items;
    for (qsizetype at = 0; at + width <= record.values.size(); at += width) {
        const QJsonValue first = bytesJson(record.values[at]);
        items.append(width == 1 ? first : QJsonArray{first, bytesJson(record.values[at + 1])});
    }
    return items;
}

/// Parses the fields of an entry, and remembers whether any was invalid.
class EntryParser {
public:
    std::optional<ArchiveEntry> parse(const QJsonObject& object)
    {
        ArchiveEntry entry{.server = object["server"].toString(),
                           .archivedAt = time(object["archived_ms"]).value_or(0),
                           .index = bytes(object["index"]),
                           .member = {bytes(object["member"]), score(bytes(object["score"]))},
                           .place = {bytes(object["key"]), std::nullopt},
                           .fingerprint = object["fingerprint"].toString()};
        if (object.contains(u"field")) {
            entry.place.field = bytes(object["field"]);
        }
        const QByteArray type = bytes(object["type"]);
        if (type != "none") {
            entry.record = {type, values(type, object["value"]), time(object["key_expires_ms"]),
                            time(object["field_expires_ms"])};
            expect((type == "field") == entry.place.field.has_value());
            expect(entry.place.field || !entry.record->fieldExpiry);
        }
        return m_isValid ? std::optional(entry) : std::nullopt;
    }

private:
    void expect(bool condition) { m_isValid = m_isValid && condition; }

    QByteArray bytes(const QJsonValue& value)
    {
        if (value.isString()) {
            return value.toString().toUtf8();
        }
        const QJsonValue encoded = value[u"base64"];
        const auto decoded = QByteArray::fromBase64Encoding(encoded.toString().toLatin1(),
                                                            QByteArray::AbortOnBase64DecodingErrors);
        expect(encoded.isString() && decoded);
        return *decoded;
    }

    double score(const QByteArray& text)
    {
        const std::optional<double> number = parseScore(text);
        expect(number.has_value());
        return number.value_or(0);
    }

    std::optional<qint64> time(const QJsonValue& value)
    {
        expect(value.isUndefined() || value.toInteger(-1) >= 0);
        return value.isUndefined() ? std::nullopt : std::optional(value.toInteger());
    }

    QList<QByteArray> values(const QByteArray& type, const QJsonValue& value)
    {
        const std::optional<qsizetype> width = widthOf(type);
        if (width == 0) {
            return {bytes(value)};
        }
        QList<QByteArray> flat;
        const QJsonArray items = value.toArray();
        for (const QJsonValue item : items) {
            flat.append(bytes(width == 1 ? item : item[0]));
            if (width == 2) {
                flat.append(bytes(item[1]));
                expect(type != "zset" || parseScore(flat.last()));
            }
        }
        expect(width && !flat.isEmpty());
        return flat;
    }

    bool m_isValid = true;
};

/// `text` starts at an entry's start, and ends at a closing brace.
std::optional<ArchiveEntry> parseEntry(QByteArrayView text)
{
    constexpr qsizetype bodyStart = entryStart.size() + checksumDigits + afterChecksum.size();
    if (text.size() <= bodyStart) {
        return std::nullopt;
    }
    const QByteArrayView body = text.sliced(bodyStart).chopped(1);
    if (checksumOf(body) != text.sliced(entryStart.size(), checksumDigits)) {
        return std::nullopt;
    }
    return EntryParser().parse(QJsonDocument::fromJson(body.toByteArray()).object());
}

} // namespace

bool canArchiveType(const QByteArray& type)
{
    return widthOf(type).has_value();
}

QByteArray archiveHeader()
{
    return R"({"kind":"scoreline-archive","format":)" + QByteArray::number(archiveFormat) + "}\n";
}

Result<Done> checkArchiveHeader(QByteArray line, const QString& path)
{
    const QJsonObject header = QJsonDocument::fromJson(line).object();
    const qint64 format = header["format"].toInteger();
    const QString name = displayText(path.toUtf8());
    if (header["kind"] != "scoreline-archive" || format < 1) {
        return fail(ErrorKind::BadInput,
                    tr("%1 is not a Scoreline archive: its first line is not %2.")
                        .arg(name, QString::fromLatin1(archiveHeader().trimmed())),
                    tr("The file was not changed. Choose another file."));
    }
    if (format > archiveFormat) {
        return fail(ErrorKind::BadInput, tr("%1 was written by a newer version of Scoreline.").arg(name),
                    tr("Upgrade to use it. The file was not changed."));
    }
    return Done{};
}

QByteArray archiveLine(const ArchiveEntry& entry)
{
    QJsonObject object{{"server", entry.server},
                       {"archived_ms", entry.archivedAt},
                       {"index", bytesJson(entry.index)},
                       {"member", bytesJson(entry.member.name)},
                       {"score", QString::fromLatin1(scoreText(entry.member.score))},
                       {"key", bytesJson(entry.place.key)},
                       {"type", entry.record ? QString::fromLatin1(entry.record->type) : "none"}};
    if (!entry.fingerprint.isEmpty()) {
        object["fingerprint"] = entry.fingerprint;
    }
    if (entry.place.field) {
        object["field"] = bytesJson(*entry.place.field);
    }
    if (entry.record) {
        object["value"] = valuesJson(*entry.record);
    }
    if (entry.record && entry.record->keyExpiry) {
        object["key_expires_ms"] = *entry.record->keyExpiry;
    }
    if (entry.record && entry.record->fieldExpiry) {
        object["field_expires_ms"] = *entry.record->fieldExpiry;
    }
    const QByteArray body = QJsonDocument(object).toJson(QJsonDocument::Compact);
    return entryStart.toByteArray().append(checksumOf(body)).append(afterChecksum).append(body).append("}\n");
}

LineContent parseArchiveLine(const QByteArray& line)
{
    const QByteArray text = line.trimmed();
    LineContent content;
    // Concatenated archives have a header in the middle.
    if (text == archiveHeader().trimmed()) {
        return content;
    }
    qsizetype parsedBytes = 0;
    for (qsizetype start = text.indexOf(entryStart); start >= 0;) {
        const qsizetype next = text.indexOf(entryStart, start + 1);
        const qsizetype end = std::max(text.lastIndexOf('}', next) + 1, start);
        if (const std::optional<ArchiveEntry> entry =
                parseEntry(QByteArrayView(text).sliced(start, end - start))) {
            const QByteArray checksum = text.sliced(start + entryStart.size(), checksumDigits);
            content.entries.append(*entry);
            content.ids.append({entry->archivedAt, static_cast<qint64>(checksum.toULongLong(nullptr, 16))});
            parsedBytes += end - start;
        }
        start = next;
    }
    content.isDamaged = parsedBytes < text.size();
    return content;
}

} // namespace scoreline::indexes
