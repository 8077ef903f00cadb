#include "models/traces/recorder/recorder.h"

#include "models/base/async/background.h"
#include "models/base/async/concurrent_task.h"
#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/server/redis/cursor_walk.h"
#include "models/traces/recorder/denied_keys.h"
#include "models/traces/recorder/key_reader.h"
#include "models/traces/recorder/node_stream.h"

#include <QElapsedTimer>
#include <QTemporaryFile>
#include <QTimer>
#include <QVersionNumber>

namespace scoreline::traces {
namespace {

constexpr std::chrono::milliseconds idleWait = 10ms;
constexpr qsizetype keysAtOnce = 500;
constexpr qint64 keysPerScan = 5000;
constexpr qsizetype maxKeysScanned = 200'000;
constexpr Duration maxScanTime = 5s;
/// MONITOR must not wait long for the keys to be read again.
constexpr Duration maxTimeForEnd = 3s;

Result<std::shared_ptr<QFile>> temporaryFile()
{
    const auto file = std::make_shared<QTemporaryFile>();
    if (!file->open()) {
        return fail(ErrorKind::Storage, tr("A temporary file cannot be made: %1.").arg(file->errorString()),
                    tr("Name another folder in TMPDIR."));
    }
    return file;
}

/// One run of MONITOR on each node that holds a chosen key.
class Recorder {
public:
    Recorder(Session& session, RecordingOptions options, ProgressControl control, QIODevice& file,
             const RecordingHeader& header)
        : m_session(session), m_options(std::move(options)), m_control(std::move(control)),
          m_capture(file, header), m_reader(session, m_capture, m_options.member),
          m_walks(mapped(m_options.choice.globs,
                         [](const QByteArray& glob) { return CursorWalk::overKeys(glob); }))
    {
        m_capture.database = session.client.endpoint().database;
        m_capture.marker = "scoreline-trace-" + randomHex(8) + '-';
        m_capture.commandLimit = m_options.commandLimit;
        m_capture.footer.listsAllKeys = true;
    }

    Task<Done> run(QList<NodeReply> clientLists)
    {
        const QList<KeyReader::Plan> named = co_await m_reader.plan(m_options.choice.keys);
        for (const QByteArray& key : std::as_const(m_options.choice.keys)) {
            m_capture.keys[key].isBeingRead = true;
        }
        for (const NodeReply& list : std::as_const(clientLists)) {
            if (holdsChosenKeys(list.node)) {
                co_await listenTo(list);
            }
        }
        const Result<Done> followed = co_await attempt(follow(named));
        end(followed ? m_plannedEnding : Ending::ConnectionLost);
        if (!followed && m_capture.commands == 0) {
            co_return followed;
        }
        if (m_capture.footer.ending != Ending::ConnectionLost) {
            co_await readMissingNames();
        }
        RecordingFooter& footer = m_capture.footer;
        for (NodeStream& stream : m_streams) {
            stream.finish();
            footer.listsAllKeys =
                footer.listsAllKeys && (stream.isScanned() || m_options.choice.globs.isEmpty());
        }
        footer.listsAllKeys = footer.listsAllKeys && m_scanned.isEmpty() && m_capture.toRead.isEmpty();
        co_return m_capture.writer.finish(footer);
    }

    [[nodiscard]] QList<QByteArray> keys() const { return m_capture.keys.keys(); }

private:
    [[nodiscard]] bool holdsChosenKeys(const NodeAddress& node) const
    {
        const KeyChoice& choice = m_options.choice;
        return !choice.globs.isEmpty() || !choice.recordGlobs.isEmpty() ||
               std::ranges::any_of(choice.keys, [&](const QByteArray& key) {
                   return m_session.client.nodeOf(key).value_or(node) == node;
               });
    }

    Task<Done> listenTo(NodeReply clientList)
    {
        NodeStream& stream = m_streams.emplace_back(m_capture, static_cast<int>(m_streams.size()));
        m_nodes.append(clientList.node);
        stream.takeClientList(clientList.outcome.value_or(Reply()).bytes);
        const MonitorHandlers handlers{[this, &stream](const QByteArray& bytes) {
                                           if (const std::optional<Ending> ending = stream.take(bytes)) {
                                               end(*ending);
                                           }
                                       },
                                       [this](const Error&) { end(Ending::ConnectionLost); }};
        if (isRunning()) {
            co_await m_session.client.monitor(clientList.node, m_listening.get(), handlers);
        }
        co_return Done{};
    }

