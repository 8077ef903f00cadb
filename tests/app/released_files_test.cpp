#include "models/base/store/locations.h"
#include "models/health/capacity/plan_store.h"
#include "models/health/report/answer_store.h"
#include "models/history/sample_store.h"
#include "models/indexes/archive/archive_file.h"
#include "models/indexes/migration/migration_store.h"
#include "models/keys/catalog/opened_keys.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/server/profiles/profile.h"
#include "models/server/profiles/secrets.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_progress.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace scoreline {

using namespace health;
using namespace history;
using namespace indexes;
using namespace training;

/// Opens the files in tests/fixtures/released, which its README describes.
class ReleasedFilesTest : public QObject {
    Q_OBJECT

    static QByteArray sample(const QString& name)
    {
        return contentOf(sourcePath("tests/fixtures/released/" + name));
    }

    static QString install(const QString& name, const QString& path)
    {
        makePrivateFolderFor(path);
        return writeFile(path, sample(name));
    }

    QString copyOf(const QString& name) { return install(name, m_folder.filePath(name)); }

    /// Its times move by whole hours into the last two, so that nothing is past its retention.
    QString databaseOf(const QString& name)
    {
        const qint64 hour = 3'600'000;
        const qint64 shift = (QDateTime::currentMSecsSinceEpoch() - 1'798'798'260'000) / hour * hour - hour;
        const QString path = m_folder.filePath(name + "ite");
        Sql file(path, {});
        for (QString statement : QString::fromUtf8(sample(name)).split(u'\n', Qt::SkipEmptyParts)) {
            for (const QRegularExpressionMatch& time :
                 QRegularExpression(R"(\b17987\d{8}\b)").globalMatch(QString(statement))) {
                statement.replace(time.capturedStart(), time.capturedLength(),
                                  QString::number(time.captured().toLongLong() + shift));
            }
            must(file.run(statement));
        }
        return path;
    }

    const QString m_address = "127.0.0.1:6379";
    const QByteArray m_binaryKey{"shop:\xff\0:bin", 11};
    QTemporaryDir m_folder;

private slots:
    void profiles()
    {
        const ProfileList first = must(ProfileStore(copyOf("profiles-1.json")).load());
        const QList<Profile> plain{{"62fa79fe5448bc93", "Shop", {}, {false, {"shop:*", "till:\xff*"}}},
                                   {"85cc62686790ea5c",
                                    "Café reports",
                                    {.database = 2, .user = "reader"},
                                    {true},
                                    {Secret::Password}}};
        QVERIFY(first.profiles == plain);
        QCOMPARE(first.lastUsedId, plain.first().id);

        const ProfileStore store(copyOf("profiles-2.json"));
        const QList<Profile> all = must(store.load()).profiles;
        QCOMPARE(all.size(), 5);
        QVERIFY(all.first(2) == plain);
        QVERIFY(all[2].endpoint.tls == (TlsSettings{"/etc/shop/ca.pem", "/etc/shop/client.pem",
                                                    "/etc/shop/client.key", "redis.shop.example"}));
        QVERIFY(all[3].endpoint.sentinel == (SentinelSettings{"shop-primary", "watcher"}));
        QCOMPARE(all[4].endpoint.socketPath, "/run/shop/redis.sock");
        // Writing them again loses no field.
        must(store.save(all.first()));
        QCOMPARE(QJsonDocument::fromJson(contentOf(m_folder.filePath("profiles-2.json"))),
                 QJsonDocument::fromJson(sample("profiles-2.json")));
    }

    void patterns()
    {
        const QList<Pattern> patterns = must(readJsonFile(copyOf("patterns.json"), patternFormat));
        QCOMPARE(patterns.size(), 4);
        QCOMPARE(patterns[0].key, m_binaryKey);
        QCOMPARE(patternFormat.write(patterns).value("patterns"),
                 QJsonDocument::fromJson(sample("patterns.json")).object().value("patterns"));
    }

    void plans()
    {
        const QList<GlobPlan> expected{
            {"shop:orders",
             {{Figure::CleanupEvery, 300}, {Figure::InsertRate, 50}, {Figure::LargestDelete, 2000}}},
            {m_binaryKey, {{Figure::InsertRate, 0.5}}},
            {"shop:*", {{Figure::LargestReply, 65'536}, {Figure::MaxMembers, 500'000}}}};
        QVERIFY(must(readJsonFile(copyOf("plans.json"), planFormat)) == expected);
    }

