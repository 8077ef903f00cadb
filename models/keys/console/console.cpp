#include "models/keys/console/console.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/console/command_spelling.h"
#include "models/keys/console/paste_reader.h"
#include "models/keys/console/reply_text.h"
#include "models/keys/console/usual_mistakes.h"
#include "models/server/redis/command_secrets.h"

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;
using Transaction = ConsoleConnection::Transaction;

constexpr std::chrono::milliseconds tickTime = 250ms;
constexpr qsizetype maxEchoLength = 2000;

QString echoOf(const Command& command)
{
    const QString line = commandForRedisCli(withoutSecrets(command));
    return line.size() <= maxEchoLength
               ? line
               : line.left(maxEchoLength) + tr("… (%1 characters)").arg(countText(line.size()));
}

/// For the input, which shows passwords as they were typed.
QString linesOf(const QList<Command>& commands)
{
    return mapped(commands, commandForRedisCli).join(u'\n');
}

QString commandsText(qint64 count)
{
    return countText(count, tr("%1 command"), tr("%1 commands"));
}

QStringList notesOn(const Paste& paste, const Endpoint& endpoint)
{
    QStringList notes;
    if (!paste.ignored.isEmpty()) {
        notes.append(tr("Ignored: %1. Commands run on %2 as %3.")
                         .arg(paste.ignored.join(", "), endpoint.address(), endpoint.userName()));
    }
    if (paste.skippedLines > 0) {
        notes.append(countText(paste.skippedLines, tr("Skipped %1 line of copied output."),
                               tr("Skipped %1 lines of copied output.")));
    }
    return notes;
}

/// Why the user has to see the commands before they run.
std::optional<Error> reasonToReview(const Paste& paste, const Endpoint& endpoint)
{
    const QString remedy = tr("Check the %1 below, and press Enter to run on %2.")
                               .arg(commandsText(paste.commands.size()), endpoint.address());
    if (!paste.commands.isEmpty() && paste.targetsAnotherServer(endpoint)) {
        return Error(ErrorKind::BadInput,
                     tr("The paste names another server or database, so nothing has run."), remedy);
    }
    if (paste.wasJoined) {
        return Error(ErrorKind::BadInput,
                     tr("The pasted text seems to have lost its line breaks, so nothing has run."), remedy);
    }
    return std::nullopt;
}

} // namespace

Console::Console(Session& views, ScopeGuard guard)
    : m_views(views), m_guard(guard), m_connection(views), m_assistant(views)
{
    m_ticker.callOnTimeout(this, &Console::tick);
    m_nextTurn.setSingleShot(true);
    m_nextTurn.callOnTimeout(this, &Console::runNext);
    connect(&m_connection, &ConsoleConnection::lost, this, &Console::noteLoss);
    connect(&m_connection, &ConsoleConnection::messageReceived, this,
            [this](const QByteArray& channel, const QByteArray& message) { m_feed.add(channel, message); });
}

Result<Done> Console::submit(const QString& text)
{
    return commandsIn(text).map([this](const QList<Command>& commands) {
        enqueue(commands);
        return Done{};
    });
}

Result<QString> Console::step(const QString& text)
{
    return commandsIn(text).map([this](const QList<Command>& commands) {
        enqueue(commands.mid(0, 1));
        return linesOf(commands.mid(1));
    });
}

Result<QList<Command>> Console::commandsIn(const QString& text)
{
    if (m_state != State::Ready && m_state != State::Running) {
        return fail(ErrorKind::BadInput, m_state == State::Asking ? tr("Answer the question first.")
                                                                  : tr("Stop the running command first."));
    }
    const Result<Paste> paste = readPaste(text);
    if (!paste) {
        return fail(paste.error());
    }
    for (const QString& note : notesOn(*paste, m_views.client.endpoint())) {
        emit printed(LineKind::Note, note);
    }
    if (const std::optional<Error> warning = reasonToReview(*paste, m_views.client.endpoint())) {
        emit reviewWanted(linesOf(paste->commands));
        return fail(*warning);
    }
    if (paste->commands.isEmpty() && !text.trimmed().isEmpty()) {
        emit printed(LineKind::Note, tr("There was no Redis command to run."));
    }
    return paste->commands;
}

void Console::enqueue(const QList<Command>& commands)
{
    for (const Command& command : commands) {
        remember(command);
    }
    m_pending += commands;
    if (m_state == State::Ready && !m_pending.isEmpty()) {
        runNext();
    }
}

void Console::confirm()
{
    if (m_state == State::Asking) {
        m_release.resolve(Done{});
    }
}

