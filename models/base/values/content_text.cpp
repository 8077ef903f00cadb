#include "models/base/values/content_text.h"

#include "models/base/error.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

namespace scoreline::inline base {
namespace {

constexpr qsizetype maxShownBytes = qsizetype{16} * 1024;

/// For display only, so backslashes are not escaped.
QString linesText(const QByteArray& bytes)
{
    return mapped(bytes.split('\n'),
                  [](const QByteArray& line) { return displayText(line).replace("\\\\", "\\"); })
        .join(u'\n');
}

} // namespace

ContentText contentText(const QByteArray& bytes)
{
    const bool isCut = bytes.size() > maxShownBytes;
    if (const std::optional<QByteArray> json =
            isCut || !bytes.isValidUtf8() ? std::nullopt : indentedJson(bytes)) {
        return {QStringLiteral("JSON"), linesText(*json)};
    }
    const QByteArray shown = bytes.left(maxShownBytes);
    const bool isText = !bytes.contains('\0') && bytes.isValidUtf8();
    const QString form = isText ? tr("text") : tr("bytes");
    return {isCut ? tr("%1, first %2 of %3").arg(form, byteSizeText(shown.size()), byteSizeText(bytes.size()))
                  : form,
            isText ? linesText(shown) : displayText(shown)};
}

} // namespace scoreline::inline base
