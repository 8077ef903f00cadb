#include "models/training/labs/lab_markup.h"

#include "models/base/common.h"
#include "models/base/values/bytes.h"

#include <QRegularExpression>

namespace scoreline::training {

QList<MarkupRun> parseMarkup(const QString& text)
{
    static const QRegularExpression span(
        R"(`([^`]*)`|\*\*(\S(?:.*?\S)??)\*\*|\[([^\[\]]+)\]\((https?://[^\s()]+)\))");
    QList<MarkupRun> runs;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : span.globalMatch(text)) {
        runs.append({text.mid(done, match.capturedStart() - done)});
        done = match.capturedEnd();
        if (match.capturedStart(1) >= 0) {
            runs.append({.text = match.captured(1), .isCode = true});
            continue;
        }
        const bool isBold = match.capturedStart(2) >= 0;
        bool isCode = false;
        for (const QString& part : match.captured(isBold ? 2 : 3).split(u'`')) {
            runs.append({part, std::exchange(isCode, !isCode), isBold, match.captured(4)});
        }
    }
    runs.append({text.mid(done)});
    runs.removeIf([](const MarkupRun& run) { return run.text.isEmpty(); });
    return runs;
}

QString withoutMarkup(QString text)
{
    return text.replace(u'`', R"(\x60)").replace("**", R"(\x2a\x2a)").replace("](", R"(]\x28)");
}

QString valueMarkup(const QByteArray& value)
{
    return value.isEmpty() ? tr("nothing") : u'`' + withoutMarkup(previewText(value, 200)) + u'`';
}

} // namespace scoreline::training
