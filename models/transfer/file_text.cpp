#include "models/transfer/file_text.h"

#include "models/core/number_text.h"
#include "models/transfer/file_row.h"

#include <QFile>
#include <QStringDecoder>

#include <algorithm>

namespace scoreline {
namespace {

constexpr qint64 chunkBytes = 1024LL * 1024;

Result<QByteArray> readBytes(const QString& path, qint64 maxBytes)
{
    QFile file(path);
    QByteArray bytes;
    bool hasMore = file.open(QIODevice::ReadOnly);
    // A pipe has no size, so the limit is checked while reading too.
    while (hasMore) {
        if (std::max<qint64>(file.size(), bytes.size()) > maxBytes) {
            return fail(ErrorKind::BadInput,
                        tr("%1 is larger than the limit of %2.").arg(path, byteSizeText(maxBytes)),
                        tr("Split it, and import the parts."));
        }
        const QByteArray chunk = file.read(chunkBytes);
        bytes += chunk;
        hasMore = !chunk.isEmpty();
    }
    if (file.error() != QFileDevice::NoError || !file.isOpen()) {
        return fail(ErrorKind::BadInput, tr("%1 could not be read: %2.").arg(path, file.errorString()),
                    tr("Check the path and its permissions."));
    }
    return bytes;
}

QStringConverter::Encoding encodingOf(const QByteArray& bytes)
{
    if (const auto marked = QStringConverter::encodingForData(bytes)) {
        return *marked;
    }
    // Unmarked UTF-16 shows in the zero that goes with each ASCII character.
    const qsizetype pairs = std::min<qsizetype>(bytes.size(), 400) / 2;
    qsizetype balance = 0;
    for (qsizetype pair = 0; pair < pairs; ++pair) {
        balance += (bytes[2 * pair + 1] == 0 ? 1 : 0) - (bytes[2 * pair] == 0 ? 1 : 0);
    }
    if (std::abs(balance) * 3 <= pairs) {
        return QStringConverter::Utf8;
    }
    return balance > 0 ? QStringConverter::Utf16LE : QStringConverter::Utf16BE;
}

QByteArray fromWindows1252(const QByteArray& bytes)
{
    // Only 0x80 to 0x9F differ from Latin-1.
    constexpr QStringView high = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
    QString text = QString::fromLatin1(QByteArrayView(bytes));
    for (QChar& character : text) {
        if (character.unicode() >= 0x80 && character.unicode() < 0xA0) {
            character = high[character.unicode() - 0x80];
        }
    }
    return text.toUtf8();
}

/// The first line that is not UTF-8, if others are: no one encoding reads such a file correctly.
std::optional<qint64> strayLine(const QByteArray& bytes)
{
    std::optional<qint64> invalid;
    bool hasUtf8 = false;
    qint64 number = 1;
    for (qsizetype at = 0; at < bytes.size(); ++number) {
        const QByteArrayView line = takeLine(bytes, at);
        if (line.isValidUtf8()) {
            hasUtf8 = hasUtf8 ||
                      std::ranges::any_of(line, [](char byte) { return static_cast<uchar>(byte) > 0x7F; });
        } else if (!invalid) {
            invalid = number;
        }
    }
    return hasUtf8 ? invalid : std::nullopt;
}

Result<QByteArray> decode(const QByteArray& bytes, QStringList& notes)
{
    if (bytes.startsWith("PK\x03\x04") || bytes.startsWith("\xD0\xCF\x11\xE0") ||
        bytes.startsWith("\x1F\x8B")) {
        return fail(ErrorKind::BadInput, tr("The file is a workbook or an archive, not text."),
                    tr("Save it as CSV, or unpack it."));
    }
    if (const QStringConverter::Encoding encoding = encodingOf(bytes); encoding != QStringConverter::Utf8) {
        QStringDecoder decoder(encoding);
        const QString text = decoder(bytes);
        if (decoder.hasError() || bytes.size() % 2 != 0 || !text.isValidUtf16()) {
            return fail(ErrorKind::BadInput, tr("The file starts as UTF-16, but is damaged or cut off."),
                        tr("Save it again as UTF-8."));
        }
        return text.toUtf8();
    }
    if (bytes.isValidUtf8()) {
        return bytes.startsWith("\xEF\xBB\xBF") ? bytes.mid(3) : bytes;
    }
    if (const std::optional<qint64> line = strayLine(bytes)) {
        return refuseLine(*line, tr("This line is not UTF-8, though others are."),
                          tr("Save the whole file as UTF-8, and give binary members in member_hex."));
    }
    notes.append(tr("The file is not UTF-8, and was read as Windows-1252."));
    return fromWindows1252(bytes.startsWith("\xEF\xBB\xBF") ? bytes.mid(3) : bytes);
}

} // namespace

Result<QByteArray> readFileText(const QString& path, qint64 maxBytes, QStringList& notes)
{
    Result<QByteArray> text =
        readBytes(path, maxBytes).and_then([&](const QByteArray& bytes) { return decode(bytes, notes); });
    // Some Windows tools still end a file with Ctrl+Z.
    if (text && text->endsWith('\x1A')) {
        text->chop(1);
    }
    return text;
}

QByteArrayView takeLine(QByteArrayView text, qsizetype& at)
{
    const qsizetype start = at;
    while (at < text.size() && text[at] != '\n' && text[at] != '\r') {
        ++at;
    }
    const QByteArrayView line = text.sliced(start, at - start);
    at = std::min(at + (text.sliced(at).startsWith("\r\n") ? 2 : 1), text.size());
    return line;
}

} // namespace scoreline
