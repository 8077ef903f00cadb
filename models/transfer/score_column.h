#pragma once

#include "models/transfer/file_row.h"

namespace scoreline {

/// Reads scores as people write them. Any one of them can settle the decimal mark for the others.
class ScoreColumn {
public:
    ScoreColumn(const FileRows& file, const std::stop_token& stop);

    [[nodiscard]] Result<double> read(const FileRow& row) const;
    [[nodiscard]] QStringList notes() const;

private:
    [[nodiscard]] Result<QByteArray> plainSpelling(const FileRow& row) const;

    bool m_pointIsUsual;
    bool m_showsPoint = false;
    bool m_showsComma = false;
};

} // namespace scoreline
