#include "models/server/redis/read_budget.h"

#include "models/base/async/waiting.h"

namespace scoreline::inline server {
namespace {

// In microseconds of server time. The `idle` benchmark checks that they are not too low.
constexpr double perRoundTrip = 30;
constexpr double perCommand = 3;
constexpr double perScannedKey = 0.8;
constexpr double perReplyElement = 0.15;
constexpr double perKibibyte = 2;
/// INFO and CLIENT LIST format their whole reply.
constexpr double perFormattedKibibyte = 15;
constexpr double perSampledMember = 0.1;
constexpr qint64 minBytesPerMember = 64;

constexpr qsizetype longPipeline = 100;
constexpr Duration maxSaved = 5ms;
constexpr Duration maxOverdraft = 15ms;

bool isScan(const Command& command)
{
    return command.arguments().first().endsWith("SCAN");
}

double numberAfter(const char* option, const Command& command)
{
    const qsizetype at = command.arguments().lastIndexOf(option);
    return at < 0 ? 0 : command.arguments().value(at + 1).toDouble();
}

double costOf(const Command& command, const Reply& reply)
{
    const QByteArray& name = command.arguments().first();
    const double kibibytes = static_cast<double>(reply.byteCount()) / 1024;
    double cost = perCommand + static_cast<double>(reply.size() + reply.at(1).size()) * perReplyElement +
                  kibibytes * (name == "INFO" || name == "CLIENT" ? perFormattedKibibyte : perKibibyte);
    if (isScan(command) && reply.at(0).bytes != "0") {
        cost += numberAfter("COUNT", command) * perScannedKey;
    } else if (name == "MEMORY") {
        const qint64 maxMembers = reply.integer / minBytesPerMember;
        cost += std::min(numberAfter("SAMPLES", command), static_cast<double>(maxMembers)) * perSampledMember;
    }
    return cost;
}

} // namespace

Task<Done> ReadBudget::waitForRoom(QList<Command> commands) const
{
    const bool isBulk = commands.size() >= longPipeline || std::ranges::any_of(commands, isScan);
    // A delay would spoil a reading of the clock or of the latency, and hide a lost connection.
    if (!isBulk && commands.size() == 1 && !commands.first().routingKey()) {
        co_return Done{};
    }
    const Duration needed = isBulk ? Duration() : -maxOverdraft;
    while (balance() < needed) {
        co_await sleepFor(
            std::chrono::ceil<std::chrono::milliseconds>((needed - balance()) / backgroundShareOfCore));
    }
    co_return Done{};
}

void ReadBudget::spend(const QList<Command>& commands, const QList<Reply>& replies)
{
    double cost = perRoundTrip;
    for (qsizetype index = 0; index < replies.size(); ++index) {
        cost += costOf(commands[index], replies[index]);
    }
    m_balance = balance() - Duration(static_cast<qint64>(cost));
    m_sinceSpending.start();
}

Duration ReadBudget::balance() const
{
    const auto earned = std::chrono::nanoseconds(m_sinceSpending.nsecsElapsed()) * backgroundShareOfCore;
    return std::min(m_balance + std::chrono::duration_cast<Duration>(earned), maxSaved);
}

} // namespace scoreline::inline server
