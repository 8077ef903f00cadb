#pragma once

#include "models/base/async/task_slot.h"
#include "models/history/mark.h"
#include "models/history/measure.h"
#include "models/history/round.h"
#include "models/history/watch.h"
#include "models/server/session/known_servers.h"

namespace scoreline::history {

class HistoryFile;

inline constexpr std::chrono::days sampleRetention{30};
/// Past this size, the keys that were sampled longest ago are forgotten.
inline constexpr qint64 mostHistoryBytes = qint64{1} << 30;

/// One server's part of the history file, which the window and the command line share.
class SampleStore {
public:
    /// It is the part of the server that was seen last at `address`, until setServer() tells otherwise.
    SampleStore(const QString& path, QString address, qint64 mostBytes = mostHistoryBytes);
    Q_DISABLE_COPY_MOVE(SampleStore)
    /// A notice that nobody took goes to standard error.
    ~SampleStore();

    static QString defaultPath();

    /// Says which of the servers behind the address is meant. They share only the watch list.
    void setServer(ServerFingerprint fingerprint) { m_server.fingerprint = std::move(fingerprint); }
    [[nodiscard]] const ServerFingerprint& server() const { return m_server.fingerprint; }
    /// Asks the server who it is, for setServer(). One that cannot be reached changes nothing.
    Task<Done> identifyServer(Session& session);

    /// Stores a round in one transaction, marks what changed, and takes one small step of thinning.
    Task<Done> record(const Round& round);
    /// The same for one sample.
    Task<Done> append(const QByteArray& key, const Sample& sample);
    /// Oldest first. Of a minute or an hour that was thinned, it gives the last sample's members and bytes.
    Task<QList<Sample>> read(const QByteArray& key, Instant since);
    /// For a chart: samples, minutes or hours, whichever is finest and reaches back far enough. Oldest first.
    Task<QList<Period>> readPeriods(const QByteArray& key, Instant from, Instant to);
    /// All that is kept, each time as finely as it is kept. Oldest first.
    Task<QList<Period>> readAllPeriods(const QByteArray& key, Instant from, Instant to);
    /// For sparklines: each key's latest few samples since then.
    Task<QList<QList<Sample>>> readLatest(const QList<QByteArray>& keys, Instant since);
    /// Oldest first.
    Task<QList<Shape>> readShapes(const QByteArray& key, Instant since);

    /// Also forgets the marks that are older than the retention, except each key's last of each kind.
    Task<Done> addMark(const QByteArray& key, const Mark& mark);
    /// The latest 1,000, with the server's restarts, oldest first.
    Task<QList<Mark>> readMarks(const QByteArray& key);

    Task<QList<Watch>> readWatches();
    /// Adds or removes all of them or none. Gives the number that changed.
    Task<qint64> setWatched(const QList<Watch>& watches, bool watched);

    /// Says once that a damaged file was set aside. Empty otherwise.
    [[nodiscard]] QString takeNotice();

private:
    template <typename T>
    Task<T> run(std::function<Result<T>(Sql&)> work);
    /// `work` is also given the name under which the file keeps the server's series.
    template <typename T>
    Task<T> readSeries(std::function<Result<T>(Sql&, const QString&)> work);
    Task<Done> writeSeries(const ServerAtAddress& server,
                           std::function<Result<Done>(Sql&, const QString&)> work);

    ServerAtAddress m_server;
    qint64 m_mostBytes;
    /// Says whose turn it is to be thinned.
    quint32 m_turn;
    std::shared_ptr<HistoryFile> m_file;
    /// Only its thread is used: the file has to be closed and opened anew when it is damaged.
    Database m_worker;
};

} // namespace scoreline::history
