#include "models/base/platform/platform.h"
#include "models/limiters/subjects/key_reset.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/subject_scan.h"
#include "tests/support/library_peer.h"
#include "tests/support/test_paths.h"

#include <QFile>

#include <cmath>

namespace scoreline {

using namespace limiters;

namespace {

/// A real limiter library, at 3 requests in a window.
class LimiterPeer {
public:
    struct Answer {
        bool allowed = false;
        double at = 0;
    };

    LimiterPeer(TestServer& server, const QString& runner, const QString& kind, int seconds)
    {
        const Login login = server.addUser("peer", "~* +@all", "peer-secret");
        const QStringList arguments{"redis://peer:peer-secret@" + login.endpoint.address(), kind, "3",
                                    QString::number(seconds)};
        m_process.setProcessEnvironment(peerEnvironment());
        killWithParent(m_process);
        if (runner == "node" || runner == "ruby") {
            const QString file = runner == "node" ? "limiter_peer.js" : "rack_attack_peer.rb";
            m_process.start(runner, QStringList{sourcePath("tests/peers/" + file)} + arguments);
        } else {
            m_process.start(runner, QStringList{"-B", sourcePath("tests/peers/limits_peer.py")} + arguments);
        }
    }

    Q_DISABLE_COPY_MOVE(LimiterPeer)

    ~LimiterPeer()
    {
        m_process.kill();
        m_process.waitForFinished();
    }

    Answer send(const QByteArray& subject, double at = 0)
    {
        m_process.write(subject + ' ' + QByteArray::number(std::llround(at)) + '\n');
        const QList<QByteArray> words = lineFrom(m_process).split(' ');
        return {words.first() == "allowed", words.value(1).toDouble()};
    }

    void useUp(const QByteArray& subject)
    {
        while (send(subject).allowed) {
        }
    }

private:
    QProcess m_process;
};

} // namespace

/// What Scoreline reads from the keys of each library that uses no sorted set, against what that library
/// does.
class LibraryLimitersTest : public QObject {
    Q_OBJECT

    /// For the writer's clock, whole milliseconds, and the time that a read takes.
    static constexpr double justBeforeMs = 40;
    static constexpr double justAfterMs = 3;

    TestServer m_server;

    static void addLibraries()
    {
        QTest::addColumn<QString>("runner");
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("algorithm");
        const QString newPython = sourcePath("build/peers/python/bin/python");
        const QList<QStringList> rows{{"node", "flexible", "rate-limiter-flexible", "fixed-window"},
                                      {"node", "flexible-block", "rate-limiter-flexible", "fixed-window"},
                                      {"node", "express", "rate-limit-redis", "fixed-window"},
                                      {"node", "fastify", "@fastify/rate-limit", "fixed-window"},
                                      {"node", "fastify-route", "@fastify/rate-limit", "fixed-window"},
                                      {"node", "upstash-fixed", "@upstash/ratelimit", "fixed-window"},
                                      {"node", "upstash-sliding", "@upstash/ratelimit", "sliding-counter"},
                                      {"node", "upstash-bucket", "@upstash/ratelimit", "token-bucket"},
                                      {systemPython(), "fixed-window", "limits", "fixed-window"},
                                      {systemPython(), "moving-window", "limits", "sliding-log"},
                                      {newPython, "fixed-window", "limits", "fixed-window"},
                                      {newPython, "moving-window", "limits", "sliding-log"},
                                      {newPython, "sliding-window-counter", "limits", "sliding-counter"},
                                      {"ruby", "req/ip", "Rack::Attack", "fixed-window"}};
        for (const QStringList& row : rows) {
            if (row[0] != newPython || QFile::exists(newPython)) {
                QTest::addRow("%s%s", qPrintable(row[1]), row[0] == newPython ? " 5" : "")
                    << row[0] << row[1] << row[2] << row[3];
            }
        }
    }

    /// The library `limits` has its rule in the names, and needs none.
    static void declareRule(Session& session, const QString& library, int seconds)
    {
        must(session.clock.synchronize());
        if (library != "limits") {
            must(session.patterns.choose("*", [seconds](Pattern& pattern) {
                KnownRule{3, Duration(std::chrono::seconds(seconds)), 6}.applyTo(pattern);
            }));
        }
    }

