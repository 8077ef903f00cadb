#pragma once

// A cluster's run is that of all its primaries, so that a restart can be traced to its node.

#include <QMap>
#include <QStringList>

namespace scoreline::history {

/// Each primary's run id by its address. A server that is no cluster has one, under an empty name.
using NodeRuns = QMap<QString, QByteArray>;

/// For ServerRun::id.
QByteArray serverRunId(const NodeRuns& runs);
/// The nodes of `after` whose run is not among those of `before`. Both are from serverRunId().
QStringList nodesWithNewRuns(const QByteArray& before, const QByteArray& after);

} // namespace scoreline::history
