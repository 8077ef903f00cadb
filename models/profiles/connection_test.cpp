#include "models/profiles/connection_test.h"

namespace scoreline {

Task<ConnectionReport> testConnection(Login login)
{
    Client client(std::move(login), Policy());
    const QList<Command> reads{Command("TIME"), Command("SCAN", 0, "COUNT", 1)};
    const QList<Result<Reply>> replies = co_await client.callEach(reads);
    ConnectionReport report{
        tr("Connected to %1 as %2.").arg(client.server().text(), client.endpoint().userName())};
    if (!replies[0]) {
        report.limits.append(replies[0].error().cause + u' ' + tr("Your own clock will stand in."));
    }
    if (!replies[1]) {
        report.limits.append(replies[1].error().cause + u' ' + tr("Keys will open by name only."));
    }
    co_return report;
}

} // namespace scoreline
