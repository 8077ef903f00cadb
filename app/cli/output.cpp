#include "app/cli/output.h"

#include "app/options/exit_status.h"
#include "models/base/values/time_text.h"

namespace scoreline::app {

void putBytes(QJsonObject& object, const QString& name, const std::optional<QByteArray>& bytes)
{
    object[name] = bytes ? QJsonValue(QString::fromUtf8(QByteArrayView(*bytes))) : QJsonValue();
    object[name + "_hex"] = bytes ? QJsonValue(QString::fromLatin1(bytes->toHex())) : QJsonValue();
}

QJsonValue scoreJson(double score)
{
    return QString::fromLatin1(scoreText(score));
}

QJsonValue timeJson(std::optional<Instant> time)
{
    return time ? QJsonValue(isoText(*time)) : QJsonValue();
}

QString timeCell(const KeyFacts& facts, double score)
{
    const std::optional<Instant> time = facts.timeOf(score);
    return time ? isoText(*time) : QStringLiteral("-");
}

QString tableText(const QStringList& headings, const QList<QStringList>& rows)
{
    QList<QStringList> lines = rows;
    lines.prepend(QStringList(headings).replaceInStrings(">", ""));
    QList<qsizetype> widths(headings.size());
    for (const QStringList& line : lines) {
        for (qsizetype column = 0; column < line.size(); ++column) {
            widths[column] = std::max(widths[column], line[column].size());
        }
    }
    QString text;
    for (QStringList& line : lines) {
        for (qsizetype column = 0; column < line.size(); ++column) {
            if (headings[column].startsWith(u'>')) {
                line[column] = line[column].rightJustified(widths[column]);
            } else if (column + 1 < line.size()) {
                line[column] = line[column].leftJustified(widths[column]);
            }
        }
        text += line.join("  ") + u'\n';
    }
    return text;
}

void print(const QString& text)
{
    printOutput(text.toUtf8());
}

} // namespace scoreline::app
