#include "models/keys/console/console_connection.h"

#include "models/base/values/time_text.h"
#include "models/keys/console/command_review.h"

namespace scoreline::inline keys {
namespace {

/// Close to the longest that a timer can run.
constexpr std::chrono::hours endless{24 * 20};

Reply status(const QByteArray& text)
{
    return {.type = Reply::Type::Bytes, .isStatus = true, .bytes = text};
}

} // namespace

ConsoleConnection::ConsoleConnection(Session& views) : m_views(views)
{
    m_loginLimit.setSingleShot(true);
    m_loginLimit.callOnTimeout(this, [this] {
        if (m_session->client.state() == Client::State::Connecting) {
            closeConnection();
        }
    });
}

Error ConsoleConnection::transactionLostError()
{
    return {ErrorKind::Unreachable,
            tr("The connection ended inside MULTI or WATCH. Nothing that was queued ran."),
            tr("Send DISCARD, then start the transaction again.")};
}

std::optional<Result<Reply>> ConsoleConnection::settle(const Command& command)
{
    const QByteArray name = command.name();
    const Transaction was = m_transaction;
    const bool cannotCommit = was == Transaction::Lost || was == Transaction::Incomplete ||
                              (was == Transaction::Open && !m_views.client.policy().allowsWrites());
    if (name == "QUIT" || name == "RESET" || (cannotCommit && (name == "DISCARD" || name == "EXEC"))) {
        closeConnection();
        endTransaction();
        if (name != "EXEC") {
            return status(name == "RESET" ? name : QByteArray("OK"));
        }
        return fail(ErrorKind::BadInput,
                    was == Transaction::Lost
                        ? tr("The connection was lost during the transaction, so none of it ran.")
                        : tr("Part of the transaction was rejected, so none of it ran."),
                    tr("Start it again."));
    }
    if (was == Transaction::Lost) {
        return fail(transactionLostError());
    }
    return std::nullopt;
}

Task<Reply> ConsoleConnection::send(Command command)
{
    // It may have been lost while a question was open.
    if (m_transaction == Transaction::Lost) {
        co_return fail(transactionLostError());
    }
    co_await open();
    Result<Reply> reply = co_await attempt(exchange(command));
    if (reply) {
        follow(command, *reply);
    } else if (m_transaction == Transaction::Lost && command.name() == "EXEC") {
        endTransaction();
    } else if (m_transaction == Transaction::Lost && reply.error().kind != ErrorKind::Stopped) {
        co_return fail(transactionLostError());
    }
    co_return reply;
}

void ConsoleConnection::markIncomplete()
{
    if (m_transaction == Transaction::Open) {
        m_transaction = Transaction::Incomplete;
    }
}

void ConsoleConnection::closeConnection()
{
    noteLoss();
    if (m_session) {
        m_session->client.closeConnection();
    }
}

Task<Done> ConsoleConnection::open()
{
    if (!std::exchange(m_isStale, false)) {
        co_return Done{};
    }
    m_session = m_views.openAnother();
    Client* client = &m_session->client;
    client->setTimeout(endless);
    connect(client, &Client::messageReceived, this, &ConsoleConnection::messageReceived);
    connect(client, &Client::stateChanged, this, [this, client] {
        if (client->state() == Client::State::Failed) {
            noteLoss();
            emit lost(*client->failure());
        }
    });
    const std::chrono::milliseconds limit = m_views.client.login().timeout;
    m_loginLimit.start(limit);
    const Result<Done> opened = co_await attempt(client->open());
    m_loginLimit.stop();
    if (!opened && opened.error().kind == ErrorKind::Stopped) {
        co_return fail(
            ErrorKind::Unreachable,
            tr("%1 did not answer within %2.").arg(client->endpoint().address(), durationText(limit)));
    }
    co_return opened;
}

Task<Reply> ConsoleConnection::exchange(Command command)
{
    Client& client = m_session->client;
    const QByteArray name = command.name();
    const std::optional<QByteArray> key = command.routingKey();
    if (!client.server().isCluster) {
        co_return co_await client.callVerbatim(command);
    }
    if (name == "KEYS" && m_transaction == Transaction::None) {
        co_return co_await keysOfEveryPrimary(command);
    }
    if (m_watched && (name == "MULTI" || name == "UNWATCH")) {
        command = command.routedBy(*m_watched);
    } else if (key && !m_watched && m_transaction == Transaction::Open && !m_hasBegun) {
        // A transaction's node is known only from its first key.
        co_await client.call(Command("DISCARD"));
        const Result<Reply> moved = co_await attempt(client.call(Command("MULTI").routedBy(*key)));
        if (!moved) {
            noteLoss();
            co_return moved;
        }
    }
    co_return co_await client.callVerbatim(command);
}

Task<Reply> ConsoleConnection::keysOfEveryPrimary(Command command)
{
    const QList<NodeReply> answers = co_await m_session->client.callEveryPrimary(command);
    Reply all;
    all.type = Reply::Type::Array;
    for (const NodeReply& answer : answers) {
        const Reply names = co_await answer.outcome;
        all.items.insert(all.items.end(), names.items.begin(), names.items.end());
    }
    co_return all;
}

void ConsoleConnection::follow(const Command& command, Reply& reply)
{
    const QByteArray name = command.name();
    const Policy& policy = m_views.client.policy();
    if (m_transaction == Transaction::None) {
        if (name == "MULTI" && !reply.isError()) {
            m_transaction = Transaction::Open;
        } else if ((name == "WATCH" || name == "UNWATCH") && !reply.isError()) {
            m_watched = command.routingKey();
        }
        reply = withinScope(command, std::move(reply), policy);
    } else if (name == "EXEC" || name == "DISCARD") {
        for (std::size_t index = 0; index < reply.items.size() && std::cmp_less(index, m_queued.size());
             ++index) {
            reply.items[index] =
                withinScope(m_queued[static_cast<qsizetype>(index)], std::move(reply.items[index]), policy);
        }
        // After an error it is not clear that the server has left the transaction. A new connection has none.
        m_isStale = reply.isError();
        endTransaction();
    } else {
        m_hasBegun = true;
        if (!reply.isError()) {
            m_queued.append(command);
        }
    }
}

void ConsoleConnection::noteLoss()
{
    m_isStale = true;
    if (m_transaction != Transaction::None || m_watched) {
        m_transaction = Transaction::Lost;
    }
}

void ConsoleConnection::endTransaction()
{
    m_transaction = Transaction::None;
    m_hasBegun = false;
    m_queued.clear();
    m_watched.reset();
}

} // namespace scoreline::inline keys
