#include "models/keys/import_export/json_rows.h"

#include "models/base/store/repeated_field.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>
#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

/// A number as it was written, because parsing it may already have rounded it.
QByteArray numberText(const QByteArray& json, const QString& field, double value)
{
    static const QRegularExpression pair(R"re("([^"\\]*)"\s*:\s*(-?[0-9][0-9.eE+-]*))re");
    for (const QRegularExpressionMatch& match : pair.globalMatch(QString::fromUtf8(json))) {
        if (match.capturedView(1) == field && match.capturedView(2).toDouble() == value) {
            return match.captured(2).toLatin1();
        }
    }
    return QByteArray::number(value, 'g', QLocale::FloatingPointShortest);
}

/// Python writes an infinite number as a bare word, which JSON does not allow.
QByteArray withQuotedInfinity(const QByteArray& json)
{
    static const QRegularExpression bare(R"(([{,]\s*"score"\s*:\s*)(-?Infinity))",
                                         QRegularExpression::CaseInsensitiveOption);
    return json.contains("Infinity") ? QString::fromUtf8(json).replace(bare, R"(\1"\2")").toUtf8() : json;
}

bool isRepeated(const QByteArray& json, const QString& field)
{
    // Counting first avoids the scan for nearly every line.
    return json.count('"' + field.toUtf8() + '"') > 1 &&
           findRepeatedField(QString::fromUtf8(json), 1).value_or(RepeatedField()).name == field;
}

Result<FileRow> rowFrom(qint64 line, const QByteArray& json)
{
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(withQuotedInfinity(json), &problem);
    if (!document.isObject()) {
        return lineError(
            line,
            tr("%1 is not a JSON object (%2).")
                .arg(quotedCell(json), document.isNull() ? problem.errorString() : tr("it is an array")),
            tr("Write one whole object on each line."));
    }
    const QJsonObject object = document.object();
    QHash<QByteArray, QByteArray> fields;
    bool scoreIsNumber = false;
    for (auto field = object.begin(); field != object.end(); ++field) {
        const QByteArray name = columnName(field.key().toUtf8());
        const QJsonValue value = field.value();
        if (value.isNull() ||
            (name != "member" && name != "memberhex" && name != "score" && name != "time")) {
            continue;
        }
        const QString text = value.toString();
        if (fields.contains(name) || isRepeated(json, field.key()) ||
            !(value.isString() || value.isDouble()) || !text.isValidUtf16()) {
            return lineError(line,
                             tr("The field %1 is repeated, or is not a valid string or number.")
                                 .arg(quotedCell(field.key().toUtf8())),
                             tr("Give it once, as a string. Binary members go in member_hex."));
        }
        fields[name] = value.isDouble() ? numberText(json, field.key(), value.toDouble()) : text.toUtf8();
        scoreIsNumber = scoreIsNumber || (name == "score" && value.isDouble());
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
