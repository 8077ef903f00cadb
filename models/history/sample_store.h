#pragma once

#include "models/history/mark.h"
#include "models/history/sample.h"
#include "models/store/database.h"

namespace scoreline {

inline constexpr std::chrono::days sampleRetention{30};

/// One server's samples and marks in the history file, which the window and the command line share.
class SampleStore {
public:
    /// `server` tells this server's keys from the same keys elsewhere.
    SampleStore(const QString& path, QString server);

    static QString defaultPath();

    /// Also forgets all samples that are older than the retention.
    Task<Done> append(const QByteArray& key, const Sample& sample);
    /// Oldest first.
    Task<QList<Sample>> read(const QByteArray& key, Instant since);

    /// Also forgets the marks that are older than the retention, except each key's last of each kind.
    Task<Done> addMark(const QByteArray& key, const Mark& mark);
    /// The latest 1,000, oldest first.
    Task<QList<Mark>> readMarks(const QByteArray& key);

private:
    QString m_server;
    Database m_database;
};

} // namespace scoreline
