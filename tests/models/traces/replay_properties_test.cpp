#include "models/traces/steps/step_text.h"
#include "tests/support/checks.h"
#include "tests/support/test_recording.h"

#include <QRandomGenerator>

#include <deque>

namespace scoreline {
namespace {

const Names sortedSets{"p:z0", "p:z1", "p:z2"};
const Names lists{"p:l0", "p:l1"};
const Names everyKey = sortedSets + lists + Names{"p:s0", "p:h0"};

/// Every key's type, contents, and whether it has a TTL.
QString stateOf(Client& client)
{
    QString state;
    for (const QByteArray& key : everyKey) {
        const QList<Reply> head = must(client.callAll({Command("TYPE", key), Command("PTTL", key)}));
        if (const KeyType* type = KeyType::named(head[0].bytes)) {
            const Reply reply = must(client.call(type->read(key, 0)));
            const Words items = type->isString() ? Words{reply.bytes} : mapped(reply.items, &Reply::bytes);
            state += key + ' ' + type->name + (head[1].integer >= 0 ? " expires: " : ": ") +
                     type->comparable(items).join(' ') + '\n';
        }
    }
    return state;
}

/// Clients that send seeded random commands.
class RandomClients {
public:
    RandomClients(TestServer& server, quint32 seed) : m_server(server), m_random(seed)
    {
        for (int made = 0; made < 3; ++made) {
            m_clients.emplace_back(server.adminLogin());
            m_waiters.emplace_back(server.adminLogin());
        }
    }

    void act()
    {
        Client& client = m_clients[m_random.bounded(3U)]->client;
        const int kind = m_random.bounded(40);
        if (kind < 4) {
            runScript(client);
        } else if (kind < 8) {
            must(client.call(Command("MULTI")));
            must(client.callEach(
                {command(), command(), blockingPop("0"), Command(kind == 4 ? "DISCARD" : "EXEC")}));
        } else if (kind < 12) {
            block(kind == 8);
        } else if (kind == 12) {
            letExpire(client);
        } else {
            must(client.callEach({command()}));
        }
    }

private:
    struct Waiter {
        explicit Waiter(Login login) : session((login.timeout = 10min, login)) {}

        TestSession session;
        TaskSlot popping;
    };

    QByteArray oneOf(const Names& names) { return names[m_random.bounded(names.size())]; }
    /// Mostly one of the right type.
    QByteArray key(const Names& usual) { return oneOf(m_random.bounded(12) == 0 ? everyKey : usual); }
    QByteArray member() { return oneOf({"a", "b", "c", "d", "e", "f", QByteArray("\0\xff\"\\ \n", 6), ""}); }
    QByteArray score() { return oneOf({"1", "2", "2.5", "3", "-4", "1e17", "0.1", "inf", "nonsense"}); }

    Command command()
    {
        const QByteArray set = key(sortedSets);
        const QByteArray other = key(sortedSets);
        const QList<Command> commands{
            Command("ZADD", set, score(), member()),
            Command("zadd", set, score(), member(), score(), member(), score(), member()),
            Command("ZADD", set, score(), member(), score(), member()),
            Command("ZADD", set, oneOf({"NX", "xx", "GT", "LT", "CH", "INCR"}), score(), member()),
            Command("ZINCRBY", set, score(), member()),
            Command("ZREM", set, member(), member()),
            Command("ZREMRANGEBYSCORE", set, "-inf", "(" + score()),
            Command("ZREMRANGEBYRANK", set, 1, m_random.bounded(-2, 3)),
            Command(m_random.bounded(2) == 0 ? "ZPOPMIN" : "ZPOPMAX", set, m_random.bounded(1, 3)),
            Command("ZUNIONSTORE", set, 2, other, key(sortedSets)),
            Command("ZRANGESTORE", set, other, 0, 1),
            Command(m_random.bounded(2) == 0 ? "RENAME" : "COPY", set, other),
            Command("DEL", set, "outside", oneOf(everyKey)),
            Command(m_random.bounded(2) == 0 ? "EXPIRE" : "PEXPIRE", oneOf(everyKey),
                    oneOf({"900000", "800000", "-1"})),
            Command("PERSIST", oneOf(everyKey)),
            Command("ZCARD", set),
            Command("ZRANGEBYSCORE", set, 0, "+inf", "LIMIT", 0, 2),
            Command("RPUSH", key(lists), member(), member()),
            Command("LMOVE", key(lists), key(lists), "LEFT", "RIGHT"),
            Command("LREM", key(lists), 1, member()),
            Command("INCR", key({"p:s0"})),
            Command("SET", key({"p:s0"}), 7, oneOf({"EX", "px"}), 900'000),
            Command("HSET", key({"p:h0"}), member(), member())};
        return commands[m_random.bounded(commands.size())];
    }

    Command blockingPop(const QByteArray& timeout)
    {
        const QList<Command> pops{Command("BZPOPMIN", oneOf(sortedSets), timeout),
                                  Command("BZPOPMAX", sortedSets[0], sortedSets[2], timeout),
                                  Command("BLPOP", oneOf(lists), timeout),
                                  Command("BRPOPLPUSH", lists[0], lists[1], timeout)};
        return pops[m_random.bounded(pops.size())];
    }

    void runScript(Client& client)
    {
        Command call("EVAL",
                     "local at = 1 while ARGV[at] do local n = tonumber(ARGV[at]) "
                     "redis.pcall(unpack(ARGV, at + 1, at + n)) at = at + n + 1 end",
                     0);
        for (int count = m_random.bounded(1, 5); count > 0; --count) {
            const Command inner = command();
            call = Command(call.arguments() + Names{QByteArray::number(inner.arguments().size())} +
                           inner.arguments());
        }
        must(client.call(call));
    }

    /// Returns once the pop has ended or is waiting.
    void block(bool timesOut)
    {
        Waiter& waiter = m_waiters[m_random.bounded(3U)];
        if (waiter.popping.isBusy()) {
            return;
        }
        waiter.popping.start(waiter.session->client.callVerbatim(blockingPop(timesOut ? "0.01" : "0")),
                             [](const Result<Reply>&) {});
        while (timesOut ? waiter.popping.isBusy() : !isSettled()) {
            m_server.run("PING");
        }
        if (timesOut) {
            // As with an expiry, the next command keeps away from the deadline.
            must(sleepFor(3ms));
            m_server.run("PING");
        }
    }

    bool isSettled()
    {
        const qsizetype blocked = m_server.run("CLIENT", "LIST").bytes.count(" flags=b ");
        return blocked ==
               std::ranges::count_if(m_waiters, [](const Waiter& waiter) { return waiter.popping.isBusy(); });
    }

    /// Nothing touches the key near its deadline, where a millisecond would decide.
    void letExpire(Client& client)
    {
        must(client.call(Command("PEXPIRE", oneOf(everyKey), 3)));
        must(sleepFor(8ms));
    }

    TestServer& m_server;
    QRandomGenerator m_random;
    std::deque<TestSession> m_clients;
    std::deque<Waiter> m_waiters;
};

} // namespace

class ReplayPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void theReplayEqualsTheServerOnTheWayAndAtTheEnd_data()
    {
        QTest::addColumn<quint32>("seed");
        for (quint32 seed = 1; seed <= qMax(6, qEnvironmentVariableIntValue("SCORELINE_SEEDS")); ++seed) {
            QTest::addRow("%u", seed) << seed;
        }
    }

