#pragma once

#include "models/base/store/database.h"

#include <QDateTime>
#include <QMutex>

namespace scoreline::history {

/// The history file. A damaged file is renamed and replaced with an empty one.
/// Except for takeNotice(), it is used on one thread.
class HistoryFile {
public:
    explicit HistoryFile(QString path) : m_path(std::move(path)) {}

    /// `work` may be run a second time after it has failed.
    template <typename T>
    Result<T> run(const std::function<Result<T>(Sql&)>& work)
    {
        const auto attempt = [&] { return open().and_then([&](Done) { return work(*m_sql); }); };
        Result<T> result = attempt();
        if (result || result.error().detail != ErrorDetail::DatabaseDamaged) {
            return result;
        }
        return recover().and_then([&](Done) { return attempt(); });
    }

    void close() { m_sql.reset(); }
    QString takeNotice();

private:
    Result<Done> open();
    [[nodiscard]] bool isDamaged() const;
    Result<Done> recover();

    QString m_path;
    std::unique_ptr<Sql> m_sql;
    /// Detects that another file has replaced the open one. Invalid if the file system has no birth times.
    QDateTime m_birth;
    QMutex m_noticeLock;
    QString m_notice;
};

} // namespace scoreline::history
