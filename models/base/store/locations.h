#pragma once

#include <QString>

namespace scoreline::inline base {

/// In place of a path, makes a store keep nothing on disk.
inline constexpr const char* inMemory = ":memory:";

/// A file among the user's settings: under XDG_CONFIG_HOME on Linux.
QString settingsPath(const QString& name);
/// A file among the user's data: under XDG_DATA_HOME on Linux.
QString dataPath(const QString& name);
/// A file that comes with the programs in the relocatable archive, and is missing otherwise.
QString bundledPath(const QString& name);
/// A leading `~/` becomes the home folder.
QString withHomeExpanded(const QString& path);
/// Creates the folder that holds `path`, for this user alone, if it does not exist.
bool makePrivateFolderFor(const QString& path);

} // namespace scoreline::inline base
