#pragma once

#include "models/base/async/task.h"

#include <QLockFile>
#include <QProcess>
#include <QTemporaryDir>

namespace scoreline::inline server {

/// The installed server: SCORELINE_SERVER if that is set, or else the first of the bundled one, redis-server,
/// valkey-server and the copies of them that Debian's tools packages hold.
Result<QString> findServerProgram();

/// The line of redis.conf for a user. It holds only a hash of the password.
QString aclUserLine(const QString& name, const QByteArray& password, const QString& rules);

/// A real server on a free loopback port, with a private folder. The destructor removes both, and the server
/// also exits if this program is killed.
class ServerProcess {
public:
    /// `settings` are lines of redis.conf. Folders are made under `parentFolder`.
    ServerProcess(QStringList settings, QString parentFolder);
    Q_DISABLE_COPY_MOVE(ServerProcess)
    ~ServerProcess();

    /// Completes when the server accepts connections. After stop(), it restarts with the same port and data.
    Task<Done> start();
    void stop();

    [[nodiscard]] int port() const { return m_port; }
    [[nodiscard]] qint64 processId() const { return m_process.processId(); }
    [[nodiscard]] QString folder() const { return m_folder ? m_folder->path() : QString(); }

private:
    Result<Done> makeFolder();
    Result<Done> writeSettings();
    Task<Done> launch(QString program);

    QStringList m_settings;
    QString m_parentFolder;
    std::optional<QTemporaryDir> m_folder;
    std::optional<QLockFile> m_folderLock;
    QProcess m_process;
    QByteArray m_output;
    Completion<Done> m_ready;
    int m_port = 0;
};

} // namespace scoreline::inline server
