#include "models/history/server_probe.h"

#include "models/server/redis/info_fields.h"

#include <QElapsedTimer>
#include <QVersionNumber>

namespace scoreline::history {
namespace {

constexpr int tripsTimedPerRound = 3;

QByteArray infoField(const Result<Reply>& info, const QByteArray& name)
{
    return info ? infoFieldsOf(info->bytes).value(name) : QByteArray();
}

std::optional<qint64> positiveField(const Result<Reply>& info, const QByteArray& name)
{
    const qint64 value = infoField(info, name).toLongLong();
    return value > 0 ? std::optional(value) : std::nullopt;
}

/// The nodes of a cluster can differ while it is being upgraded.
bool hasNoTouch(const NodeReply& hello)
{
    return hello.outcome &&
           QVersionNumber::fromString(QString::fromLatin1(hello.outcome->field("version").bytes)) >=
               QVersionNumber(7, 2);
}

} // namespace

ServerProbe::ServerProbe(Session& session) : m_session(session)
{
    connect(&session.client, &Client::stateChanged, this, [this] {
        m_isPrepared = false;
        m_wasDisconnected = m_wasDisconnected || m_session.client.state() != Client::State::Connected;
    });
    connect(&session.client, &Client::serverChanged, this, [this] { m_isPrepared = false; });
}

QString ServerProbe::nameOf(const NodeAddress& node) const
{
    return m_session.client.server().isCluster ? node.text() : QString();
}

Task<Done> ServerProbe::prepare()
{
    Client& client = m_session.client;
    co_await client.open();
    if (m_isPrepared) {
        co_return Done{};
    }
    const QList<NodeReply> helloReplies = co_await client.callEveryPrimary(Command("HELLO", 2));
    noteConnections(helloReplies);
    m_preservesIdleTime = false;
    if (std::ranges::any_of(helloReplies, hasNoTouch)) {
        const QList<NodeReply> replies =
            co_await m_session.permissions.readEveryPrimary(Command("CLIENT", "NO-TOUCH", "ON"));
        m_preservesIdleTime =
            std::ranges::all_of(replies, [](const NodeReply& reply) { return reply.outcome.has_value(); });
    }
    m_isPrepared = true;
    co_return Done{};
}

/// Client ids only increase while a server runs, so they reveal a restart even if INFO is denied.
void ServerProbe::noteConnections(const QList<NodeReply>& helloReplies)
{
    // Connections to a cluster's other nodes may have survived, and then keep their ids.
    const bool areAllNew = std::exchange(m_wasDisconnected, false) && helloReplies.size() == 1;
    for (const NodeReply& hello : helloReplies) {
        const qint64 id = hello.outcome ? hello.outcome->field("id").integer : 0;
        if (id > 0) {
            const qint64 before = std::exchange(m_connectionIds[nameOf(hello.node)], id);
            if ((id < before || (id == before && areAllNew)) && m_wasInfoDenied) {
                m_newRun = ServerRun{.startedAt = m_session.clock.runningTime()};
            }
        }
    }
}

Task<QList<Result<Reply>>> ServerProbe::ask(QList<Command> commands)
{
    co_await prepare();
    co_return co_await m_session.permissions.readEach(std::move(commands));
}

Task<Sample> ServerProbe::timeRoundTrips(QString node, QByteArray key)
{
    const QList<Command> alone{Command("ZCARD", key)};
    QList<qint64> latencies = m_latencies.value(node);
    for (int trip = 0; trip < tripsTimedPerRound; ++trip) {
        QElapsedTimer timer;
        timer.start();
        const QList<Result<Reply>> replies = co_await m_session.client.callEach(alone);
        // A WRONGTYPE reply is a full round trip too.
        if (!replies.first() && replies.first().error().kind != ErrorKind::WrongType) {
            break;
        }
        latencies.append(timer.nsecsElapsed() / 1000);
    }
    latencies.remove(0, std::max<qsizetype>(latencies.size() - latenciesKept, 0));
    m_latencies.insert(node, latencies);
    Sample sample;
    if (!latencies.isEmpty()) {
        std::sort(latencies.begin(), latencies.end());
        sample.medianMicroseconds = latencies[latencies.size() / 2];
        sample.p99Microseconds = latencies[(latencies.size() * 99 + 99) / 100 - 1];
    }
    co_return sample;
}

Task<Done> ServerProbe::readRuns()
{
    const QList<NodeReply> infos = co_await m_session.client.callEveryPrimary(Command("INFO", "server"));
    NodeRuns runs;
    Instant latestStart;
    for (const auto& [node, info] : infos) {

        const QByteArray id = infoField(info, "run_id");
        // If one run id is missing now, that node would later look restarted.
        if (id.isEmpty()) {
            co_return Done{};
        }
        runs.insert(nameOf(node), id);
        const std::chrono::seconds uptime(infoField(info, "uptime_in_seconds").toInt());
        // A node promoted by a failover started long before it took over.
        const bool tookOver = !m_runs.isEmpty() && !m_runs.contains(nameOf(node));
        latestStart = std::max(latestStart, m_session.clock.runningTime() - (tookOver ? Duration() : uptime));
    }
    if (m_runs != runs || m_nextFingerprint.hasExpired()) {
        const ServerFingerprint now = co_await readFingerprint(m_session);
        if (isAnotherServer(std::exchange(m_fingerprint, now), now)) {
            m_latencies.clear();
        }
        m_nextFingerprint.setRemainingTime(fingerprintEvery);
    }
    if (std::exchange(m_runs, runs) != runs) {
        m_newRun = ServerRun{serverRunId(runs), latestStart};
    }
    co_return Done{};
}

Task<QList<Sample>> ServerProbe::measure(QList<QByteArray> keys)
{
    co_await prepare();
    if (allows("INFO")) {
        co_await readRuns();
    }
    m_wasInfoDenied = !allows("INFO");
    const bool isCluster = m_session.client.server().isCluster;
    QMap<QString, Sample> byNode;
    QList<Sample> samples;
    samples.reserve(keys.size());
    for (const QByteArray& key : std::as_const(keys)) {
        const std::optional<NodeAddress> holder = isCluster ? m_session.client.nodeOf(key) : std::nullopt;
        // Another node's measures would mislead.
        if (isCluster && !holder) {
            samples.emplaceBack();
            continue;
        }
        const QString node = holder ? nameOf(*holder) : QString();
        if (!byNode.contains(node)) {
            Sample sample = co_await timeRoundTrips(node, key);
            if (allows("INFO")) {
                const QList<Command> read{Command("INFO", "memory").routedBy(key)};
                const QList<Result<Reply>> info = co_await ask(read);
                sample.serverUsedBytes = positiveField(info.first(), "used_memory");
                sample.serverMaxBytes = positiveField(info.first(), "maxmemory");
            }
            byNode.insert(node, sample);
        }
        samples.append(byNode.value(node));
    }
    co_return samples;
}

} // namespace scoreline::history
