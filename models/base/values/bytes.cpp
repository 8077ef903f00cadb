#include "models/base/values/bytes.h"

#include "models/base/values/number_text.h"

#include <QList>
#include <QRandomGenerator>

#include <algorithm>
#include <cctype>

namespace scoreline::inline base {
namespace {

QString hexEscape(char byte)
{
    return "\\x" + QString::fromLatin1(QByteArray(1, byte).toHex());
}

bool isHexDigit(char byte)
{
    return std::isxdigit(static_cast<unsigned char>(byte)) != 0;
}

/// The printable character that starts at `at`, or an empty string.
QString readableCharacter(const QByteArray& bytes, qsizetype at)
{
    const auto lead = static_cast<unsigned char>(bytes[at]);
    const qsizetype length = 1 + (lead >= 0xC0 ? 1 : 0) + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
    const QByteArray encoded = bytes.mid(at, length);
    QString text = QString::fromUtf8(encoded.constData(), encoded.size());
    const QList<uint> points = text.toUcs4();
    if (points.size() != 1 || text.toUtf8() != encoded) {
        return {};
    }
    const auto point = static_cast<char32_t>(points.first());
    return QChar::isPrint(point) && !QChar::isSpace(point) ? text : QString();
}

} // namespace

QString displayText(const QByteArray& bytes)
{
    QString text;
    text.reserve(bytes.size());
    for (qsizetype at = 0; at < bytes.size();) {
        const char byte = bytes[at];
        if (byte == '\\') {
            text += u"\\\\";
            ++at;
        } else if (byte >= ' ' && byte <= '~') {
            text += QLatin1Char(byte);
            ++at;
        } else if (const QString character = readableCharacter(bytes, at); !character.isEmpty()) {
            text += character;
            at += character.toUtf8().size();
        } else {
            text += hexEscape(byte);
            ++at;
        }
    }
    return text;
}

QString previewText(const QByteArray& bytes, qsizetype maxBytes)
{
    if (bytes.size() <= maxBytes) {
        return displayText(bytes);
    }
    qsizetype cut = maxBytes;
    while (cut > 0 && cut > maxBytes - 3 && (static_cast<unsigned char>(bytes[cut]) & 0xC0U) == 0x80U) {
        --cut;
    }
    return QStringLiteral("%1… (%2)").arg(displayText(bytes.left(cut)), byteSizeText(bytes.size()));
}

QByteArray unescapeBytes(const QByteArray& typed)
{
    QByteArray bytes;
    for (qsizetype at = 0; at < typed.size(); ++at) {
        const QByteArrayView rest = QByteArrayView(typed).sliced(at);
        if (rest.startsWith("\\x") && rest.size() >= 4 && isHexDigit(rest[2]) && isHexDigit(rest[3])) {
            bytes += QByteArray::fromHex(rest.sliced(2, 2).toByteArray());
            at += 3;
        } else {
            bytes += typed[at];
            at += rest.startsWith("\\\\") ? 1 : 0;
        }
    }
    return bytes;
}

QString quotedArgument(const QByteArray& bytes)
{
    const auto isBare = [](char byte) {
        return byte > ' ' && byte <= '~' && byte != '"' && byte != '\'' && byte != '\\';
    };
    if (!bytes.isEmpty() && std::ranges::all_of(bytes, isBare)) {
        return QString::fromLatin1(bytes);
    }
    return u'"' + displayText(bytes).replace(u'"', "\\\"") + u'"';
}

QByteArray randomHex(int byteCount)
{
    QByteArray bytes(byteCount, '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(QRandomGenerator::system()->bounded(256));
    }
    return bytes.toHex();
}

} // namespace scoreline::inline base
