#include "models/keys/console/command_splitting.h"

#include <cctype>

namespace scoreline::inline keys {
namespace {

bool isBlank(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// A subset of the whitespace that is skipped between words.
bool endsBareWord(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

bool isHexDigitAt(const QByteArray& text, qsizetype at)
{
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
}

/// From the opening quote at `at` to past the closing one.
Result<QByteArray> readQuoted(const QByteArray& text, qsizetype& at)
{
    const char quote = text[at++];
    QByteArray bytes;
    while (at < text.size() && text[at] != quote) {
        const bool isEscape =
            text[at] == '\\' && at + 1 < text.size() && (quote == '"' || text[at + 1] == '\'');
        bytes += isEscape ? readEscape(text, at) : text[at++];
    }
    if (at == text.size()) {
        return fail(ErrorKind::BadInput, tr("A quote (%1) is never closed.").arg(QLatin1Char(quote)),
                    tr("Close it, or put the whole word in the other kind of quotes."));
    }
    if (++at < text.size() && !isBlank(text[at])) {
        return fail(ErrorKind::BadInput,
                    tr("A closing quote (%1) must end its word.").arg(QLatin1Char(quote)),
                    tr("Put a space after it, or a backslash before it."));
    }
    return bytes;
}

} // namespace

char readEscape(const QByteArray& text, qsizetype& at)
{
    const char letter = text[at + 1];
    at += 2;
    if (letter == 'x' && isHexDigitAt(text, at) && isHexDigitAt(text, at + 1)) {
        at += 2;
        return QByteArray::fromHex(text.mid(at - 2, 2)).front();
    }
    const qsizetype known = QByteArrayView("nrtba").indexOf(letter);
    return known >= 0 ? QByteArrayView("\n\r\t\b\a")[known] : letter;
}

Result<QList<QByteArray>> splitCommandLine(const QString& line)
{
    const QByteArray text = line.toUtf8();
    QList<QByteArray> words;
    for (qsizetype at = 0; at < text.size();) {
        if (isBlank(text[at])) {
            ++at;
            continue;
        }
        QByteArray word("");
        while (at < text.size() && !endsBareWord(text[at])) {
            if (text[at] != '"' && text[at] != '\'') {
                word += text[at++];
                continue;
            }
            const Result<QByteArray> quoted = readQuoted(text, at);
            if (!quoted) {
                return fail(quoted.error());
            }
            word += *quoted;
            break;
        }
        words.append(word);
    }
    return words;
}

} // namespace scoreline::inline keys
