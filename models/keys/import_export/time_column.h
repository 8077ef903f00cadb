#pragma once

#include "models/base/values/score_codec.h"
#include "models/base/values/written_time.h"
#include "models/keys/import_export/file_row.h"

namespace scoreline::inline keys {

/// Turns written times into scores. Any one of them can determine the order of day and month for the others.
class TimeColumn {
public:
    explicit TimeColumn(ScoreCodec codec) : m_codec(codec) {}

    /// Call for every row, before the first read().
    void note(const FileRow& row);

    [[nodiscard]] Result<double> read(const FileRow& row) const;
    [[nodiscard]] QStringList notes() const;

private:
    [[nodiscard]] Result<QDate> dateOf(const FileRow& row, const WrittenTime& written) const;

    ScoreCodec m_codec;
    bool m_showsDayFirst = false;
    bool m_showsMonthFirst = false;
    bool m_needsOrder = false;
    bool m_hasLocalTime = false;
    bool m_hasShortYear = false;
};

} // namespace scoreline::inline keys
