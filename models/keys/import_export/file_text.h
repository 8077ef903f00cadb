#pragma once

#include "models/base/error.h"

#include <QFile>
#include <QStringDecoder>

#include <stop_token>

namespace scoreline::inline keys {

/// Reads a file in chunks and converts it to UTF-8 without a byte order mark. After a failure it behaves as
/// at the end of the file.
class FileText {
public:
    FileText(const QString& path, std::stop_token stop);
    /// Text that has been read already.
    explicit FileText(QByteArrayView text);

    /// What comes next: at least `least` bytes, unless the text ends before. Valid until the next call.
    QByteArrayView ahead(qsizetype least = 1)
    {
        while (m_text.size() - m_at < least && !m_hasEnded) {
            readMore();
        }
        return QByteArrayView(m_text).sliced(m_at);
    }
    /// At most as many as ahead() returned.
    void skip(qsizetype bytes) { m_at += bytes; }
    /// LF, CRLF or CR, if one comes next.
    void skipLineEnd();
    /// Adds what precedes the first of these bytes to `text`, and stops once that exceeds `maximum` bytes.
    void appendUntil(const char* ends, QByteArray& text, qint64 maximum);

    [[nodiscard]] const std::optional<Error>& failure() const { return m_failure; }
    [[nodiscard]] bool isWindows1252() const { return m_firstLineNotUtf8.has_value(); }
    /// Known once the whole file has been read.
    [[nodiscard]] QString encodingName() const;
    /// 0 for a pipe.
    [[nodiscard]] qint64 fileSize() const { return m_file.size(); }

private:
    void readMore();
    Result<QByteArray> readChunk();
    Result<Done> chooseEncoding(const QByteArray& start);
    Result<Done> appendLines(QByteArrayView lines);

    QFile m_file;
    std::stop_token m_stop;
    /// Only for UTF-16 and UTF-32.
    std::optional<QStringDecoder> m_decoder;
    QString m_halfCharacter;
    qint64 m_bytesRead = 0;
    /// The end of the last chunk, which may be part of a character or of a line end.
    QByteArray m_heldBack;
    qint64 m_line = 1;
    bool m_hasUtf8 = false;
    std::optional<qint64> m_firstLineNotUtf8;

    QByteArray m_text;
    qsizetype m_at = 0;
    bool m_hasEnded = false;
    std::optional<Error> m_failure;
};

/// The line that starts at `at`, which moves past its end: LF, CRLF or CR.
QByteArrayView takeLine(QByteArrayView text, qsizetype& at);

} // namespace scoreline::inline keys
