#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/cutting_proxy.h"

#include <QDir>

namespace scoreline {
namespace {

/// Every key with its content. A job's record holds tokens, which differ from run to run, so it is cut down
/// to its state, its attempts and the length of its story.
constexpr const char* describeEverything = R"(
local lines, keys = {}, redis.call('KEYS', '*')
table.sort(keys)
for _, key in ipairs(keys) do
  local kind, content = redis.call('TYPE', key).ok, {}
  if kind == 'zset' then content = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end
  if kind == 'string' then content = {redis.call('GET', key)} end
  if kind == 'list' then content = redis.call('LRANGE', key, 0, -1) end
  if kind == 'stream' then content = {redis.call('XLEN', key)} end
  if kind == 'hash' then
    for _, field in ipairs(redis.call('HKEYS', key)) do
      local value = redis.call('HGET', key, field)
      if field:find('^job:') then
        local job = cjson.decode(value)
        value = job.state .. job.attempt .. '/' .. #job.story
      end
      if field == 'id' or field == 'time_ms' then value = '' end
      content[#content + 1] = field .. '=' .. value
    end
    table.sort(content)
  end
  lines[#lines + 1] = key .. (redis.call('PTTL', key) > 0 and ' expiring: ' or ': ') .. table.concat(content, ' ')
end
return table.concat(lines, '\n'))";

/// `shop:index` lists c:1 to c:4. c:1 has no record, c:2 the wrong score, and the record of c:5 is not
/// listed.
constexpr const char* fillShop = R"(
for n = 1, 4 do redis.call('ZADD', 'shop:index', 1700000000000 + n * 10000, 'c:' .. n) end
for n = 2, 5 do redis.call('HSET', 'shop:c:' .. n, 'at', (n == 2 and '16000000' or '17000000') .. n .. '0000') end
redis.call('ZADD', 'shop:other', 1700000010000, 'c:1', 1700000090000, 'c:9'))";

const QString& records()
{
    static const QString options = " --member c:* --record shop:c:* ";
    return options;
}

} // namespace

/// Each write operation is cut at every step from its first write on: before the server has the command,
/// after it has run it, and with and without a way back in. What it then reports has to be true.
class CutConnectionsTest : public QObject {
    Q_OBJECT

private:
    enum Remedy { RunAgain, LookFirst };

    QString state() { return m_server.run("EVAL", describeEverything, 0).bytes; }

    CliRun run(QString line, std::optional<CuttingProxy::Cut> cut = {})
    {
        line.replace("FOLDER", m_folder.path()).replace("TOKEN", m_token);
        m_proxy.expect(cut);
        return runCli(m_proxy.login(), "--json --force --now 2026-01-01T00:00:00Z " + line);
    }

    /// The data, the files and the journal, as they were before the first run.
    void remember()
    {
        m_keys.clear();
        for (const Reply& key : m_server.run("KEYS", "*").items) {
            const qint64 ttl = std::max<qint64>(m_server.run("PTTL", key.bytes).integer, 0);
            m_keys.append(Command("RESTORE", key.bytes, ttl, m_server.run("DUMP", key.bytes).bytes));
        }
        m_files.clear();
        for (const QString& path : files()) {
            m_files.insert(path, contentOf(path));
        }
    }

    void rewind()
    {
        must(m_server.admin().callAll(QList<Command>{Command("FLUSHALL")} + m_keys));
        for (const QString& path : files()) {
            QFile::remove(path);
        }
        for (const auto& [path, content] : m_files.asKeyValueRange()) {
            writeFile(path, content);
        }
    }

    [[nodiscard]] QStringList files() const
    {
        QStringList paths;
        for (const QString& folder :
             {m_folder.path(), qEnvironmentVariable("XDG_DATA_HOME") + "/scoreline"}) {
            for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files)) {
                paths.append(file.filePath());
            }
        }
        return paths;
    }

    [[nodiscard]] QList<CuttingProxy::Cut> cutsOfLastRun() const
    {
        QList<CuttingProxy::Cut> cuts;
        for (qsizetype step = 0; step < m_proxy.steps().size(); ++step) {
            if (m_proxy.steps()[step].isWrite()) {
                cuts += {{step, false, false}, {step, false, true}, {step, true, false}, {step, true, true}};
            } else if (!cuts.isEmpty()) {
                cuts += {{step, true, false}, {step, true, true}};
            }
        }
        return cuts;
    }

    /// What is untrue about a run that was cut. Empty if nothing.
    QString faultOf(const CliRun& cut, const QString& line, Remedy remedy, const QString& before,
                    const QString& after)
    {
        const QString found = state();
        const QString said =
            QStringLiteral("status %1, %2 %3\n%4").arg(cut.status).arg(cut.output, cut.errors, found);
        if (!m_proxy.hasCut()) {
            return "nothing was cut: " + said;
        }
        if (cut.status == 0 || cut.status == 4) {
            return found == (cut.status == 0 ? after : before) ? QString() : "the data disagrees: " + said;
        }
        if (cut.status != 5 && cut.status != 6) {
            return "a lost connection is no such outcome: " + said;
        }
        if (remedy == RunAgain || found == before) {
            run(line);
        }
        return state() == after ? QString() : "the remedy leaves\n" + state() + "\nafter " + said;
    }

    TestServer m_server;
    CuttingProxy m_proxy{m_server.addUser("app", QString("~shop:* ~bull:* ") + typicalAppRules)};
    QTemporaryDir m_folder;
    QString m_token;
    QList<Command> m_keys;
    QMap<QString, QByteArray> m_files;

