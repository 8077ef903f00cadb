#pragma once

#include "models/base/error.h"

#include <QByteArray>

namespace scoreline::inline keys {

/// A key, or one field of a hash.
struct RecordLocation {
    [[nodiscard]] QString text() const;
    bool operator==(const RecordLocation&) const = default;

    QByteArray key;
    std::optional<QByteArray> field;
};

/// Maps a member to its record: `order:*` to `shop:primary:*`.
class RecordMapping {
public:
    /// Each pattern has one `*`, and every other byte is literal. With a `hash`, `record` names a field.
    static Result<RecordMapping> make(const QByteArray& member, const QByteArray& record,
                                      const std::optional<QByteArray>& hash = {});

    /// nullopt if the member does not match the member pattern.
    [[nodiscard]] std::optional<RecordLocation> recordOf(const QByteArray& member) const;

    /// "shop:order:*", or "field order:* of shop:orders"
    [[nodiscard]] QString recordsText() const;
    [[nodiscard]] const QByteArray& memberPattern() const { return m_member; }
    [[nodiscard]] const QByteArray& recordPattern() const { return m_record; }
    [[nodiscard]] const std::optional<QByteArray>& hash() const { return m_hash; }

    bool operator==(const RecordMapping&) const = default;

private:
    RecordMapping() = default;

    QByteArray m_member;
    QByteArray m_record;
    std::optional<QByteArray> m_hash;
};

} // namespace scoreline::inline keys
