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
        Spoiled, ///< One of its commands was never sent.
        Lost,    ///< With the connection, after MULTI or WATCH.
    };

    explicit ConsoleConnection(Session& views);

    /// The outcome of a command that is settled without the server: QUIT, RESET, and those that meet a
    /// transaction that cannot go on.
    std::optional<Result<Reply>> settle(const Command& command);
    /// An error reply is handed back. Key names outside the scope are taken out.
    Task<Reply> send(Command command);
    /// Keeps EXEC from running the rest of an open transaction.
    void spoil();
    /// Hangs up. A transaction counts as lost.
    void hangUp();

    [[nodiscard]] Transaction transaction() const { return m_transaction; }
    [[nodiscard]] static Error lossOfTransaction();

signals:
    /// Before the command that waited on it fails.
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
    /// It is replaced by the next command, when none of its calls is on the stack.
    bool m_isStale = true;
    Transaction m_transaction = Transaction::None;
    /// Something was sent after MULTI, even if the server did not queue it.
    bool m_hasBegun = false;
    QList<Command> m_queued;
    std::optional<QByteArray> m_watched;
    QTimer m_loginLimit;
};

} // namespace scoreline::inline keys
