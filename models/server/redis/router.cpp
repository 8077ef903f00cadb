#include "models/server/redis/router.h"

#include "models/base/async/waiting.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/scan_cursor.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

using namespace std::chrono_literals;

/// Enough for a stale map, a slot on the move and a missing script. After them, the cluster needs time.
constexpr int promptRounds = 4;
constexpr std::chrono::milliseconds pauseBetweenRounds = 20ms;

constexpr std::chrono::milliseconds longestWaitForSlot = 30s;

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
                       tr("The connection was lost inside MULTI, and nothing of it ran."),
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
    QList<Errand> errands;
    for (const Command& command : std::as_const(commands)) {
        errands.append({errands.size(), command, node});
    }
    QList<Errand> repeats = repeatsOf(errands, *answer);
    const QList<Reply> firstReplies = *answer;
    answer = co_await attempt(complete(std::move(repeats), firstReplies));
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
    QList<Errand> errands;
    std::map<qsizetype, ScanCursor> scans;
    for (const Command& command : std::as_const(commands)) {
        Errand errand{errands.size(), command, nodeFor(command)};
        const std::optional<ScanCursor> scan = isNamed(command, "SCAN") && command.arguments().size() > 1
                                                   ? ScanCursor::read(command.arguments()[1], primaries)
                                                   : std::nullopt;
        if (scan) {
            QList<QByteArray> words = command.arguments();
            words[1] = scan->cursor;
            errand = {errand.position, Command(words), scan->node};
            scans.emplace(errand.position, *scan);
        }
        errands.append(errand);
    }
    const QList<Reply> none(commands.size());
    QList<Reply> replies = co_await complete(errands, none);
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
    QList<Errand> errands;
    for (const NodeAddress& node : std::as_const(nodes)) {
        errands.append({errands.size(), command, node});
    }
    co_return co_await deliver(errands);
}

Task<QList<Reply>> Router::complete(QList<Errand> errands, QList<Reply> replies)
{
    const QDeadlineTimer deadline(std::min(m_login.timeout, longestWaitForSlot));
    QList<Command> done;
    for (int round = 0; !errands.isEmpty(); ++round) {
        if (round >= promptRounds) {
            if (deadline.hasExpired()) {
                break;
            }
            co_await sleepFor(pauseBetweenRounds);
        }
        const Result<QList<Reply>> answers = co_await attempt(deliver(errands));
        if (!answers) {
            co_return fail(lossAfterSending(done, answers.error()));
        }
        for (qsizetype index = 0; index < errands.size(); ++index) {
            replies[errands.at(index).position] = answers->at(index);
            if (!answers->at(index).isError()) {
                done.append(errands.at(index).command);
            }
        }
        errands = repeatsOf(errands, *answers);
    }
    co_return replies;
}

Task<QList<Reply>> Router::deliver(QList<Errand> errands)
{
    struct Delivery {
        QList<Command> commands;
        /// For each command, its errand. ASKING has none.
        QList<qsizetype> errands;
        Completion<QList<Reply>> answered;
    };
    std::map<NodeAddress, Delivery> deliveries;
    for (qsizetype index = 0; index < errands.size(); ++index) {
        Delivery& delivery = deliveries[errands.at(index).node];
        if (errands.at(index).isAsking) {
            delivery.commands.append(Command("ASKING"));
            delivery.errands.append(-1);
        }
        delivery.commands.append(errands.at(index).command);
        delivery.errands.append(index);
    }
    const Origin origin = co_await currentOrigin();
    for (auto& [node, delivery] : deliveries) {
        delivery.answered = m_topology.send(node, delivery.commands, origin);
    }
    QList<Reply> answers(errands.size());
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
            if (delivery.errands[index] >= 0) {
                answers[delivery.errands[index]] = std::move((*replies)[index]);
            }
        }
    }
    if (loss) {
        // The caller gets no reply at all, so a write that ran on another node is unknown to it too.
        co_return fail(lossAfterSending(done, *loss));
    }
    co_return answers;
}

QList<Router::Errand> Router::repeatsOf(const QList<Errand>& errands, const QList<Reply>& answers)
{
    QList<Errand> repeats;
    QList<std::pair<const Script*, NodeAddress>> loaded;
    for (qsizetype index = 0; index < errands.size(); ++index) {
        const Reply& answer = answers[index];
        if (!answer.isError()) {
            continue;
        }
        Errand errand = errands[index];
        const Script* script = errand.command.script();
        const std::optional<Redirect> redirect =
            m_topology.server().isCluster ? Redirect::in(answer, errand.node) : std::nullopt;
        // A script can write and then answer with any error, so only the server's own words count.
        const std::optional<QByteArray> key = errand.command.routingKey();
        if (redirect && (key ? slotOf(*key) == redirect->slot : !errand.command.keys())) {
            errand.node = redirect->node;
            errand.isAsking = redirect->isForOnce;
            if (!redirect->isForOnce) {
                m_topology.follow(*redirect);
            }
        } else if (m_topology.server().isCluster &&
                   answer.bytes == "TRYAGAIN Multiple keys request during rehashing of slot") {
            errand.node = nodeFor(errand.command);
            errand.isAsking = false;
        } else if (script == nullptr || !isErrorOf(answer, "NOSCRIPT")) {
            continue;
        } else if (!loaded.contains(std::pair(script, errand.node))) {
            loaded.append({script, errand.node});
            errand.command = errand.command.withScriptSource();
        }
        repeats.append(errand);
    }
    return repeats;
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
