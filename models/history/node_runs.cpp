#include "models/history/node_runs.h"

namespace scoreline::history {

QByteArray serverRunId(const NodeRuns& runs)
{
    QByteArrayList lines;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        lines.append(run.value() + ' ' + run.key().toUtf8());
    }
    return lines.join('\n');
}

QStringList nodesWithNewRuns(const QByteArray& before, const QByteArray& after)
{
    QStringList nodes;
    for (const QByteArray& line : after.split('\n')) {
        const qsizetype space = line.indexOf(' ');
        if (space > 0 && !before.contains(line.left(space + 1))) {
            nodes.append(QString::fromUtf8(line.mid(space + 1)));
        }
    }
    return nodes;
}

} // namespace scoreline::history
