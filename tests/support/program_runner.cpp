#include "tests/support/program_runner.h"

#include "app/options/address_options.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QDirIterator>

namespace scoreline {

using namespace app;

CliRun runWithSecrets(const QString& program, const QStringList& arguments, const Secrets& secrets)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const Secret secret : secrets.keys()) {
        environment.insert(variableOf(secret), QString::fromUtf8(secrets[secret]));
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(programPath(program), arguments);
    if (!process.waitForFinished(60'000)) {
        qFatal("%s did not finish: %s", qPrintable(program), qPrintable(process.errorString()));
    }
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .output = QString::fromUtf8(process.readAllStandardOutput()),
            .errors = QString::fromUtf8(process.readAllStandardError())};
}

QByteArray allFileContents(const QString& folder)
{
    QByteArray all;
    QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
    while (files.hasNext()) {
        const QString path = files.next();
        all += path.toUtf8() + '\n' + contentOf(path);
    }
    return all;
}

} // namespace scoreline
