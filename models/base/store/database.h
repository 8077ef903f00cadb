#pragma once

#include "models/base/async/task.h"
#include "models/base/store/locations.h"

#include <QObject>
#include <QThread>
#include <QVariant>

#include <map>

class QSqlError;
class QSqlQuery;

namespace scoreline::inline base {

/// An open SQLite file, usable only on its database's thread.
class Sql {
public:
    using RowReader = std::function<void(const QVariantList& row)>;

    /// The first of `migrations` creates the schema `firstVersion`. Each later one adds a version.
    Sql(QString path, QList<QStringList> migrations, qsizetype firstVersion = 1);
    Q_DISABLE_COPY_MOVE(Sql)
    ~Sql();

    /// Opens and migrates on first use. A damaged file, or one from a newer release, is left untouched.
    Result<Done> run(const QString& statement, const QVariantList& values = {},
                     const RowReader& readRow = {});
    /// Keeps all of `work`'s changes or none.
    Result<Done> transaction(const std::function<Result<Done>()>& work);

private:
    Result<Done> open();
    Result<Done> migrate();
    Result<qsizetype> migrationsApplied();
    Result<Done> switchToWal();
    [[nodiscard]] Failure failure(const QSqlError& error) const;

    QString m_path;
    QString m_connectionName;
    QList<QStringList> m_migrations;
    qsizetype m_firstVersion;
    bool m_open = false;
    /// Statements with bound values are repeated often, and preparing one costs more than running it.
    std::map<QString, std::unique_ptr<QSqlQuery>> m_prepared;
};

/// Runs SQL on a thread of its own, because a disk can stall.
class Database {
public:
    Database(const QString& path, const QList<QStringList>& migrations);
    Q_DISABLE_COPY_MOVE(Database)
    /// Waits for the queued work to finish.
    ~Database();

    template <typename T>
    Task<T> run(std::function<Result<T>(Sql&)> work)
    {
        const Completion<T> finished;
        post([this, work, finished] {
            QMetaObject::invokeMethod(&m_caller,
                                      [finished, result = work(*m_sql)] { finished.resolve(result); });
        });
        co_return co_await finished;
    }

private:
    void post(const std::function<void()>& work);

    QObject m_caller;
    QThread m_thread;
    QObject m_worker;
    std::unique_ptr<Sql> m_sql;
};

} // namespace scoreline::inline base
