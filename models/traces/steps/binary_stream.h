#pragma once

// For temporary files that only this process reads. QDataStream takes five times as long, which a million
// steps make felt. Both classes have the same calls, so that one function can list a structure's fields.

#include "models/base/decoding/byte_cursor.h"

#include <QList>

#include <cstring>
#include <optional>
#include <string>

namespace scoreline::traces {

class BinaryWriter {
public:
    template <typename... Numbers>
    void numbers(const Numbers&... values)
    {
        (m_bytes.append(static_cast<const char*>(static_cast<const void*>(&values)), sizeof(values)), ...);
    }

    void bytes(const QByteArray& value)
    {
        numbers(static_cast<qint32>(value.size()));
        m_bytes.append(value.constData(), static_cast<std::size_t>(value.size()));
    }

    template <typename T, typename Each>
    void optional(const std::optional<T>& value, Each each)
    {
        numbers(value.has_value());
        if (value) {
            each(*value);
        }
    }

    template <typename T, typename Each>
    void list(const QList<T>& items, Each each)
    {
        numbers(static_cast<qint32>(items.size()));
        std::for_each(items.begin(), items.end(), each);
    }

    [[nodiscard]] qint64 size() const { return std::ssize(m_bytes); }

    QByteArray take()
    {
        QByteArray all = QByteArray::fromStdString(m_bytes);
        m_bytes.clear();
        return all;
    }

private:
    std::string m_bytes;
};

class BinaryReader {
public:
    /// The bytes must outlive the reader.
    explicit BinaryReader(const QByteArray& bytes) : m_cursor(bytes) {}

    template <typename... Numbers>
    void numbers(Numbers&... values)
    {
        (copy(m_cursor.take(sizeof(values)), &values), ...);
    }

    void bytes(QByteArray& value) { value = m_cursor.take(length()).toByteArray(); }

    template <typename T, typename Each>
    void optional(std::optional<T>& value, Each each)
    {
        if (m_cursor.takeByte() != 0) {
            each(value.emplace());
        }
    }

    template <typename T, typename Each>
    void list(QList<T>& items, Each each)
    {
        items.resize(length());
        std::for_each(items.begin(), items.end(), each);
    }

    [[nodiscard]] bool isAtEnd() const { return m_cursor.isAtEnd() || !m_cursor.isValid(); }

private:
    static void copy(QByteArrayView from, void* to)
    {
        if (!from.isEmpty()) {
            std::memcpy(to, from.data(), static_cast<std::size_t>(from.size()));
        }
    }

    qint32 length()
    {
        qint32 count = 0;
        numbers(count);
        return count;
    }

    ByteCursor m_cursor;
};

} // namespace scoreline::traces
