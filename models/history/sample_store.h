#pragma once

#include "models/history/mark.h"
#include "models/history/measure.h"
#include "models/history/round.h"
#include "models/history/watch.h"
#include "models/keys/patterns/queue_address.h"
#include "models/server/session/known_servers.h"

namespace scoreline::history {

class HistoryFile;

inline constexpr std::chrono::days sampleRetention{30};
/// Above this size, the least recently sampled keys are deleted.
inline constexpr qint64 maxHistoryBytes = qint64{1} << 30;

/// The name that the samples of a whole queue are stored under, in place of a key.
QByteArray seriesNameOf(const QueueAddress& queue);
/// The same for the totals of a family of keys.
QByteArray seriesNameOfFamily(const QByteArray& glob);

/// One server's data in the history file, which the GUI and the command line share.
class SampleStore {
public:
    /// Uses the data of the server last seen at `address`, until setServer() selects another.
    SampleStore(const QString& path, QString address, qint64 maxBytes = maxHistoryBytes);
    Q_DISABLE_COPY_MOVE(SampleStore)
    /// Prints any pending notice to standard error.
    ~SampleStore();

    static QString defaultPath();

    /// Selects one of the servers seen at this address. They share only the watch list.
    void setServer(ServerFingerprint fingerprint) { m_server.fingerprint = std::move(fingerprint); }
    [[nodiscard]] const ServerFingerprint& server() const { return m_server.fingerprint; }
    /// Reads the server's fingerprint and calls setServer(). Does nothing if the server is unreachable.
    Task<Done> identifyServer(Session& session);

    /// Stores a round in one transaction, adds marks for changes, and thins a little.
    Task<Done> record(const Round& round);
    /// The same for one sample.
    Task<Done> append(const QByteArray& key, const Sample& sample);
    /// Oldest first. A thinned minute or hour is represented by its last sample's members and bytes.
    Task<QList<Sample>> read(const QByteArray& key, Instant since);
    /// For a chart: samples, minutes or hours, whichever is finest and reaches back far enough. Oldest first.
    Task<QList<Period>> readPeriods(const QByteArray& key, Instant from, Instant to);
    /// Everything stored, at the finest resolution available for each time. Oldest first.
    Task<QList<Period>> readAllPeriods(const QByteArray& key, Instant from, Instant to);
    /// For trends: each key's values of one measure after `since`, at most one in ten seconds. They are given
    /// as `members`.
    Task<QList<QList<Sample>>> readTrends(const QList<QByteArray>& keys, Measure measure, Instant since);
    /// For sparklines: each key's latest few samples after `since`.
    Task<QList<QList<Sample>>> readLatest(const QList<QByteArray>& keys, Instant since);
    /// Oldest first.
    Task<QList<Shape>> readShapes(const QByteArray& key, Instant since);

    /// Also deletes marks older than the retention period, except each key's last of each kind.
    Task<Done> addMark(const QByteArray& key, const Mark& mark);
    /// The latest 1,000, with the server's restarts, oldest first.
    Task<QList<Mark>> readMarks(const QByteArray& key);

    Task<QList<Watch>> readWatches();
    /// Adds or removes all entries atomically. Returns the number changed.
    Task<qint64> setWatched(const QList<Watch>& watches, bool watched);

    /// Reports once that a damaged file was replaced. Empty otherwise.
    [[nodiscard]] QString takeNotice();

private:
    template <typename T>
    Task<T> run(std::function<Result<T>(Sql&)> work);
    /// `work` also receives the server's name in the file.
    template <typename T>
    Task<T> readSeries(std::function<Result<T>(Sql&, const QString&)> work);
    /// `query` takes a series and then `values`, and gives the newest sample first.
    Task<QList<QList<Sample>>> readForEach(const QList<QByteArray>& keys, const QString& query,
                                           const QVariantList& values);
    Task<Done> writeSeries(const ServerAtAddress& server,
                           std::function<Result<Done>(Sql&, const QString&)> work);

    ServerAtAddress m_server;
    qint64 m_maxBytes;
    /// A counter that selects the next keys to thin.
    quint32 m_turn;
    std::shared_ptr<HistoryFile> m_file;
    /// Only its thread is used, because a damaged file has to be closed and reopened.
    Database m_worker;
};

} // namespace scoreline::history
