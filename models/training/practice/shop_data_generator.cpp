#include "models/training/practice/shop_data_generator.h"

#include "models/base/values/time_text.h"

#include <array>
#include <cmath>
#include <numbers>

namespace scoreline::training {

using namespace queues;

namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

double jobsPerSecond(Instant time)
{
    const double seconds = secondsOf(time.time_since_epoch());
    const double fromRush = std::remainder(seconds, 120) / 5;
    return 7 + 3 * std::sin(seconds * fullTurn / 47) + 17 * std::exp(-fromRush * fromRush);
}

} // namespace

QByteArray shop::limiterKey(int user)
{
    return QByteArray(prefix) + "ratelimit:user" + QByteArray::number(user);
}

QList<NewJob> ShopDataGenerator::jobsDue(Instant from, Duration length)
{
    struct Kind {
        const char* name;
        const char* payload;
    };
    static constexpr std::array<Kind, 4> kinds = {{{"email", R"({"order":%1,"template":"receipt"})"},
                                                   {"email", R"({"order":%1,"template":"shipped"})"},
                                                   {"invoice", R"({"order":%1,"format":"pdf"})"},
                                                   {"restock", R"({"sku":"AM-%1","quantity":24})"}}};
    const auto count =
        static_cast<qint64>(jobsPerSecond(from) * secondsOf(length) + m_random.generateDouble());
    QList<NewJob> jobs;
    for (qint64 made = 0; made < count; ++made) {
        const Kind& kind = kinds.at(m_random.bounded(static_cast<quint32>(kinds.size())));
        jobs.append({.id = kind.name + (':' + QByteArray::number(m_nextJob++)),
                     .due = Moment(std::chrono::floor<std::chrono::milliseconds>(from + within(length))),
                     .payload = QString(kind.payload).arg(m_random.bounded(9001, 20000)).toUtf8(),
                     .maxAttempts = chance(0.4) ? 1 : 5});
    }
    return jobs;
}

QList<Command> ShopDataGenerator::customerExpiring(Instant expiry)
{
    const QByteArray member = "customer:temp" + QByteArray::number(m_nextCustomer++);
    const double score = ScoreCodec(Unit::Seconds).scoreOf(std::chrono::floor<std::chrono::seconds>(expiry));
    QList<Command> commands{Command("ZADD", shop::expiryIndex, score, member)};
    // A few records are gone already, as in any real index.
    if (chance(0.97)) {
        commands.prepend(Command("HSET", QByteArray(shop::prefix + member), "plan", "trial", "cart_items",
                                 m_random.bounded(6), "expires_at", score));
    }
    return commands;
}

QList<Command> ShopDataGenerator::orderPlaced(Instant time, const std::optional<IndexCopy>& copy)
{
    const QByteArray member = "order:" + QByteArray::number(m_nextOrder++);
    // To the millisecond, as the record has it, so that a backfill gives the same scores.
    const Instant placed = std::chrono::floor<std::chrono::milliseconds>(time);
    QList<Command> commands{Command("HSET", QByteArray(shop::prefix + member), "status",
                                    chance(0.9) ? "paid" : "refunded", "cents", m_random.bounded(499, 25000),
                                    "placed_at", isoText(placed).toUtf8())};
    // The new key first: a cutover between the two writes then loses nothing.
    if (copy) {
        commands.append(Command("ZADD", copy->key, std::floor(copy->codec.scoreOf(placed)), member));
    }
    commands.append(
        Command("ZADD", shop::orderIndex, ScoreCodec(Unit::Microseconds).scoreOf(placed), member));
    return commands;
}

QList<Command> ShopDataGenerator::driftAmongOrders(const QList<Instant>& orderTimes) const
{
    const auto memberAt = [&](qsizetype rank) {
        return QByteArray("order:" + QByteArray::number(m_nextOrder - orderTimes.size() + rank));
    };
    const qsizetype tenth = orderTimes.size() / 10;
    QList<Command> commands;
    // Records that were occasionally deleted manually.
    for (qsizetype count = 0; count < 12; ++count) {
        commands.append(
            Command("UNLINK", QByteArray(shop::prefix + memberAt(tenth / 2 + count * count * tenth / 16))));
    }
    // Telephone orders, from a program that never added them to the index.
    for (qsizetype count = 0; count < 7; ++count) {
        commands.append(Command(
            "HSET", QByteArray(shop::prefix + ("order:phone" + QByteArray::number(count + 1))), "status",
            "paid", "cents", 1999, "placed_at", isoText(orderTimes[3 * tenth + count * tenth / 3]).toUtf8()));
    }
    // A writer whose time zone was an hour off.
    for (qsizetype rank = 7 * tenth; rank < 8 * tenth; rank += tenth / 5) {
        const Instant wrong =
            std::chrono::floor<std::chrono::milliseconds>(orderTimes[rank] + std::chrono::hours(1));
        commands.append(
            Command("ZADD", shop::orderIndex, ScoreCodec(Unit::Microseconds).scoreOf(wrong), memberAt(rank)));
    }
    return commands;
}

Instant ShopDataGenerator::duringOpeningHours(Instant from, Duration length)
{
    for (;;) {
        const Instant time = from + within(length);
        const double days = secondsOf(time.time_since_epoch()) / 86400;
        if (chance(0.62 - 0.38 * std::cos((days - 0.1) * fullTurn))) {
            return time;
        }
    }
}

double ShopDataGenerator::requestRate(int user)
{
    return user == shop::greedyUser ? 0.25 : 0.025 + 0.01 * (user % 4);
}

Duration ShopDataGenerator::within(Duration length)
{
    return Duration(m_random.bounded(static_cast<qint64>(length.count())));
}

} // namespace scoreline::training
