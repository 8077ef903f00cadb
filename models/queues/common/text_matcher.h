#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::queues {

/// Finds a text as a substring, in any letter case. It may be used on any thread.
class TextMatcher {
public:
    enum class Verdict { Absent, Present, TooLargeToDecode };

    explicit TextMatcher(const QByteArray& text);

    [[nodiscard]] bool isEmpty() const { return m_lower.isEmpty(); }
    [[nodiscard]] bool isIn(QByteArrayView bytes) const { return indexIn(bytes, m_lower) >= 0; }
    /// Looks at the payload as it is stored, and then decoded.
    [[nodiscard]] Verdict findInPayload(const QByteArray& stored) const;
    /// False only if the text is certainly in no part of this JSON, however that is decoded.
    [[nodiscard]] bool mayBeIn(const QByteArray& json) const;
    /// The decoded payload, cut down to the part around the text.
    [[nodiscard]] QByteArray excerptOf(const QByteArray& stored) const;

private:
    [[nodiscard]] qsizetype indexIn(QByteArrayView bytes, const QByteArray& lower) const;
    [[nodiscard]] qsizetype indexInDecoded(const QByteArray& content) const;

    QByteArray m_lower;
    /// As it appears inside a JSON string.
    QByteArray m_escaped;
    /// With the spaces of `"a": 1` removed, as in decoded JSON.
    QByteArray m_compact;
    bool m_isUnicode;
};

} // namespace scoreline::queues