    /// Through a scan, so that the test need not know the names. nullopt if the keys have expired.
    static std::optional<SubjectRow> findSubject(Session& session, const QByteArray& subject)
    {
        const SubjectQuery query{.glob = '*' + subject + '*', .type = {}};
        SubjectScan scan(session, query);
        while (!scan.totals().isComplete()) {
            must(scan.step());
        }
        const QList<SubjectRow> rows = must(readSubjects(session, query, scan.totals().page(0, 10)));
        return rows.size() == 1 ? std::optional(rows.first()) : std::nullopt;
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void deniesJustBeforeTheMomentAndAllowsJustAfter_data() { addLibraries(); }

    void deniesJustBeforeTheMomentAndAllowsJustAfter()
    {
        QFETCH(QString, runner);
        QFETCH(QString, kind);
        QFETCH(QString, library);
        LimiterPeer peer(m_server, runner, kind, 1);
        TestSession reader(m_server.addUser("reader", "~* +@read +time"), {});
        declareRule(*reader, library, 1);
        // On a busy machine, a window may end before it is read, or a request may be late.
        for (int round = 0; round < 20; ++round) {
            const QByteArray subject = "user" + QByteArray::number(round) + 'x';
            peer.useUp(subject);
            const QDeadlineTimer quickRead(static_cast<qint64>(justBeforeMs) / 2);
            const Quota quota = findSubject(*reader, subject).value_or(SubjectRow()).quota.value_or(Quota());
            if (!quota.isThrottled() || quickRead.hasExpired()) {
                continue;
            }
            const LimiterPeer::Answer early = peer.send(subject, *quota.nextAllowed - justBeforeMs);
            if (early.at > *quota.nextAllowed - justBeforeMs / 2) {
                continue;
            }
            QVERIFY(!early.allowed);
            QVERIFY(peer.send(subject, *quota.nextAllowed + justAfterMs).allowed);
            return;
        }
        QFAIL("No round was on time.");
    }

    void isRecognisedResetAndPutBack_data() { addLibraries(); }

    void isRecognisedResetAndPutBack()
    {
        QFETCH(QString, runner);
        QFETCH(QString, kind);
        QFETCH(QString, library);
        // A window that starts on the clock is unlikely to end during the test.
        constexpr int seconds = 7 * 86'400;
        LimiterPeer peer(m_server, runner, kind, seconds);
        TestSession session(m_server.addUser("app", QString("~* +time ") + typicalAppRules));
        declareRule(*session, library, seconds);
        QVERIFY(peer.send("2001:db8::1").allowed && peer.send("2001:db8::1").allowed);
        const KeyFacts facts =
            must(describeLimiterKey(*session, findSubject(*session, "db8").value_or(SubjectRow()).facts.key));
        QCOMPARE(facts.pattern.library.value_or(Library()).name, library);
        QTEST(algorithmName(algorithmOf(facts)), "algorithm");
        QCOMPARE(subjectOf(session->patterns, facts),
                 library == "limits" ? "2001:db8::1/login" : "2001:db8::1");
        QCOMPARE(must(readQuota(*session, facts)).remaining(), kind == "upstash-bucket" ? 4 : 1);

        peer.useUp("2001:db8::1");
        const Quota before = must(readQuota(*session, facts));
        UndoJournal journal(inMemory, "server");
        const KeyResetReport reset =
            must(runKeyReset(*session, journal, must(planSubjectReset(*session, facts)), Force::No));
        QCOMPARE(must(readQuota(*session, facts)).used, 0);
        QVERIFY(peer.send("2001:db8::1").allowed);

        const RecordedChange change = must(journal.changes()).first();
        QCOMPARE(change.id, reset.undoId);
        must(
            runKeyResetUndo(*session, journal, must(planKeyResetUndo(*session, journal, change)), Force::No));
        const Quota after = must(readQuota(*session, facts));
        QCOMPARE(after.used, before.used);
        QVERIFY(std::abs(after.nextAllowed.value_or(0) - before.nextAllowed.value_or(1e9)) < 5000);
        QVERIFY(!peer.send("2001:db8::1").allowed);
    }
};

SCORELINE_TEST(LibraryLimitersTest);

} // namespace scoreline

#include "library_limiters_test.moc"
