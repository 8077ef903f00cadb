#include "models/indexes/migration/migration_store.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/key_versions.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace scoreline::indexes {
namespace {

constexpr qsizetype maxMigrations = 100;

Result<Instant> parseInstant(const QString& text)
{
    const Moment moment = parseMoment(text).value_or(FromNow());
    const auto* instant = std::get_if<Instant>(&moment);
    return instant != nullptr ? Result<Instant>(*instant)
                              : fail(ErrorKind::BadInput, tr("It must be a date and time."));
}

Migration readMigration(JsonFields& fields)
{
    static const QRegularExpression digits(R"(\A\d{1,20}\z)");
    fields.require({"server", "new_key"});
    Migration migration{.server = fields.text("server"),
                        .newKey = fields.bytes("new_key").value_or(QByteArray()),
                        .key = fields.bytes("key").value_or(QByteArray()),
                        .scoreField = fields.bytes("score_field"),
                        .unit = fields.parsed<Unit>("unit", parseUnit),
                        .filledAt = fields.parsed<Instant>("filled_at", parseInstant),
                        .comparedAt = fields.parsed<Instant>("compared_at", parseInstant),
                        .differences = fields.count("differences"),
                        .inSyncAt = fields.parsed<Instant>("in_step_at", parseInstant)};
    if (const std::optional<QByteArray> record = fields.bytes("record")) {
        migration.records =
            fields.checked("record", RecordMapping::make(fields.bytes("member").value_or("*"), *record,
                                                         fields.bytes("record_hash")));
    }
    if (const std::optional<QByteArray> cursor = fields.bytes("cursor")) {
        if (!QString::fromLatin1(*cursor).contains(digits)) {
            fields.report("cursor", tr("It must be a whole number."));
        }
        migration.position = {*cursor, fields.bytesList("landmarks"), fields.count("records_before"),
                              fields.count("members")};
    }
    return migration;
}

QJsonObject jsonOf(const Migration& migration)
{
    QJsonObject object{{"server", migration.server}, {"differences", migration.differences}};
    const auto put = [&](const char* name, const std::optional<QByteArray>& bytes) {
        if (bytes) {
            object[name] = displayText(*bytes);
        }
    };
    put("new_key", migration.newKey);
    put("key", migration.key);
    put("score_field", migration.scoreField);
    for (const auto& [name, time] :
         {std::pair{"filled_at", migration.filledAt}, std::pair{"compared_at", migration.comparedAt},
          std::pair{"in_step_at", migration.inSyncAt}}) {
        if (time) {
            object[name] = isoText(*time);
        }
    }
    if (migration.records) {
        put("member", migration.records->memberPattern());
        put("record", migration.records->recordPattern());
        put("record_hash", migration.records->hash());
    }
    if (migration.unit) {
        object["unit"] = unitName(*migration.unit);
    }
    if (migration.position) {

        put("cursor", migration.position->cursor);
        object["landmarks"] = bytesListJson(migration.position->expectedNames);
        object["records_before"] = migration.position->recordsBefore;
        object["members"] = migration.position->members;
    }
    return object;
}

QList<Migration> readMigrations(JsonFields& file)
{
    QList<Migration> migrations;
    for (JsonFields& entry : file.entries("migrations", tr("migration %1"))) {
        migrations.append(readMigration(entry));
    }
    return migrations;
}

QJsonObject migrationsJson(const QList<Migration>& migrations)
{
    const QJsonArray entries = mappedTo<QJsonArray>(migrations.mid(0, maxMigrations), jsonOf);
    return {{"migrations", entries}};
}

/// Removes the migration from the list, or makes a blank one.
Migration takeMigration(QList<Migration>& migrations, const QString& server, const QByteArray& newKey)
{
    const auto found = std::ranges::find_if(migrations, [&](const Migration& migration) {
        return migration.server == server && migration.newKey == newKey;
    });
    return found != migrations.end()
               ? migrations.takeAt(found - migrations.begin())
               : Migration{.server = server, .newKey = newKey, .key = originalOf(newKey)};
}

} // namespace

QString MigrationStore::defaultPath()
{
    return dataPath("migrations.json");
}

MigrationStore::MigrationStore(QString path, QString server)
    : m_store(std::move(path), {1, readMigrations, migrationsJson}), m_server(std::move(server))
{
}

Task<QList<Migration>> MigrationStore::load()
{
    QList<Migration> migrations = co_await m_store.readInBackground();
    migrations.removeIf([this](const Migration& migration) { return migration.server != m_server; });
    co_return migrations;
}

Task<Migration> MigrationStore::find(QByteArray newKey)
{
    QList<Migration> migrations = co_await m_store.readInBackground();
    co_return takeMigration(migrations, m_server, newKey);
}

Task<Done> MigrationStore::update(QByteArray newKey, Change change)
{
    const std::function<void(QList<Migration>&)> edit = [server = m_server, newKey,
                                                         change](QList<Migration>& all) {
        Migration migration = takeMigration(all, server, newKey);
        change(migration);
        migration.server = server;
        all.prepend(migration);
    };
    co_await m_store.changeInBackground(edit);
    co_return Done{};
}

} // namespace scoreline::indexes
