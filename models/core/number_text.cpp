#include "models/core/number_text.h"

#include <QLocale>

namespace scoreline {
namespace {

QString scaledText(double value, double step, const QStringList& suffixes)
{
    qsizetype power = 0;
    while (value >= 999.5 && power + 1 < suffixes.size()) {
        value /= step;
        ++power;
    }
    return QString::number(value, 'f', power > 0 && value < 99.95 ? 1 : 0) + suffixes[power];
}

} // namespace

QString countText(qint64 count)
{
    static const QLocale english(QLocale::English, QLocale::UnitedStates);
    return english.toString(count);
}

QString countText(qint64 count, const QString& one, const QString& many)
{
    return (count == 1 ? one : many).arg(countText(count));
}

QString compactCountText(qint64 count)
{
    return count < 10'000 ? countText(count)
                          : scaledText(static_cast<double>(count), 1000, {"", "k", "M", "G"});
}

QString byteSizeText(qint64 bytes)
{
    return scaledText(static_cast<double>(bytes), 1024, {" B", " KiB", " MiB", " GiB", " TiB"});
}

} // namespace scoreline
