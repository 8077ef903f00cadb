#pragma once

#include "models/keys/import_export/file_row.h"

namespace scoreline::inline keys {

/// Parses scores as people write them. Any one of them can determine the decimal separator for the others.
class ScoreColumn {
public:
    /// Call for every row, before the first read().
    void note(const FileRow& row);

    [[nodiscard]] Result<double> read(const FileRow& row, const FileTraits& form) const;
    [[nodiscard]] QStringList notes() const;

private:
    [[nodiscard]] Result<QByteArray> plainSpelling(const FileRow& row, const FileTraits& form) const;

    bool m_showsPoint = false;
    bool m_showsComma = false;
};

} // namespace scoreline::inline keys
