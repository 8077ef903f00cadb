#pragma once

#include <QByteArray>

namespace scoreline::inline base {

/// Takes bytes from the front. A read past the end gives nothing, and marks the cursor as failed.
class ByteCursor {
public:
    explicit ByteCursor(QByteArrayView bytes) : m_rest(bytes) {}

    QByteArrayView take(qint64 count)
    {
        if (!require(count >= 0 && count <= m_rest.size())) {
            return {};
        }
        return std::exchange(m_rest, m_rest.sliced(count)).first(count);
    }

    /// Also takes `end`, but does not return it.
    QByteArrayView takeUntil(char end)
    {
        const QByteArrayView text = take(m_rest.indexOf(end));
        take(1);
        return text;
    }

    char takeByte()
    {
        const QByteArrayView byte = take(1);
        return byte.isEmpty() ? '\0' : byte.front();
    }

    /// Up to eight bytes.
    qint64 takeLittleEndian(qint64 size)
    {
        const QByteArrayView bytes = take(size);
        quint64 number = 0;
        for (qsizetype index = bytes.size() - 1; index >= 0; --index) {
            number = number << 8U | static_cast<quint8>(bytes[index]);
        }
        return static_cast<qint64>(number);
    }

    bool expect(QByteArrayView text) { return require(take(text.size()) == text); }

    /// Returns false if this or any earlier condition did not hold.
    bool require(bool condition)
    {
        m_isValid = m_isValid && condition;
        return m_isValid;
    }

    [[nodiscard]] bool isValid() const { return m_isValid; }
    [[nodiscard]] bool isAtEnd() const { return m_rest.isEmpty(); }

private:
    QByteArrayView m_rest;
    bool m_isValid = true;
};

} // namespace scoreline::inline base
