#include "models/base/values/number_text.h"

#include "models/base/error.h"

#include <QLocale>

namespace scoreline::inline base {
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

QString jobsText(qint64 count)
{
    return countText(count, tr("%1 job"), tr("%1 jobs"));
}

QString membersText(qint64 count)
{
    return countText(count, tr("%1 member"), tr("%1 members"));
}

QString rateText(double perSecond)
{
    const bool isSlow = perSecond > 0 && perSecond < 9.95;
    return tr("%1/s").arg(isSlow ? QString::number(perSecond, 'f', 1) : countText(qRound64(perSecond)));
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

} // namespace scoreline::inline base
