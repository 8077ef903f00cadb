// What the overview costs: its scan, its round trips, and the server's time while the window is idle.

#include "app/secrets/system_keychain.h"
#include "models/health/overview/database_reading.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/server/redis/info_fields.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/delaying_proxy.h"
#include "tests/support/test_server.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <hiredis/hiredis.h>

#include <cmath>

namespace scoreline {

using namespace health;
using namespace queues;

namespace {

constexpr std::chrono::milliseconds linkDelay = 200ms;
constexpr qint64 keysPerScript = 50'000;

/// Half of them BullMQ's and half Sidekiq's, each with this many waiting jobs.
void addQueues(TestServer& server, int count, int depth)
{
    for (int number = 0; number < count / 2; ++number) {
        server.run("EVAL", R"(local now, name = redis.call('TIME')[1], 'q' .. ARGV[1]
            redis.call('HSET', 'bull:' .. name .. ':meta', 'opts.maxLenEvents', 10000)
            redis.call('SET', 'bull:' .. name .. ':id', ARGV[2])
            redis.call('SADD', 'queues', name)
            for id = 1, ARGV[2] do
                redis.call('HSET', 'bull:' .. name .. ':' .. id, 'name', 'send', 'data', '{}', 'opts', '{}',
                    'timestamp', (now - 600) .. '000')
                redis.call('LPUSH', 'bull:' .. name .. ':wait', id)
                redis.call('LPUSH', 'queue:' .. name, cjson.encode({class = 'Send', args = {id}, queue = name,
                    jid = name .. '-' .. id, enqueued_at = now - 600}))
            end)",
                   0, number, depth);
    }
}

/// `command` is Lua that writes the key with the number n.
void addKeys(TestServer& server, qint64 count, const QByteArray& command)
{
    for (qint64 first = 0; first < count; first += keysPerScript) {
        server.run("EVAL",
                   QByteArray("local now = redis.call('TIME')[1] * 1000 for n = ARGV[1], ARGV[2] do " +
                              command + " end"),
                   0, first, std::min(first + keysPerScript, count) - 1);
    }
}

void addLimiters(TestServer& server, qint64 count)
{
    addKeys(server, count,
            "redis.call('ZADD', 'ratelimit:' .. n, now, 'a') redis.call('EXPIRE', 'ratelimit:' .. n, 3600)");
}

void scanBarely(const BareClient& client)
{
    QByteArray cursor = "0";
    do {
        const std::unique_ptr<redisReply, void (*)(void*)> reply(
            static_cast<redisReply*>(
                redisCommand(client.context(), "SCAN %s COUNT 1000", cursor.constData())),
            freeReplyObject);
        cursor = reply->element[0]->str;
    } while (cursor != "0");
}

/// The real workspace on one connection.
class OpenWorkspace {
public:
    explicit OpenWorkspace(const Login& login)
    {
        must(m_patterns.choose("ratelimit:*", [](Pattern& pattern) {
            pattern.role = Role::Window;
            pattern.limit = 50;
            pattern.window = Span(Duration(1h));
        }));
        m_connections.openProfile({.endpoint = login.endpoint}, {.secrets = secretsOf(login)});
        spinUntil([&] {
            return m_connections.session() != nullptr &&
                   m_connections.session()->client.state() == Client::State::Connected;
        });
    }

