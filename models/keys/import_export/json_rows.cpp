#include "models/keys/import_export/json_rows.h"
#include "models/base/values/raw_json.h"
#include <QSet>

namespace scoreline::inline keys {
namespace {

Result<FileRow> rowFrom(qint64 line, const QByteArray& json)
{
    const RawJson object(json);
    if (!object.isObject()) {
        return lineError(line, tr("%1 is not a JSON object. %2").arg(quotedCell(json), object.problem()),
                         tr("Write one whole object on each line."));
    }

    QHash<QByteArray, QByteArray> fields;
    QSet<QByteArray> seen;
    bool scoreIsNumber = false;
    for (const RawJson::Field& field : object.fields()) {
        const QByteArray name = columnName(field.name);
        if (name != "member" && name != "memberhex" && name != "score" && name != "time") {
            continue;
        }
        const char first = json.at(field.start);
        if (seen.contains(name) || QByteArrayView("{[tf").contains(first) || !field.text.isValidUtf8()) {
            return lineError(line,
                             tr("The field %1 is repeated, or is not a valid string or number.")
                                 .arg(quotedCell(field.name)),
                             tr("Give it once, as a string. Binary members go in member_hex."));
        }
        seen.insert(name);
        if (first != 'n') {
            fields[name] = field.text;
            // Infinity and NaN are checked like any text.
            scoreIsNumber = scoreIsNumber || (name == "score" && object.number(field.name));
        }
    }
    Result<FileRow> row =
        rowOf(line, {fields.contains("member") ? std::optional(fields.value("member")) : std::nullopt,
                     fields.value("memberhex").trimmed(), fields.value("score").trimmed(),
                     fields.value("time").trimmed()});
    if (row) {
        row->kind = scoreIsNumber ? FileRow::Kind::ExactScore : row->kind;
        row->mayBeExported = fields.contains("memberhex");
    }
    return row;
}

} // namespace

Result<FileTraits> readJsonRows(FileText& text, const RowSink& take)
{
    for (qint64 line = 1; !text.ahead().isEmpty(); ++line) {
        QByteArray json;
        text.appendUntil("\r\n", json, maxRowBytes);
        text.skipLineEnd();
        if (json.size() > maxRowBytes) {
            return rowTooLongError(line);
        }
        json = std::move(json).trimmed();
        if (const Result<Done> taken = json.isEmpty() ? Done{} : rowFrom(line, json).and_then(take); !taken) {
            return fail(taken.error());
        }
    }
    return FileTraits{.pointIsDecimal = true};
}

} // namespace scoreline::inline keys
