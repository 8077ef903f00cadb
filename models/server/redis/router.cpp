#include "models/server/redis/router.h"

#include "models/base/async/waiting.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/scan_cursor.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

/// Enough for a stale map, a migrating slot and a missing script. Later rounds wait for the cluster.
constexpr int immediateRounds = 4;
constexpr std::chrono::milliseconds pauseBetweenRounds = 20ms;

constexpr std::chrono::milliseconds maxWaitForSlot = 30s;

bool isNamed(const Command& command, const char* name)
{
    return command.arguments().first().compare(name, Qt::CaseInsensitive) == 0;
}

bool isErrorOf(const Reply& reply, const char* code)
{
    return reply.isError() && reply.bytes.startsWith(code);
}

} // namespace

Router::Router(const Login& login, CommandLog& log) : m_login(login), m_topology(login, log) {}

Task<QList<Reply>> Router::exchange(QList<Command> commands)
{
    const bool isQueued = m_transaction.has_value();
    // On a new connection, what was meant to be queued would run at once.
    if (isQueued && (*m_transaction == nullptr || (*m_transaction)->isLost())) {
        setTransaction(std::nullopt);
        co_return fail(ErrorKind::Unreachable,
                       tr("The connection was lost inside MULTI, and none of the queued commands ran."),
                       tr("Start the transaction again."));
    }
    if (m_topology.server().isCluster && !isQueued) {
        co_return co_await exchangeInCluster(std::move(commands));
    }
    const NodeAddress node = m_topology.home();
    Link& link = isQueued ? **m_transaction : m_topology.linkTo(node);
    const Origin origin = co_await currentOrigin();
    Result<QList<Reply>> answer = co_await link.send(commands, origin);
    if (!answer) {
        setTransaction(std::nullopt);
        co_return answer;
    }
    trackTransaction(commands, *answer);
    if (isQueued || std::none_of(answer->cbegin(), answer->cend(), std::mem_fn(&Reply::isError))) {
        co_return answer;
    }
    QList<RoutedCommand> routedCommands;
    for (const Command& command : std::as_const(commands)) {
        routedCommands.append({routedCommands.size(), command, node});
    }
    QList<RoutedCommand> retries = retriesOf(routedCommands, *answer);
    const QList<Reply> firstReplies = *answer;
    answer = co_await attempt(complete(std::move(retries), firstReplies));
    for (qsizetype index = 0; !answer && index < commands.size(); ++index) {
        if (!firstReplies[index].isError()) {
            answer = fail(lossAfterSending({commands[index]}, answer.error()));
        }
    }
    co_return answer;
}

Task<QList<Reply>> Router::exchangeInCluster(QList<Command> commands)
{
    const QList<NodeAddress> primaries = m_topology.server().primaries;
    QList<RoutedCommand> routedCommands;
    std::map<qsizetype, ScanCursor> scans;
    for (const Command& command : std::as_const(commands)) {
        RoutedCommand routed{routedCommands.size(), command, nodeFor(command)};
        const std::optional<ScanCursor> scan = isNamed(command, "SCAN") && command.arguments().size() > 1
                                                   ? ScanCursor::read(command.arguments()[1], primaries)
                                                   : std::nullopt;
        if (scan) {
            QList<QByteArray> words = command.arguments();
            words[1] = scan->cursor;
            routed = {routed.position, Command(words), scan->node};
            scans.emplace(routed.position, *scan);
        }
        routedCommands.append(routed);
    }
    const QList<Reply> none(commands.size());
    QList<Reply> replies = co_await complete(routedCommands, none);
    for (const auto& [position, scan] : scans) {
        if (replies[position].size() == 2) {
            QByteArray& cursor = replies[position].items.front().bytes;
            cursor = scan.followedBy(cursor, primaries);
        }
    }
    trackTransaction(commands, replies);
    co_return replies;
}

Task<QList<Reply>> Router::broadcast(Command command, QList<NodeAddress> nodes)
{
    QList<RoutedCommand> routedCommands;
    for (const NodeAddress& node : std::as_const(nodes)) {
        routedCommands.append({routedCommands.size(), command, node});
    }
    co_return co_await deliver(routedCommands);
}

Task<QList<Reply>> Router::complete(QList<RoutedCommand> routedCommands, QList<Reply> replies)
{
    const QDeadlineTimer deadline(std::min(m_login.timeout, maxWaitForSlot));
    QList<Command> done;
    for (int round = 0; !routedCommands.isEmpty(); ++round) {
        if (round >= immediateRounds) {
            if (deadline.hasExpired()) {
                break;
            }
            co_await sleepFor(pauseBetweenRounds);
        }
        const Result<QList<Reply>> answers = co_await attempt(deliver(routedCommands));
        if (!answers) {
            co_return fail(lossAfterSending(done, answers.error()));
        }
        for (qsizetype index = 0; index < routedCommands.size(); ++index) {
            replies[routedCommands.at(index).position] = answers->at(index);
            if (!answers->at(index).isError()) {
                done.append(routedCommands.at(index).command);
            }
        }
        routedCommands = retriesOf(routedCommands, *answers);
    }
    co_return replies;
}

