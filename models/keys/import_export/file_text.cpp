#include "models/keys/import_export/file_text.h"

#include "models/base/store/text_encoding.h"
#include "models/keys/import_export/file_row.h"

#include <algorithm>
#include <cstring>

namespace scoreline::inline keys {
namespace {

constexpr qint64 chunkBytes = 256LL * 1024;

/// For valid UTF-8.
bool isAscii(QByteArrayView bytes)
{
    return QString::fromUtf8(bytes).size() == bytes.size();
}

qint64 lineEndsIn(QByteArrayView text)
{
    return text.count('\n') + text.count('\r') - text.count("\r\n");
}

/// Where a chunk can be cut: after its last line, or else before its last character.
qsizetype safeEndOf(const QByteArray& chunk)
{
    if (const qsizetype lineFeed = chunk.lastIndexOf('\n'); lineFeed >= 0 || chunk.isEmpty()) {
        return lineFeed + 1;
    }
    constexpr qsizetype maxCharacterBytes = 4;
    qsizetype end = chunk.size() - 1;
    while (end > 0 && end > chunk.size() - maxCharacterBytes &&
           (static_cast<uchar>(chunk[end]) & 0xC0U) == 0x80U) {
        --end;
    }
    return end;
}

} // namespace

FileText::FileText(const QString& path, std::stop_token stop) : m_file(path), m_stop(std::move(stop))
{
    m_file.open(QIODevice::ReadOnly);
}

FileText::FileText(QByteArrayView text) : m_text(text.toByteArray()), m_hasEnded(true) {}

void FileText::skipLineEnd()
{
    if (ahead().startsWith('\r')) {
        skip(1);
    }
    if (ahead().startsWith('\n')) {
        skip(1);
    }
}

void FileText::appendUntil(const char* ends, QByteArray& text, qint64 maximum)
{
    for (QByteArrayView piece = ahead(); !piece.isEmpty() && text.size() <= maximum; piece = ahead()) {
        // This also stops at a zero byte: one of the text's own, or the one that follows every QByteArray.
        auto length = static_cast<qsizetype>(std::strcspn(piece.data(), ends));
        while (length < piece.size() && piece[length] == 0) {
            length += 1 + static_cast<qsizetype>(std::strcspn(piece.data() + length + 1, ends));
        }
        text.append(piece.first(length));
        skip(length);
        if (length < piece.size()) {
            return;
        }
    }
}

void FileText::readMore()
{
    m_text.remove(0, std::exchange(m_at, 0));
    const Result<Done> outcome = readChunk().and_then([this](const QByteArray& chunk) {
        QByteArray bytes = m_heldBack + chunk;
        // Some Windows tools still end a file with Ctrl+Z.
        if (m_hasEnded && bytes.endsWith('\x1A')) {
            bytes.chop(1);
        }
        const qsizetype end = m_hasEnded ? bytes.size() : safeEndOf(bytes);
        m_heldBack = bytes.sliced(end);
        return appendLines(QByteArrayView(bytes).first(end));
    });
    if (!outcome) {
        m_failure = outcome.error();
        m_hasEnded = true;
        m_text.clear();
    }
}

/// As UTF-8 or Windows-1252.
Result<QByteArray> FileText::readChunk()
{
    if (m_stop.stop_requested()) {
        return readingStopped();
    }
    const QByteArray bytes = m_file.isOpen() ? m_file.read(chunkBytes) : QByteArray();
    if (m_file.error() != QFileDevice::NoError || !m_file.isOpen()) {
        return fail(ErrorKind::BadInput,
                    tr("%1 could not be read: %2.").arg(m_file.fileName(), m_file.errorString()),
                    tr("Check the path and its permissions."));
    }
    const bool isFirst = m_bytesRead == 0;
    m_bytesRead += bytes.size();
    m_hasEnded = bytes.isEmpty();
    if (const Result<Done> chosen = isFirst ? chooseEncoding(bytes) : Done{}; !chosen) {
        return fail(chosen.error());
    }
    if (!m_decoder) {
        return isFirst && bytes.startsWith("\xEF\xBB\xBF") ? bytes.mid(3) : bytes;
    }
    QString text = std::exchange(m_halfCharacter, {}) + QString((*m_decoder)(bytes));
    if (!m_hasEnded && !text.isEmpty() && text.back().isHighSurrogate()) {
        m_halfCharacter = text.back();
        text.chop(1);
    }
    if (m_decoder->hasError() || !text.isValidUtf16() || (m_hasEnded && m_bytesRead % 2 != 0)) {
        return fail(ErrorKind::BadInput,
                    tr("The file starts as %1, but is damaged or cut off.").arg(encodingName()),
                    tr("Save it again as UTF-8."));
    }
    return text.toUtf8();
}

Result<Done> FileText::chooseEncoding(const QByteArray& start)
{
    if (start.startsWith("PK\x03\x04") || start.startsWith("\xD0\xCF\x11\xE0") ||
        start.startsWith("\x1F\x8B")) {
        return fail(ErrorKind::BadInput, tr("The file is a workbook or an archive, not text."),
                    tr("Save it as CSV, or extract it."));
    }
    if (const QStringConverter::Encoding encoding = unicodeEncodingOf(start);
        encoding != QStringConverter::Utf8) {
        m_decoder.emplace(encoding);
    }
    return Done{};
}

/// Rejects a file in which only some lines are UTF-8, because no single encoding reads it correctly.
Result<Done> FileText::appendLines(QByteArrayView lines)
{
    const qint64 firstLine = std::exchange(m_line, m_line + lineEndsIn(lines));
    if (!m_firstLineNotUtf8 && lines.isValidUtf8()) {
        m_hasUtf8 = m_hasUtf8 || !isAscii(lines);
        m_text.append(lines);
        return Done{};
    }
    for (qsizetype at = 0, number = firstLine; at < lines.size(); ++number) {
        if (const QByteArrayView line = takeLine(lines, at); line.isValidUtf8()) {
            m_hasUtf8 = m_hasUtf8 || !isAscii(line);
        } else {
            m_firstLineNotUtf8 = m_firstLineNotUtf8.value_or(number);
        }
    }
    QStringDecoder windows("windows-1252");
    if (m_hasUtf8 || !windows.isValid()) {
        return lineError(m_firstLineNotUtf8.value_or(firstLine),
                         m_hasUtf8 ? tr("This line is not UTF-8, though others are.")
                                   : tr("This line is not UTF-8."),
                         tr("Save the whole file as UTF-8, and give binary members in member_hex."));
    }
    m_text.append(QString(windows(lines)).toUtf8());
    return Done{};
}

QString FileText::encodingName() const
{
    return m_decoder ? m_decoder->name() : (isWindows1252() ? "Windows-1252" : "UTF-8");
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

} // namespace scoreline::inline keys
