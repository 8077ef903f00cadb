#include "ui/kit/widgets/breakable_text.h"

#include <QHash>
#include <QRegularExpression>

namespace scoreline::inline kit {

QString breakable(QString text, int run)
{
    static QHash<int, QRegularExpression> longRuns;
    if (!longRuns.contains(run)) {
        const QString pattern = QStringLiteral(R"((?=\S{%1}\S{5})(\S{4,%1}(?<=[:/_])|\S{%1}))").arg(run);
        longRuns.insert(run, QRegularExpression(pattern));
    }
    return withNonBreakingUnits(text.replace(longRuns[run], QStringLiteral("\\1\u200B")));
}

QString withNonBreakingUnits(QString text)
{
    static const QRegularExpression beforeUnit(
        QStringLiteral(R"((?<=\d) (?=(?:[µm]?s|min|h|d|(?:[KMG]i)?B)\b))"));
    return text.replace(beforeUnit, QChar(QChar::Nbsp));
}

} // namespace scoreline::inline kit
