#include "models/base/decoding/content_text.h"

#include "models/base/decoding/decoding.h"
#include "models/base/error.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

namespace scoreline::inline base {
namespace {

constexpr qsizetype maxShownBytes = qsizetype{16} * 1024;
constexpr qsizetype bytesPerHexLine = 8;

/// Each line ends with its bytes as characters.
QString hexText(const QByteArray& bytes)
{
    QByteArrayList lines;
    for (qsizetype start = 0; start < bytes.size(); start += bytesPerHexLine) {
        QByteArray line = bytes.mid(start, bytesPerHexLine);
        const QByteArray hex = line.toHex(' ').leftJustified(3 * bytesPerHexLine);
        std::ranges::replace_if(
            line, [](char byte) { return byte < ' ' || byte > '~'; }, '.');
        lines.append(hex + line);
    }
    return QString::fromLatin1(lines.join('\n'));
}

QString textOrHex(const QByteArray& bytes)
{
    return isReadableText(bytes) ? linesText(bytes.left(maxShownBytes)) : hexText(bytes.left(maxShownBytes));
}

} // namespace

ContentText contentText(const QByteArray& bytes)
{
    const Decoded decoded = decode(bytes);
    const bool isJson = decoded.form == Decoded::Form::Json;
    // Indentation can multiply the size.
    const bool isIndented = isJson && decoded.content.size() <= 16 * maxShownBytes;
    const QByteArray whole =
        isIndented ? indentedJson(decoded.content).value_or(decoded.content) : decoded.content;
    const QString form = decoded.formatText();
    return {whole.size() > maxShownBytes
                ? tr("%1, first %2 of %3").arg(form, byteSizeText(maxShownBytes), byteSizeText(whole.size()))
                : form,
            textOrHex(whole), decoded.wasEncoded() ? textOrHex(bytes) : QString(), decoded.refusal};
}

QString linesText(const QByteArray& bytes)
{
    return mapped(bytes.split('\n'),
                  [](const QByteArray& line) { return displayText(line).replace("\\\\", "\\"); })
        .join(u'\n');
}

} // namespace scoreline::inline base