    /// Before Redis 7, MONITOR does not show CLIENT SETNAME.
    Task<Done> readMissingNames()
    {
        if (QVersionNumber::fromString(m_session.client.server().version) >= QVersionNumber(7)) {
            co_return Done{};
        }
        const Result<QList<NodeReply>> lists =
            co_await attempt(m_session.permissions.readEveryPrimary(Command("CLIENT", "LIST")));
        for (const NodeReply& list : lists.value_or(QList<NodeReply>())) {
            if (const qsizetype index = m_nodes.indexOf(list.node); index >= 0 && list.outcome) {
                std::next(m_streams.begin(), index)->takeMissingNames(list.outcome->bytes);
            }
        }
        co_return Done{};
    }

    [[nodiscard]] bool isRunning() const { return m_listening != nullptr; }

    /// Closes MONITOR's connections. The first reason counts.
    void end(Ending ending)
    {
        if (isRunning()) {
            m_capture.footer.ending = ending;
            m_listening.reset();
        }
    }

    void endAfter(Duration time)
    {
        if (isRunning()) {
            QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(time), Qt::PreciseTimer,
                               m_listening.get(), [this] { end(m_plannedEnding); });
        }
    }

    Task<QList<NodeReply>> mark(const char* name)
    {
        return m_session.client.callEveryPrimary(Command("PING", m_capture.marker + name));
    }

    Task<Done> follow(QList<KeyReader::Plan> named)
    {
        m_timer.start();
        endAfter(m_options.length + maxTimeForEnd);
        // Without waiting for its reply, so that few commands come before the keys are read.
        ConcurrentTask<QList<NodeReply>> started(mark(startMark), Origin::Routine);
        co_await m_reader.read(named);
        const QList<NodeReply> marked = co_await started.join();
        co_await marked.first().outcome;
        for (Duration elapsed{};
             isRunning() && elapsed < m_options.length && !m_control.stop.stop_requested();) {
            const bool wasBusy = co_await readSome();
            if (!wasBusy) {
                if (const std::function<void()> onStarted = std::exchange(m_options.onStarted, {})) {
                    onStarted();
                }
                co_await sleepFor(idleWait);
            }
            elapsed = Duration(m_timer.nsecsElapsed() / 1000);
            if (m_control.onProgress) {
                m_control.onProgress({.done = m_capture.commands, .elapsed = elapsed});
            }
        }
        m_plannedEnding = m_control.stop.stop_requested() ? Ending::Stopped : Ending::TimeLimit;
        endAfter(maxTimeForEnd);
        co_return co_await readEndState();
    }

    /// False if there was nothing to do. Keys that clients use come before those that a scan found.
    Task<bool> readSome()
    {
        QList<QByteArray> keys;
        while (m_reader.hasRoom() && keys.size() < keysAtOnce && !m_capture.toRead.isEmpty()) {
            keys.append(m_capture.toRead.takeFirst());
        }
        const bool mayReadIdleKeys = m_scannedRead < maxKeysRead / 2;
        while (mayReadIdleKeys && keys.size() < keysAtOnce && !m_scanned.isEmpty()) {
            Capture::Key& key = m_capture.keys[m_scanned.first()];
            if (key.readCount == 0 && !std::exchange(key.isBeingRead, true)) {
                keys.append(m_scanned.first());
                ++m_scannedRead;
            }
            m_scanned.removeFirst();
        }
        const bool scans = !m_walks.isEmpty();
        co_await readKeys(keys);
        if (scans) {
            co_await scanSome();
        }
        co_return scans || !keys.isEmpty();
    }

    Task<Done> readKeys(QList<QByteArray> keys)
    {
        const QList<KeyReader::Plan> plans = co_await m_reader.plan(keys);
        co_await m_reader.read(plans);
        for (NodeStream& stream : m_streams) {
            stream.flush();
        }
        co_return Done{};
    }

    Task<Done> scanSome()
    {
        const Result<Reply> found = co_await attempt(m_walks.first().step(m_session.client, keysPerScan));
        if (!found || m_capture.keys.size() > maxKeysScanned ||
            std::chrono::milliseconds(m_timer.elapsed()) > maxScanTime) {
            // Keys are then read when a client first uses them.
            m_walks.clear();
            co_return Done{};
        }
        for (const Reply& name : found->items) {
            if (m_capture.filter.readsContents(name.bytes) &&
                !std::exchange(m_capture.keys[name.bytes].existed, true)) {
                m_scanned.append(name.bytes);
            }
        }
        if (m_walks.first().isFinished()) {
            m_walks.removeFirst();
            if (m_walks.isEmpty() && m_session.client.server().knowsAllPrimaries) {
                co_await mark(scannedMark);
            }
        }
        co_return Done{};
    }

