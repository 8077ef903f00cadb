#include "models/base/store/text_encoding.h"

#include "models/base/platform/logging.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QFile>

#include <array>
#include <rapidjson/encodedstream.h>

namespace scoreline::inline base {

QStringConverter::Encoding unicodeEncodingOf(QByteArrayView start)
{
    // In the order of rapidjson::UTFType.
    constexpr std::array encodings{QStringConverter::Utf8, QStringConverter::Utf16LE,
                                   QStringConverter::Utf16BE, QStringConverter::Utf32LE,
                                   QStringConverter::Utf32BE};
    rapidjson::MemoryStream stream(start.data(), static_cast<std::size_t>(start.size()));
    return encodings.at(rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>(stream).GetType());
}

QByteArray fileAsUtf8(const QByteArray& bytes)
{
    QStringDecoder decoder(unicodeEncodingOf(bytes));
    const QString text = decoder(bytes);
    return decoder.hasError() ? bytes : text.toUtf8();
}

Result<QByteArray> readTextFile(const QString& path, qint64 maxBytes)
{
    const QString name = displayText(path.toUtf8());
    qCInfo(storeLog) << "reading" << path;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail(ErrorKind::BadInput, tr("%1 cannot be read: %2.").arg(name, file.errorString()),
                    tr("Check its name and permissions."));
    }
    const QByteArray bytes = file.read(maxBytes + 1);
    if (bytes.size() > maxBytes) {
        return fail(ErrorKind::BadInput, tr("%1 is over the limit of %2.").arg(name, byteSizeText(maxBytes)),
                    tr("Check that it is the right file."));
    }
    return fileAsUtf8(bytes);
}

} // namespace scoreline::inline base
