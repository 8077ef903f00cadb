#include "models/indexes/migration/migration_store.h"

#include "models/base/async/background.h"
#include "models/base/store/database.h"
#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/key_versions.h"

#include <QFile>
#include <QJsonArray>
#include <QRegularExpression>

namespace scoreline::indexes {
namespace {

constexpr int fileFormat = 1;
constexpr qsizetype maxMigrations = 100;

struct Entry {
    QString server;
    Migration migration;
};

/// Reads one entry's fields, and remembers the first invalid one.
class Fields {
public:
    explicit Fields(QJsonObject object) : m_object(std::move(object)) {}

    void require(const QString& name, bool isRight)
    {
        if (!isRight && m_faulty.isEmpty()) {
            m_faulty = name;
        }
    }

    std::optional<QByteArray> bytes(const QString& name)
    {
        const QJsonValue value = m_object.value(name);
        require(name, value.isString() || value.isUndefined() || value.isNull());
        return value.isString() ? std::optional(unescapeBytes(value.toString().toUtf8())) : std::nullopt;
    }

    qint64 count(const QString& name)
    {
        const qint64 value = m_object.contains(name) ? m_object.value(name).toInteger(-1) : 0;
        require(name, value >= 0);
        return value;
    }

    std::optional<Instant> time(const QString& name)
    {
        const std::optional<QByteArray> text = bytes(name);
        const Moment moment = parseMoment(QString::fromUtf8(text.value_or("now"))).value_or(FromNow());
        const auto* instant = std::get_if<Instant>(&moment);
        require(name, !text || instant != nullptr);
        return instant != nullptr ? std::optional(*instant) : std::nullopt;
    }

    [[nodiscard]] const QString& faulty() const { return m_faulty; }

private:
    QJsonObject m_object;
    QString m_faulty;
};

Result<Entry> entryFrom(const QJsonObject& object)
{
    static const QRegularExpression digits(R"(\A\d{1,20}\z)");
    Fields fields(object);
    fields.require("server", object.value("server").isString());
    fields.require("new_key", object.value("new_key").isString());
    Migration migration{.newKey = fields.bytes("new_key").value_or(QByteArray()),
                        .key = fields.bytes("key").value_or(QByteArray()),
                        .scoreField = fields.bytes("score_field"),
                        .filledAt = fields.time("filled_at"),
                        .comparedAt = fields.time("compared_at"),
                        .differences = fields.count("differences"),
                        .inSyncAt = fields.time("in_step_at")};
    if (const std::optional<QByteArray> record = fields.bytes("record")) {
        migration.records = valueOf(
            RecordMapping::make(fields.bytes("member").value_or("*"), *record, fields.bytes("record_hash")));
        fields.require("record", migration.records.has_value());
    }
    if (const std::optional<QByteArray> unit = fields.bytes("unit")) {
        migration.unit = valueOf(parseUnit(QString::fromUtf8(*unit)));
        fields.require("unit", migration.unit.has_value());
    }
    if (const std::optional<QByteArray> cursor = fields.bytes("cursor")) {
        fields.require("cursor", QString::fromLatin1(*cursor).contains(digits));
        migration.position = {*cursor, {}, fields.count("records_before"), fields.count("members")};
        for (const QJsonValueConstRef name : object.value("landmarks").toArray()) {
            migration.position->expectedNames.append(unescapeBytes(name.toString().toUtf8()));
        }
    }
    if (!fields.faulty().isEmpty()) {
        return fail(ErrorKind::BadInput, tr("\"%1\" is missing or invalid.").arg(fields.faulty()));
    }
    return Entry{object.value("server").toString(), migration};
}

QJsonObject jsonOf(const Entry& entry)
{
    const Migration& migration = entry.migration;
    QJsonObject object{{"server", entry.server}, {"differences", migration.differences}};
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
        QJsonArray expectedNames;
        for (const QByteArray& name : migration.position->expectedNames) {
            expectedNames.append(displayText(name));
        }
        put("cursor", migration.position->cursor);
        object["landmarks"] = expectedNames;
        object["records_before"] = migration.position->recordsBefore;
        object["members"] = migration.position->members;
    }
    return object;
}

Result<QList<Entry>> readEntries(const QString& path)
{
    QList<Entry> entries;
    if (!QFile::exists(path)) {
        return entries;
    }
    const Result<QJsonObject> file = readJsonFile(path, fileFormat);
    if (!file) {
        return fail(file.error());
    }
    const QString remedy = tr("Correct it, or delete the file: a backfill then starts from the beginning.");
    if (!file->value("migrations").isArray()) {
        return errorInFile(path, "migrations", {ErrorKind::BadInput, tr("This must be a list."), remedy});
    }
    for (const QJsonValueConstRef value : file->value("migrations").toArray()) {
        const Result<Entry> entry = entryFrom(value.toObject());
        if (!entry) {
            return errorInFile(path, tr("migration %1").arg(entries.size() + 1),
                               {ErrorKind::BadInput, entry.error().cause, remedy});
        }
        entries.append(*entry);
    }
    return entries;
}

Migration blankFor(const QByteArray& newKey)
{
    return {.newKey = newKey, .key = originalOf(newKey)};
}

Result<Done> updateFile(const QString& path, const QString& server, const QByteArray& newKey,
                        const MigrationStore::Change& change)
{
    return changeFile(path, readEntries, [&](const QList<Entry>& entries) {
        Entry changed{server, blankFor(newKey)};
        QJsonArray list;
        for (const Entry& entry : entries) {
            if (entry.server == server && entry.migration.newKey == newKey) {
                changed = entry;
            } else if (list.size() + 1 < maxMigrations) {
                list.append(jsonOf(entry));
            }
        }
        change(changed.migration);
        list.prepend(jsonOf(changed));
        return writeJsonFile(path, {{"format", fileFormat}, {"migrations", list}});
    });
}

} // namespace

QString MigrationStore::defaultPath()
{
    return dataPath("migrations.json");
}

Task<QList<Migration>> MigrationStore::load()
{
    if (m_path == Database::inMemory) {
        co_return m_inMemory;
    }
    const std::function<Result<QList<Entry>>()> read = [path = m_path] { return readEntries(path); };
    const QList<Entry> entries = co_await runInBackground(read);
    QList<Migration> migrations;
    for (const Entry& entry : entries) {
        if (entry.server == m_server) {
            migrations.append(entry.migration);
        }
    }
    co_return migrations;
}

Task<Migration> MigrationStore::find(QByteArray newKey)
{
    const QList<Migration> migrations = co_await load();
    const auto found = std::find_if(migrations.begin(), migrations.end(),
                                    [&](const Migration& migration) { return migration.newKey == newKey; });
    co_return found != migrations.end() ? *found : blankFor(newKey);
}

Task<Done> MigrationStore::update(QByteArray newKey, Change change)
{
    if (m_path == Database::inMemory) {
        Migration migration = co_await find(newKey);
        change(migration);
        m_inMemory.removeIf([&](const Migration& other) { return other.newKey == newKey; });
        m_inMemory.prepend(migration);
        co_return Done{};
    }
    const std::function<Result<Done>()> write = [path = m_path, server = m_server, newKey, change] {
        return updateFile(path, server, newKey, change);
    };
    co_return co_await runInBackground(write);
}

} // namespace scoreline::indexes
