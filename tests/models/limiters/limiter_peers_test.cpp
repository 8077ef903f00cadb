#include "models/limiters/sliding_log/rule_hints.h"
#include "tests/support/library_peer.h"

namespace scoreline {

using namespace limiters;
using namespace std::chrono_literals;

/// What Scoreline predicts from a key, against what the library that wrote the key then does.
class LimiterPeersTest : public QObject {
    Q_OBJECT

    static constexpr qint64 noon = 1'797'768'000'000;

    TestServer m_server;

    static QString request(const char* subject, qint64 afterNoonMs)
    {
        return QString("%1@%2").arg(subject).arg(noon + afterNoonMs);
    }

    static LimiterKey ruled(Session& session, const QByteArray& key)
    {
        const KeyFacts facts = must(describeKey(session, key));
        return {facts, must(LimiterRule::make(5, 60s, facts.codec))};
    }

    static LimiterUsage usageAt(Session& session, const LimiterKey& target, qint64 afterNoonMs)
    {
        must(session.clock.setManually(Instant(std::chrono::milliseconds(noon + afterNoonMs))));
        return must(readLimiter(session, target.facts, target.rule)).usage;
    }

    static void addLibraries()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<qint64>("used");
        QTest::addColumn<qint64>("slot");
        QTest::addColumn<qint64>("slotAfterRetry");
        QTest::addColumn<QString>("notes");
        QTest::newRow("rolling-rate-limiter")
            << "rolling-rate-limiter" << 7LL << 62'000LL << 63'000LL << "records denied requests";
        QTest::newRow("ratelimiter") << "ratelimiter" << 5LL << 62'000LL << 63'000LL
                                     << "keeps only as many requests as its limit";
        QTest::newRow("async-ratelimiter") << "async-ratelimiter" << 5LL << 60'000LL << 60'000LL << "";
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void nextSlotIsRightToTheMillisecond_data() { addLibraries(); }

    void nextSlotIsRightToTheMillisecond()
    {
        QFETCH(QString, library);
        QFETCH(QString, notes);
        QStringList requests;
        for (qint64 second = 0; second < 7; ++second) {
            requests << request("early", second * 1000) << request("onTime", second * 1000);
        }
        QCOMPARE(sendThroughLimiter(m_server, library, requests),
                 QStringList(10, "admitted") + QStringList(4, "denied"));

        TestSession reader(m_server.addUser("reader", "~limit:* +@read"), {});
        const LimiterKey early = ruled(*reader, "limit:early");
        QCOMPARE(early.facts.pattern.library.value_or(Library()).name, library);
        const LimiterUsage usage = usageAt(*reader, early, 10'000);
        const qint64 slot = 10'000 + std::llround(usage.retryAfter);
        QTEST(usage.used, "used");
        QTEST(slot, "slot");
        const QString said = limiterNotes(early, usage.used).join(u' ');
        QCOMPARE(said.isEmpty(), notes.isEmpty());
        VERIFY_CONTAINS(said, notes);

        QCOMPARE(sendThroughLimiter(m_server, library, {request("early", slot - 1), request("onTime", slot)}),
                 (QStringList{"denied", "admitted"}));
        const qint64 slotAfterRetry = slot - 1 + std::llround(usageAt(*reader, early, slot - 1).retryAfter);
        QTEST(slotAfterRetry, "slotAfterRetry");
        QCOMPARE(slotAfterRetry > slot, recordsDenials(early.facts));
    }

    void liveKeyIsCountedAndSuggestsItsWindow_data() { addLibraries(); }

    void liveKeyIsCountedAndSuggestsItsWindow()
    {
        QFETCH(QString, library);
        QCOMPARE(sendThroughLimiter(m_server, library, QStringList(3, "ann@now")),
                 QStringList(3, "admitted"));
        TestSession reader(m_server.addUser("reader", "~limit:* +@read"), {});
        const LimiterKey ann = ruled(*reader, "limit:ann");
        QVERIFY(must(suggestWindow(*reader, ann.facts)) == 60s);
        QCOMPARE(must(readLimiter(*reader, ann.facts, ann.rule)).usage.remaining, 2);
        QCOMPARE(sendThroughLimiter(m_server, library, QStringList(3, "ann@now")),
                 (QStringList{"admitted", "admitted", "denied"}));
    }
};

SCORELINE_TEST(LimiterPeersTest);

} // namespace scoreline

#include "limiter_peers_test.moc"
