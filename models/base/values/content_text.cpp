#include "models/base/values/content_text.h"

#include "models/base/error.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QJsonDocument>

namespace scoreline::inline base {
namespace {

constexpr qsizetype maxShownBytes = qsizetype{16} * 1024;

/// Works on the text, because a parsed document would sort the fields and round large numbers.
QByteArray indented(const QByteArray& json)
{
    QByteArray out;
    qsizetype depth = 0;
    bool inString = false;
    const auto newLine = [&] { out += '\n' + QByteArray(2 * depth, ' '); };
    for (qsizetype at = 0; at < json.size(); ++at) {
        const char byte = json[at];
        if (inString || byte == '"') {
            out += byte;
            if (byte == '\\') {
                out += json[++at];
            }
            inString = inString != (byte == '"');
        } else if (byte == '{' || byte == '[' || byte == ',') {
            out += byte;
            depth += byte == ',' ? 0 : 1;
            newLine();
        } else if (byte == '}' || byte == ']') {
            --depth;
            out = out.trimmed();
            if (!out.endsWith('{') && !out.endsWith('[')) {
                newLine();
            }
            out += byte;
        } else if (byte > ' ') {
            out += byte == ':' ? QByteArray(": ") : QByteArray(1, byte);
        }
    }
    return out;
}

/// For display only, so backslashes are not escaped.
QString linesText(const QByteArray& bytes)
{
    QStringList lines;
    for (const QByteArray& line : bytes.split('\n')) {
        lines.append(displayText(line).replace("\\\\", "\\"));
    }
    return lines.join(u'\n');
}

} // namespace

ContentText contentText(const QByteArray& bytes)
{
    const bool isCut = bytes.size() > maxShownBytes;
    if (!isCut && !QJsonDocument::fromJson(bytes).isNull()) {
        return {QStringLiteral("JSON"), linesText(indented(bytes))};
    }
    const QByteArray shown = bytes.left(maxShownBytes);
    const bool isText = !bytes.contains('\0') && bytes.isValidUtf8();
    const QString form = isText ? tr("text") : tr("bytes");
    return {isCut ? tr("%1, first %2 of %3").arg(form, byteSizeText(shown.size()), byteSizeText(bytes.size()))
                  : form,
            isText ? linesText(shown) : displayText(shown)};
}

} // namespace scoreline::inline base
