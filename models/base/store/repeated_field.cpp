#include "models/base/store/repeated_field.h"

#include "models/base/store/json_file.h"
#include "models/base/values/bytes.h"

#include <QFile>
#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStringDecoder>

namespace scoreline::inline base {
namespace {

/// The string that starts at `at`, with its quotes. `at` moves to the closing one.
QStringView takeString(QStringView json, qsizetype& at)
{
    const qsizetype start = at++;
    while (at < json.size() && json[at] != u'"') {
        at += json[at] == u'\\' ? 2 : 1;
    }
    return json.mid(start, at - start + 1);
}

QString unquoted(QStringView string)
{
    return QJsonDocument::fromJson('[' + string.toUtf8() + ']').array().at(0).toString();
}

} // namespace

std::optional<RepeatedField> findRepeatedField(QStringView json, qsizetype maxDepth)
{
    QList<QHash<QString, qint64>> openObjects;
    QStringView lastString;
    qint64 line = 1;
    for (qsizetype at = 0; at < json.size(); ++at) {
        const QChar sign = json[at];
        if (sign == u'"') {
            lastString = takeString(json, at);
        } else if (sign == u'\n' || (sign == u'\r' && !json.mid(at + 1).startsWith(u'\n'))) {
            ++line;
        } else if (sign == u'{') {
            openObjects.emplaceBack();
        } else if (sign == u'}' && !openObjects.isEmpty()) {
            openObjects.removeLast();
        } else if (sign == u':' && !openObjects.isEmpty() && openObjects.size() <= maxDepth) {
            const QString name = unquoted(lastString);
            if (const qint64 firstLine = std::exchange(openObjects.last()[name], line); firstLine > 0) {
                return RepeatedField{name, firstLine, line};
            }
        }
    }
    return std::nullopt;
}

Result<Done> refuseRepeatedFields(const QString& path)
{
    QFile file(path);
    const QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.read(maxJsonFileBytes) : QByteArray();
    QStringDecoder decoder(QStringConverter::encodingForData(bytes, u'{').value_or(QStringConverter::Utf8));
    const std::optional<RepeatedField> repeated =
        findRepeatedField(QString(decoder.decode(bytes)), std::numeric_limits<qsizetype>::max());
    if (!repeated) {
        return Done{};
    }
    const QString cause =
        tr("\"%1\" is given twice, first on line %2.")
            .arg(previewText(repeated->name.toUtf8()), QString::number(repeated->firstLine));
    return errorInFile(path, tr("line %1").arg(repeated->line),
                       Error(ErrorKind::BadInput, cause, tr("Remove the one that is wrong.")));
}

} // namespace scoreline::inline base
