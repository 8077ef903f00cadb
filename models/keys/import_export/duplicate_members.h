#pragma once

#include "models/base/store/database.h"

#include <QBitArray>

namespace scoreline::inline keys {

/// Finds a file's duplicate members, in bounded memory. Only names whose hash is not unique go into a table
/// on disk. Blocking, and not thread-safe.
class DuplicateMembers {
public:
    struct Use {
        qint64 line = 0;
        double score = 0;
    };

    /// `fileBytes` is 0 if it is not known.
    explicit DuplicateMembers(qint64 fileBytes);

    /// Call for every row, before the first firstUseOf().
    void note(const QByteArray& name);
    /// Call for every row again, in the same order. Returns `use` itself unless the name occurred earlier.
    Result<Use> firstUseOf(const QByteArray& name, Use use);

private:
    [[nodiscard]] qsizetype bitOf(const QByteArray& name) const;

    QBitArray m_seen;
    QBitArray m_seenAgain;
    Sql m_sql;
};

} // namespace scoreline::inline keys
