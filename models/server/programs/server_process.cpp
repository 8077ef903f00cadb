#include "models/server/programs/server_process.h"

#include "models/base/platform/platform.h"
#include "models/base/platform/platform_programs.h"
#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QTcpServer>
#include <QTimer>

namespace scoreline::inline server {
namespace {

constexpr int portAttempts = 5;
constexpr qsizetype keptOutputBytes = 4096;
constexpr std::chrono::seconds startTimeout{20};
constexpr const char* lockName = "owner.lock";

/// A cluster node also listens on its port + 10,000, and Redis 6.2 cannot configure that bus port.
int freePort(bool isClusterNode)
{
    constexpr int busOffset = 10'000;
    constexpr int probes = 200;
    int port = 0;
    for (int probe = 0; probe < probes; ++probe) {
        QTcpServer own;
        own.listen(QHostAddress::LocalHost);
        port = own.serverPort();
        const int bus = port + busOffset;
        if (!isClusterNode || (std::in_range<quint16>(bus) &&
                               QTcpServer().listen(QHostAddress::LocalHost, static_cast<quint16>(bus)))) {
            break;
        }
    }
    return port;
}

/// A killed program cannot remove its folder, so the next start does.
void removeAbandonedFolders(const QString& parent)
{
    for (const QFileInfo& entry : QDir(parent).entryInfoList({"server-*"}, QDir::Dirs | QDir::NoSymLinks)) {
        const QString lockPath = QDir(entry.filePath()).filePath(lockName);
        QLockFile lock(lockPath);
        lock.setStaleLockTime(0);
        if (QFile::exists(lockPath) && lock.tryLock()) {
            lock.unlock();
            QDir(entry.filePath()).removeRecursively();
        }
    }
}

Failure couldNotStart(const QString& reason)
{
    return fail(ErrorKind::Unreachable, tr("The local Redis server did not start: %1").arg(reason),
                tr("It needs Redis 6.2 or newer, or Valkey, and a writable data folder."));
}

} // namespace

Result<QString> findServerProgram()
{
    const QString chosen = qEnvironmentVariable("SCORELINE_SERVER");
    const QStringList names = chosen.isEmpty()
                                  ? QStringList{bundledPath("libexec/scoreline/redis-server"), "redis-server",
                                                "valkey-server", "redis-check-rdb", "valkey-check-rdb"}
                                  : QStringList{chosen};
    for (const QString& name : names) {
        if (const QString path = findProgram(name); !path.isEmpty()) {
            return path;
        }
    }
    return fail(ErrorKind::Unreachable,
                chosen.isEmpty() ? tr("Neither redis-server nor valkey-server is installed.")
                                 : tr("SCORELINE_SERVER is set to %1, which is not an executable program.")
                                       .arg(displayText(chosen.toUtf8())),
                howToInstallServer() + u' ' + tr("You can still connect to a server of your own."));
}

QString aclUserLine(const QString& name, const QByteArray& password, const QString& rules)
{
    const QByteArray hash = QCryptographicHash::hash(password, QCryptographicHash::Sha256).toHex();
    return QStringLiteral("user %1 on #%2 %3").arg(name, QString::fromLatin1(hash), rules);
}

ServerProcess::ServerProcess(QStringList settings, QString parentFolder)
    : m_settings(std::move(settings)), m_parentFolder(std::move(parentFolder))
{
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    killWithParent(m_process);
    QObject::connect(&m_process, &QProcess::readyRead, &m_process,
                     [this] { m_output = m_output.right(keptOutputBytes) + m_process.readAll(); });
    // Queued, because whoever waits for the start may destroy this object.
    const auto report = [this] {
        const QByteArray lastLine = m_output.trimmed().split('\n').last();
        if (m_process.state() == QProcess::NotRunning) {
            m_ready.resolve(
                couldNotStart(lastLine.isEmpty() ? m_process.errorString() : displayText(lastLine)));
        } else if (m_output.toLower().contains("ready to accept connections")) {
            m_ready.resolve(Done{});
        }
    };
    QObject::connect(&m_process, &QProcess::readyRead, &m_process, report, Qt::QueuedConnection);
    QObject::connect(&m_process, &QProcess::stateChanged, &m_process, report, Qt::QueuedConnection);
}

ServerProcess::~ServerProcess()
{
    stop();
}

Task<Done> ServerProcess::start()
{
    const QString program = co_await findServerProgram();
    co_await makeFolder();
    const bool keepsPort = m_port != 0;
    for (int attemptsLeft = keepsPort ? 0 : portAttempts;; --attemptsLeft) {
        m_port = keepsPort ? m_port : freePort(m_settings.contains("cluster-enabled yes"));
        co_await writeSettings();
        const Result<Done> launched = co_await attempt(launch(program));
        // Another program can take the port between the probe and the launch.
        if (launched || attemptsLeft == 0 || !m_output.contains("already in use")) {
            co_return launched;
        }
    }
}

void ServerProcess::stop()
{
    m_process.kill();
    m_process.waitForFinished();
}

Result<Done> ServerProcess::makeFolder()
{
    if (m_folder && m_folder->isValid()) {
        return Done{};
    }
    const QString pattern = m_parentFolder + "/server-XXXXXX";
    makePrivateFolderFor(pattern);
    removeAbandonedFolders(m_parentFolder);
    if (!m_folder.emplace(pattern).isValid()) {
        return couldNotStart(m_folder->errorString());
    }
    m_folderLock.emplace(m_folder->filePath(lockName)).lock();
    return Done{};
}

Result<Done> ServerProcess::writeSettings()
{
    const QStringList lines = QStringList{"bind 127.0.0.1", "port " + QString::number(m_port)} + m_settings;
    QFile file(m_folder->filePath("server.conf"));
    if (!file.open(QIODevice::WriteOnly) || file.write(lines.join(u'\n').toUtf8() + '\n') < 0 ||
        !file.flush()) {
        return couldNotStart(file.errorString());
    }
    return Done{};
}

Task<Done> ServerProcess::launch(QString program)
{
    // redis-check-rdb is the server binary, and chooses its mode by the name it is run under.
    if (program.endsWith("-check-rdb")) {
        const QString link = m_folder->filePath("redis-server");
        QFile::link(program, link);
        program = link;
    }
    m_output.clear();
    const Completion<Done> ready;
    m_ready = ready;
    m_process.setWorkingDirectory(m_folder->path());
    m_process.start(program, {m_folder->filePath("server.conf")});
    QTimer::singleShot(startTimeout, &m_process,
                       [ready] { ready.resolve(couldNotStart(tr("it did not become ready in time."))); });
    co_return co_await ready;
}

} // namespace scoreline::inline server
