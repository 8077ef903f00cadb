#include "models/keys/console/command_splitting.h"
#include "models/keys/console/range_preview.h"
#include "models/keys/console/usual_mistakes.h"
#include "tests/support/checks.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

namespace scoreline {

class RangePreviewTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    void fill()
    {
        m_server.run("DEL", "k", "names");
        m_server.run("ZADD", "k", "-inf", "low", 10, "a", 20, "b", 20, "c", 30, "d", 40, "e");
        m_server.run("ZADD", "names", 0, "kettle", 0, "tea", 0, "teacup", 0, "toaster");
    }

    RangePreview previewOf(const QString& line)
    {
        TestSession session(m_server.adminLogin(), {.readOnly = true});
        return must(previewRange(*session, typedRangeIn(line).value()));
    }

private slots:
    void agreesWithTheServer_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line : {"ZRANGE k 0 -1",
                                 "ZRANGE k -2 9",
                                 "ZRANGE k 4 2",
                                 "ZRANGE k -99 0",
                                 "ZRANGE k 0 -99",
                                 "zrange k 0 1 rev",
                                 "ZREVRANGE k 1 2",
                                 "ZRANGE k (10 20 BYSCORE",
                                 "ZRANGE k -inf 10 BYSCORE",
                                 "ZRANGE k (-inf (20 BYSCORE",
                                 "ZRANGE k 30 10 BYSCORE",
                                 "ZRANGE k 30 10 BYSCORE REV LIMIT 1 2",
                                 "ZRANGEBYSCORE k 20 +inf LIMIT 1 -1",
                                 "ZRANGEBYSCORE k 20 +inf LIMIT 9 1",
                                 "ZRANGEBYSCORE k 20 +inf LIMIT -1 1",
                                 "ZREVRANGEBYSCORE k +inf 25",
                                 "ZCOUNT k (10 30",
                                 "ZREMRANGEBYSCORE k -inf 10",
                                 "ZREMRANGEBYRANK k -2 -1",
                                 "ZRANGE names [tea (teb BYLEX",
                                 "ZRANGEBYLEX names (tea +",
                                 "ZREVRANGEBYLEX names [tea -",
                                 "ZLEXCOUNT names - +",
                                 "ZREMRANGEBYLEX names + +",
                                 "ZRANGE none 0 5"}) {
            QTest::newRow(line) << line;
        }
    }

    void agreesWithTheServer()
    {
        QFETCH(QString, line);
        fill();
        const RangePreview preview = previewOf(line);
        TestSession writer(m_server.adminLogin());
        const Reply reply = must(writer->client.call(Command(must(splitCommandLine(line)))));
        QCOMPARE(preview.count, reply.integer + reply.size());
        if (reply.size() > 0 && reply.size() <= 3) {
            QCOMPARE(preview.names, mapped(reply.items, &Reply::bytes));
        }
    }

    void saysWhatWouldHappen()
    {
        fill();
        QCOMPARE(previewOf("ZPOPMAX k 2").text(), "your command would remove e, d");
        QCOMPARE(previewOf("docker exec box redis-cli ZCOUNT k 10 30").text(),
                 "your command would count 4 members");
        QCOMPARE(previewOf("ZRANGE k 11 12 BYSCORE").text(), "your command would return nothing");
        QVERIFY(previewOf("ZCOUNT k 11 35").scores == (ScoreRange{11, 35}));
        QVERIFY(previewOf("ZRANGE k 11 +inf BYSCORE LIMIT 0 3").scores == (ScoreRange{20, 30}));
        for (const char* line : {"ZRANGE k 0", "ZRANGE k -inf 5", "ZCOUNT k 1 (", "ZRANGE k a b BYLEX",
                                 "ZADD k 1 2", "ZCOUNT \"k 1 2"}) {
            QVERIFY2(!typedRangeIn(line), line);
        }
    }

    void explainsTheUsualSlips_data()
    {
        QTest::addColumn<QString>("explanation");
        QTest::newRow("ZADD k a 10") << "score comes before";
        QTest::newRow("ZINCRBY k a 10") << "amount before";
        QTest::newRow("ZRANGE k -inf 20") << "Without BYSCORE";
        QTest::newRow("ZRANGE k 0 20 LIMIT 0 1") << "Without BYSCORE";
        QTest::newRow("ZRANGE names a b BYLEX") << "range of names";
        QTest::newRow("ZCOUNT k [10 20") << "range of scores";
        QTest::newRow("ZCOUNT k 20 10") << "lower score comes first";
        QTest::newRow("ZRANGE k 10 20 BYSCORE REV") << "higher score comes first";
        QTest::newRow("ZCOUNT k 11 12") << "";
    }

    void explainsTheUsualSlips()
    {
        QFETCH(QString, explanation);
        fill();
        TestSession writer(m_server.adminLogin());
        const Command command(must(splitCommandLine(QTest::currentDataTag())));
        const QString found = usualMistakeIn(command, must(writer->client.callVerbatim(command)));
        VERIFY_CONTAINS(found, explanation);
        QCOMPARE(found.isEmpty(), explanation.isEmpty());
    }
};

SCORELINE_TEST(RangePreviewTest);

} // namespace scoreline

#include "range_preview_test.moc"
