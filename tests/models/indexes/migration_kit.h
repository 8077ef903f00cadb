#pragma once

// What the tests of backfills, cutovers and combined sets share.

#include "models/indexes/migration/backfill.h"
#include "models/indexes/migration/swap.h"
#include "tests/models/indexes/orders_fixture.h"

namespace scoreline::orders {

using namespace indexes;

inline constexpr const char* newKey = "shop:orders:v2:{shop:orders}";
inline constexpr const char* kept = "shop:orders:kept-1:{shop:orders}";

struct Migrator {
    explicit Migrator(const Login& login) : session(login) {}

    KeyFacts facts(const QByteArray& key) { return must(describeKey(*session, key)); }

    Task<BackfillReport> backfill(const ProgressControl& control = {})
    {
        return runBackfill(*session, store, journal,
                           must(planBackfill(*session, store, journal, recordsOf(*session, newKey))),
                           Force::No, control);
    }

    BackfillReport backfillSomeSteps()
    {
        const std::stop_source stop;
        return must(backfill({stop.get_token(), [stop](const Progress& progress) {
                                  if (progress.done > 1200) {
                                      stop.request_stop();
                                  }
                              }}));
    }

    SwapPlan cutover(const QByteArray& to = newKey)
    {
        return must(planCutover(*session, facts(indexKey), facts(to), {}));
    }
    SwapPlan rollback() { return must(planRollback(*session, facts(indexKey), {})); }
    Task<std::optional<QByteArray>> run(const SwapPlan& plan, Force force = Force::No)
    {
        return runSwap(*session, plan, force);
    }

    TestSession session;
    QTemporaryDir folder;
    MigrationStore store{folder.filePath("migrations.json"), "test"};
    UndoJournal journal{inMemory, "test"};
};

/// A server for a test class, with an application's user.
class OrdersServer {
protected:
    Login appUser(const QString& more = {})
    {
        return m_server.addUser("app", QString("~shop:* ") + typicalAppRules + more);
    }

    qint64 size(const QByteArray& key) { return m_server.run("ZCARD", key).integer; }

    TestServer m_server;
};

} // namespace scoreline::orders
