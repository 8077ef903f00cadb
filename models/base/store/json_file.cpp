#include "models/base/store/json_file.h"

#include "models/base/store/locations.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QFile>
#include <QJsonDocument>
#include <QStringDecoder>

namespace scoreline::inline base {
namespace {

QByteArray asUtf8(const QByteArray& bytes)
{
    const auto encoding = QStringConverter::encodingForData(bytes, u'{');
    return encoding ? QString(QStringDecoder(*encoding).decode(bytes)).toUtf8() : bytes;
}

} // namespace

Result<QJsonObject> readJsonFile(const QString& path, int newestFormat)
{
    const QString name = displayText(path.toUtf8());
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail(ErrorKind::BadInput, tr("%1 cannot be read: %2.").arg(name, file.errorString()),
                    tr("Check its name and permissions."));
    }
    const QByteArray bytes = file.read(maxJsonFileBytes + 1);
    if (bytes.size() > maxJsonFileBytes) {
        return fail(ErrorKind::BadInput,
                    tr("%1 is over the limit of %2.").arg(name, byteSizeText(maxJsonFileBytes)),
                    tr("Check that it is the right file."));
    }
    const QByteArray text = asUtf8(bytes);
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    if (problem.error != QJsonParseError::NoError) {
        return errorInFile(path, tr("line %1").arg(text.left(problem.offset - 1).count('\n') + 1),
                           Error(ErrorKind::BadInput,
                                 tr("This is not valid JSON (%1).").arg(problem.errorString()),
                                 tr("JSON is UTF-8, with straight double quotes, no comments and no comma "
                                    "after the last item.")));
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
    return document.object();
}

Result<Done> writeJsonFile(const QString& path, const QJsonObject& content)
{
    makePrivateFolderFor(path);
    return replaceFile(path, QJsonDocument(content).toJson());
}

Result<Done> replaceFile(const QString& path, const QByteArray& content)
{
    OutputFile file(path);
    return file.open().and_then([&](Done) { return file.write(content); }).and_then([&](Done) {
        return file.commit();
    });
}

Failure errorInFile(const QString& path, const QString& place, const Error& fault)
{
    return fail(ErrorKind::BadInput,
                QStringLiteral("%1, %2: %3").arg(displayText(path.toUtf8()), place, fault.cause),
                fault.remedy);
}

} // namespace scoreline::inline base
