#include "models/base/values/time_text.h"
#include "models/keys/expiry_events/feed_text.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

using namespace std::chrono_literals;
using State = ExpiryFeed::State;

constexpr const char* minimalRules =
    "resetchannels ~shop:* &__keyevent@0__:expired -@all +ping +select +info +time "
    "+scan +type +exists +pttl +zcard +zcount +zrange +zscore +zscan +subscribe";

struct Listener {
    explicit Listener(const Login& login, const Names& scope = {"shop:*"}, bool readOnly = false)
        : session(login, {.readOnly = readOnly, .scope = scope})
    {
        feed.start();
        if (!QTest::qWaitFor([this] { return feed.state() != State::Starting; }, 20'000)) {
            qFatal("The feed did not start.");
        }
    }

    /// The keys, with `|` for a gap that has ended and `…` for one that lasts.
    [[nodiscard]] QByteArray heard() const
    {
        Names names;
        for (const FeedEntry& entry : feed.log().entries()) {
            const auto* gap = std::get_if<Gap>(&entry);
            names.append(gap == nullptr ? std::get<Expiry>(entry).key : QByteArray(gap->to ? "|" : "…"));
        }
        return names.join(' ');
    }

    [[nodiscard]] QString answer() const { return answerOf(feed).headline + u' ' + answerOf(feed).detail; }
    [[nodiscard]] const Expiry& last() const { return std::get<Expiry>(feed.log().entries().back()); }

    TestSession session;
    ExpiryFeed feed{*session};
};

} // namespace

#define AWAIT_HEARD(listener, keys) QTRY_COMPARE_WITH_TIMEOUT((listener).heard(), QByteArray(keys), 20'000)
#define AWAIT_THAT(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, 20'000)

class ExpiryFeedTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;

    void setFlags(const char* flags) { m_server->run("CONFIG", "SET", "notify-keyspace-events", flags); }

    QByteArray flags()
    {
        QByteArray letters = m_server->run("CONFIG", "GET", "notify-keyspace-events").at(1).bytes;
        std::sort(letters.begin(), letters.end());
        return letters;
    }

    /// Each is gone before the next is set, so that the order of their events is certain.
    void expire(const Names& keys)
    {
        for (const QByteArray& key : keys) {
            m_server->run("SET", key, "x", "PX", 1);
            while (m_server->run("EXISTS", key).integer > 0) {
            }
        }
    }

