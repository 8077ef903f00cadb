#pragma once

#include "models/keys/console/command_review.h"
#include "models/keys/console/console_assistant.h"
#include "models/keys/console/console_connection.h"
#include "models/keys/console/message_feed.h"

#include <QElapsedTimer>

namespace scoreline::inline keys {

/// Runs typed commands one after another, and emits the transcript's lines. It sends nothing on the
/// views' connection, and connects only when it is used.
class Console : public QObject {
    Q_OBJECT

public:
    enum class State {
        Ready,
        Running,
        Waiting, ///< The reply is taking a while.
        Asking,
        Listening,
    };
    enum class LineKind { Command, Reply, ErrorReply, Note, Problem };

    static constexpr qsizetype maxHistory = 500;

    Console(Session& views, ScopeGuard guard);

    /// Takes typed or pasted lines. After an error none of them runs.
    Result<Done> submit(const QString& text);
    /// Runs only the first command, and returns the others, one on each line.
    Result<QString> step(const QString& text);
    /// Sends the command that is waiting for confirmation.
    void confirm();
    /// Declines the question or ends the wait, and drops the commands that were to follow.
    void stop();

    [[nodiscard]] State state() const { return m_state; }
    /// `127.0.0.1:6379(TX)>`
    [[nodiscard]] QString prompt() const;
    /// Valid while a confirmation is pending.
    [[nodiscard]] const Confirmation& question() const { return m_question; }
    /// While waiting or listening: a sentence that says what for.
    [[nodiscard]] QString activity() const;
    /// Oldest first. A command with a password is not in it.
    [[nodiscard]] const QStringList& history() const { return m_history; }
    [[nodiscard]] ConsoleAssistant& assistant() { return m_assistant; }

signals:
    /// One or more lines, safe to show.
    void printed(scoreline::Console::LineKind lineKind, const QString& text);
    /// The state, the prompt or the activity has changed.
    void changed();
    /// A write has been sent, whatever its outcome.
    void wrote();
    /// The server has answered, perhaps with an error.
    void answered(const scoreline::Command& command, const scoreline::Reply& reply);
    /// A command was not sent, because its keys are outside the connection's scope.
    void refusedAsOutOfScope();
    /// The last of the commands has ended, and no transaction is open.
    void finished();
    void clearWanted();
    /// The commands of a paste that did not run. They replace it in the input, for the user to review.
    void reviewWanted(const QString& lines);

private:
    Result<QList<Command>> commandsIn(const QString& text);
    void enqueue(const QList<Command>& commands);
    void runNext();
    Task<Done> run(Command command);
    Task<Done> ask(Command command);
    Task<Done> listen(Command command);
    Task<Done> explain(Command command);
    void show(const Command& command, const Reply& reply);
    void finish(const Result<Done>& outcome);
    void tick();
    void showMessages();
    void noteLoss(const Error& reason);
    void remember(const Command& command);
    void setState(State state);

    Session& m_views;
    ScopeGuard m_guard;
    ConsoleConnection m_connection;
    ConsoleAssistant m_assistant;
    State m_state = State::Ready;
    QList<Command> m_pending;
    /// The command that is waiting for its reply.
    std::optional<Command> m_sent;
    Confirmation m_question;
    /// Ends a question or a subscription.
    Completion<Done> m_release;
    MessageFeed m_feed;
    QStringList m_history;
    QElapsedTimer m_age;
    QTimer m_ticker;
    QTimer m_nextTurn;
    TaskSlot m_running;
};

} // namespace scoreline::inline keys
