#include "ui/widgets/breakable_text.h"

#include <QHash>
#include <QRegularExpression>

namespace scoreline {

QString breakable(QString text, int run)
{
    static QHash<int, QRegularExpression> longRuns;
    if (!longRuns.contains(run)) {
        const QString pattern = QStringLiteral(R"((?=\S{%1}\S{5})(\S{4,%1}(?<=[:/_])|\S{%1}))").arg(run);
        longRuns.insert(run, QRegularExpression(pattern));
    }
    return text.replace(longRuns[run], QStringLiteral("\\1\u200B"));
}

} // namespace scoreline