    /// Reads the keys that were written again, so that a replay can be checked against them.
    Task<Done> readEndState()
    {
        co_await catchUp(endingMark, &NodeStream::isEnding);
        QList<QByteArray> keys;
        for (auto key = m_capture.keys.begin(); key != m_capture.keys.end() && keys.size() < maxKeysRead;
             ++key) {
            if (key->wasWritten && key->isKnown && !std::exchange(key->isBeingRead, true)) {
                keys.append(key.key());
            }
        }
        m_reader.renewLimits();
        for (qsizetype start = 0; start < keys.size() && isRunning(); start += keysAtOnce) {
            co_await readKeys(keys.mid(start, keysAtOnce));
        }
        co_return co_await catchUp(endMark, &NodeStream::hasEnded);
    }

    /// Waits until MONITOR has shown everything that the servers have run so far.
    Task<Done> catchUp(const char* markName, bool (NodeStream::*hasSeenMark)() const)
    {
        if (isRunning()) {
            co_await mark(markName);
        }
        while (isRunning() && !std::ranges::all_of(m_streams, hasSeenMark)) {
            co_await sleepFor(1ms);
        }
        co_return Done{};
    }

    Session& m_session;
    RecordingOptions m_options;
    ProgressControl m_control;
    Capture m_capture;
    KeyReader m_reader;
    QList<CursorWalk> m_walks;
    /// Found by a scan, and not read yet.
    QList<QByteArray> m_scanned;
    qint64 m_scannedRead = 0;
    std::deque<NodeStream> m_streams;
    /// The node of each stream.
    QList<NodeAddress> m_nodes;
    QElapsedTimer m_timer;
    Ending m_plannedEnding = Ending::TimeLimit;
    /// Owns MONITOR's connections.
    std::unique_ptr<QObject> m_listening = std::make_unique<QObject>();
};

} // namespace

Result<Done> RecordingOptions::validate(const Policy& policy) const
{
    if (choice.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("No keys were chosen."), tr("Name a key, or give a glob."));
    }
    if (std::max(choice.keys.size(), choice.globs.size()) > maxChoices) {
        return fail(ErrorKind::BadInput, tr("A recording can name %1 keys.").arg(countText(maxChoices)),
                    tr("Give a glob instead."));
    }
    if (length <= Duration() || length > maxRecordingTime) {
        return fail(ErrorKind::BadInput, tr("A recording cannot last %1.").arg(spanText(length)),
                    tr("Give a time of up to %1.").arg(durationText(maxRecordingTime)));
    }
    if (commandLimit < 1 || commandLimit > maxCommands) {
        return fail(ErrorKind::BadInput,
                    tr("A recording holds 1 to %1 commands.").arg(countText(maxCommands)));
    }
    for (const QByteArray& key : choice.keys) {
        if (const Result<Done> allowed = policy.check(Command("TYPE", key)); !allowed) {
            return allowed;
        }
    }
    return Done{};
}

QString monitorCostText()
{
    return tr(
        "Recording runs MONITOR, which makes the server send this program every command of every client. A "
        "server that is fully loaded can lose more than half of its throughput. Commands on other keys "
        "are dropped as they arrive.");
}

Task<std::shared_ptr<QFile>> record(Session& session, RecordingOptions options, ProgressControl control)
{
    co_await options.validate(session.client.policy());
    for (const QByteArray& glob : std::as_const(options.choice.globs)) {
        options.choice.addPatterns(session.patterns.declaredWithin(glob));
    }
    const std::shared_ptr<QFile> file = co_await temporaryFile();
    const QList<NodeReply> clientLists =
        co_await session.permissions.readEveryPrimary(Command("CLIENT", "LIST"));
    const RecordingHeader header{.server = session.client.endpoint().address(),
                                 .product = session.client.server().text(),
                                 .choice = options.choice,
                                 .scope = session.client.policy().scope,
                                 .hasValues = options.keepsValues,
                                 .hasClientNames = clientLists.first().outcome.has_value()};
    Recorder recorder(session, options, control, *file, header);
    co_await recorder.run(clientLists);
    session.client.retryNow();
    // Without a connection nothing can be checked, and a user with MONITOR has seen these commands anyway.
    const Result<QSet<QByteArray>> deniedKeys = co_await attempt(findDeniedKeys(session, recorder.keys()));
    if (!deniedKeys || deniedKeys->isEmpty()) {
        co_return file;
    }
    const std::shared_ptr<QFile> copy = co_await temporaryFile();
    const std::function<Result<Done>()> leaveOut = [file, copy, keys = *deniedKeys] {
        return copyWithoutKeys(*file, *copy, keys);
    };
    co_await runInBackground(leaveOut);
    co_return copy;
}

} // namespace scoreline::traces
