#pragma once

// A cluster's run id combines those of all its primaries, so that a restart can be traced to its node.

#include <QMap>
#include <QStringList>

namespace scoreline::history {

/// Each primary's run id by address. A standalone server has one entry, with an empty address.
using NodeRuns = QMap<QString, QByteArray>;

/// For ServerRun::id.
QByteArray serverRunId(const NodeRuns& runs);
/// The nodes of `after` whose run is not among those of `before`. Both are from serverRunId().
QStringList nodesWithNewRuns(const QByteArray& before, const QByteArray& after);

} // namespace scoreline::history
