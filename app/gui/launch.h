#pragma once

#include "app/options/shared_options.h"
#include "models/training/labs/lab.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/theme/theme.h"

namespace scoreline::app {

/// The window's command-line options.
struct Launch {
    ConnectionChoice connection;
    std::optional<workspace::RecordingFile> recording;
    /// --read-only and --scope, for a connection that was not named.
    Policy restrictions;
    std::optional<Moment> manualTime;
    std::optional<QByteArray> key;
    QString view;
    std::optional<training::Lab> lab;
    std::optional<ThemeChoice> theme;
    std::optional<QString> screenshot;
    std::optional<QSize> size;
};

Syntax windowSyntax();
Result<Launch> readLaunch(const Arguments& arguments);

/// Opens the connection that was named, or else the last profile used, or else the practice server.
/// After an error about the profiles, the practice server is opened all the same.
Result<Done> connectAsLaunched(const Launch& launch, workspace::ConnectionManager& connections);

} // namespace scoreline::app
