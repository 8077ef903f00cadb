#include "models/queues/libraries/queue_reader.h"

namespace scoreline::queues {
namespace {

using namespace std::chrono_literals;

constexpr auto restAfterDenial = 5min;
constexpr qint64 heavyBytes = qint64{128} * 1024;
constexpr qint64 bytesPerMillisecondOfRest = 256;
constexpr qint64 longestRestMilliseconds = 10'000;

QList<QByteArray> denialOfCommand(const Command& command)
{
    return {"denied command", command.name()};
}

QList<QByteArray> denialOfKey(const Command& command)
{
    return QList<QByteArray>{"denied key"} + command.keys().value_or(QList<QByteArray>());
}

} // namespace

void Questions::ask(const QByteArray& name, Command command, qsizetype index)
{
    m_questions.append({{name, index}, std::move(command), std::nullopt});
}

void Questions::askField(const QByteArray& name, const RecordPlace& place, qsizetype index, qint64 mostBytes)
{
    m_questions.append({{name, index}, Command("HSTRLEN", place.key, *place.field), mostBytes});
}

const Reply& Answers::at(const QByteArray& name, qsizetype index) const
{
    static const Reply nil;
    const auto found = m_replies.constFind({name, index});
    return found != m_replies.constEnd() && found->has_value() ? found->value() : nil;
}

std::optional<Error> Answers::failure(const QByteArray& name, qsizetype index) const
{
    const auto found = m_replies.constFind({name, index});
    return found == m_replies.constEnd() || found->has_value() ? std::nullopt : std::optional(found->error());
}

std::optional<qint64> Answers::count(const QByteArray& name, qsizetype index) const
{
    const Reply& reply = at(name, index);
    return reply.type == Reply::Type::Integer ? std::optional(reply.integer) : std::nullopt;
}

std::optional<qint64> Answers::oversize(const QByteArray& name, qsizetype index) const
{
    const auto found = m_oversizes.constFind({name, index});
    return found == m_oversizes.constEnd() ? std::nullopt : std::optional(*found);
}

Task<Answers> QueueReader::read(Questions questions)
{
    QList<Command> commands;
    for (const Questions::Question& question : std::as_const(questions.m_questions)) {
        commands.append(question.command);
    }
    const QList<Result<Reply>> replies = co_await send(std::exchange(commands, {}));
    Answers answers;
    QList<QuestionName> fields;
    for (qsizetype index = 0; index < replies.size(); ++index) {
        const Questions::Question& question = questions.m_questions.at(index);
        const Result<Reply>& reply = replies[index];
        if (!question.mostBytes || !reply) {
            answers.m_replies.insert(question.name, reply);
        } else if (reply->integer > *question.mostBytes) {
            answers.m_oversizes.insert(question.name, reply->integer);
        } else if (reply->integer > 0) {
            fields.append(question.name);
            commands.append(
                Command("HGET", question.command.arguments()[1], question.command.arguments()[2]));
        }
    }
    const QList<Result<Reply>> values = co_await send(commands);
    for (qsizetype index = 0; index < values.size(); ++index) {
        answers.m_replies.insert(fields[index], values[index]);
    }
    co_return answers;
}

Task<Reply> QueueReader::readOne(Command command)
{
    const QList<Command> commands{std::move(command)};
    const QList<Result<Reply>> replies = co_await send(commands);
    co_return replies.first();
}

Task<QList<Result<Reply>>> QueueReader::send(QList<Command> commands)
{
    for (auto kept = m_kept.begin(); kept != m_kept.end();) {
        kept = kept->until.hasExpired() ? m_kept.erase(kept) : std::next(kept);
    }
    QList<Result<Reply>> replies;
    QList<Command> sent;
    QList<qsizetype> places;
    for (const Command& command : std::as_const(commands)) {
        const std::optional<Result<Reply>> known = recall(command);
        if (!known) {
            places.append(replies.size());
            sent.append(command);
        }
        replies.append(known.value_or(Reply()));
    }
    const QList<Result<Reply>> received = co_await sizes().lookEach(sent);
    for (qsizetype index = 0; index < received.size(); ++index) {
        if (!received[index] && received[index].error().kind == ErrorKind::Unreachable) {
            co_return fail(received[index].error());
        }
        keep(sent[index], received[index]);
        replies[places[index]] = received[index];
    }
    co_return replies;
}

std::optional<Result<Reply>> QueueReader::recall(const Command& command) const
{
    if (m_kept.isEmpty()) {
        return std::nullopt;
    }
    for (const QList<QByteArray>& name :
         {denialOfCommand(command), denialOfKey(command), command.arguments()}) {
        if (const auto found = m_kept.constFind(name); found != m_kept.constEnd()) {
            return found->reply;
        }
    }
    return std::nullopt;
}

void QueueReader::keep(const Command& command, const Result<Reply>& reply)
{
    if (reply) {
        const qint64 bytes = reply->byteCount() + command.arguments().value(2).size();
        if (bytes > heavyBytes) {
            const qint64 rest = std::min(bytes / bytesPerMillisecondOfRest, longestRestMilliseconds);
            m_kept.insert(command.arguments(), {reply, QDeadlineTimer(rest)});
        }
    } else if (reply.error().kind == ErrorKind::CommandDenied) {
        m_kept.insert(denialOfCommand(command), {reply, QDeadlineTimer(restAfterDenial)});
    } else if (reply.error().kind == ErrorKind::KeyDenied) {
        m_kept.insert(denialOfKey(command), {reply, QDeadlineTimer(restAfterDenial)});
    }
}

} // namespace scoreline::queues