private slots:
    void init() { m_server = std::make_unique<TestServer>(QStringList{"notify-keyspace-events KEA"}); }

    void aScopeIsKeptByTheServerWhereItCanBe()
    {
        Listener listener(m_server->adminLogin(), {"shop:*", "shop:a*"});
        QCOMPARE(listener.feed.subscription().names(),
                 (Names{"__keyspace@0__:shop:*", "__keyspace@0__:shop:a*"}));
        const QByteArray binary("shop:\xfe\0b", 8);
        expire({"shop:a", "shop:a", "other", binary});
        AWAIT_HEARD(listener, "shop:a shop:a " + binary);
        QCOMPARE(listener.feed.droppedOutsideScope(), 0);
        QVERIFY(!channelText(listener.feed, listener.session->client).contains("ACL"));
    }

    void theLeastRulesAreEnough()
    {
        setFlags("Ex");
        Listener listener(m_server->addUser("least", minimalRules), {"shop:*"}, true);
        VERIFY_CONTAINS(listener.answer(),
                        "cannot tell whether notifications are on. They need the flags Ex.");
        VERIFY_CONTAINS(listener.answer(), "+config|get");
        expire({"other:secret", "shop:a"});
        AWAIT_HEARD(listener, "shop:a");
        QCOMPARE(listener.answer().trimmed(), "1 key has expired.");
        VERIFY_CONTAINS(channelText(listener.feed, listener.session->client),
                        "outside the scope and the user's ACL key pattern. They are dropped: 1 so far.");
    }

    void unknownFlagsAreMetOnBothChannels_data()
    {
        QTest::addColumn<QByteArray>("flags");
        for (const char* flags : {"Kx", "Ex", "KEA"}) {
            QTest::newRow(flags) << QByteArray(flags);
        }
    }

    void unknownFlagsAreMetOnBothChannels()
    {
        QFETCH(QByteArray, flags);
        setFlags(flags.constData());
        const Listener listener(m_server->addUser("app", "~* &* +@all -config"));
        expire({"shop:a", "shop:a", "other", "shop:b"});
        AWAIT_HEARD(listener, "shop:a shop:a shop:b");
    }

    void anotherDatabaseHasItsOwnChannel()
    {
        Login login = m_server->adminLogin();
        login.endpoint.database = 3;
        const Listener listener(login, {});
        expire({"in-zero"});
        m_server->run("SELECT", 3);
        expire({"in-three"});
        AWAIT_HEARD(listener, "in-three");
    }

    void aRefusalNamesTheMissingRules()
    {
        const Listener usual(m_server->addUser("app", QString("resetchannels ~shop:* ") + typicalAppRules));
        QCOMPARE(usual.answer(),
                 "app does not have permission to subscribe to expiry events. Ask for the ACL rules "
                 "+psubscribe &__keyspace@0__:shop:*, or else for +subscribe &__keyevent@0__:expired.");
        Listener noChannel(m_server->addUser("deaf", "resetchannels ~* +@all"));
        VERIFY_CONTAINS(noChannel.answer(),
                        "rules &__keyspace@0__:shop:*, or else for &__keyevent@0__:expired.");
        m_server->run("ACL", "SETUSER", "deaf", "&__keyspace@0__:shop:*");
        noChannel.feed.start();
        AWAIT_THAT(noChannel.feed.state() == State::Listening);

        m_server->run("ACL", "SETUSER", "deaf", "resetchannels");
        AWAIT_THAT(noChannel.feed.state() == State::Refused);
        QCOMPARE(noChannel.heard(), "…");
    }

    void onlyTheMissingFlagsAreAdded()
    {
        setFlags("El");
        Listener readOnly(m_server->adminLogin(), {"shop:*"}, true);
        VERIFY_CONTAINS(readOnly.answer(),
                        "are off. notify-keyspace-events is \"lE\", and lacks the flag x.");
        QCOMPARE(errorOf(readOnly.feed.enable()).kind, ErrorKind::ReadOnly);
        QCOMPARE(flags(), "El");

        Listener listener(m_server->adminLogin());
        QCOMPARE(must(listener.feed.enable()), "x");
        QCOMPARE(flags(), "Elx");
        m_server->run("CONFIG", "RESETSTAT");
        QCOMPARE(must(listener.feed.enable()), "");
        QVERIFY(!m_server->run("INFO", "commandstats").bytes.contains("config|set"));
        expire({"shop:a"});
        AWAIT_HEARD(listener, "shop:a");
    }

    void aChangeOfTheFlagsIsFollowed()
    {
        const Listener listener(m_server->adminLogin());
        setFlags("");
        AWAIT_THAT(listener.answer().contains("lacks the flags K and x"));
        QCOMPARE(listener.heard(), "…");
        setFlags("Ex");
        AWAIT_HEARD(listener, "|");
        expire({"shop:a"});
        AWAIT_HEARD(listener, "| shop:a");
    }

    void aLostConnectionIsAGap()
    {
        const Listener listener(m_server->adminLogin());
        expire({"shop:a"});
        AWAIT_HEARD(listener, "shop:a");
        m_server->process().stop();
        const Instant stopped = localNow();
        AWAIT_HEARD(listener, "shop:a …");
        VERIFY_CONTAINS(listener.answer(), "Disconnected");
        must(m_server->process().start());
        AWAIT_HEARD(listener, "shop:a |");
        const Gap gap = std::get<Gap>(listener.feed.log().entries().back());
        QVERIFY(gap.from <= stopped && *gap.to > stopped);
        m_server->admin().retryNow();
        expire({"shop:b"});
        AWAIT_HEARD(listener, "shop:a | shop:b");
    }

    void aSilentServerIsAGapToo()
    {
        Login login = m_server->adminLogin();
        login.timeout = 500ms;
        const Listener listener(login);
        m_server->run("CLIENT", "PAUSE", 2500);
        AWAIT_HEARD(listener, "|");
        VERIFY_CONTAINS(std::get<Gap>(listener.feed.log().entries().back()).cause, "did not answer");
    }

    void latenessIsMeasuredWithoutCuttingItShort()
    {
        // So many distant TTLs that the server's own search is unlikely to find the one that has ended.
        m_server->run("CONFIG", "SET", "hz", 1);
        setFlags("Kx");
        m_server->run("EVAL", "for n = 1, 100000 do redis.call('SET', n, 1, 'EX', 9999) end", 0);
        Listener listener(m_server->adminLogin());
        must(listener.session->patterns.choose("shop:index", [](Pattern& pattern) {
            pattern.records = must(RecordMapping::make("*", "shop:r:*"));
        }));
        const Instant deadline = localNow() + 2s;
        m_server->run("ZADD", "shop:index", ScoreCodec().scoreOf(deadline), "late");
        m_server->run("SET", "shop:r:late", "x", "PX", 2000);
        listener.feed.watch(must(describeKey(*listener.session, "shop:index")));
        AWAIT_THAT(listener.feed.knownDeadlines() == 1);

        int readsAfterDeadline = 0;
        int looks = 0;
        const QObject context;
        connect(&listener.session->client.log(), &CommandLog::recorded, &context,
                [&](const LoggedBatch& batch) {
                    for (const LoggedCommand& entry :
                         batch.sentAt > deadline + 500ms ? batch.commands : QList<LoggedCommand>()) {
                        readsAfterDeadline += entry.command.name() == "PTTL" ? 1 : 0;
                        looks += entry.command.arguments().contains("shop:r:late") ? 1 : 0;
                    }
                });
        AWAIT_THAT(readsAfterDeadline >= 2);
        // Unless the server happened to find it after all.
        const bool wasFound = !listener.heard().isEmpty();
        QVERIFY(looks == 0 || wasFound);
        m_server->run("EXISTS", "shop:r:late");
        AWAIT_HEARD(listener, "shop:r:late");
        QVERIFY(std::chrono::abs(listener.last().deadline.value() - deadline) < 500ms);
        QVERIFY(listener.last().lateness() > Duration(1s) || wasFound);

        expire({"shop:unwatched"});
        AWAIT_HEARD(listener, "shop:r:late shop:unwatched");
        QVERIFY(!listener.last().lateness());
    }

    void aShortenedTtlHasNoLateness()
    {
        DeadlineStore book;
        const Instant now = localNow();
        book.note("k", now + 10s);
        QVERIFY(!book.take("k", now));
        book.note("k", now - 3s);
        QVERIFY(book.take("k", now) == now - 3s);
        QVERIFY(!book.take("k", now));
    }

    void longKeyNamesAreBoundedToo()
    {
        EventLog log;
        for (int count = 0; count < 10; ++count) {
            log.add({.key = QByteArray(EventLog::maxKeyBytes / 4, 'k')});
        }
        QCOMPARE(log.entries().size(), 4U);
        QCOMPARE(log.totals().expiries, 10);
    }
};

SCORELINE_TEST(ExpiryFeedTest);

} // namespace scoreline

#include "expiry_feed_test.moc"