void Console::stop()
{
    if (m_state == State::Ready) {
        return;
    }
    m_running.cancel();
    m_nextTurn.stop();
    QString text = m_state == State::Asking ? tr("Not sent.") : tr("Stopped.");
    if (m_state == State::Listening) {
        text = countText(m_feed.count(), tr("Stopped after %1 message."), tr("Stopped after %1 messages."));
    }
    if (m_sent) {
        m_connection.closeConnection();
        if (m_sent->name() != "EXEC" && m_connection.transaction() == Transaction::Lost) {
            text += u' ' + ConsoleConnection::transactionLostError().message();
        } else if (m_sent->isWrite()) {
            m_connection.settle(Command("RESET"));
            text = tr("Stopped waiting. No reply had come, so it is unknown whether %1 changed anything.")
                       .arg(previewText(m_sent->name(), 40));
        }
    }
    finish(fail(ErrorKind::Stopped, text));
}

QString Console::prompt() const
{
    const Endpoint& endpoint = m_views.client.endpoint();
    const Transaction transaction = m_connection.transaction();
    const QString open = transaction == Transaction::Lost ? tr("(TX lost)") : QStringLiteral("(TX)");
    return previewText(endpoint.address().toUtf8(), 200) +
           (transaction == Transaction::None ? QString() : open) + u'>';
}

QString Console::activity() const
{
    if (m_state == State::Listening) {
        return countText(m_feed.count(), tr("Listening: %1 message so far."),
                         tr("Listening: %1 messages so far."));
    }
    const QString what = m_sent ? previewText(m_sent->name(), 40) : tr("The console");
    const auto age = std::chrono::ceil<std::chrono::seconds>(std::chrono::milliseconds(m_age.elapsed()));
    return tr("%1 has waited %2 for a reply.").arg(what, durationText(age));
}

void Console::runNext()
{
    const Command command = m_pending.takeFirst();
    emit printed(LineKind::Command, prompt() + u' ' + echoOf(command));
    setState(State::Running);
    m_running.start(run(command), [this](const Result<Done>& outcome) { finish(outcome); });
}

Task<Done> Console::run(Command command)
{
    const QByteArray name = command.name();
    if (name == "CLEAR") {
        emit clearWanted();
        co_return Done{};
    }
    if (name == "HELP" || name == "?") {
        co_return co_await explain(command);
    }
    if (const std::optional<Result<Reply>> settled = m_connection.settle(command)) {
        const Reply reply = co_await *settled;
        show(command, reply);
        co_return Done{};
    }
    co_await checkForConsole(command, m_views.client);
    if ((name == "SUBSCRIBE" || name == "PSUBSCRIBE") && command.arguments().size() > 1) {
        co_return co_await listen(command);
    }
    co_await ask(command);
    m_sent = command;
    const Result<Reply> reply = co_await attempt(m_connection.send(command));
    if (!reply && name == "SHUTDOWN" && reply.error().kind == ErrorKind::UnknownOutcome) {
        emit printed(LineKind::Note, tr("The server closed the connection, as it does when it shuts down."));
        co_return Done{};
    }
    show(command, co_await reply);
    co_return Done{};
}

Task<Done> Console::ask(Command command)
{
    const std::optional<Confirmation> question =
        co_await confirmationFor(m_assistant.session(), command, m_guard);
    if (question) {
        m_question = *question;
        m_release = Completion<Done>();
        const Completion<Done> answered = m_release;
        setState(State::Asking);
        co_await answered;
        setState(State::Running);
    }
    co_return Done{};
}

Task<Done> Console::listen(Command command)
{
    const QByteArray name = command.name();
    if (m_connection.transaction() != Transaction::None) {
        co_return fail(ErrorKind::BadInput, tr("A subscription cannot be part of a transaction."));
    }
    const Names channels = command.arguments().mid(1);
    m_feed = MessageFeed(name == "PSUBSCRIBE" ? channels : Names(), m_views.client.policy());
    m_release = Completion<Done>();
    const Completion<Done> ended = m_release;
    m_sent = command;
    // One at a time, because each channel has a reply of its own.
    for (const QByteArray& channel : channels) {
        const Command single(name.constData(), channel);
        const Reply reply = co_await m_connection.send(single);
        show(single, reply);
        if (reply.isError()) {
            m_connection.closeConnection();
            co_return Done{};
        }
    }
    setState(State::Listening);
    co_return co_await ended;
}

