#include "models/base/store/text_encoding.h"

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

} // namespace scoreline::inline base
