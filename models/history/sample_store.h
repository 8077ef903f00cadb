#pragma once

#include "models/history/sample.h"
#include "models/store/database.h"

namespace scoreline {

inline constexpr std::chrono::days sampleRetention{30};

/// One server's samples in the history file, which the window and the command line share.
class SampleStore {
public:
    /// `server` tells this server's keys from the same keys elsewhere.
    SampleStore(const QString& path, QString server);

    static QString defaultPath();

    /// Also forgets all samples that are older than the retention.
    Task<Done> append(const QByteArray& key, const Sample& sample);
    /// Oldest first.
    Task<QList<Sample>> read(const QByteArray& key, Instant since);

private:
    QString m_server;
    Database m_database;
};

} // namespace scoreline
