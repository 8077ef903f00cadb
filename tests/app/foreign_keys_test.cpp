#include "models/base/values/bytes.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QDir>
#include <QJsonObject>
#include <QRandomGenerator>

namespace scoreline {

/// No writing command harms another program's key, unless the user forces it or says what the key is.
class ForeignKeysTest : public QObject {
    Q_OBJECT

    static constexpr quint32 seed = 20270101;

    TestServer m_server;
    QTemporaryDir m_folder;
    QRandomGenerator m_random{seed};
    Names m_zoo;
    Names m_libraryKeys;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }

    /// Every key with its content, and the hours that it has left.
    QMap<QByteArray, QByteArray> snapshot()
    {
        const Reply reply = m_server.run("EVAL", R"(
            local all = {}
            for _, key in ipairs(redis.call('KEYS', '*')) do
                local kind, items = redis.call('TYPE', key).ok, {}
                if kind == 'zset' then
                    items = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
                elseif kind == 'hash' or kind == 'set' then
                    items = redis.call(kind == 'hash' and 'HKEYS' or 'SMEMBERS', key)
                    table.sort(items)
                    for at = 1, kind == 'hash' and #items or 0 do
                        items[at] = {items[at], redis.call('HGET', key, items[at])}
                    end
                else
                    items = {redis.call('DUMP', key)}
                end
                local content = cmsgpack.pack(items)
                all[#all + 1] = {key, redis.sha1hex(content) .. math.floor(redis.call('TTL', key) / 3600)}
            end
            return all)",
                                         0);
        QMap<QByteArray, QByteArray> keys;
        for (const Reply& entry : reply.items) {
            keys.insert(entry.at(0).bytes, entry.at(1).bytes);
        }
        return keys;
    }

    /// Its members are the ids of the hashes user:N.
    void addToZoo(const QByteArray& key, double lowest, double highest, bool isWhole = true)
    {
        for (int id = m_random.bounded(3, 30); id > 0; --id) {
            const double score = lowest + m_random.bounded(highest - lowest);
            m_server.run("ZADD", key, isWhole ? std::floor(score) : score, id);
        }
        m_zoo.append(key);
    }

    void loadLibraries()
    {
        for (const QString& name : QDir(sourcePath("tests/fixtures")).entryList({"*.resp"})) {
            m_server.loadFixture(name);
        }
        for (const QByteArray& key : snapshot().keys()) {
            m_server.run("PERSIST", key);
            if (m_server.run("TYPE", key).bytes == "zset") {
                m_libraryKeys.append(key);
            }
        }
    }

