#include "ui/kit/widgets/breakable_text.h"

#include <QApplication>
#include <QClipboard>
#include <QHash>
#include <QLabel>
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

void keepCopiedTextPlain(QObject* owner)
{
    QClipboard* clipboard = QApplication::clipboard();
    QObject::connect(
        clipboard, &QClipboard::changed, owner,
        [clipboard](QClipboard::Mode mode) {
            const auto* label = qobject_cast<QLabel*>(QApplication::focusWidget());
            const QString copied =
                label != nullptr && label->hasSelectedText() ? clipboard->text(mode) : QString();
            if (const QString plain = QString(copied).remove(u'\u200B').replace(QChar::Nbsp, u' ');
                plain != copied) {
                clipboard->setText(plain, mode);
            }
        },
        Qt::QueuedConnection);
}

} // namespace scoreline::inline kit
