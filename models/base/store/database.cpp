#include "models/base/store/database.h"

#include "models/base/platform/logging.h"
#include "models/base/values/bytes.h"

#include <QDeadlineTimer>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

namespace scoreline::inline base {
namespace {

constexpr std::size_t maxPrepared = 32;

ErrorDetail detailOf(const QSqlError& error)
{
    switch (error.nativeErrorCode().toUInt() & 0xFFU) {
    case 5: // SQLITE_BUSY
        return ErrorDetail::DatabaseLocked;
    case 1:  // SQLITE_ERROR: the statements are fixed, so the tables are not what they expect.
    case 11: // SQLITE_CORRUPT
    case 26: // SQLITE_NOTADB
        return ErrorDetail::DatabaseDamaged;
    default:
        return ErrorDetail::None;
    }
}

} // namespace

Sql::Sql(QString path, QList<QStringList> migrations, qsizetype firstVersion)
    : m_path(std::move(path)), m_connectionName(QString::fromLatin1(randomHex(8))),
      m_migrations(std::move(migrations)), m_firstVersion(firstVersion)
{
}

Sql::~Sql()
{
    m_prepared.clear();
    QSqlDatabase::removeDatabase(m_connectionName);
}

Result<Done> Sql::run(const QString& statement, const QVariantList& values, const RowReader& readRow)
{
    if (Result<Done> opened = open(); !opened) {
        return opened;
    }
    // Removed from the cache while it runs, because `readRow` may run statements too.
    auto prepared = m_prepared.extract(statement);
    std::unique_ptr<QSqlQuery> query = prepared ? std::move(prepared.mapped()) : nullptr;
    if (!query) {
        query = std::make_unique<QSqlQuery>(QSqlDatabase::database(m_connectionName));
        query->setForwardOnly(true);
        if (!query->prepare(statement)) {
            return failure(query->lastError());
        }
    }
    for (const QVariant& value : values) {
        query->addBindValue(value);
    }
    query->exec();
    QVariantList row(readRow ? query->record().count() : 0);
    while (readRow && query->next()) {
        for (int column = 0; column < row.size(); ++column) {
            row[column] = query->value(column);
        }
        readRow(row);
    }
    if (const QSqlError error = query->lastError(); error.isValid()) {
        return failure(error);
    }
    if (!values.isEmpty()) {
        query->finish();
        if (m_prepared.size() >= maxPrepared) {
            m_prepared.clear();
        }
        m_prepared[statement] = std::move(query);
    }
    return Done{};
}

Result<Done> Sql::transaction(const std::function<Result<Done>()>& work)
{
    if (Result<Done> begun = run("BEGIN IMMEDIATE"); !begun) {
        return begun;
    }
    Result<Done> outcome = work().and_then([this](Done) { return run("COMMIT"); });
    if (!outcome) {
        static_cast<void>(run("ROLLBACK"));
    }
    return outcome;
}

Result<Done> Sql::open()
{
    if (m_open) {
        return Done{};
    }
    QSqlDatabase database = QSqlDatabase::contains(m_connectionName)
                                ? QSqlDatabase::database(m_connectionName, false)
                                : QSqlDatabase::addDatabase("QSQLITE", m_connectionName);
    qCInfo(storeLog) << "opening" << m_path;
    database.setDatabaseName(m_path);
    if (m_path != inMemory) {
        makePrivateFolderFor(m_path);
    }
    if (!database.open()) {
        return failure(database.lastError());
    }
    m_open = true;
    // A file that is up to date opens without waiting for another process's write.
    Result<Done> opened = migrationsApplied().and_then([this](qsizetype found) {
        return found == m_migrations.size() ? Done{} : transaction([this] { return migrate(); });
    });
    opened = opened.and_then([this](Done) { return switchToWal(); });
    m_open = opened.has_value();
    return opened;
}

Result<qsizetype> Sql::migrationsApplied()
{
    qsizetype found = 0;
    return run("PRAGMA user_version", {}, [&](const QVariantList& row) { found = row.first().toLongLong(); })
        .and_then([&](Done) -> Result<qsizetype> {
            if (found > 0 && found < m_firstVersion) {
                const QString cause =
                    tr("%1 has a format that was never released.").arg(displayText(m_path.toUtf8()));
                return fail(Error(ErrorKind::Storage, cause).withDetail(ErrorDetail::DatabaseDamaged));
            }
            if (found < 0 || found >= m_firstVersion + m_migrations.size()) {
                return fail(ErrorKind::Storage,
                            tr("%1 is from a newer Scoreline.").arg(displayText(m_path.toUtf8())),
                            tr("Upgrade to use it. It was not changed."));
            }
            return found == 0 ? 0 : found - m_firstVersion + 1;
        });
}

Result<Done> Sql::migrate()
{
    return migrationsApplied().and_then([this](qsizetype found) {
        Result<Done> outcome = Done{};
        for (; outcome && found < m_migrations.size(); ++found) {
            QStringList statements = m_migrations[found];
            statements.append(QStringLiteral("PRAGMA user_version = %1").arg(m_firstVersion + found));
            for (const QString& statement : std::as_const(statements)) {
                outcome = outcome.and_then([&](Done) { return run(statement); });
            }
        }
        return outcome;
    });
}

/// Retries, because SQLite does not wait for this lock, and processes that start together race on a new file.
Result<Done> Sql::switchToWal()
{
    const QDeadlineTimer deadline(std::chrono::seconds(5));
    QSqlQuery query(QSqlDatabase::database(m_connectionName));
    while (!query.exec("PRAGMA journal_mode = WAL")) {
        if (detailOf(query.lastError()) != ErrorDetail::DatabaseLocked || deadline.hasExpired()) {
            return failure(query.lastError());
        }
        QThread::msleep(10);
    }
    return Done{};
}

Failure Sql::failure(const QSqlError& error) const
{
    return fail(Error(ErrorKind::Storage,
                      tr("%1 cannot be used: %2.").arg(displayText(m_path.toUtf8()), error.databaseText()),
                      tr("Check its permissions and the free space. If it is damaged, move it away to start "
                         "a new one."))
                    .withDetail(detailOf(error)));
}

Database::Database(const QString& path, const QList<QStringList>& migrations)
    : m_sql(std::make_unique<Sql>(path, migrations))
{
    m_worker.moveToThread(&m_thread);
    m_thread.start();
}

Database::~Database()
{
    post([this] {
        m_sql.reset();
        m_thread.quit();
    });
    m_thread.wait();
}

void Database::post(const std::function<void()>& work)
{
    Q_ASSERT(QThread::currentThread() == m_caller.thread());
    QMetaObject::invokeMethod(&m_worker, work, Qt::QueuedConnection);
}

} // namespace scoreline::inline base
