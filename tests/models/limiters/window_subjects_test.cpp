#include "models/keys/edits/change_runner.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/limiter_reset.h"
#include "models/limiters/subjects/limiter_trace.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/limiters/subjects/subject_scan.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace limiters;
using namespace std::chrono_literals;

class WindowSubjectsTest : public QObject {
    Q_OBJECT

    static constexpr double noon = 1'797'768'000'000;

    TestServer m_server;

    static SubjectQuery query() { return {"limit:*", {5, Duration(60s)}, ScoreCodec()}; }

    static void setNoon(Session& session)
    {
        must(session.clock.setManually(ScoreCodec().instantOf(noon).value_or(Instant())));
    }

    static SubjectTotals totalsOf(Session& session)
    {
        setNoon(session);
        SubjectScan scan(session, query());
        while (!scan.totals().isComplete()) {
            must(scan.step());
        }
        return scan.totals();
    }

    /// One request a second, up to noon.
    void addSubject(const QByteArray& key, int requests, double perMs = 1)
    {
        m_server.run("EVAL",
                     "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], ARGV[2] - (n - 1) * ARGV[3], n) end",
                     1, key, requests, noon * perMs, 1000 * perMs);
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void listsFullestFirstWithReadPermissionsOnly()
    {
        addSubject("limit:a:low", 1);
        addSubject("limit:a:over", 7);
        addSubject("limit:a:micro", 5, 1000);
        addSubject("limit:b:hidden", 5);
        addSubject("other", 9);
        m_server.run("ZADD", "limit:a:idle", noon - 60'000, "stale");
        m_server.run("SET", "limit:a:text", "no set");
        m_server.run("PEXPIRE", "limit:a:low", 3'600'999);
        TestSession reader(m_server.addUser("reader", "~limit:a:* +@read"), {});
        const SubjectTotals totals = totalsOf(*reader);
        QStringList lines;
        qint64 bytes = 0;
        for (const SubjectRow& row : must(readSubjects(*reader, query(), totals.page(0, 10)))) {
            const Quota quota = row.quota.value_or(Quota{.exists = true});
            lines.append(QStringList{row.subject.key, QString::number(row.subject.used.value_or(-1)),
                                     nextAllowedText(quota), timeToLiveText(quota).left(4)}
                             .join(u'|'));
            bytes += row.quota ? m_server.run("MEMORY", "USAGE", row.subject.key).integer : 0;
        }
        QCOMPARE(lines, (QStringList{"limit:a:over|7|in 56 s|none", "limit:a:micro|5|in 56 s|none",
                                     "limit:a:low|1|now|1 h", "limit:a:idle|0|now|none",
                                     "limit:b:hidden|-1|unknown|unkn"}));
        VERIFY_CONTAINS(totals.text(), "5 subjects, 2 throttled, 1 unknown (no access), ");
        QCOMPARE(totals.bytes(), bytes);
        QVERIFY(!totals.bytesAreEstimate());
    }

    void keysOutsideTheScopeAreLeftOutAndDeniedMemoryIsUnknown()
    {
        addSubject("limit:a:in", 1);
        addSubject("limit:b:out", 1);
        TestSession reader(m_server.addUser("reader", "~* +@read -memory"), {true, {"limit:a:*"}});
        QCOMPARE(totalsOf(*reader).text(), "1 subject, 0 throttled, memory unknown (needs +memory|usage)");
        TestSession blind(m_server.addUser("blind", "~* +@read -zcount"), {});
        SubjectScan scan(*blind, query());
        QCOMPARE(errorKindOf(scan.step()), ErrorKind::CommandDenied);
    }

    void largeKeyspaceComesInStepsWithAnEstimate()
    {
        m_server.run("EVAL", "for n = 10000, 17999 do redis.call('ZADD', 'limit:' .. n, ARGV[1], 'a') end", 0,
                     noon);
        addSubject("limit:full", 5);
        TestSession session(m_server.adminLogin());
        setNoon(*session);
        SubjectScan scan(*session, query());
        const SubjectTotals& totals = scan.totals();
        int steps = 0;
        for (; !totals.isComplete(); ++steps) {
            must(scan.step());
            QVERIFY(std::abs(totals.covered() - static_cast<double>(totals.subjects()) / 8001) < 0.05);
        }
        QVERIFY(steps >= 7);
        QCOMPARE(totals.subjects(), 8001);
        QCOMPARE(totals.page(0, 1).first().key, "limit:full");
        QCOMPARE(totals.page(7990, 100).size(), 11);
        QVERIFY(totals.bytesAreEstimate() && totals.measured() < 1000);
        const qint64 exact = 8001 * m_server.run("MEMORY", "USAGE", "limit:10000").integer;
        QVERIFY(std::abs(totals.bytes().value_or(0) - exact) < exact / 50);
    }

    void totalsKeepTheFullestWhenTheyAreFull()
    {
        SubjectTotals totals(2);
        for (const qint64 used : {1, 6, 0, 6, 3}) {
            totals.add({QByteArray::number(used), ScoreCodec(), used, used >= 5});
        }
        QCOMPARE((QList<qint64>{totals.subjects(), totals.listed(), totals.throttled().value_or(0)}),
                 (QList<qint64>{4, 2, 1}));
        QCOMPARE(totals.page(0, 9).size(), 2);
        QCOMPARE(totals.page(1, 9).first().key, "3");
    }

    void equallyFullSubjectsAreInNameOrderDuringAPassToo()
    {
        SubjectTotals totals;
        for (const char* key : {"c2", "b1", "a2", "c1", "b2", "a1"}) {
            QVERIFY(totals.add({key, ScoreCodec(), QByteArray(key).right(1).toLongLong()}));
        }
        QVERIFY(!totals.add({"b1", ScoreCodec(), 4}));
        Names keys;
        for (const LimiterSubject& subject : totals.page(1, 3) + totals.page(4, 9)) {
            keys.append(subject.key);
        }
        QCOMPARE(keys, (Names{"b2", "c2", "a1", "b1", "c1"}));
    }

    void globIsSuggestedFromTheName()
    {
        QCOMPARE(suggestSubjectGlob("shop:ratelimit:user7"), "shop:ratelimit:*");
        QCOMPARE(suggestSubjectGlob("user:7:rate-limit"), "user:*:rate-limit");
        QCOMPARE(suggestSubjectGlob("a[1]:b*"), "a\\[1\\]:*");
        QCOMPARE(suggestSubjectGlob("alone"), "alone");
        QCOMPARE(subjectName("user:7:rate-limit", "user:*:rate-limit"), "7");
        QCOMPARE(subjectName("limit:2001:db8::1", "limit:*"), "2001:db8::1");
    }

    void windowIsTheTimeToLivePlusTheNewestRequestsAge()
    {
        TestSession session(m_server.adminLogin());
        m_server.run("ZADD", "limit:ann", ScoreCodec().scoreOf(session->clock.runningTime() - 217s), "a");
        const KeyFacts facts = must(describeKey(*session, "limit:ann"));
        QVERIFY(!must(suggestWindow(*session, facts)));
        m_server.run("PEXPIRE", "limit:ann", 683'000);
        QVERIFY(must(suggestWindow(*session, facts)) == 15min);
    }

    void timeBeforeTheOldestRequestIsUnknown()
    {
        addSubject("limit:few", 3);
        m_server.run("EVAL", "for n = 0, 2999 do redis.call('ZADD', KEYS[1], ARGV[1] - n * 10, n) end", 1,
                     "limit:many", noon);
        TestSession session(m_server.adminLogin());
        setNoon(*session);
        LimiterTrace trace;
        const auto observe = [&](const QByteArray& key) {
            KeyFacts facts{.key = key};
            query().rule.applyTo(facts.pattern);
            trace.restart(must(LimiterRule::make(5, 60s, ScoreCodec())));
            trace.observe(must(readQuota(*session, facts, LimiterTrace::maxRequests)));
        };
        observe("limit:few");
        QVERIFY(trace.knownFrom() == noon - 2000);
        observe("limit:many");
        QVERIFY(trace.knownFrom() == noon - 29'000);
        QVERIFY(trace.steps().contains(CountStep{noon, 3000}));
        QVERIFY(trace.steps().contains(CountStep{noon + 45'000, 1500}));
    }

    void undoOfAResetBringsBackTheLatestExpiry()
    {
        addSubject("limit:ann", 1200);
        m_server.run("PEXPIRE", "limit:ann", 100'000);
        TestSession session(m_server.adminLogin());
        UndoJournal journal(inMemory, "server");
        const ChangePlan plan = must(planLimiterReset(*session, must(describeKey(*session, "limit:ann"))));
        m_server.run("PEXPIRE", "limit:ann", 900'000);
        QCOMPARE(must(runChange(*session, journal, plan, Force::No)).counts.removed, 1200);
        QCOMPARE(m_server.run("EXISTS", "limit:ann").integer, 0);

        must(runChange(*session, journal, must(planUndo(*session, journal, {})), Force::No));
        QCOMPARE(m_server.run("ZCARD", "limit:ann").integer, 1200);
        const qint64 timeToLive = m_server.run("PTTL", "limit:ann").integer;
        QVERIFY(timeToLive > 800'000 && timeToLive < 901'000);
    }

    void undoLeavesANewerExpiryAndNeverDropsAPreviewedOne()
    {
        addSubject("limit:ann", 2);
        m_server.run("PEXPIRE", "limit:ann", 100'000);
        TestSession session(m_server.adminLogin());
        UndoJournal journal(inMemory, "server");
        const KeyFacts facts = must(describeKey(*session, "limit:ann"));
        must(runChange(*session, journal, must(planRemoval(*session, facts, {"1", "2"})), Force::No));

        ChangePlan lateUndo = must(planUndo(*session, journal, {}));
        lateUndo.expiryAfter = localNow() - 1s;
        QCOMPARE(errorKindOf(runChange(*session, journal, lateUndo, Force::Yes)), ErrorKind::Conflict);
        QCOMPARE(m_server.run("EXISTS", "limit:ann").integer, 0);

        m_server.run("ZADD", "limit:ann", noon + 1, "newer");
        m_server.run("PEXPIRE", "limit:ann", 900'000);
        must(runChange(*session, journal, must(planUndo(*session, journal, {})), Force::No));
        QCOMPARE(m_server.members("limit:ann"), (Names{"2", "1", "newer"}));
        QVERIFY(m_server.run("PTTL", "limit:ann").integer > 800'000);
    }
};

SCORELINE_TEST(WindowSubjectsTest);

} // namespace scoreline

#include "window_subjects_test.moc"