    void history()
    {
        SampleStore store(databaseOf("history.sql"), m_address);
        const QList<Sample> samples = must(store.read("shop:sessions", Instant()));
        QCOMPARE(samples.size(), 3);
        QCOMPARE(samples[0].members, 1240);
        QCOMPARE(samples[0].bytes, 140'976);
        QCOMPARE(samples[2].members, 6);
        QCOMPARE(must(store.read(m_binaryKey, Instant())).size(), 2);
        QVERIFY(!must(store.readShapes("shop:sessions", Instant())).isEmpty());
        QCOMPARE(must(store.readWatches()).size(), 3);
        const QList<Mark> marks = must(store.readMarks("shop:sessions"));
        QCOMPARE(marks.size(), 1);
        QCOMPARE(marks[0].text, "1,234 of 1,234 unlisted, 0 records deleted.");
        QCOMPARE(marks[0].members, 1234);
        QCOMPARE(store.takeNotice(), QString());
    }

    void undoJournal()
    {
        UndoJournal journal(databaseOf("undo.sql"), m_address);
        const QList<RecordedChange> changes = must(journal.changes());
        QCOMPARE(changes.size(), 2);
        QCOMPARE(changes[0].summary, "Remove 2 members");
        QCOMPARE(changes[0].key, "shop:orders");
        QVERIFY(changes[0].isUndoable && !changes[0].isUndone);
        QMap<QByteArray, std::optional<double>> removed;
        for (const NumberedEdit& each : must(journal.editsOf(2))) {
            removed.insert(each.edit.member, each.edit.before);
        }
        QCOMPARE(removed.size(), 2);
        QCOMPARE(removed.value(QByteArray("order:\xff\0", 8)), 1'700'000'120'000.5);
    }

    void answers()
    {
        AnswerStore store(copyOf("answers.json"), m_address);
        QCOMPARE(must(store.read("shop:orders")),
                 (Answers{{"retention", "Orders are kept for 30 days.\nA sweep archives the rest."},
                          {"security", "Only the \"shop\" user writes; Zoë reads."}}));
        QCOMPARE(must(store.read(m_binaryKey)), (Answers{{"ordering", "Ties do not matter."}}));
    }

    void labProgress()
    {
        install("labs.json", labProgressPath());
        const LabProgress progress = must(loadLabProgress());
        QCOMPARE(progress.labStates.size(), 4);
        QVERIFY(progress.labStates["first-look"].isFinished);
        QCOMPARE(progress.labStates["limiter-mechanics"].step, 2);
        QVERIFY(progress.labStates["atomic-limiter"].script.endsWith("\nreturn redis.call('ZCARD', key)"));
        QVERIFY(progress.reservations ==
                (QList<LabKeyReservation>{
                    {m_address, {"atlasmart:ch06:ratelimit:user7", "atlasmart:ch06:ratelimit:user7:*"}}}));
        QFile::remove(labProgressPath());
    }

    void labFile()
    {
        QCOMPARE(must(readLabFile(copyOf("lab.json"))).steps.size(), 2);
        const TestServer server;
        const CliRun run = runCli(server.adminLogin(), "lab run " + copyOf("lab.json"));
        QVERIFY2(run.status == 0, qPrintable(run.output + run.errors));
    }

    void migrations()
    {
        const Migration migration =
            must(MigrationStore(copyOf("migrations.json"), m_address).find("shop:orders:v2:{shop:orders}"));
        QCOMPARE(migration.key, "shop:orders");
        QCOMPARE(migration.scoreField, "created_at");
        QVERIFY(migration.records == must(RecordMapping::make("order:*", "shop:order:*", std::nullopt)));
        QCOMPARE(migration.position.value().cursor, "24967");
        QCOMPARE(migration.position.value().expectedNames.size(), 8);
        QCOMPARE(migration.position.value().members, 26'520);
    }

    void openedKeys()
    {
        const QString name = "opened-keys/2cc632419b9081059091.json";
        QCOMPARE(OpenedKeys::pathFor({.user = "reader"}), dataPath(name));

        TestServer server;
        server.run("ACL", "SETUSER", "reader", "on", "nopass", "~*", "+@all", "-scan");
        Login login = server.adminLogin();
        login.endpoint.user = "reader";
        install(name, OpenedKeys::pathFor(login.endpoint));
        PatternStore patterns({});
        Session session(login, {}, patterns);
        KeyCatalog catalog(session);
        const OpenKey key(session);
        const OpenedKeys opened(session, catalog, key);
        catalog.rescan();
        QTRY_VERIFY(catalog.entries().contains(m_binaryKey) && catalog.entries().contains("shop:orders"));
    }

    void archive()
    {
        ArchiveReader reader(copyOf("archive.jsonl"));
        must(reader.rewind());
        const ArchivePart part = must(reader.next(10));
        QVERIFY(part.damagedLines.isEmpty());
        QCOMPARE(part.entries.size(), 2);
        QVERIFY(part.entries[0].record ==
                (RecordContent{"hash", {"name", "Zoë", "tag", QByteArray("\xff\0", 2)}}));
        QCOMPARE(part.entries[1].member.name, QByteArray("cart:\xff\0", 7));
        QVERIFY(part.entries[1].record == (RecordContent{"string", {"two teas"}, 4'102'444'800'000}));
    }
};

SCORELINE_TEST(ReleasedFilesTest);

} // namespace scoreline

#include "released_files_test.moc"
