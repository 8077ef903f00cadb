#include "models/traces/replay/first_replay.h"

#include "models/traces/faults/detector.h"
#include "models/traces/replay/planner.h"

#include <QElapsedTimer>
#include <QVersionNumber>

namespace scoreline::traces {
namespace {

/// Small enough for the window to stay smooth.
constexpr std::size_t stepsPerBatch = 1000;
constexpr qint64 bytesPerBatch = qint64{32} * 1024 * 1024;

class FirstReplay {
public:
    FirstReplay(RecordingReader& reader, Client& client, const PatternStore& patterns, Trace& trace,
                WriteLog& log, ProgressControl control)
        : m_reader(reader), m_client(client), m_trace(trace), m_log(log), m_control(std::move(control)),
          m_planner(trace, QVersionNumber::fromString(client.server().version).majorVersion() >= 7),
          m_findings(trace, patterns), m_detectors{limiterRaceDetector(m_findings),
                                                   jobRaceDetector(m_findings), clockDetector(m_findings),
                                                   unpairedWriteDetector(m_findings)}
    {
        m_timer.start();
    }

    Task<QList<TraceFinding>> run()
    {
        co_await m_client.call(Command("SCRIPT", "LOAD", Planner::expireScript().source()));
        std::optional<Instant> first;
        Instant last = m_trace.footer.start;
        for (std::optional<Event> event = m_reader.next(); event; event = m_reader.next()) {
            if (!event->continuesGroup || !first) {
                co_await serveWaiters();
                m_planner.beginGroup(event->time);
            }
            first = first.value_or(event->time);
            last = event->time;
            if (Planner::needsSizes(*event)) {
                co_await runBatch();
            }
            m_planner.plan(*std::move(event));
            const ReplayBatch& batch = m_planner.batch();
            if (batch.isUrgent || batch.steps.size() >= stepsPerBatch || batch.bytes >= bytesPerBatch) {
                co_await runBatch();
            }
        }
        co_await serveWaiters();
        RecordingFooter& footer = m_trace.footer = m_reader.footer();
        const bool isDamaged = footer.ending == Ending::Damaged;
        footer.start = isDamaged ? first.value_or(last) : std::min(footer.start, first.value_or(last));
        footer.end = isDamaged ? last : std::max(footer.end, last);
        m_planner.beginGroup(footer.end);
        co_await runBatch();
        co_await m_trace.steps.finish();
        finishClients();
        std::ranges::for_each(m_detectors, &Detector::finish);
        co_return m_findings.all();
    }

private:
    Task<Done> serveWaiters()
    {
        while (m_planner.mayServe()) {
            co_await runBatch();
            m_planner.serveOne();
        }
        co_return Done{};
    }

    Task<Done> runBatch()
    {
        if (m_control.stop.stop_requested()) {
            co_return fail(ErrorKind::Stopped, tr("The replay was stopped."));
        }
        if (m_trace.keys.size() > 2 * maxKeys) {
            co_return fail(ErrorKind::BadInput, tr("The recording has more keys than a recording can have."));
        }
        ReplayBatch batch = std::exchange(m_planner.batch(), {});
        const Replies replies = co_await m_client.callEach(batch.commands);
        for (const Result<Reply>& reply : replies) {
            if (!reply && reply.error().kind == ErrorKind::OutOfMemory) {
                co_return fail(ErrorKind::BadInput,
                               tr("The recording's keys need more than 2 GiB of memory."),
                               tr("Record fewer keys, or for a shorter time."));
            }
        }
        for (PlannedStep& planned : batch.steps) {
            if (const Result<Done> taken = take(planned, batch.commands, replies); !taken) {
                co_return fail(taken.error());
            }
        }
        co_await m_log.save();
        if (m_control.onProgress) {
            const qint64 done = m_trace.commandCount;
            const qint64 total = done * m_reader.blockCount() / std::max<qint64>(m_reader.blocksRead(), 1);
            m_control.onProgress({done, total, Duration(m_timer.nsecsElapsed() / 1000)});
        }
        co_return Done{};
    }

