#pragma once

#include "models/base/store/database.h"

#include <QBitArray>

namespace scoreline::inline keys {

/// Finds the members that a file gives more than once, in bounded memory. Only names whose hash is not unique
/// go into a table on disk. Blocking, and for one thread.
class RepeatedMembers {
public:
    struct Use {
        qint64 line = 0;
        double score = 0;
    };

    /// `fileBytes` is 0 if it is not known.
    explicit RepeatedMembers(qint64 fileBytes);

    /// For every row, before the first call of firstUseOf().
    void note(const QByteArray& name);
    /// For every row again, in the same order. Gives `use` itself unless the name has come before.
    Result<Use> firstUseOf(const QByteArray& name, Use use);

private:
    [[nodiscard]] qsizetype bitOf(const QByteArray& name) const;

    QBitArray m_seen;
    QBitArray m_seenAgain;
    Sql m_sql;
};

} // namespace scoreline::inline keys
