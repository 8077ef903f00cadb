#include "models/history/key_history.h"
#include "models/history/series.h"
#include "models/store/database.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

using namespace std::chrono_literals;

Sample sampleAt(Duration time, qint64 members, std::optional<qint64> bytes = 100)
{
    static const Instant start = std::chrono::floor<std::chrono::seconds>(localNow());
    return {.time = start + time, .members = members, .bytes = bytes, .interval = 2s};
}

QList<qint64> membersIn(const QList<Sample>& samples)
{
    QList<qint64> counts;
    for (const Sample& sample : samples) {
        counts.append(sample.members);
    }
    return counts;
}

} // namespace

class HistoryTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QString path() const { return m_folder->filePath("history.sqlite"); }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder.emplace(); }

    void samplesAreKeptByServerAndKey()
    {
        const QByteArray key("a\xfe\0b", 4);
        must(SampleStore(path(), "one").append(key, sampleAt(2s, 20, std::nullopt)));
        must(SampleStore(path(), "one").append(key, sampleAt(0s, 10)));
        must(SampleStore(path(), "one").append("", sampleAt(0s, 30)));
        must(SampleStore(path(), "two").append(key, sampleAt(0s, 40)));

        SampleStore store(path(), "one");
        const QList<Sample> samples = must(store.read(key, Instant()));
        QCOMPARE(membersIn(samples), (QList<qint64>{10, 20}));
        QCOMPARE(samples[0].bytes, 100);
        QVERIFY(!samples[1].bytes);
        QCOMPARE(membersIn(must(store.read("", Instant()))), QList<qint64>{30});
    }

    void oldSamplesAreForgotten()
    {
        SampleStore store(path(), "one");
        must(store.append("k", sampleAt(-31 * 24h, 1)));
        must(store.append("k", sampleAt(-29 * 24h, 2)));
        must(store.append("k", sampleAt(400 * 24h, 3)));
        QCOMPARE(membersIn(must(store.read("k", Instant()))), (QList<qint64>{2, 3}));
    }

    void fileOfVersionOneOpensWhole()
    {
        const qint64 time = sampleAt(0s, 0).time.time_since_epoch() / 1ms;
        {
            Sql released(
                path(),
                {{"CREATE TABLE series (id INTEGER PRIMARY KEY, server TEXT NOT NULL, key_hex TEXT NOT NULL,"
                  " UNIQUE (server, key_hex))",
                  "CREATE TABLE samples (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
                  " members INTEGER NOT NULL, bytes INTEGER, interval_ms INTEGER NOT NULL,"
                  " PRIMARY KEY (series, time_ms)) WITHOUT ROWID"}});
            must(released.run("INSERT INTO series VALUES (7, 'one', '6b')"));
            must(released.run("INSERT INTO samples VALUES (7, ?, 10, 100, 2000), (7, ?, 20, NULL, 2000)",
                              {time, time + 2000}));
        }
        SampleStore store(path(), "one");
        const Mark mark{sampleAt(1s, 0).time, Mark::sweep, "5 unlisted"};
        must(store.addMark("k", mark));
        QCOMPARE(must(store.readMarks("k")), QList{mark});
        const QList<Sample> samples = must(store.read("k", Instant()));
        QCOMPARE(membersIn(samples), (QList<qint64>{10, 20}));
        QCOMPARE(samples[0].bytes, 100);
        QCOMPARE(samples[1].time, sampleAt(2s, 0).time);
    }

    void oldMarkStaysUntilAnotherOfItsKindComes()
    {
        SampleStore store(path(), "one");
        const Mark oldRestore{sampleAt(-40 * 24h, 0).time, Mark::restore, "old"};
        const Mark newSweep{sampleAt(0s, 0).time, Mark::sweep, {}};
        must(store.addMark("k", {oldRestore.time, Mark::sweep, "old"}));
        must(store.addMark("k", oldRestore));
        must(store.addMark("k", newSweep));
        QCOMPARE(must(store.readMarks("k")), (QList{oldRestore, newSweep}));
        QVERIFY(must(store.readMarks("other")).isEmpty());
    }

    void newerAndDamagedFilesAreLeftAlone()
    {
        must(Sql(path(), {}).run("PRAGMA user_version = 99"));
        const QByteArray newer = contentOf(path());
        VERIFY_CONTAINS(errorOf(SampleStore(path(), "one").append("k", sampleAt(0s, 1))).cause,
                        "newer Scoreline");
        QCOMPARE(contentOf(path()), newer);

        const QByteArray damaged(4096, 'x');
        writeFile(path(), damaged);
        QCOMPARE(errorOf(SampleStore(path(), "one").append("k", sampleAt(0s, 1))).kind, ErrorKind::Storage);
        QCOMPARE(contentOf(path()), damaged);
    }

    void missedSamplesAreGaps()
    {
        const QList<Sample> samples{sampleAt(0s, 1), sampleAt(2s, 2, std::nullopt), sampleAt(4s, 3),
                                    sampleAt(8s, 4)};
        const QList<Stretch> members = seriesOf(samples, Measure::Members, 100);
        QCOMPARE(members.size(), 2);
        QCOMPARE(members[0].size(), 3);
        QCOMPARE(seriesOf(samples, Measure::Bytes, 100).size(), 3);
    }

    void thinningKeepsAPeak()
    {
        QList<Sample> samples;
        for (int index = 0; index < 10'000; ++index) {
            samples.append(sampleAt(index * 2s, index == 4321 ? 999 : index % 7));
        }
        const Stretch line = seriesOf(samples, Measure::Members, 200).value(0);
        QVERIFY(line.size() <= 202);
        QVERIFY(line.contains(SeriesPoint{samples[4321].time, 999}));
        QCOMPARE(line.last().time, samples.last().time);
    }

    void watchingAddsToTheStoredPast()
    {
        TestServer server;
        server.run("ZADD", "k", 1, "a", 2, "b");
        TestSession session(server.addUser("reader", "~* +zcard +time"));
        must(SampleStore(path(), session->client.endpoint().address()).append("k", sampleAt(-1h, 7)));

        KeyHistory history(*session, path());
        history.watch("k");
        QTRY_VERIFY(!history.isLoading());
        QCOMPARE(membersIn(history.samples().mid(0, 2)), (QList<qint64>{7, 2}));
        QVERIFY(!history.samples().last().bytes);
        QVERIFY(!history.storageProblem());
    }
};

SCORELINE_TEST(HistoryTest);

} // namespace scoreline

#include "history_test.moc"
