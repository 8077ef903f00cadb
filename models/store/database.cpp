#include "models/store/database.h"

#include "models/core/bytes.h"
#include "models/store/locations.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

namespace scoreline {

Sql::Sql(QString path, QList<QStringList> migrations)
    : m_path(std::move(path)), m_connectionName(QString::fromLatin1(randomHex(8))),
      m_migrations(std::move(migrations))
{
}

Sql::~Sql()
{
    QSqlDatabase::removeDatabase(m_connectionName);
}

Result<Done> Sql::run(const QString& statement, const QVariantList& values, const RowReader& readRow)
{
    if (Result<Done> opened = open(); !opened) {
        return opened;
    }
    QSqlQuery query(QSqlDatabase::database(m_connectionName));
    query.setForwardOnly(true);
    if (!query.prepare(statement)) {
        return failure(query.lastError().databaseText());
    }
    for (const QVariant& value : values) {
        query.addBindValue(value);
    }
    query.exec();
    QVariantList row(query.record().count());
    while (readRow && query.next()) {
        for (int column = 0; column < row.size(); ++column) {
            row[column] = query.value(column);
        }
        readRow(row);
    }
    if (query.lastError().isValid()) {
        return failure(query.lastError().databaseText());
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
    database.setDatabaseName(m_path);
    if (m_path != Database::inMemory) {
        makePrivateFolderFor(m_path);
    }
    if (!database.open()) {
        return failure(database.lastError().text());
    }
    m_open = true;
    Result<Done> migrated = transaction([this] { return migrate(); }).and_then([this](Done) {
        return run("PRAGMA journal_mode = WAL");
    });
    m_open = migrated.has_value();
    return migrated;
}

Result<Done> Sql::migrate()
{
    qsizetype version = 0;
    Result<Done> outcome =
        run("PRAGMA user_version", {}, [&](const QVariantList& row) { version = row.first().toLongLong(); });
    if (version < 0 || version > m_migrations.size()) {
        return fail(ErrorKind::Storage, tr("%1 is from a newer Scoreline.").arg(displayText(m_path.toUtf8())),
                    tr("Upgrade to use it. It was left as it is."));
    }
    for (; outcome && version < m_migrations.size(); ++version) {
        QStringList statements = m_migrations[version];
        statements.append(QStringLiteral("PRAGMA user_version = %1").arg(version + 1));
        for (const QString& statement : std::as_const(statements)) {
            outcome = outcome.and_then([&](Done) { return run(statement); });
        }
    }
    return outcome;
}

Failure Sql::failure(const QString& reason) const
{
    return fail(
        ErrorKind::Storage, tr("%1 cannot be used: %2.").arg(displayText(m_path.toUtf8()), reason),
        tr("Check its permissions and the free space. If it is damaged, move it away to start anew."));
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
    QMetaObject::invokeMethod(&m_worker, work, Qt::QueuedConnection);
}

} // namespace scoreline
