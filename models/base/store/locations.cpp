#include "models/base/store/locations.h"

#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

namespace scoreline::inline base {

QString settingsPath(const QString& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/scoreline/" + name;
}

QString dataPath(const QString& name)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/scoreline/" + name;
}

QString bundledPath(const QString& name)
{
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../" + name);
}

QString withHomeExpanded(const QString& path)
{
    return path.startsWith("~/") ? QDir::home().filePath(path.mid(2)) : path;
}

bool makePrivateFolderFor(const QString& path)
{
    const QDir folder = QFileInfo(path).absoluteDir();
    return folder.exists() ||
           (folder.mkpath(".") &&
            QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner));
}

} // namespace scoreline::inline base
