#pragma once

#include "models/keys/import_export/file_row.h"

namespace scoreline::inline keys {

/// Reads scores as people write them. Any one of them can settle the decimal mark for the others.
class ScoreColumn {
public:
    /// For every row, before the first is read.
    void note(const FileRow& row);

    [[nodiscard]] Result<double> read(const FileRow& row, const FileForm& form) const;
    [[nodiscard]] QStringList notes() const;

private:
    [[nodiscard]] Result<QByteArray> plainSpelling(const FileRow& row, const FileForm& form) const;

    bool m_showsPoint = false;
    bool m_showsComma = false;
};

} // namespace scoreline::inline keys