private slots:
    void tellsTheTruth_data()
    {
        QTest::addColumn<QStringList>("preparation");
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("remedy");
        const auto add = [](const char* name, const QString& line, const QStringList& preparation = {},
                            Remedy remedy = RunAgain) {
            QTest::newRow(name) << preparation << line << int{remedy};
        };
        const QStringList queued{"job add shop:q one", "job add shop:q two --in 1m"};
        const QStringList claimed = queued + QStringList{"job claim shop:q --lease 10s"};
        const QString archiving =
            "sweep shop:index --action archive --archive FOLDER/a.jsonl --apply" + records();
        const QString cutover = "cutover shop:index shop:other --apply";

        add("member add", "member add shop:index c:7 1700000070000");
        add("member rescore", "member rescore shop:index c:1 1700000070000");
        add("member rename", "member rename shop:index c:1 c:8");
        add("ttl", "ttl shop:index 1h");
        add("remove", "remove shop:index --to 1700000020000 --apply");
        add("import", "import shop:index FOLDER/m.csv --apply",
            {"export shop:other --format csv --output FOLDER/m.csv"});
        add("undo", "undo --apply", {"remove shop:index c:1 c:2 --apply"});
        add("window hit", "window hit shop:limit --limit 2 --window 1h --id first");
        add("window reset", "window reset shop:limit --apply",
            {"window hit shop:limit --limit 2 --window 1h --id a"});
        add("job add", "job add shop:q one");
        add("job fill", "job fill shop:q id --count 3 --apply");
        add("job claim", "job claim shop:q --lease 10s", queued, LookFirst);
        add("job done", "job done shop:q one --token TOKEN", claimed);
        add("job fail", "job fail shop:q one --token TOKEN --in 5s", claimed);
        add("job extend", "job extend shop:q one --token TOKEN --lease 1m", claimed);
        add("job release", "job release shop:q one --token TOKEN", claimed);
        add("job recover", "job recover shop:q",
            queued + QStringList{"job claim shop:q --lease 10s", "EXPIRE LEASES"});
        add("job promote", "job promote shop:q two", queued);
        add("job reschedule", "job reschedule shop:q two --in 1h", queued, LookFirst);
        add("job cancel", "job cancel shop:q two", queued);
        add("job uncancel", "job uncancel shop:q two", queued + QStringList{"job cancel shop:q two"});
        add("job retry", "job retry shop:q one",
            {"job add shop:q one --max-attempts 1", "job claim shop:q", "job fail shop:q one --token TOKEN"});
        add("job settings", "job settings shop:q --keep-done 7", queued);
        add("sweep unlist", "sweep shop:index --action unlist --apply");
        add("sweep will delete", "sweep shop:index --action delete --apply" + records());
        add("sweep archive", archiving);
        add("restore", "restore FOLDER/a.jsonl --apply", {archiving});
        add("reconcile", "reconcile shop:index --score-field at --apply" + records());
        add("backfill", "backfill shop:new --unit ms --score-field at --apply" + records());
        add("combine", "combine union shop:both shop:index shop:other --aggregate max --apply", {},
            LookFirst);
        add("a library's job", "job promote bull:emails:delayed 20", {"LOAD BULLMQ"});
        add("cutover", cutover);
        add("rollback", "rollback shop:index --apply", {cutover});
    }

    void tellsTheTruth()
    {
        QFETCH(QStringList, preparation);
        QFETCH(QString, line);
        QFETCH(int, remedy);
        m_keys.clear();
        m_files.clear();
        rewind();
        m_server.run("EVAL", fillShop, 0);
        for (const QString& step : std::as_const(preparation)) {
            if (step == "EXPIRE LEASES") {
                m_server.run("ZADD", "shop:q:leases:{shop:q}", "XX", 1'700'000'000'000, "one");
                continue;
            }
            if (step == "LOAD BULLMQ") {
                m_server.loadFixture("bullmq.resp");
                continue;
            }
            const CliRun prepared = run(step);
            QVERIFY2(prepared.status == 0, qPrintable(prepared.errors));
            m_token = prepared.json()["jobs"][0]["token"].toString(m_token);
        }
        remember();
        const QString before = state();
        // The first run also loads the scripts, so that all later runs take the same steps.
        run(line);
        rewind();
        const CliRun whole = run(line);
        QVERIFY2(whole.status == 0, qPrintable(whole.errors));
        const QString after = state();
        QVERIFY(after != before);

        const QList<Command> steps = m_proxy.steps();
        for (const CuttingProxy::Cut& cut : cutsOfLastRun()) {
            rewind();
            const QString fault = faultOf(run(line, cut), line, static_cast<Remedy>(remedy), before, after);
            QVERIFY2(fault.isEmpty(),
                     qPrintable(QStringLiteral("At step %1, %2, delivered %3, down %4, %5\nExpected\n%6")
                                    .arg(cut.step)
                                    .arg(steps[cut.step].name())
                                    .arg(cut.isDelivered ? "yes" : "no", cut.staysDown ? "yes" : "no", fault,
                                         after)));
        }
    }
};

SCORELINE_TEST(CutConnectionsTest);

} // namespace scoreline

#include "cut_connections_test.moc"