Task<QList<Reply>> Router::deliver(QList<RoutedCommand> routedCommands)
{
    struct Delivery {
        QList<Command> commands;
        /// For each command, the index of its routed command, or -1 for ASKING.
        QList<qsizetype> routedCommands;
        Completion<QList<Reply>> answered;
    };
    std::map<NodeAddress, Delivery> deliveries;
    for (qsizetype index = 0; index < routedCommands.size(); ++index) {
        Delivery& delivery = deliveries[routedCommands.at(index).node];
        if (routedCommands.at(index).isAsking) {
            delivery.commands.append(Command("ASKING"));
            delivery.routedCommands.append(-1);
        }
        delivery.commands.append(routedCommands.at(index).command);
        delivery.routedCommands.append(index);
    }
    const Origin origin = co_await currentOrigin();
    for (auto& [node, delivery] : deliveries) {
        delivery.answered = m_topology.send(node, delivery.commands, origin);
    }
    QList<Reply> answers(routedCommands.size());
    QList<Command> done;
    std::optional<Error> loss;
    for (const auto& entry : deliveries) {
        const Delivery& delivery = entry.second;
        Result<QList<Reply>> replies = co_await delivery.answered;
        if (!replies) {
            loss = !loss || replies.error().kind == ErrorKind::UnknownOutcome ? replies.error() : *loss;
            continue;
        }
        done += delivery.commands;
        for (qsizetype index = 0; index < replies->size(); ++index) {
            if (delivery.routedCommands[index] >= 0) {
                answers[delivery.routedCommands[index]] = std::move((*replies)[index]);
            }
        }
    }
    if (loss) {
        // The caller gets no reply at all, so a write that ran on another node has an unknown outcome too.
        co_return fail(lossAfterSending(done, *loss));
    }
    co_return answers;
}

QList<Router::RoutedCommand> Router::retriesOf(const QList<RoutedCommand>& routedCommands,
                                               const QList<Reply>& answers)
{
    QList<RoutedCommand> retries;
    QList<std::pair<const Script*, NodeAddress>> loaded;
    for (qsizetype index = 0; index < routedCommands.size(); ++index) {
        const Reply& answer = answers[index];
        if (!answer.isError()) {
            continue;
        }
        RoutedCommand routed = routedCommands[index];
        const Script* script = routed.command.script();
        const std::optional<Redirect> redirect =
            m_topology.server().isCluster ? Redirect::in(answer, routed.node) : std::nullopt;
        // A script can write and then return any error, so only errors from the server itself are retried.
        const std::optional<QByteArray> key = routed.command.routingKey();
        if (redirect && (key ? slotOf(*key) == redirect->slot : !routed.command.keys())) {
            routed.node = redirect->node;
            routed.isAsking = redirect->isAsk;
            if (!redirect->isAsk) {
                m_topology.follow(*redirect);
            }
        } else if (m_topology.server().isCluster &&
                   answer.bytes == "TRYAGAIN Multiple keys request during rehashing of slot") {
            routed.node = nodeFor(routed.command);
            routed.isAsking = false;
        } else if (script == nullptr || !isErrorOf(answer, "NOSCRIPT")) {
            continue;
        } else if (!loaded.contains(std::pair(script, routed.node))) {
            loaded.append({script, routed.node});
            routed.command = routed.command.withScriptSource();
        }
        retries.append(routed);
    }
    return retries;
}

NodeAddress Router::nodeFor(const Command& command) const
{
    const std::optional<QByteArray> key = command.routingKey();
    return (key ? m_topology.nodeOf(*key) : std::nullopt).value_or(m_topology.home());
}

void Router::setTransaction(std::optional<QPointer<Link>> link)
{
    m_transaction = std::move(link);
    m_topology.setQuiet(m_transaction.has_value());
}

void Router::trackTransaction(const QList<Command>& commands, const QList<Reply>& replies)
{
    for (qsizetype index = 0; index < commands.size(); ++index) {
        const Command& command = commands[index];
        if (!m_transaction && replies[index].isStatus && isNamed(command, "MULTI")) {
            setTransaction(&m_topology.linkTo(nodeFor(command)));
        } else if (m_transaction && (isNamed(command, "EXEC") || isNamed(command, "DISCARD")) &&
                   !isErrorOf(replies[index], "NOPERM")) {
            setTransaction(std::nullopt);
        }
    }
}

} // namespace scoreline::inline server
