#include "tests/support/cli_runner.h"

#include "tests/support/test_paths.h"

#include <QEventLoop>
#include <QJsonDocument>
#include <QProcess>

namespace scoreline {
namespace {

QString compactText(const QJsonArray& values)
{
    return QString::fromUtf8(QJsonDocument(values).toJson(QJsonDocument::Compact));
}

/// Distinguishes a missing field from a null one.
QJsonValue fieldOf(const QJsonObject& object, const QString& name)
{
    return object.contains(name) ? object[name] : QJsonValue("(no " + name + ")");
}

} // namespace

QJsonObject CliRun::json() const
{
    return QJsonDocument::fromJson(output.toUtf8()).object();
}

QString CliRun::fields(const QStringList& names) const
{
    QJsonArray values;
    for (const QString& name : names) {
        values.append(fieldOf(json(), name));
    }
    return compactText(values);
}

QString CliRun::column(const QString& list, const QString& name) const
{
    QJsonArray values;
    for (const QJsonValueConstRef entry : json().value(list).toArray()) {
        values.append(fieldOf(entry.toObject(), name));
    }
    return compactText(values);
}

QString CliRun::failure() const
{
    return QString::number(status) + u' ' + json().value("error").toObject().value("kind").toString();
}

CliRun runCli(const Login& login, const QString& line)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("REDISCLI_AUTH", QString::fromUtf8(login.password));
    const QStringList address{"-h",     login.endpoint.host, "-p", QString::number(login.endpoint.port),
                              "--user", login.endpoint.user};

    QProcess process;
    QEventLoop loop;
    QObject::connect(&process, &QProcess::finished, &loop, &QEventLoop::quit);
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(programPath("scoreline-cli"), address + QProcess::splitCommand(line));
    if (!process.waitForStarted()) {
        qFatal("scoreline-cli did not start: %s", qPrintable(process.errorString()));
    }
    loop.exec();
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .output = QString::fromUtf8(process.readAllStandardOutput()),
            .errors = QString::fromUtf8(process.readAllStandardError())};
}

} // namespace scoreline
