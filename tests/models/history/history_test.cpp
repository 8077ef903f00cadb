#include "models/base/store/database.h"
#include "models/history/history_csv.h"
#include "models/history/history_file.h"
#include "models/history/history_schema.h"
#include "models/history/key_history.h"
#include "models/history/series.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace history;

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

    [[nodiscard]] QStringList setAside() const { return QDir(m_folder->path()).entryList({"*.damaged-*"}); }

    [[nodiscard]] qint64 rowsIn(const QString& table) const
    {
        qint64 rows = 0;
        must(Sql(path(), historyMigrations(), firstHistoryVersion)
                 .run("SELECT count(*) FROM " + table, {},
                      [&](const QVariantList& row) { rows = row.first().toLongLong(); }));
        return rows;
    }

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

    void releasedFileOpensWhole()
    {
        const qint64 time = sampleAt(0s, 0).time.time_since_epoch() / 1ms;
        QList<Mark> marks{{sampleAt(0s, 0).time, Mark::restore, "3 restored"}};
        {
            Sql released(path(), historyMigrations().first(1), firstHistoryVersion);
            const QString insert = "INSERT INTO samples (series, time_ms, members, bytes, interval_ms) ";
            must(released.run(
                "INSERT INTO series (id, server, key_hex) VALUES (7, 'one', '6b'), (8, 'one', '6c')"));
            // More than thinning leaves, with a peak among the oldest.
            must(released.run(
                "WITH RECURSIVE n(i) AS (SELECT 3000 UNION ALL SELECT i - 1 FROM n WHERE i > 1) " + insert +
                    "SELECT 8, ? - i * 2000, 1 + 99 * (i = 2900), 5, 2000 FROM n",
                {time}));
            must(released.run("INSERT INTO marks VALUES (7, ?, 'restore', '3 restored')", {time}));
            must(released.run(insert + "VALUES (7, ?, 10, 100, 2000), (7, ?, 20, NULL, 2000)",
                              {time, time + 2000}));
        }
        SampleStore store(path(), "one");
        marks.append({sampleAt(1s, 0).time, Mark::sweep, "5 removed", 5});
        must(store.addMark("k", marks.last()));
        QCOMPARE(must(store.readMarks("k")), marks);
        const QList<Sample> samples = must(store.read("k", Instant()));
        QCOMPARE(membersIn(samples), (QList<qint64>{10, 20}));
        QCOMPARE(samples[0].bytes, 100);
        QCOMPARE(samples[1].time, sampleAt(2s, 0).time);
        QCOMPARE(must(store.readPeriods("k", Instant(), samples[1].time)).size(), 2);
        QCOMPARE(must(store.readAllPeriods("l", Instant(), localNow())).size(), 3000);
        QVERIFY(setAside().isEmpty());

        for (int round = 0; round < 50; ++round) {
            must(store.append("l", sampleAt(0s, 1)));
        }
        QCOMPARE(rowsIn("samples"), samplesKept + 2);
        const QList<Period> thinned = must(store.readAllPeriods("l", Instant(), localNow()));
        QCOMPARE(thinned.first().first, sampleAt(-6000s, 0).time);
        QVERIFY(std::ranges::any_of(thinned, [](const Period& period) {
            return period[Measure::Members] == Extremes{1, 100};
        }));
    }

    void writerFollowsAFileThatWasMovedAway()
    {
        SampleStore running(path(), "one");
        must(running.append("k", sampleAt(0s, 1)));
        for (const char* part : {"", "-wal", "-shm"}) {
            QVERIFY(QFile::rename(path() + part, m_folder->filePath("moved") + part));
        }
        must(running.append("k", sampleAt(2s, 2)));
        QCOMPARE(membersIn(must(SampleStore(path(), "one").read("k", Instant()))), QList<qint64>{2});
        QCOMPARE(membersIn(must(SampleStore(m_folder->filePath("moved"), "one").read("k", Instant()))),
                 QList<qint64>{1});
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

    void newerFileIsLeftAlone()
    {
        must(Sql(path(), {}).run("PRAGMA user_version = 99"));
        const QByteArray newer = contentOf(path());
        VERIFY_CONTAINS(errorOf(SampleStore(path(), "one").append("k", sampleAt(0s, 1))).cause,
                        "newer Scoreline");
        QCOMPARE(contentOf(path()), newer);
        QVERIFY(setAside().isEmpty());
    }

    void damagedFileIsSetAside_data()
    {
        QTest::addColumn<int>("soundBytes");
        QTest::newRow("not a database") << 0;
        QTest::newRow("sound header") << 100;
        QTest::newRow("sound schema") << 8192;
    }

    void damagedFileIsSetAside()
    {
        QFETCH(int, soundBytes);
        must(SampleStore(path(), "one").append("k", sampleAt(0s, 1)));
        const QByteArray sound = contentOf(path());
        const QByteArray damaged = sound.left(soundBytes).leftJustified(sound.size(), 'x');
        writeFile(path(), damaged);

        SampleStore store(path(), "one");
        must(store.append("k", sampleAt(2s, 2)));
        QCOMPARE(membersIn(must(store.read("k", Instant()))), QList<qint64>{2});
        QCOMPARE(setAside().size(), 1);
        VERIFY_CONTAINS(store.takeNotice(), setAside().first());
        QCOMPARE(contentOf(m_folder->filePath(setAside().first())), damaged);
        QVERIFY(store.takeNotice().isEmpty());
    }

    void lockedOrFullFileIsNotDamaged()
    {
        HistoryFile file(path());
        const auto run = [&](const QString& statement) {
            return file.run<Done>([&](Sql& sql) { return sql.run(statement); });
        };
        must(run("PRAGMA busy_timeout = 1"));
        Sql other(path(), historyMigrations(), firstHistoryVersion);
        must(other.run("BEGIN IMMEDIATE"));
        VERIFY_CONTAINS(errorOf(run("DELETE FROM marks")).cause, "locked");
        must(other.run("ROLLBACK"));
        must(run("PRAGMA max_page_count = 1"));
        VERIFY_CONTAINS(errorOf(run("INSERT INTO marks VALUES (1, 1, 'k', zeroblob(100000), 0)")).cause,
                        "full");
        QVERIFY(setAside().isEmpty());
    }

    void thinningKeepsPeaksAndGaps()
    {
        // Three days, a sample a minute, with one peak and one pause early on.
        constexpr int count = 3 * 24 * 60;
        const Duration start = -sampleAt(0s, 0).time.time_since_epoch() % 1h - 73h;
        Round past;
        for (int minute = 0; minute < count; ++minute) {
            Sample sample = sampleAt(start + minute * 1min, minute == 100 ? 999 : 10 + minute % 7);
            sample.interval = 1min;
            if (minute < 200 || minute >= 210) {
                past.readings.append({.key = "k", .sample = sample});
            }
        }
        SampleStore store(path(), "one");
        must(store.record(past));
        QCOMPARE(rowsIn("samples"), samplesKept);
        QCOMPARE(rowsIn("buckets"), minutesKept + 72);

        const QList<Period> month = must(store.readPeriods("k", Instant(), localNow()));
        QCOMPARE(month.size(), 72);
        for (const QList<Period>& periods : {month, must(store.readAllPeriods("k", Instant(), localNow()))}) {
            const QList<Stretch> line = seriesOf(periods, Measure::Members, 10'000);
            QCOMPARE(line.size(), 2);
            QCOMPARE(line[0].last().time, sampleAt(start + 199min, 0).time);
            QCOMPARE(line[1].first().time, sampleAt(start + 210min, 0).time);
            QCOMPARE(periods[1][Measure::Members], (Extremes{10, 999}));
        }
        const QList<Sample> samples = must(store.read("k", Instant()));
        QCOMPARE(samples.first().time, sampleAt(start + 59min, 0).time);
        QCOMPARE(samples.first().members, 10 + 59 % 7);
        QVERIFY(std::ranges::adjacent_find(samples, std::greater_equal(), &Sample::time) == samples.end());
        const QList<Period> recent = must(store.readPeriods("k", localNow() - 3h, localNow()));
        QCOMPARE(recent.first().first, recent.first().last);
    }

    void fullestShapeStandsForItsHour()
    {
        const Duration start = -sampleAt(0s, 0).time.time_since_epoch() % 1h - 48h;
        SampleStore store(path(), "one");
        for (int step = 0; step < 6; ++step) {
            const Sample sample = sampleAt(start + step * 10min, 0);
            const Shape shape{.time = sample.time, .start = 1.7e12, .counts = {1, step == 2 ? 50 : 5}};
            must(store.record({.readings = {{.key = "k", .sample = sample, .shape = shape}}}));
        }
        must(store.append("k", sampleAt(0s, 1)));
        const QList<Shape> shapes = must(store.readShapes("k", Instant()));
        QCOMPARE(shapes.size(), 1);
        QCOMPARE(shapes[0].counts, (QList<qint64>{1, 50}));
        QCOMPARE(shapes[0].start, 1.7e12);
    }

    void fileStaysWithinItsBound()
    {
        constexpr qint64 bound = 100'000;
        {
            SampleStore store(path(), "one", bound);
            for (int turn = 0; turn < 100; ++turn) {
                Round round{.readings = {{.key = "steady", .sample = sampleAt(turn * 1s - 1h, turn)}}};
                for (int key = 0; key < 20; ++key) {
                    round.readings.append({QByteArray::number(turn * 100 + key), round.readings[0].sample});
                }
                must(store.record(round));
            }
            QCOMPARE(must(store.read("steady", Instant())).size(), 100);
            QVERIFY(must(store.read("0", Instant())).isEmpty());
        }
        QVERIFY(QFileInfo(path()).size() < bound * 3 / 2);
    }

    void csvStartsNoFormula()
    {
        const QByteArray line = historyCsvLines("=a,\"b\"", {Period(sampleAt(0s, 7, std::nullopt))});
        QVERIFY2(line.startsWith('"') && !line.startsWith("\"="), line.constData());
        VERIFY_CONTAINS(line, "Z,7,7,,,");
        QCOMPARE(line.count(',') - 1, historyCsvHeader().count(','));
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
