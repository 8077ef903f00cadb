#include "tests/integration/library_support.h"

#include "models/core/bytes.h"
#include "models/core/platform.h"
#include "tests/support/places.h"

#include <QRegularExpression>
#include <QTcpSocket>

#include <algorithm>

namespace scoreline {
namespace {

constexpr int patience = 60'000;

QByteArray lineFrom(QIODevice& device)
{
    while (!device.canReadLine()) {
        if (!device.waitForReadyRead(patience)) {
            auto* process = qobject_cast<QProcess*>(&device);
            qFatal("%s: no answer came. %s", QTest::currentTestFunction(),
                   process != nullptr ? process->readAllStandardError().constData() : "");
        }
    }
    return device.readLine().trimmed();
}

QStringList wordsIn(const QByteArray& monitorLine)
{
    static const QRegularExpression quoted(R"re("((?:[^"\\]|\\.)*)")re");
    QStringList words;
    for (const QRegularExpressionMatch& match : quoted.globalMatch(QString::fromLatin1(monitorLine))) {
        words.append(quotedArgument(unescapeBytes(match.captured(1).toLatin1().replace("\\\"", "\""))));
    }
    return words;
}

} // namespace

LibraryPeer::LibraryPeer(TestServer& server, const QString& library) : m_server(server)
{
    const Login login = server.addUser("peer", "~* &* +@all", "peer-secret");
    const QString url = "redis://peer:peer-secret@" + login.endpoint.address();
    m_process.setProcessEnvironment(peerEnvironment());
    endWithThisProgram(m_process);
    if (library == "sidekiq") {
        m_scheduledKey = "schedule";
        m_process.start("ruby", {sourcePath("tests/peers/sidekiq_peer.rb"), url, "mail:{eu} west"});
    } else if (library == "rq") {
        m_scheduledKey = "rq:scheduled:mail:{eu} west";
        m_process.start(systemPython(), {"-B", sourcePath("tests/peers/rq_peer.py"), url, "mail:{eu} west"});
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

QByteArray LibraryPeer::order(const QByteArray& what, const QByteArray& fields)
{
    m_process.write(R"({"do":")" + what + '"' + (fields.isEmpty() ? "" : ",") + fields + "}\n");
    return lineFrom(m_process);
}

QByteArray LibraryPeer::add(int delay, const QByteArray& payload, const QByteArray& fields)
{
    return order("add", R"("delay":)" + QByteArray::number(delay) + R"(,"data":)" + payload +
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

SeenQueue::SeenQueue(const Login& login, const QByteArray& key)
    : session(login), source(libraryQueueOf(*session, must(describeKey(*session, key))))
{
    if (!source) {
        qFatal("%s: %s is no library's queue.", QTest::currentTestFunction(), key.constData());
    }
}

QString SeenQueue::lanes() const
{
    const QueueStatus read = status();
    QStringList parts;
    for (qsizetype lane = 0; lane < source->lanes().size(); ++lane) {
        const std::optional<qint64> size = read.laneSizes[lane];
        parts.append(source->lanes()[lane].title + u' ' + (size ? QString::number(*size) : "?"));
    }
    return parts.join(", ");
}

JobPage SeenQueue::page(const QString& title, const PageRequest& request) const
{
    const QList<JobLane>& all = source->lanes();
    return must(source->readJobs(std::ranges::find(all, title, &JobLane::title) - all.begin(), request));
}

Names SeenQueue::ids(const QString& title, const PageRequest& request) const
{
    const JobPage read = page(title, request);
    Names names;
    for (const Job& listed : read.jobs) {
        names.append(listed.id);
    }
    return names;
}

Result<Done> SeenQueue::run(const RunNowPlan& plan)
{
    return runToEnd(runNow(*session, plan, Force::No));
}

QStringList writesOfRunning(TestServer& server, SeenQueue& queue, const RunNowPlan& plan)
{
    const Login login = server.addUser("watcher", "+@all", "watcher-secret");
    QTcpSocket monitor;
    monitor.connectToHost(login.endpoint.host, static_cast<quint16>(login.endpoint.port));
    monitor.write("AUTH watcher watcher-secret\r\nMONITOR\r\n");
    lineFrom(monitor);
    lineFrom(monitor);
    must(queue.run(plan));
    server.run("PING", "end-of-script");

    const QString source = quotedArgument(plan.call.arguments()[3]);
    QStringList writes;
    bool isInScript = false;
    for (QByteArray line; !line.contains("end-of-script"); line = lineFrom(monitor)) {
        const QStringList words = wordsIn(line);
        if (!line.left(line.indexOf(']')).endsWith(" lua")) {
            isInScript = line.contains(plan.call.script()->sha1()) || line.contains("What every");
            continue;
        }
        // Redis 6.2 shows the script's harmless tries, too.
        const bool isTry = words.contains("scoreline:rehearsal") || words == QStringList{"INCR", source};
        if (isInScript && !isTry && Command(words.first().toLatin1().constData()).isWrite()) {
            writes.append(words.join(u' '));
        }
    }
    return writes;
}

QMap<QByteArray, QByteArray> everythingIn(TestServer& server)
{
    const Reply keys = server.run("KEYS", "*");
    QMap<QByteArray, QByteArray> values;
    for (const Reply& key : keys.items) {
        values.insert(key.bytes, server.run("DUMP", key.bytes).bytes);
    }
    return values;
}

} // namespace scoreline
