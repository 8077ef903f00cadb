#include "models/base/store/json_file.h"

#include "models/base/platform/logging.h"
#include "models/base/store/locations.h"
#include "models/base/store/output_file.h"
#include "models/base/store/text_encoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

#include <QFile>
#include <QJsonDocument>

namespace scoreline::inline base {
namespace {

QString lineAt(const QByteArray& text, qsizetype offset)
{
    const QByteArray before = text.left(offset);
    return QString::number(before.count('\n') + before.count('\r') - before.count("\r\n") + 1);
}

Failure errorOnLine(const QString& path, const QString& line, const QString& cause, const QString& remedy)
{
    return fail(errorInFile(path, {ErrorKind::BadInput, tr("line %1: %2").arg(line, cause), remedy}));
}

} // namespace

Result<QJsonObject> readJsonObject(const QString& path, int newestFormat)
{
    const QString name = displayText(path.toUtf8());
    const Result<QByteArray> read = readTextFile(path, maxJsonFileBytes);
    if (!read) {
        return fail(read.error());
    }
    const QByteArray& text = *read;
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    if (problem.error != QJsonParseError::NoError) {
        return errorOnLine(
            path, lineAt(text, problem.offset - 1),
            tr("This is not valid JSON (%1).").arg(problem.errorString()),
            tr("JSON is UTF-8, with straight double quotes, no comments and no comma after the last item."));
    }
    const int format = document.object().value("format").toInt();
    if (format < 1) {
        return fail(ErrorKind::BadInput, tr("%1 does not say which format it has.").arg(name),
                    tr("It must be a JSON object with \"format\": %1.").arg(newestFormat));
    }
    if (format > newestFormat) {
        return fail(ErrorKind::BadInput,
                    tr("%1 has format %2, from a newer Scoreline.").arg(name, QString::number(format)),
                    tr("Upgrade to use it. It was not changed."));
    }
    if (const std::optional<RepeatedField> repeated = findRepeatedField(text)) {
        return errorOnLine(path, lineAt(text, repeated->offset),
                           tr("\"%1\" is given twice, first on line %2.")
                               .arg(previewText(repeated->name), lineAt(text, repeated->firstOffset)),
                           tr("Remove the one that is wrong."));
    }
    return document.object();
}

Result<Done> writeJsonObject(const QString& path, QJsonObject content, int format)
{
    content["format"] = format;
    const QByteArray text = QJsonDocument(content).toJson();
    if (text.size() > maxJsonFileBytes) {
        return fail(ErrorKind::BadInput,
                    tr("%1 would be over the limit of %2.")
                        .arg(displayText(path.toUtf8()), byteSizeText(maxJsonFileBytes)),
                    tr("Remove some of its entries first."));
    }
    makePrivateFolderFor(path);
    return replaceFile(path, text);
}

Error errorInFile(const QString& path, const Error& error)
{
    const QString remedy = error.remedy.isEmpty() ? tr("Correct the file, or move it away.") : error.remedy;
    return {error.kind, displayText(path.toUtf8()) + ", " + error.cause, remedy};
}

} // namespace scoreline::inline base