    /// Gives what went wrong, or nothing.
    QString harmOf(const QString& form, const QByteArray& key)
    {
        // On a library's own job, these are that library's transitions, and meant.
        const bool isOfLibrary = m_libraryKeys.contains(key);
        if (isOfLibrary && form.startsWith("job add")) {
            return {};
        }
        const Names members = m_server.members(key);
        const QByteArray& member = members.at(m_random.bounded(members.size()));
        const bool isTransition =
            isOfLibrary &&
            (form.startsWith("job promote") || form.startsWith("job retry") || form.startsWith("job remove"));
        const auto escaped = [](const QByteArray& bytes) {
            return "\\x" + QString(bytes.toHex(':')).replace(u':', "\\x");
        };
        const QString line = QString(form)
                                 .replace("KEY", escaped(key))
                                 .replace("MEMBER", isTransition ? "absent" : escaped(member))
                                 .replace("FOLDER", m_folder.path())
                                 .replace("WINDOW", QString::number(m_random.bounded(1, 3600)) + 's');
        const auto before = snapshot();
        const CliRun run = cli(line);
        const QString what = displayText(key) + ": " + run.output + run.errors;
        if (run.errors.contains("--help")) {
            return "not a command line, " + what;
        }
        if (form == "ttl KEY 1s" && m_zoo.contains(key) && run.status == 0) {
            return "about to expire, " + what;
        }
        if (const QJsonValue id = run.json()["undo_id"]; id.isDouble()) {
            cli(QStringLiteral("undo %1 --apply").arg(id.toInteger()));
        }
        return snapshot() == before ? QString() : what;
    }

private slots:
    void initTestCase()
    {
        loadLibraries();
        QVERIFY(m_libraryKeys.size() > 15);
        const auto now = static_cast<double>(QDateTime::currentSecsSinceEpoch());
        for (int id = 1; id < 30; ++id) {
            m_server.run("HSET", "user:" + QByteArray::number(id), "seen", now - id);
        }
        addToZoo("users:signup", now - 9e7, now - 100);
        addToZoo("orders:by-time", (now - 9e6) * 1e3, now * 1e3);
        addToZoo("feed:home:7", (now - 30) * 1e3, now * 1e3);
        addToZoo("feed:cached:7", now - 9e5, now);
        m_server.run("EXPIRE", "feed:cached:7", 86'400 + 1'800);
        addToZoo("invoices:due", now - 9e5, now + 9e5, false);
        addToZoo("balances", -500, 90'000, false);
        addToZoo("revenue:cents", 1e9, 1.7e9);
        addToZoo("credit:limit", 1e9, 1.7e9);
        for (const char* key : {"orders:limit:by-time", "maintenance:window:history",
                                "users:expiry_mail_sent", "user:7:saved_jobs"}) {
            addToZoo(key, now - 9e6, now - 9e3);
        }
        addToZoo("statuses", (now - 9e5) * 65'536e3, now * 65'536e3);
        addToZoo("tweets", 1.2e18, 1.7e18);
        addToZoo("leaderboard", 0, 5'000);
        m_server.run("ZADD", "names", 0, "1", 0, "2", 0, "3");
        m_server.run("GEOADD", "stores", -122.27, 37.80, "1", -74.0, 40.7, "2");
        m_server.run("GEOADD", "geo:jobs", -122.27, 37.80, "1", -74.0, 40.7, "2");
        m_zoo.append("geo:jobs");
        m_server.run("GEOADD", "vans", -73.9857, 40.7484, "1", -73.968, 40.7851, "2");
        m_zoo << "names"
              << "stores"
              << "vans";
        m_server.run("ZADD", "other", 5, "x", 6, "y");
        writeFile(m_folder.filePath("rows.csv"), "member,score\n1,1700000000\nnew,1700000001\n");
    }

    void leavesThemWhole_data()
    {
        QTest::addColumn<QString>("form");
        for (const char* form : {
                 "member add KEY new now",
                 "member rescore KEY MEMBER 1700000000",
                 "member rename KEY MEMBER renamed",
                 "ttl KEY 1s",
                 "ttl KEY 30d",
                 "ttl KEY none",
                 "remove KEY MEMBER --apply",
                 "remove KEY --from=-inf --to inf --apply",
                 "import KEY FOLDER/rows.csv --apply",
                 "window hit KEY --limit 5 --window WINDOW",
                 "window traffic KEY --limit 5 --window WINDOW --requests 2 --over 10ms --apply",
                 "window reset KEY --apply",
                 "job add KEY MEMBER",
                 "job fill KEY job --count 2 --apply",
                 "job claim KEY --count 5",
                 "job work KEY --until-empty -- true",
                 "job done KEY MEMBER --token t",
                 "job fail KEY MEMBER --token t",
                 "job extend KEY MEMBER --token t",
                 "job release KEY MEMBER --token t",
                 "job recover KEY",
                 "job promote KEY MEMBER",
                 "job cancel KEY MEMBER",
                 "job uncancel KEY MEMBER",
                 "job retry KEY MEMBER",
                 "job remove KEY MEMBER --apply",
                 "job reschedule KEY MEMBER --in 1h",
                 "job settings KEY --keep-done 5",
                 "sweep KEY --action unlist --apply",
                 "sweep KEY --action unlist --cutoff inf --apply",
                 "sweep KEY --action delete --record user:* --apply",
                 "sweep KEY --action archive --archive FOLDER/archive.jsonl --record user:* --apply",
                 "reconcile KEY --apply",
                 "reconcile KEY --record user:* --score-field seen --apply",
                 "backfill KEY --record user:* --score-field seen --apply",
                 "combine union KEY other --apply",
                 "cutover KEY other --apply",
                 "rollback KEY --apply",
             }) {
            QTest::newRow(form) << form;
        }
    }

    void leavesThemWhole()
    {
        QFETCH(QString, form);
        for (const QByteArray& key : m_zoo + m_libraryKeys) {
            QCOMPARE(harmOf(form, key), "");
        }
    }

    /// Without this, the test above could pass because it sees nothing.
    void aForcedWriteIsSeenAsHarm()
    {
        QVERIFY(!harmOf("window hit KEY --limit 5 --window 1s --force", "users:signup").isEmpty());
    }
};

SCORELINE_TEST(ForeignKeysTest);

} // namespace scoreline

#include "foreign_keys_test.moc"