    Result<Done> take(PlannedStep& planned, const QList<Command>& commands, const Replies& replies)
    {
        Step& step = planned.step;
        TracedKey& key = m_trace.keys[step.key];
        if (planned.kind == PlannedStep::Kind::Step) {
            readEffect(planned, replies);
        } else if (planned.kind == PlannedStep::Kind::Contents) {
            compare(planned, replies);
        }
        m_planner.learn(planned, replies);
        const bool isExpiry = step.kind == Step::Kind::Expired;
        // A move from an empty list leaves its destination alone.
        const bool isEmptyMove = step.operation == Operation::Pop && planned.command == PlannedStep::none &&
                                 step.size == step.sizeBefore;
        const bool isShown =
            planned.kind == PlannedStep::Kind::Step && (!isExpiry || step.count == 1) && !isEmptyMove;
        step.number = m_trace.steps.size();
        const qint64 position = step.number + (isShown ? 1 : 0);
        if (planned.isKeyKnown != (key.knownFrom.size() % 2 == 1) &&
            (step.isWrite || planned.kind == PlannedStep::Kind::Contents)) {
            key.knownFrom.append(position);
        }
        if (planned.command != PlannedStep::none &&
            (step.isWrite || planned.kind != PlannedStep::Kind::Step)) {
            logWrites(planned, position, commands, replies);
        }
        if (!isShown) {
            return Done{};
        }
        ++key.stepCount;
        if (step.client >= 0 && step.client < m_trace.clients.size()) {
            m_trace.clients[step.client].lastStep = step.number;
        }
        m_trace.hasGroups = m_trace.hasGroups || step.atomic != Atomic::No;
        if (step.isWrite && !planned.isKeyKnown && key.whyUnread.isEmpty() &&
            m_trace.header.choice.covers(key.name)) {
            ++m_trace.unknownWrites;
        }
        for (const std::unique_ptr<Detector>& detector : m_detectors) {
            if (step.failure.isEmpty()) {
                detector->take(step);
            }
        }
        return m_trace.steps.add(std::move(step));
    }

    void logWrites(const PlannedStep& planned, qint64 position, const QList<Command>& commands,
                   const Replies& replies)
    {
        const bool isExpiry = planned.step.kind == Step::Kind::Expired;
        for (qsizetype place = planned.command; place < planned.command + planned.commandCount; ++place) {
            if (replies[place] && (!isExpiry || replies[place]->integer == 1)) {
                m_log.add(position,
                          isExpiry ? Command("DEL", m_trace.keys[planned.step.key].name) : commands[place]);
            }
        }
    }

    /// Holds what the replay had against what the recorder read.
    void compare(const PlannedStep& planned, const Replies& replies)
    {
        TracedKey& key = m_trace.keys[planned.step.key];
        if (planned.isKeyKnown) {
            key.whyUnread.clear();
        }
        if (planned.before == PlannedStep::none) {
            return;
        }
        const Reply replayed = replies[planned.before].value_or(Reply());
        const Words items = replayed.type == Reply::Type::Bytes ? Words{replayed.bytes}
                                                                : mapped(replayed.items, &Reply::bytes);
        key.wasChecked = true;
        key.differs = key.differs || !replies[planned.before] ||
                      planned.type->comparable(items) != planned.type->comparable(planned.step.words.mid(2));
    }

    void finishClients()
    {
        QHash<QByteArray, int> uses;
        for (const TracedClient& client : std::as_const(m_trace.clients)) {
            ++uses[client.name];
        }
        for (TracedClient& client : m_trace.clients) {
            client.isNameShared = uses[client.name] > 1;
        }
    }

    RecordingReader& m_reader;
    Client& m_client;
    Trace& m_trace;
    WriteLog& m_log;
    ProgressControl m_control;
    Planner m_planner;
    Findings m_findings;
    std::array<std::unique_ptr<Detector>, 4> m_detectors;
    QElapsedTimer m_timer;
};

} // namespace

Task<QList<TraceFinding>> replayRecording(RecordingReader& reader, ReplayServer& server,
                                          const PatternStore& patterns, Trace& trace, WriteLog& log,
                                          ProgressControl control)
{
    trace.header = reader.header();
    trace.footer = reader.footer();
    FirstReplay replay(reader, server.client(), patterns, trace, log, std::move(control));
    co_return co_await replay.run();
}

} // namespace scoreline::traces