    shell::WorkspaceWidget& show()
    {
        m_widget.emplace(m_connections);
        m_widget->resize(1440, 860);
        m_widget->show();
        m_widget->showView(overviewName);
        return *m_widget;
    }

private:
    QTemporaryDir m_folder;
    PatternStore m_patterns{m_folder.filePath("patterns.json")};
    app::SystemKeychain m_keychain;
    workspace::ConnectionManager m_connections{m_patterns, m_keychain};
    std::optional<shell::WorkspaceWidget> m_widget;
};

double percentOfServerCore(TestServer& server, double scale)
{
    const auto cpuSeconds = [&] {
        const InfoFields fields = infoFieldsOf(server.run("INFO", "cpu").bytes);
        return fields.value("used_cpu_sys").toDouble() + fields.value("used_cpu_user").toDouble();
    };
    const std::chrono::seconds time(std::max<qint64>(scaled(20, scale), 1));
    const double before = cpuSeconds();
    must(sleepFor(time));
    return 100 * (cpuSeconds() - before) / static_cast<double>(time.count());
}

void measureIdleViews(TestServer& server, const QByteArray& keyspace, double scale)
{
    const double alone = percentOfServerCore(server, scale);
    OpenWorkspace open(server.adminLogin());
    shell::WorkspaceWidget& workspace = open.show();
    for (const auto& [key, view] : {std::pair{"", overviewName},
                                    {"ratelimit:1", "window"},
                                    {"bull:q1:wait", "jobs"},
                                    {"ratelimit:1", "hot-keys"}}) {
        if (*key != '\0') {
            workspace.openKey(key, view);
        }
        spinUntil([&] { return workspace.isSettled(); });
        report(QByteArray("Idle on " + keyspace + ": " + view + " / 1% of the server's core").constData(),
               percentOfServerCore(server, scale) - alone, 1, "%", 1);
    }
}

/// `work` takes the delay of the link.
double roundTripsOf(const std::function<double(std::chrono::milliseconds)>& work)
{
    QList<double> trips;
    for (int turn = 0; turn < 3; ++turn) {
        trips.append((work(linkDelay) - work(0ms)) / static_cast<double>(linkDelay.count()));
    }
    return std::round(median(trips));
}

void measureFirstRows(TestServer& server)
{
    DelayingProxy proxy(server.process().port());
    Login login = server.adminLogin();
    login.endpoint.port = proxy.port();
    const double trips = roundTripsOf([&](std::chrono::milliseconds delay) {
        proxy.delay = 0ms;
        OpenWorkspace open(login);
        proxy.delay = delay;
        QElapsedTimer timer;
        timer.start();
        const Overview& overview = open.show().overview();
        spinUntil([&] { return !overview.status().subjects.isEmpty(); });
        return static_cast<double>(timer.elapsed());
    });
    report("Round trips to the first rows / 1", trips, 1, "trips", 4);
}

void measureRefresh(int depth)
{
    TestServer server;
    addQueues(server, 200, depth);
    DelayingProxy proxy(server.process().port());
    Login login = server.adminLogin();
    login.endpoint.port = proxy.port();
    TestSession session(login);
    const auto reader = std::make_shared<QueueReader>(*session);
    QList<std::shared_ptr<JobSource>> sources;
    for (const Subject& subject : must(readDatabaseStatus(*session, "*", maxOverviewKeys, {})).subjects) {
        sources.append(jobSourceFor(reader, factsOfQueue(*subject.queue)));
    }
    const QList<JobSource*> pointers = mapped(sources, &std::shared_ptr<JobSource>::get);
    must(readStatuses(pointers));
    const double trips = roundTripsOf([&](std::chrono::milliseconds delay) {
        proxy.delay = delay;
        return medianTimes({[&] { must(readStatuses(pointers)); }}, 1).first();
    });
    report(
        qPrintable(
            QStringLiteral("Round trips to refresh %1 queues of %2 jobs / 1").arg(sources.size()).arg(depth)),
        trips, 1, "trips", 3);
}

void overview(double scale)
{
    measureRefresh(10);
    measureRefresh(static_cast<int>(scaled(2000, scale)));
    {
        TestServer server;
        addKeys(server, scaled(1'000'000, scale), "redis.call('SET', 'cache:user:' .. n, n)");
        addQueues(server, 50, 20);
        addLimiters(server, 100);
        const BareClient bare(server.adminLogin());
        TestSession session(server.adminLogin());
        const QList<double> times =
            medianTimes({[&] { must(readDatabaseStatus(*session, "*", maxOverviewKeys, {})); },
                         [&] { scanBarely(bare); }},
                        5);
        report("An overview of 50 queues among 1M keys / a bare SCAN", times[0], times[1], "ms", 1.3);
        measureFirstRows(server);
        measureIdleViews(server, "1M keys", scale);
    }
    TestServer server;
    addLimiters(server, scaled(200'000, scale));
    addQueues(server, 4, 20);
    measureIdleViews(server, "200,000 sorted sets", scale);
}

} // namespace

SCORELINE_BENCH("overview", overview);

} // namespace scoreline
