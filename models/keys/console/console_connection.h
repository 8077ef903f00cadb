#pragma once

#include "models/keys/session/session.h"

#include <QTimer>

namespace scoreline::inline keys {

/// The console's own connection, and the transaction on it. It waits for a reply without a time limit, and
/// never sends what was meant for a transaction outside of it.
class ConsoleConnection : public QObject {
    Q_OBJECT

public:
    enum class Transaction {
        None,
        Open,
        Incomplete, ///< One of its commands was never sent.
        Lost,       ///< The connection ended after MULTI or WATCH.
    };

    explicit ConsoleConnection(Session& views);

    /// The outcome of a command that is handled without the server: QUIT, RESET, and any in a transaction
    /// that cannot continue.
    std::optional<Result<Reply>> settle(const Command& command);
    /// Returns an error reply as a value. Keys outside the scope are removed.
    Task<Reply> send(Command command);
    /// Keeps EXEC from running the rest of an open transaction.
    void markIncomplete();
    /// Closes the connection. An open transaction counts as lost.
    void closeConnection();

    [[nodiscard]] Transaction transaction() const { return m_transaction; }
    [[nodiscard]] static Error transactionLostError();

signals:
    /// Emitted before the waiting command fails.
    void lost(const scoreline::Error& reason);
    void messageReceived(const QByteArray& channel, const QByteArray& message);

private:
    Task<Done> open();
    Task<Reply> exchange(Command command);
    Task<Reply> keysOfEveryPrimary(Command command);
    void follow(const Command& command, Reply& reply);
    void noteLoss();
    void endTransaction();

    Session& m_views;
    std::unique_ptr<Session> m_session;
    /// The next command replaces the session, when none of the session's calls is on the stack.
    bool m_isStale = true;
    Transaction m_transaction = Transaction::None;
    /// Something was sent after MULTI, even if the server did not queue it.
    bool m_hasBegun = false;
    QList<Command> m_queued;
    std::optional<QByteArray> m_watched;
    QTimer m_loginLimit;
};

} // namespace scoreline::inline keys
