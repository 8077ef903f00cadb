#include "models/queues/common/text_matcher.h"

#include "models/base/decoding/decoding.h"
#include "models/base/values/raw_json.h"

#include <QVarLengthArray>

#include <algorithm>

namespace scoreline::queues {
namespace {

constexpr qsizetype excerptBytes = 200;
constexpr qsizetype bytesBeforeMatch = 10;

bool isContinuationByte(char byte)
{
    return static_cast<quint8>(byte) / 64 == 2;
}

} // namespace

TextMatcher::TextMatcher(const QByteArray& text)
    : m_lower(text.toLower()), m_escaped(quotedJson(m_lower).sliced(1).chopped(1)),
      m_compact(QByteArray(m_lower).replace("\": ", "\":").replace(", \"", ",\"")),
      m_isUnicode(text.isValidUtf8() && QString::fromUtf8(text).size() != text.size())
{
}

qsizetype TextMatcher::indexIn(QByteArrayView bytes, const QByteArray& lower) const
{
    if (m_isUnicode) {
        const QString text = QString::fromUtf8(bytes);
        const qsizetype index = text.indexOf(QString::fromUtf8(lower), 0, Qt::CaseInsensitive);
        return index < 0 ? index : std::min(QStringView(text).first(index).toUtf8().size(), bytes.size());
    }
    // Qt's own search without case converts both sides to UTF-16 first.
    QVarLengthArray<char, 1024> folded(bytes.size());
    std::ranges::transform(bytes, folded.begin(), [](char byte) {
        return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
    });
    const std::size_t index =
        std::string_view(folded.begin(), folded.end()).find({lower.begin(), lower.end()});
    return index == std::string_view::npos ? -1 : static_cast<qsizetype>(index);
}

qsizetype TextMatcher::indexInDecoded(const QByteArray& content) const
{
    const qsizetype index = indexIn(content, m_compact);
    return index >= 0 || m_escaped == m_compact ? index : indexIn(content, m_escaped);
}

TextMatcher::Verdict TextMatcher::findInPayload(const QByteArray& stored) const
{
    if (isIn(stored)) {
        return Verdict::Present;
    }
    if (m_escaped == m_lower && !mayBeEncoded(stored)) {
        return Verdict::Absent;
    }
    const Decoded decoded = decode(stored);
    if (indexInDecoded(decoded.content) >= 0) {
        return Verdict::Present;
    }
    return decoded.refusal.isEmpty() ? Verdict::Absent : Verdict::TooLargeToDecode;
}

bool TextMatcher::mayBeIn(const QByteArray& json) const
{
    return m_escaped != m_lower || isIn(json) || mayBeEncoded(json);
}

QByteArray TextMatcher::excerptOf(const QByteArray& stored) const
{
    const QByteArray content = mayBeEncoded(stored) ? decode(stored).content : stored;
    const qsizetype match = isEmpty() ? 0 : indexInDecoded(content);
    qsizetype start = match > bytesBeforeMatch + 4 ? match - bytesBeforeMatch : 0;
    qsizetype end = std::min(start + excerptBytes, content.size());
    while (start > 0 && isContinuationByte(content[start])) {
        --start;
    }
    while (end > start && end < content.size() && isContinuationByte(content[end])) {
        --end;
    }
    return (start > 0 ? "…" : "") + content.sliced(start, std::min(end - start, 2 * excerptBytes)) +
           (end < content.size() ? "…" : "");
}

} // namespace scoreline::queues
