#include "tests/support/test_paths.h"

#include <QCoreApplication>
#include <QDir>

namespace scoreline {

QString sourcePath(const QString& name)
{
    const QDir programs(QCoreApplication::applicationDirPath());
    return QDir::cleanPath(programs.absoluteFilePath(SCORELINE_SOURCE_FROM_PROGRAMS "/" + name));
}

QString programPath(const QString& name)
{
    return QCoreApplication::applicationDirPath() + u'/' + name;
}

QProcessEnvironment peerEnvironment()
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("NODE_PATH", sourcePath("build/peers/node_modules"));
    return environment;
}

QString systemPython()
{
    const QString usual = QStringLiteral("/usr/bin/python3");
    return QFile::exists(usual) ? usual : QStringLiteral("python3");
}

} // namespace scoreline
