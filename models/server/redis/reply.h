#pragma once

#include <QByteArray>
#include <QList>

#include <optional>
#include <vector>

namespace scoreline::inline server {

/// One RESP2 value. Reading it as the wrong shape gives an empty value, never a crash.
struct Reply {
    enum class Type { Nil, Integer, Bytes, Error, Array };

    [[nodiscard]] bool isNil() const { return type == Type::Nil; }
    [[nodiscard]] bool isError() const { return type == Type::Error; }
    [[nodiscard]] qsizetype size() const { return static_cast<qsizetype>(items.size()); }
    /// Nil when there is no such item.
    [[nodiscard]] const Reply& at(qsizetype index) const;
    /// The value after `name` in a flat list of names and values, or nil.
    [[nodiscard]] const Reply& field(QByteArrayView name) const;
    [[nodiscard]] std::optional<double> score() const;

    /// The total size of all its strings.
    [[nodiscard]] qint64 byteCount() const;

    Type type = Type::Nil;
    /// Bytes that came as a status line, such as OK, and not as a value.
    bool isStatus = false;
    qint64 integer = 0;
    QByteArray bytes;
    std::vector<Reply> items;
};

struct Member {
    QByteArray name;
    double score = 0;
    bool operator==(const Member&) const = default;
};

/// Reads the reply of a range command that was sent WITHSCORES.
QList<Member> membersOf(const Reply& reply);

} // namespace scoreline::inline server
