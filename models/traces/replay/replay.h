#pragma once

#include "models/base/async/batch_work.h"
#include "models/keys/session/session.h"
#include "models/server/redis/replayed_moment.h"
#include "models/traces/faults/trace_finding.h"
#include "models/traces/replay/write_log.h"

#include <QFile>

namespace scoreline::traces {

/// An open recording: its trace, its findings, and a private server that holds the keys as they were at the
/// playhead. A session with its login and policy reads them as it would read a live server.
class Replay : public QObject {
    Q_OBJECT

public:
    /// Replays the whole recording once, and leaves the playhead at its end. `options` describe all keys, and
    /// win over the recording's own descriptions.
    static Task<std::shared_ptr<Replay>> open(std::shared_ptr<QFile> file, ProgressControl control = {},
                                              Pattern options = {});
    static Task<std::shared_ptr<Replay>> open(QString path, ProgressControl control = {},
                                              Pattern options = {});

    Replay();
    Q_DISABLE_COPY_MOVE(Replay)
    ~Replay() override;

    [[nodiscard]] const Trace& trace() const { return *m_trace; }
    /// For work on another thread.
    [[nodiscard]] std::shared_ptr<const Trace> sharedTrace() const { return m_trace; }
    [[nodiscard]] const QList<TraceFinding>& findings() const { return m_findings; }
    /// Empty until it is saved.
    [[nodiscard]] const QString& path() const { return m_path; }
    static Task<Done> save(std::shared_ptr<Replay> replay, QString path);

    [[nodiscard]] Login login() const { return m_server.viewerLogin(); }
    [[nodiscard]] Policy policy() const { return {.recording = m_moment}; }
    [[nodiscard]] const std::shared_ptr<PatternStore>& patterns() const { return m_patterns; }
    /// Its own session, for a view that is on another connection.
    [[nodiscard]] Session& session() const { return *m_session; }
    [[nodiscard]] qint64 serverProcessId() const { return m_server.processId(); }

    /// How many steps have happened at the playhead. The server follows soon after.
    [[nodiscard]] qint64 position() const { return m_wanted.position; }
    [[nodiscard]] Instant time() const { return m_wanted.time; }
    /// Puts the playhead at the last of so many steps.
    void moveTo(qint64 position);
    void moveTo(Instant time);
    /// `now` is the recording's end, and a bare number is a Unix time. Fails for a time outside the
    /// recording.
    Result<Done> moveToMoment(const Moment& moment);
    /// Ends when the server is at the playhead.
    Task<Done> waitForServer();
    [[nodiscard]] bool isSettled() const { return !m_moving.isBusy(); }
    /// For the benchmark: the same as a move to the end, without checkpoints.
    Task<Done> replayFromStart() { return m_log.replayFromStart(m_trace->steps.size()); }

signals:
    void playheadMoved();
    /// The server has arrived at the playhead, or at an earlier one on the way.
    void serverMoved();
    void failed(const scoreline::Error& error);

private:
    struct Playhead {
        bool operator==(const Playhead&) const = default;

        qint64 position = 0;
        Instant time;
    };

    void setPlayhead(Playhead playhead);
    Task<Done> followPlayhead();

    std::shared_ptr<QFile> m_file;
    QString m_path;
    std::shared_ptr<Trace> m_trace = std::make_shared<Trace>();
    QList<TraceFinding> m_findings;
    std::shared_ptr<PatternStore> m_patterns = temporaryPatterns();
    ReplayServer m_server;
    WriteLog m_log{m_server};
    std::shared_ptr<ReplayedMoment> m_moment;
    std::unique_ptr<Session> m_session;
    Playhead m_wanted;
    Playhead m_shown;
    QList<Completion<Done>> m_waiting;
    TaskSlot m_moving;
};

/// Copies a recording to a file that only the user can read.
Task<Done> saveRecording(std::shared_ptr<QFile> recording, QString path);

} // namespace scoreline::traces
