#include "tests/support/sentinel_set.h"

#include "models/base/platform/platform.h"
#include "tests/support/checks.h"
#include "tests/support/tls_files.h"

#include <QTcpSocket>

namespace scoreline {

namespace {

const QStringList& replicationSettings()
{
    static const QStringList settings{"masteruser admin", "masterauth secret-of-the-admin",
                                      "repl-diskless-sync-delay 0"};
    return settings;
}

} // namespace

SentinelSet::SentinelSet(int sentinelCount)
    : m_first(replicationSettings()),
      m_second(replicationSettings() +
               QStringList{QStringLiteral("replicaof 127.0.0.1 %1").arg(m_first.process().port())})
{
    waitOrAbort("the replica",
                [&] { return m_second.run("INFO", "replication").bytes.contains("link_status:up"); });
    for (int sentinel = 0; sentinel < sentinelCount; ++sentinel) {
        startSentinel();
    }
    const QByteArray others = "num-other-sentinels\r\n$1\r\n" + QByteArray::number(sentinelCount - 1);
    for (int sentinel = 0; sentinel < sentinelCount; ++sentinel) {
        waitOrAbort("a Sentinel", [&] {
            return ask(sentinel, "SENTINEL REPLICAS shop").contains("master-link-status\r\n$2\r\nok") &&
                   ask(sentinel, "SENTINEL MASTER shop").contains(others);
        });
    }
}

SentinelSet::~SentinelSet()
{
    for (int sentinel = 0; sentinel < m_ports.size(); ++sentinel) {
        killSentinel(sentinel);
    }
}

Login SentinelSet::login() const
{
    Login login = m_first.adminLogin();
    login.endpoint.port = m_ports.first();
    login.endpoint.sentinel = SentinelSettings{"shop", "watcher"};
    login.sentinelPassword = sentinelPassword;
    return login;
}

Login SentinelSet::sentinelLogin(int sentinel) const
{
    return {.endpoint = {.port = m_ports.at(sentinel), .user = "watcher"}, .password = sentinelPassword};
}

void SentinelSet::startFailover()
{
    waitOrAbort("a failover", [&] { return ask(0, "SENTINEL FAILOVER shop").startsWith("+OK"); });
}

void SentinelSet::killSentinel(int sentinel)
{
    QProcess& process = m_sentinels.at(static_cast<std::size_t>(sentinel));
    process.kill();
    process.waitForFinished();
}

void SentinelSet::startSentinel()
{
    m_ports.append(unusedPort());
    const QString settings = QStringLiteral("bind 127.0.0.1\nport %1\nuser default off\n"
                                            "user watcher on >%2 ~* &* +@all\n"
                                            "sentinel sentinel-user watcher\nsentinel sentinel-pass %2\n"
                                            "sentinel monitor shop 127.0.0.1 %3 1\n"
                                            "sentinel auth-user shop admin\n"
                                            "sentinel auth-pass shop secret-of-the-admin\n")
                                 .arg(QString::number(m_ports.last()), sentinelPassword,
                                      QString::number(m_first.process().port()));
    const QString file =
        writeFile(m_folder.filePath(QStringLiteral("%1.conf").arg(m_ports.last())), settings.toUtf8());
    // Redis picks its mode from the name that it is started under.
    const QString program = m_folder.filePath("redis-server");
    QFile::link(must(findServerProgram()), program);
    QProcess& process = m_sentinels.emplace_back();
    killWithParent(process);
    process.setWorkingDirectory(m_folder.path());
    process.setStandardOutputFile(QProcess::nullDevice());
    process.start(program, {file, "--sentinel"});
}

QByteArray SentinelSet::ask(int sentinel, const QByteArray& line) const
{
    // A raw socket, because the product's client rejects a Sentinel as a server.
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_ports.at(sentinel)));
    QByteArray output;
    if (socket.waitForConnected()) {
        socket.write(QByteArray("AUTH watcher ") + sentinelPassword + "\r\n" + line + "\r\nPING\r\n");
        while (!output.endsWith("+PONG\r\n") && socket.waitForReadyRead()) {
            output += socket.readAll();
        }
    }
    return output.mid(output.indexOf('\n') + 1);
}

} // namespace scoreline
