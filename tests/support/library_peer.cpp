#include "tests/support/library_peer.h"

#include "models/base/platform/platform.h"
#include "tests/support/test_paths.h"

namespace scoreline {

QByteArray lineFrom(QIODevice& device)
{
    constexpr int timeout = 60'000;
    while (!device.canReadLine()) {
        if (!device.waitForReadyRead(timeout)) {
            auto* process = qobject_cast<QProcess*>(&device);
            qFatal("%s: no answer came. %s", QTest::currentTestFunction(),
                   process != nullptr ? process->readAllStandardError().constData() : "");
        }
    }
    return device.readLine().trimmed();
}

LibraryPeer::LibraryPeer(TestServer& server, const QString& library) : m_server(server)
{
    const Login login = server.addUser("peer", "~* &* +@all", "peer-secret");
    const QString url = "redis://peer:peer-secret@" + login.endpoint.address();
    m_process.setProcessEnvironment(peerEnvironment());
    killWithParent(m_process);
    if (library == "sidekiq") {
        m_scheduledKey = "schedule";
        m_process.start("ruby", {sourcePath("tests/peers/sidekiq_peer.rb"), url, "mail:{eu} west"});
    } else if (library == "laravel") {
        m_scheduledKey = "laravel_database_queues:mail:delayed";
        m_process.start("php", {sourcePath("tests/peers/laravel_peer.php"), url});
    } else if (library == "rq" || library == "rq2") {
        m_scheduledKey = "rq:scheduled:mail:{eu} west";
        m_process.start(library == "rq" ? systemPython() : sourcePath("build/peers/python/bin/python"),
                        {"-B", sourcePath("tests/peers/rq_peer.py"), url, "mail:{eu} west"});
    } else {
        const QString name = library == "bullmq" ? "mail west" : "mail:eu west";
        m_scheduledKey = "{shop}:app:" + name.toUtf8() + ":delayed";
        m_process.start("node", {sourcePath("tests/peers/queue_peer.js"), url, library, "{shop}:app", name});
    }
}

LibraryPeer::~LibraryPeer()
{
    m_process.kill();
    m_process.waitForFinished();
}

QByteArray LibraryPeer::sendToPeer(const QByteArray& what, const QByteArray& fields)
{
    m_process.write(R"({"do":")" + what + '"' + (fields.isEmpty() ? "" : ",") + fields + "}\n");
    return lineFrom(m_process);
}

QByteArray LibraryPeer::add(int delay, const QByteArray& payload, const QByteArray& fields)
{
    return sendToPeer("add", R"("delay":)" + QByteArray::number(delay) + R"(,"data":)" + payload +
                                 (fields.isEmpty() ? "" : ",") + fields);
}

Names LibraryPeer::ran() const
{
    const Reply list = m_server.run("LRANGE", "ran", 0, -1);
    Names payloads;
    for (const Reply& item : list.items) {
        payloads.append(item.bytes);
    }
    return payloads;
}

QStringList sendThroughLimiter(TestServer& server, const QString& library, const QStringList& requests)
{
    const Login login = server.adminLogin();
    QProcessEnvironment environment = peerEnvironment();
    environment.insert("REDISCLI_AUTH", QString::fromUtf8(login.password));
    QProcess node;
    node.setProcessEnvironment(environment);
    node.setProcessChannelMode(QProcess::MergedChannels);
    node.start("node", QStringList{sourcePath("tests/peers/limiter.js"), library,
                                   QString::number(login.endpoint.port), login.endpoint.user} +
                           requests);
    node.waitForFinished();
    return QString::fromUtf8(node.readAll()).split(u'\n', Qt::SkipEmptyParts);
}

} // namespace scoreline