    void theReplayEqualsTheServerOnTheWayAndAtTheEnd()
    {
        QFETCH(quint32, seed);
        TestServer server;
        server.run("ZADD", "p:z0", 1, "old", 2, "older");
        server.run("SET", "p:s0", 5, "EX", 900);
        RandomClients clients(server, seed);
        TestRecording recording(server.adminLogin(), "p:*");
        QStringList states;
        for (int round = 0; round < 40; ++round) {
            for (int action = 0; action < 15; ++action) {
                clients.act();
            }
            server.run("ZSCORE", "p:mark", round);
            states.append(stateOf(server.admin()));
        }
        const std::shared_ptr<Replay> replay = recording.replay();
        const Trace& trace = replay->trace();

        QList<qint64> marks;
        QSet<Step::Kind> kinds;
        for (qint64 number = 0; number < trace.steps.size(); ++number) {
            const Step step = trace.steps.at(number);
            kinds.insert(step.kind);
            if (trace.keys[step.key].name == "p:mark") {
                marks.append(number);
            }
        }
        QVERIFY(kinds.contains(Step::Kind::Served) && kinds.contains(Step::Kind::Expired));
        QCOMPARE(marks.size(), states.size());
        // Forwards, and then in jumps both ways.
        for (qsizetype visit = 0; visit < 2 * marks.size(); ++visit) {
            const qsizetype round = (visit < marks.size() ? visit : visit * 17) % marks.size();
            replay->moveTo(marks[round]);
            must(replay->waitForServer());
            if (const QString replayed = stateOf(replay->session().client); replayed != states[round]) {
                qWarning().noquote() << stepLines(trace)
                                            .mid(marks.value(round - 1),
                                                 marks[round] - marks.value(round - 1))
                                            .join(u'\n');
                QCOMPARE(replayed, states[round]);
            }
        }
        // The recording's own copy of the end state must not have corrected anything.
        QCOMPARE(trace.unknownWrites, 0);
        for (const TracedKey& key : trace.keys) {
            QVERIFY2(!key.differs && (key.wasChecked || key.name == "p:mark"), key.name);
        }
    }

    void jumpsOverCheckpointsGiveTheStateOfThatMoment()
    {
        TestServer server;
        TestRecording recording(server.adminLogin(), "p:*");
        server.run("EVAL",
                   "for i = 1, 15000 do redis.call('ZADD', 'p:z0', i, 'm' .. i) "
                   "redis.call('ZREMRANGEBYSCORE', 'p:z0', 0, i - 3) redis.call('PEXPIRE', 'p:z0', 1000000 + "
                   "100 * i) end",
                   0);
        const std::shared_ptr<Replay> replay = recording.replay();
        for (const qint64 round : {14'000, 3, 9'000, 9'001, 8'999, 14'999, 5'000}) {
            replay->moveTo(3 * round);
            must(replay->waitForServer());
            const QList<Reply> replies = must(replay->session().client.callAll(
                {Command("ZRANGE", "p:z0", 0, -1), Command("PTTL", "p:z0")}));
            QCOMPARE(mapped(replies[0].items, &Reply::bytes),
                     mapped(QList{round - 2, round - 1, round},
                            [](qint64 number) { return 'm' + QByteArray::number(number); }));
            const qint64 passed = std::chrono::ceil<std::chrono::milliseconds>(
                                      replay->time() - replay->trace().steps.row(0).time)
                                      .count();
            QVERIFY(std::abs(replies[1].integer + passed - 1'000'000 - 100 * round) <= 1);
        }
    }
};

SCORELINE_TEST(ReplayPropertiesTest);

} // namespace scoreline

#include "replay_properties_test.moc"
