#pragma once

#include "models/base/async/task.h"
#include "models/base/values/time.h"
#include "models/server/redis/command.h"
#include "models/server/redis/reply.h"

#include <QElapsedTimer>

namespace scoreline::inline server {

/// The share of one server core that a session's background reads may take, on all its connections together.
inline constexpr double backgroundShareOfCore = 0.005;

/// Paces background reads by the server time that they cost. That time is estimated from the commands and
/// their replies, because a measured round trip would count the network too.
class ReadBudget {
public:
    ReadBudget() { m_sinceSpending.start(); }

    /// Scans and long pipelines wait until earlier reads are paid for. Short reads may go a little over the
    /// budget, so that a view keeps its pace while a scan takes what is left.
    Task<Done> waitForRoom(QList<Command> commands) const;
    void spend(const QList<Command>& commands, const QList<Reply>& replies);

private:
    /// Negative while reads are not yet paid for.
    [[nodiscard]] Duration balance() const;

    Duration m_balance{};
    QElapsedTimer m_sinceSpending;
};

} // namespace scoreline::inline server
