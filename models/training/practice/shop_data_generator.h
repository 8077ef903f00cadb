#pragma once

#include "models/limiters/sliding_log/limiter.h"
#include "models/queues/jobs/job_operations.h"

#include <QRandomGenerator>

namespace scoreline::training {

/// The keys of the demonstration shop. resources/patterns/practice.json describes them.
namespace shop {
inline constexpr const char* prefix = "atlasmart:demo:";
inline constexpr const char* scheduler = "atlasmart:demo:scheduler";
inline constexpr const char* expiryIndex = "atlasmart:demo:expiry-index";
inline constexpr const char* orderIndex = "atlasmart:demo:orders-by-time";
/// A trial customer expires at most this long after signing up.
inline constexpr std::chrono::hours longestTrial{60};
inline constexpr int userCount = 12;
/// This user sends more than the limit allows.
inline constexpr int greedyUser = 7;

QByteArray limiterKey(int user);
} // namespace shop

/// A second key that the shop writes each order to while it migrates.
struct IndexCopy {
    bool operator==(const IndexCopy&) const = default;

    QByteArray key;
    ScoreCodec codec;
};

/// Generates the shop's jobs, customers and orders. Historical and live traffic follow the same patterns.
class ShopDataGenerator {
public:
    /// Jobs due in [from, from + length), in waves, with a spike every two minutes.
    QList<queues::NewJob> jobsDue(Instant from, Duration length);
    /// A trial customer's record, and its entry in the expiration index.
    QList<Command> customerExpiring(Instant expiry);
    /// An order's record, and its entry in the order index and in a `copy` of it.
    QList<Command> orderPlaced(Instant time, const std::optional<IndexCopy>& copy = {});
    /// Introduces errors among the existing orders, for Reconcile to find. The index keeps its size.
    [[nodiscard]] QList<Command> driftAmongOrders(const QList<Instant>& orderTimes) const;

    /// A moment in [from, from + length) that is more likely by day than by night.
    Instant duringOpeningHours(Instant from, Duration length);
    /// The chance that this user sends a request in one second.
    static double requestRate(int user);

    bool chance(double probability) { return m_random.generateDouble() < probability; }
    Duration within(Duration length);

private:
    QRandomGenerator m_random{6};
    qint64 m_nextJob = 1001;
    qint64 m_nextCustomer = 1;
    qint64 m_nextOrder = 9001;
};

} // namespace scoreline::training
