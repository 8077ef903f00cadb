#include "tests/models/queues/library_support.h"

#include "models/base/values/bytes.h"
#include "models/keys/edits/change_plan.h"
#include "models/queues/discovery/queue_of_key.h"

#include <QRegularExpression>
#include <QTcpSocket>

#include <algorithm>

namespace scoreline {

using namespace queues;

namespace {

QStringList wordsIn(const QByteArray& monitorLine)
{
    static const QRegularExpression quoted(R"re("((?:[^"\\]|\\.)*)")re");
    QStringList words;
    for (const QRegularExpressionMatch& match : quoted.globalMatch(QString::fromLatin1(monitorLine))) {
        words.append(quotedArgument(unescapeBytes(match.captured(1).toLatin1().replace("\\\"", "\""))));
    }
    return words;
}

Names idsIn(const JobPage& page)
{
    Names names;
    for (const Job& listed : page.jobs) {
        names.append(listed.id);
    }
    return names;
}

} // namespace

SeenQueue::SeenQueue(const Login& login, const QByteArray& key)
    : session(login), source(jobSourceFor(*session, must(describeQueueKey(*session, key))))
{
    if (source->libraryTitle().isEmpty()) {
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

qsizetype SeenQueue::readyLane() const
{
    const auto isReady = [](const JobLane& lane) { return lane.state == JobState::Scheduled && !lane.key; };
    return std::ranges::find_if(source->lanes(), isReady) - source->lanes().begin();
}

JobPage SeenQueue::page(JobState state, const PageRequest& request) const
{
    const QList<JobLane>& all = source->lanes();
    return must(source->readJobs(std::ranges::find(all, state, &JobLane::state) - all.begin(), request));
}

Names SeenQueue::ids(JobState state, const PageRequest& request) const
{
    return idsIn(page(state, request));
}

Names SeenQueue::readyIds(const PageRequest& request) const
{
    return idsIn(must(source->readJobs(readyLane(), request)));
}

JobActionPlan SeenQueue::plan(const QByteArray& id, JobAction action)
{
    return must(planJobAction(*session, action, must(selectionOf(source, {job(id)}))));
}

JobActionPlan SeenQueue::planAll(const JobFilter& filter, JobAction action)
{
    return must(planJobAction(*session, action, must(selectJobs(*session, {source}, filter, action))));
}

Result<JobActionReport> SeenQueue::run(const JobActionPlan& plan, const ProgressControl& control)
{
    const Result<JobActionReport> report =
        runToEnd(runJobAction(*session, journal, plan, Force::No, control));
    return report && report->ending.interruption ? fail(*report->ending.interruption) : report;
}

JobUndoReport SeenQueue::undo(const JobActionReport& report)
{
    const RecordedChange change = must(findChangeToUndo(journal, report.undoId));
    return must(runJobUndo(*session, journal, must(planJobUndo(*session, journal, change)), Force::No));
}

std::pair<QStringList, QStringList> writesOfRunning(TestServer& server, SeenQueue& queue,
                                                    const JobActionPlan& plan)
{
    const Login login = server.addUser("watcher", "+@all", "watcher-secret");
    QTcpSocket monitor;
    monitor.connectToHost(login.endpoint.host, static_cast<quint16>(login.endpoint.port));
    monitor.write("AUTH watcher watcher-secret\r\nMONITOR\r\n");
    lineFrom(monitor);
    lineFrom(monitor);
    const JobActionReport report = must(queue.run(plan));
    server.run("PING", "end-of-script");

    // Redis 6.2 also shows how the script tries out its permissions.
    const bool showsTries = server.run("INFO", "server").bytes.contains("redis_version:6.");
    QStringList writes;
    bool isInScript = false;
    for (QByteArray line; !line.contains("end-of-script"); line = lineFrom(monitor)) {
        const QStringList words = wordsIn(line);
        if (!line.left(line.indexOf(']')).endsWith(" lua")) {
            isInScript = line.contains(R"(] "EVAL)");
            continue;
        }
        const bool isTry = showsTries && !report.commands.contains(words.join(u' '));
        if (isInScript && !isTry && Command(words.first().toLatin1().constData()).isWrite()) {
            writes.append(words.join(u' '));
        }
    }
    return {writes, report.commands};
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
