#include "tests/support/checks.h"
#include "tests/support/test_recording.h"

namespace scoreline {

class TraceFaultsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void aFaultIsFoundInARacingProgramAndNotInItsTwin_data()
    {
        QTest::addColumn<QString>("found");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* program, const QString& found = {}, const QString& message = {}) {
            QTest::newRow(program) << found << message;
        };
        add("racy_limiter", "limiter-race app:api:ann 3",
            "Two clients both counted 4 and both added a request, so 6 were allowed at a limit of 5. This "
            "happened 3 times");
        add("one_connection_limiter", "limiter-race app:api:ann 1",
            "Two requests on one connection both counted 0");
        add("racy_counter", "limiter-race app:ratelimit:ann 1", "Two clients both counted 0");
        add("overwriting_counter", "limiter-race app:ratelimit:ann 1", "Two clients both counted 0");
        add("late_pruning_limiter", "limiter-race app:api:ann 3", "Two clients both counted 4");
        add("late_pruning_with_watch");
        add("ordinary_code");
        add("presence_with_a_slow_clock", "client-clock app:online 5",
            "The scores that web-2 writes are 90 s behind");
        add("limited_read_in_a_transaction", "unread-range-delete app:mail 1", "removed 2 members");
        add("script_limiter");
        add("transaction_limiter");
        add("watching_limiter");
        add("add_first_limiter");
        add("racy_worker", "double-claim app:mail 4", "both read job:3 before either took it");
        add("script_worker");
        add("cured_worker");
        add("popping_worker");
        add("range_deleting_worker", "unread-range-delete app:mail 1",
            "A range delete by worker removed 7 members that no client had read, such as job:6");
        add("exact_deleting_worker");
        add("wrong_clock", "client-clock app:api:ann 5",
            "The scores that api-2 writes are 30 s ahead of the server's clock");
        add("right_clock");
        add("delaying_producer");
        add("separate_writes", "unpaired-write app:orders 4",
            "checkout wrote the index entry order:0 and its record in separate steps");
        add("paired_writes");
    }

    void aFaultIsFoundInARacingProgramAndNotInItsTwin()
    {
        QFETCH(QString, found);
        QFETCH(QString, message);
        RecordingOptions options{.choice = {.globs = {"app:*"}}};
        if (QByteArray(QTest::currentDataTag()) == "racy_limiter") {
            options.choice.patterns = {{.key = "app:api:*", .limit = 5}};
        }
        TestRecording recording(m_server.adminLogin(), options);
        runRacingProgram(m_server.adminLogin(), QTest::currentDataTag());
        const std::shared_ptr<Replay> replay = recording.replay();
        const Trace& trace = replay->trace();
        QVERIFY(trace.commandCount >= 3);
        QVERIFY(std::ranges::none_of(trace.keys, &TracedKey::differs));
        const QStringList findings = mapped(replay->findings(), [&](const TraceFinding& finding) {
            return faultId(finding.fault) + u' ' + trace.keys[finding.key].name + u' ' +
                   QString::number(finding.count);
        });
        QCOMPARE(findings.join(", "), found);
        if (!monitorShowsNames(m_server)) {
            message.remove(QRegularExpression("^.*(web-2|api-2|worker|checkout)"));
        }
        if (!found.isEmpty()) {
            VERIFY_CONTAINS(replay->findings().first().message(trace), message);
        }
    }

    void aRaceIsProvedByBothCountsAndBothAdds()
    {
        TestRecording recording(m_server.adminLogin(), "app:*");
        runRacingProgram(m_server.adminLogin(), "racy_limiter");
        const std::shared_ptr<Replay> replay = recording.replay();
        const QList<Step> proof = mapped(replay->findings().first().occurrences.first().steps,
                                         [&](qint64 number) { return replay->trace().steps.at(number); });
        QCOMPARE(mapped(proof, &Step::name), (Names{"ZCARD", "ZCARD", "ZADD", "ZADD"}));
        QVERIFY(proof[0].client != proof[1].client && proof[2].client != proof[3].client);
    }

    void aDeclaredMappingPairsNamesThatDoNotLookAlike()
    {
        RecordingOptions options;
        options.choice.addKey("by-time", {.records = must(RecordMapping::make("o-*", "shop:*:data"))});
        TestRecording recording(m_server.adminLogin(), options);
        m_server.run("ZADD", "by-time", 1, "o-7");
        m_server.run("SET", "shop:7:data", "private");
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(mapped(replay->findings(), &TraceFinding::fault), QList{Fault::UnpairedWrite});
        QCOMPARE(stepLines(replay->trace()).last(), "SET shop:7:data … → unknown");
    }

private:
    TestServer m_server;
};

SCORELINE_TEST(TraceFaultsTest);

} // namespace scoreline

#include "trace_faults_test.moc"
