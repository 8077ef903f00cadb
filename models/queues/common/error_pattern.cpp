#include "models/queues/common/error_pattern.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>

// A search masks every failed job's error, so the words are found by hand, and not with regular expressions.

namespace scoreline::queues {
namespace {

constexpr qsizetype maxErrorLineBytes = 1000;
/// Well below that, because where a line is cut depends on the lengths of its variable parts.
constexpr qsizetype maxErrorKeyBytes = 300;
constexpr qsizetype minHexIdLength = 8;
constexpr qsizetype maxErrorCodeLength = 9;
constexpr std::array<std::string_view, 6> masks{"<number>", "<id>",  "<address>",
                                                "<email>",  "<url>", "<time>"};

bool isDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/// The length of a character from the scripts that put no spaces between words, and else 0.
qsizetype wideCharacterLength(char firstByte)
{
    const auto byte = static_cast<quint8>(firstByte);
    return byte < 0xe0 ? 0 : 3 + static_cast<qsizetype>(byte >= 0xf0);
}

bool isLetterOrDigit(char byte)
{
    return isDigit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (static_cast<quint8>(byte) >= 0x80 && wideCharacterLength(byte) == 0);
}

/// The length of the word at the start. Punctuation belongs to it only between letters and digits.
qsizetype wordLength(QByteArrayView text)
{
    qsizetype length = 0;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        if (isLetterOrDigit(byte)) {
            length = at + 1;
        } else if (byte == '/' && text.sliced(length).startsWith("://")) {
            const auto isEnd = [](char each) { return QByteArrayView(" \t\"'()<>,").contains(each); };
            return std::ranges::find_if(text, isEnd) - text.begin();
        } else if (byte != '.' && byte != ':' && byte != '-' && byte != '_' && byte != '@' && byte != '+' &&
                   (byte != ',' || at + 1 == text.size() || !isDigit(text[at + 1]))) {
            break;
        }
    }
    return length;
}

bool isAnyOf(QByteArrayView word, std::initializer_list<const char*> names)
{
    return std::ranges::any_of(
        names, [word](const char* name) { return word.compare(name, Qt::CaseInsensitive) == 0; });
}

/// A 404 and a 503 are different errors, and so are ORA-00001 and ORA-12541.
bool isErrorCode(QByteArrayView word, QByteArrayView previous)
{
    const bool startsMessage =
        previous.isEmpty() || previous.endsWith("Error") || previous.endsWith("Exception");
    if (word.size() == 3 && (word[0] == '4' || word[0] == '5') && std::ranges::all_of(word, isDigit) &&
        (startsMessage || isAnyOf(previous, {"http", "1.0", "1.1", "2", "with", "returned", "responded",
                                             "response", "got", "received", "error"}))) {
        return true;
    }
    if (startsMessage && word.size() <= maxErrorCodeLength && word[0] >= 'A' && word[0] <= 'Z') {
        return std::ranges::none_of(word, [](char byte) { return byte >= 'a'; });
    }
    return (word.size() <= 3 && isAnyOf(previous, {"status", "statuscode", "code", "signal"})) ||
           (word.size() <= 5 && isAnyOf(previous, {"errno", "sqlstate"}));
}

/// Such as Aws::S3::Errors::NoSuchKey.
bool isClassName(QByteArrayView word)
{
    return word.endsWith("Error") || word.endsWith("Exception") ||
           (word[0] >= 'A' && word[0] <= 'Z' && word.contains("::"));
}

bool isVariable(QByteArrayView word, QByteArrayView previous)
{
    if (std::ranges::any_of(word, isDigit)) {
        return !isErrorCode(word, previous) && !isClassName(word);
    }
    const auto isHexLetter = [](char byte) { return byte >= 'a' && byte <= 'f'; };
    return word.contains('@') || word.contains('/') ||
           (word.size() >= minHexIdLength && std::ranges::all_of(word, isHexLetter));
}

qsizetype maskLength(QByteArrayView text)
{
    const auto* const mask =
        std::ranges::find_if(masks, [&](std::string_view each) { return text.startsWith(each); });
    return mask != masks.end() ? std::ssize(*mask) : 0;
}

QByteArray maskFor(QByteArrayView word)
{
    static const QList<std::pair<QRegularExpression, QByteArray>> kinds{
        {QRegularExpression("://"), "<url>"},
        {QRegularExpression(R"(@.+\.)"), "<email>"},
        {QRegularExpression(R"(^\d{4}-\d\d-\d\d|^\d\d:\d\d:\d\d)"), "<time>"},
        {QRegularExpression(R"(^\d+\.\d+\.\d+\.\d+|\..*:\d+$|^[\da-f]*:[\da-f]*:[\da-f:]+$)"), "<address>"},
        {QRegularExpression(R"(^[\d.,]+[a-zA-Z]{0,2}$)"), "<number>"}};
    const QString text = QString::fromUtf8(word);
    const auto kind =
        std::ranges::find_if(kinds, [&](const auto& each) { return text.contains(each.first); });
    return kind != kinds.end() ? kind->second : "<id>";
}

} // namespace

QByteArray errorLineOf(QByteArrayView error)
{
    error = error.trimmed();
    error.truncate(std::min(error.size(), maxErrorLineBytes));
    const qsizetype lineEnd = error.indexOf('\n');
    const QByteArrayView line = error.first(lineEnd < 0 ? error.size() : lineEnd).trimmed();
    return line.endsWith('[') || line.endsWith('{') ? error.toByteArray().simplified() : line.toByteArray();
}

ErrorPattern::ErrorPattern(QByteArrayView error) : m_line(errorLineOf(error))
{
    m_key.reserve(m_line.size());
    QByteArrayView previous;
    for (qsizetype at = 0; at < m_line.size();) {
        const QByteArrayView rest = QByteArrayView(m_line).sliced(at);
        const qsizetype masked = rest.front() == '<' ? maskLength(rest) : 0;
        const qsizetype length = isLetterOrDigit(rest.front()) ? wordLength(rest) : masked;
        const QByteArrayView word =
            rest.first(std::clamp<qsizetype>(length + wideCharacterLength(rest.front()), 1, rest.size()));
        if (masked > 0 || (length > 0 && isVariable(word, previous))) {
            m_parts.append({at, length});
            m_key += '\0';
        } else {
            m_key += word;
        }
        m_hasMask = m_hasMask || masked > 0;
        previous = length > 0 ? word : previous;
        at += word.size();
    }
    m_key.truncate(maxErrorKeyBytes);
}

void ErrorPattern::merge(const ErrorPattern& other)
{
    for (qsizetype index = 0; index < m_parts.size(); ++index) {
        Part& part = m_parts[index];
        part.varies = part.varies || index >= other.m_parts.size() || other.m_parts[index].varies ||
                      textOf(part) != other.textOf(other.m_parts[index]);
    }
}

QByteArray ErrorPattern::text() const
{
    QByteArray text = m_line;
    for (const Part& part : QList<Part>(m_parts.crbegin(), m_parts.crend())) {
        if (part.varies) {
            text.replace(part.start, part.length, maskFor(textOf(part)));
        }
    }
    return text;
}

} // namespace scoreline::queues
