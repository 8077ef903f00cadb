#pragma once

#include "models/base/async/poller.h"
#include "models/training/practice/shop_data_generator.h"
#include "models/training/practice/shop_races.h"

namespace scoreline::training {

/// The demo shop: fills its keys with historical data, and keeps real traffic running on them.
/// It has a connection of its own, scoped to its prefix, and uses the same operations as the user.
class Shop : public QObject {
    Q_OBJECT

public:
    /// How the shop, acting as the application, takes part in a migration of its order index.
    struct OrderMigration {
        std::optional<IndexCopy> newKey;
        bool dualWrites = false;
        int percentOfReads = 0;
    };

    /// Successful reads of the latest orders since the new key was set.
    struct OrderReads {
        qint64 fromOld = 0;
        qint64 fromNew = 0;
    };

    explicit Shop(const Login& login);

    /// Deletes and rebuilds all of the shop's keys. Traffic then starts unless it is paused.
    Task<Done> reset();
    void setPaused(bool paused);
    [[nodiscard]] bool isPaused() const { return m_paused; }
    /// Adds a racy limiter and racy workers, for the Trace view to find.
    void setRaces(bool hasRaces);
    [[nodiscard]] bool hasRaces() const { return m_hasRaces; }
    [[nodiscard]] Session& session() { return m_session; }
    [[nodiscard]] bool isBuilt() const { return m_built; }

    void setOrderMigration(const OrderMigration& migration);
    [[nodiscard]] const OrderMigration& orderMigration() const { return m_orderMigration; }
    [[nodiscard]] OrderReads orderReads() const { return m_orderReads; }

signals:
    void pausedChanged();

private:
    struct SlowWorker {
        QString name;
        std::optional<queues::ClaimedJob> job;
        Instant busyUntil;
    };

    Task<Done> removeKeys();
    Task<Done> buildIndexes(Instant now);
    Task<Done> replayRecentPast(Instant now);
    Task<Done> tick();
    Task<Done> readLatestOrders();
    Task<Done> simulate(Instant now, Duration elapsed);
    Task<Done> scheduleAhead(Instant now);
    Task<Done> workQuickly(Duration elapsed);
    Task<Done> workSlowly(SlowWorker& worker, Instant now);
    Task<Done> sendRequests(Duration elapsed);
    [[nodiscard]] KeyFacts factsOf(const QByteArray& key) const;

    PatternStore m_patterns;
    Session m_session;
    ShopDataGenerator m_generator;
    Instant m_scheduledUntil;
    QList<SlowWorker> m_workers;
    qint64 m_slowClaims = 0;
    OrderMigration m_orderMigration;
    OrderReads m_orderReads;
    bool m_paused = false;
    bool m_built = false;
    bool m_hasRaces = false;
    std::optional<ShopRaces> m_races;
    Poller m_traffic;
};

} // namespace scoreline::training
