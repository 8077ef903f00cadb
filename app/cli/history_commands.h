#pragma once

#include "app/cli/cli_command.h"
#include "models/history/sample_store.h"

namespace scoreline::app {

CliCommand sampleCommand();

/// This server's part of the history file. It needs no connection.
std::unique_ptr<history::SampleStore> openHistory(const Invocation& call);
Parameter matchParameter();
/// The KEY arguments, then the --match globs.
QList<history::Watch> watchesFrom(const Arguments& arguments);
/// An unknown measure is JSON null. A downsampled period reports its highest values.
QJsonObject periodJson(const QByteArray& key, const history::Period& period,
                       std::span<const history::Measure> measures = history::keyMeasures);

} // namespace scoreline::app
