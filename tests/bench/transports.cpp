// What distance and TLS cost.

#include "app/secrets/system_keychain.h"
#include "models/keys/timeline/histogram.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/jobs/job_operations.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/delaying_proxy.h"
#include "tests/support/tls_files.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <cmath>

namespace scoreline {

using namespace queues;
using namespace workspace;
using namespace shell;
using namespace app;

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds addedDelay = 50ms;
constexpr int maxRoundTrips = 4;
constexpr double maxTlsRatio = 1.3;

bool hasOwnPicture(const WorkspaceWidget& workspace)
{
    const QList<View*> views = workspace.findChildren<View*>();
    return std::any_of(views.begin(), views.end(),
                       [](const View* view) { return view->isVisible() && view->View::isSettled(); });
}

void fill(TestServer& server, qint64 members)
{
    server.run(
        "EVAL",
        "local now = redis.call('TIME')[1] * 1000 "
        "for n = 1, ARGV[1] do redis.call('ZADD', 'shop:expiry', now + n * 7919 % 1e7 - 5e6, 'c:' .. n) end "
        "for n = 1, 1000 do redis.call('SET', 'shop:c:' .. n, n) end "
        "for n = 1, 20 do redis.call('ZADD', 'shop:limit', now - n * 1000, n) end "
        "redis.call('ZADD', 'shop:other', now, 'm')",
        0, members);
    TestSession session(server.adminLogin());
    QList<NewJob> jobs;
    for (int number = 0; number < 500; ++number) {
        jobs.append(
            {.id = QByteArray::number(number), .due = Moment(FromNow{std::chrono::seconds(number - 50)})});
    }
    const KeyFacts queue = must(describeKey(*session, "shop:queue"));
    must(enqueueJobs(*session, queue, jobs, Force::Yes));
    must(claimJobs(*session, queue, {.count = 5, .lease = Span(Duration(1h))}, Force::Yes));
}

void measureRoundTrips(TestServer& server)
{
    DelayingProxy proxy(server.process().port());
    const QTemporaryDir folder;
    PatternStore patterns(folder.filePath("patterns.json"));
    must(patterns.choose("shop:limit", [](Pattern& pattern) {
        pattern.role = Role::Window;
        pattern.limit = 50;
        pattern.window = Span(Duration(1h));
    }));
    must(patterns.choose("shop:expiry", [](Pattern& pattern) {
        pattern.records = must(RecordMapping::make("c:*", "shop:c:*", {}));
    }));
    SystemKeychain keychain;
    ConnectionManager connections(patterns, keychain);
    Login login = server.adminLogin();
    login.endpoint.port = proxy.port();
    connections.openProfile({.endpoint = login.endpoint}, {.secrets = secretsOf(login)});
    spinUntil([&] { return connections.session() != nullptr; });
    WorkspaceWidget workspace(connections);
    workspace.resize(1440, 860);
    workspace.show();

    const auto open = [&](const QByteArray& key, const QString& view, std::chrono::milliseconds delay) {
        proxy.delay = delay;
        workspace.openKey(key, view);
        // Below a rate window is a list of other keys, which takes a scan of the whole keyspace.
        spinUntil([&] { return view == "window" ? hasOwnPicture(workspace) : workspace.isSettled(); });
    };
    for (const auto& place : {std::pair{"shop:expiry", "timeline"},
                              {"shop:limit", "window"},
                              {"shop:queue", "jobs"},
                              {"shop:expiry", "sweep"}}) {
        // Another key in between, so that nothing of this one is at hand.
        const auto leave = [&] {
            must(sleepFor(addedDelay * 2));
            open("shop:other", "timeline", 0ms);
        };
        const QList<double> times = medianTimes({leave, [&] { open(place.first, place.second, addedDelay); },
                                                 leave, [&] { open(place.first, place.second, 0ms); }},
                                                7);
        const double trips = std::round((times[1] - times[3]) / static_cast<double>(addedDelay.count()));
        const QByteArray label = QByteArray("Round trips to the full picture: ") + place.second + " / 1";
        report(label.constData(), trips, 1, "trips", maxRoundTrips);
    }
}

void measureTls(const Login& plainLogin, const Login& tlsLogin)
{
    TestSession plain(plainLogin);
    TestSession secure(tlsLogin);
    const auto openKey = [](Session& session) {
        const KeyFacts facts = must(describeKey(session, "shop:expiry"));
        must(readHistogram(session, facts.key, *facts.finiteRange, 1000));
        must(readPage(session, {.key = facts.key}));
    };
    const auto askOneByOne = [](Session& session) -> Task<Done> {
        for (int round = 0; round < 1000; ++round) {
            co_await session.client.call(Command("ZCARD", "shop:expiry"));
        }
        co_return Done{};
    };
    const QList<double> times =
        medianTimes({[&] { openKey(*secure); }, [&] { openKey(*plain); }, [&] { must(askOneByOne(*secure)); },
                     [&] { must(askOneByOne(*plain)); }},
                    41);
    report("Opening a key, TLS / plain", times[0], times[1], "ms", maxTlsRatio);
    report("1,000 commands one by one, TLS / plain", times[2], times[3], "ms", maxTlsRatio);
}

void transports(double scale)
{
    const TlsFiles files;
    const int tlsPort = unusedPort();
    TestServer server(files.serverSettings(tlsPort));
    fill(server, scaled(100'000, scale));
    measureRoundTrips(server);
    measureTls(server.adminLogin(), files.withTls(server.adminLogin(), tlsPort));
}

} // namespace

SCORELINE_BENCH("transports", transports);

} // namespace scoreline
