#pragma once

#include "models/base/store/json_file.h"
#include "models/keys/patterns/pattern.h"

#include <QMap>

namespace scoreline::health {

enum class Figure {
    MaxMembers,    ///< Members. The key's Pattern may give it too.
    InsertRate,    ///< Members a second.
    CleanupEvery,  ///< Seconds.
    LargestDelete, ///< Members that one run of cleanup may remove.
    LargestReply,  ///< Bytes.
};

QList<Figure> allFigures();
/// The name in files and JSON: insert_rate.
QString figureName(Figure figure);
/// "Insert rate"
QString figureTitle(Figure figure);
/// Something that parseFigure() accepts.
QString figureExample(Figure figure);

/// 200,000 or 50/s, 3000/h or 5m or 64KiB. Always above zero.
Result<double> parseFigure(Figure figure, const QString& text);
/// The exact value, as parseFigure() reads it back.
QString figureEntry(Figure figure, double value);
/// The rounded value, for reading.
QString figureText(Figure figure, double value);
/// 12/s, 30/min, 4/h or 2/d, whichever shows the rate best. The sign is dropped.
QString flowText(double perSecond);
/// Seconds as a duration, at most 100 years.
Duration durationOf(double seconds);

/// The figures that were planned.
using Plan = QMap<Figure, double>;

struct GlobPlan {
    bool operator==(const GlobPlan&) const = default;

    QByteArray glob;
    Plan plan;
};

/// Takes each figure from the first matching plan that has it. A maximum in the key's pattern overrides them.
Plan planFor(const QByteArray& key, const Pattern& pattern, const QList<GlobPlan>& plans);

/// Sets or clears a figure. A new glob is inserted before shorter ones, which are assumed to be broader.
void setFigure(QList<GlobPlan>& plans, const QByteArray& glob, Figure figure, std::optional<double> value);

extern const JsonFormat<QList<GlobPlan>> planFormat;

} // namespace scoreline::health