Task<Done> Console::explain(Command command)
{
    const Names topic = command.arguments().mid(1);
    if (topic.isEmpty()) {
        emit printed(LineKind::Note,
                     tr("Type a Redis command, or paste lines with redis-cli or docker exec in front.\nTab "
                        "completes, Up and Down recall, Shift+Enter adds a line, and Esc stops.\nHELP ZADD "
                        "explains a command, and CLEAR clears this page."));
        co_return Done{};
    }
    const QByteArray name = Command(topic).name();
    const CommandHelp help = co_await m_assistant.fetchHelp(name);
    const QString shown = previewText(name, 40);
    emit printed(LineKind::Note, help.syntax.isEmpty() && help.summary.isEmpty()
                                     ? tr("There is no help for %1.").arg(shown)
                                     : (shown + u' ' + help.syntax + u'\n' + help.summary).trimmed());
    co_return Done{};
}

void Console::show(const Command& command, const Reply& reply)
{
    const std::optional<Reply> redacted = redactedReply(command, reply);
    emit printed(reply.isError() ? LineKind::ErrorReply : LineKind::Reply,
                 replyText(command, redacted ? *redacted : reply));
    const QByteArray name = command.name();
    if (name == "QUIT" || name == "RESET") {
        emit printed(LineKind::Note, tr("The next command gets a new connection, as the same user."));
    } else if (m_views.client.server().isCluster && !reply.isError() &&
               Names{"DBSIZE", "FLUSHALL", "FLUSHDB", "INFO", "CONFIG SET"}.contains(name)) {
        emit printed(LineKind::Note, tr("This command ran on only one node of the cluster."));
    } else if (reply.isError() && reply.bytes.startsWith("ERR unknown")) {
        if (const std::optional<QByteArray> meant = commandMeantBy(name)) {
            emit printed(LineKind::Note, tr("Did you mean %1?").arg(QString::fromLatin1(*meant)));
        }
    } else if (const QString mistake = usualMistakeIn(command, reply); !mistake.isEmpty()) {
        emit printed(LineKind::Note, mistake);
    }
    emit answered(command, reply);
}

void Console::finish(const Result<Done>& outcome)
{
    showMessages();
    const std::optional<Command> sent = std::exchange(m_sent, std::nullopt);
    if (sent && sent->isWrite() && m_connection.transaction() == Transaction::None) {
        emit wrote();
    }
    if (!outcome) {
        emit printed(outcome.error().kind == ErrorKind::Stopped ? LineKind::Note : LineKind::Problem,
                     outcome.error().message());
        if (outcome.error().kind == ErrorKind::OutOfScope) {
            emit refusedAsOutOfScope();
        }
        if (const qsizetype dropped = std::exchange(m_pending, {}).size(); dropped > 0) {
            emit printed(LineKind::Note, tr("Not run: the %1 after it.").arg(commandsText(dropped)));
        }
        if (m_connection.transaction() == Transaction::Open) {
            m_connection.markIncomplete();
            emit printed(LineKind::Note,
                         tr("The transaction is now incomplete, and will not run. DISCARD ends it."));
        }
    }
    if (!m_pending.isEmpty()) {
        // Through the event loop, so that the window stays responsive during a long paste.
        m_nextTurn.start(0);
    }
    setState(m_pending.isEmpty() ? State::Ready : State::Running);
    if (m_state == State::Ready && m_connection.transaction() == Transaction::None) {
        emit finished();
    }
}

void Console::tick()
{
    showMessages();
    m_state = m_state == State::Running ? State::Waiting : m_state;
    emit changed();
}

void Console::showMessages()
{
    if (const QString text = m_feed.takeText(); !text.isEmpty()) {
        emit printed(LineKind::Reply, text);
    }
    if (const qint64 skipped = m_feed.takeSkipped(); skipped > 0) {
        emit printed(LineKind::Note, countText(skipped, tr("… %1 more message came too fast to show."),
                                               tr("… %1 more messages came too fast to show.")));
    }
}

void Console::noteLoss(const Error& reason)
{
    if (m_state == State::Listening) {
        m_release.resolve(fail(reason.kind, tr("The subscription has ended. %1").arg(reason.cause)));
    } else if (!m_sent && m_connection.transaction() == Transaction::Lost) {
        emit printed(LineKind::Problem, ConsoleConnection::transactionLostError().message());
        emit changed();
    }
}

void Console::remember(const Command& command)
{
    const QString line = commandForRedisCli(command);
    if (secretIndexes(command).isEmpty() && (m_history.isEmpty() || m_history.last() != line)) {
        m_history.append(line);
    }
    if (m_history.size() > maxHistory) {
        m_history.removeFirst();
    }
}

void Console::setState(State state)
{
    m_state = state;
    m_age.start();
    if (state == State::Running || state == State::Listening) {
        m_ticker.start(tickTime);
    } else {
        m_ticker.stop();
    }
    emit changed();
}

} // namespace scoreline::inline keys
