#include "models/queues/discovery/queue_recognition.h"

#include "models/queues/libraries/stream_group.h"

namespace scoreline::queues {
namespace {

constexpr qint64 inspectedBytes = qint64{64} * 1024;

/// Evaluates conditions against the replies so far, and collects the reads that it lacks.
class ConditionTester {
public:
    enum class Outcome { Holds, Fails, Denied, NeedsReads };

    Recognition recognise(const QueueAddress& queue)
    {
        Recognition result;
        const QList<QList<KeyCondition>>& alternatives = descriptionOf(queue.library).recognisedBy;
        // All types are read at once, and a member only if the types leave the question open.
        for (const bool readsMembers : {false, true}) {
            bool isWaiting = false;
            for (qsizetype index = 0; index < alternatives.size(); ++index) {
                const Outcome outcome = testAll(alternatives[index], queue, readsMembers);
                if (outcome == Outcome::Holds) {
                    return {.evidence = index};
                }
                if (outcome == Outcome::Denied) {
                    result.denial = m_lastDenial;
                }
                isWaiting = isWaiting || outcome == Outcome::NeedsReads;
            }
            if (isWaiting) {
                break;
            }
        }
        return result;
    }

    [[nodiscard]] bool hasReads() const { return !m_batch.isEmpty(); }
    /// The tester must outlive the batch.
    ReadBatch takeReads() { return std::exchange(m_batch, {}); }

private:
    /// nullptr until the reply has come.
    const Result<Reply>* replyTo(const Command& read)
    {
        const auto known = m_replies.constFind(read.arguments());
        if (known != m_replies.constEnd()) {
            return known->has_value() ? &**known : nullptr;
        }
        m_replies.insert(read.arguments(), std::nullopt);
        m_batch.request(
            read, [this, words = read.arguments()](const Result<Reply>& reply) { m_replies[words] = reply; });
        return nullptr;
    }

    template <typename Test>
    Outcome test(const Command& read, Test holds)
    {
        const Result<Reply>* reply = replyTo(read);
        if (reply == nullptr) {
            return Outcome::NeedsReads;
        }
        if (!*reply) {
            if (!reply->error().isDenied()) {
                return Outcome::Fails;
            }
            m_lastDenial = reply->error();
            return Outcome::Denied;
        }
        const Reply answer = **reply;
        return holds(answer);
    }

    static Outcome outcomeOf(bool holds) { return holds ? Outcome::Holds : Outcome::Fails; }

    Outcome testType(const KeyCondition& condition, const QueueAddress& queue)
    {
        const QByteArray key = condition.key.key(queue);
        const Outcome hasType = test(
            Command("TYPE", key), [&](const Reply& type) { return outcomeOf(type.bytes == condition.type); });
        if (condition.field.isEmpty() || hasType == Outcome::Fails) {
            return hasType;
        }
        return test(Command("HEXISTS", key, condition.field),
                    [](const Reply& reply) { return outcomeOf(reply.integer == 1); });
    }

    Outcome testMember(const KeyCondition& condition, const QueueAddress& queue)
    {
        const QByteArray key = condition.key.key(queue);
        const Command read = condition.type == "string"
                                 ? Command("GETRANGE", key, 0, inspectedBytes)
                                 : Command(condition.type == "list" ? "LRANGE" : "ZRANGE", key, 0, 0);
        return test(read, [&](const Reply& reply) {
            const QByteArray member = (condition.type == "string" ? reply : reply.at(0)).bytes;
            if (condition.member) {
                // Latin-1 gives one character for each byte.
                return outcomeOf(QString::fromLatin1(member).contains(*condition.member));
            }
            const QByteArray record =
                descriptionOf(queue.library).states.first().record.key.key(queue, member);
            return test(Command("HEXISTS", record, condition.recordField),
                        [](const Reply& has) { return outcomeOf(has.integer == 1); });
        });
    }

    Outcome testAll(const QList<KeyCondition>& conditions, const QueueAddress& queue, bool readsMembers)
    {
        const auto cannotApply = [&](const KeyCondition& condition) {
            return (condition.key.hasQueue() && queue.isInstallation()) ||
                   (condition.needsUsualPrefix &&
                    !queue.prefix.endsWith(descriptionOf(queue.library).usualPrefix));
        };
        if (std::ranges::any_of(conditions, cannotApply)) {
            return Outcome::Fails;
        }
        QList<Outcome> outcomes =
            mapped(conditions, [&](const KeyCondition& condition) { return testType(condition, queue); });
        for (const KeyCondition& condition : conditions) {
            if ((condition.member || !condition.recordField.isEmpty()) &&
                outcomes.count(Outcome::Holds) == outcomes.size()) {
                outcomes.append(readsMembers ? testMember(condition, queue) : Outcome::Fails);
            }
        }
        return outcomes.contains(Outcome::Fails) ? Outcome::Fails : std::ranges::max(outcomes);
    }

    QHash<QList<QByteArray>, std::optional<Result<Reply>>> m_replies;
    ReadBatch m_batch;
    std::optional<Error> m_lastDenial;
};

} // namespace

Task<QList<Recognition>> recogniseQueues(QueueReader& reader, QList<QueueAddress> suspects)
{
    ConditionTester tester;
    while (true) {
        const QList<Recognition> results =
            mapped(suspects, [&](const QueueAddress& queue) { return tester.recognise(queue); });
        if (!tester.hasReads()) {
            co_return results;
        }
        co_await reader.read(tester.takeReads());
    }
}

Task<QList<Result<QList<QueueAddress>>>> readConsumerGroups(QueueReader& reader, QList<QByteArray> streams)
{
    ReadBatch batch;
    for (const QByteArray& stream : std::as_const(streams)) {
        batch.request(stream, Command("XINFO", "GROUPS", stream));
    }
    const BatchReplies replies = co_await reader.read(batch);
    co_return mapped(streams, [&](const QByteArray& stream) -> Result<QList<QueueAddress>> {
        if (const std::optional<Error> failure = replies.failure(stream); failure && failure->isDenied()) {
            return fail(*failure);
        }
        return mapped(replies.at(stream).items, [&](const Reply& group) {
            return QueueAddress{
                .library = streamsLibrary, .name = stream, .group = group.field("name").bytes};
        });
    });
}

} // namespace scoreline::queues
