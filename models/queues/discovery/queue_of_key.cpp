#include "models/queues/discovery/queue_of_key.h"

#include "models/base/values/bytes.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/discovery/queue_recognition.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::queues {
namespace {

/// A job's keys have at most this many parts after its queue's namespace.
constexpr int maxNamespaceDepth = 5;

/// The queues in whose namespace the key could be, the one with the longest name first.
QList<QueueAddress> namespacesOf(const LibraryDescription& library, const QByteArray& key)
{
    QList<QueueAddress> queues;
    qsizetype end = key.size();
    for (int depth = 0; depth < maxNamespaceDepth && end > 0; ++depth) {
        end = key.lastIndexOf(':', end - 1);
        if (const auto match =
                library.keyNamespace.match(QByteArrayView(key).first(end + 1), library.usualPrefix)) {
            queues.append({library.library, match->prefix, match->name});
        }
    }
    return queues;
}

QList<QueueAddress> suspectsFor(const QByteArray& key)
{
    QList<QueueAddress> suspects;
    for (const LibraryDescription& library : libraryDescriptions()) {
        if (library.recognisedBy.isEmpty()) {
            continue;
        }
        const std::optional<QueueAddress> named = addressIn(library, key);
        if (named && (!named->isInstallation() || library.hasSharedKeys())) {
            suspects.append(*named);
        }
        // Where the key is the bare name of a queue, its start may be a prefix.
        if (const qsizetype colon = key.lastIndexOf(':'); named && named->name == key && colon >= 0) {
            suspects.append({library.library, key.first(colon + 1), key.sliced(colon + 1)});
        }
        suspects += namespacesOf(library, key);
    }
    return suspects;
}

/// For a record whose name has only the job's id.
Task<QList<QueueAddress>> readQueueOfRecord(Session& session, QByteArray key)
{
    QList<QueueAddress> queues;
    for (const LibraryDescription& library : libraryDescriptions()) {
        const RecordDescription record = library.states.value(0).record;
        const std::optional<KeyTemplate::Match> match = record.key.match(key, {});
        if (match && record.kind == RecordDescription::Kind::Hash && !record.key.hasQueue()) {
            const Command read("HGET", key, library.fields.value("queue").value(0));
            const Result<Reply> name = co_await attempt(session.permissions.read(read));
            if (name && !name->bytes.isEmpty()) {
                queues.append({library.library, match->prefix, name->bytes});
            }
        }
    }
    co_return queues;
}

/// True if a key's own facts cannot say whether it belongs to a library's queue.
bool needsLookup(const Result<KeyFacts>& facts)
{
    if (!facts) {
        return facts.error().kind == ErrorKind::WrongType;
    }
    return !facts->hasQueueLayout &&
           (facts->pattern.library ? facts->pattern.library->isNamespaceOnly : facts->members == 0);
}

Result<QueueAddress> chooseGroup(const QList<QueueAddress>& queues, const QByteArray& group)
{
    const auto chosen = std::ranges::find(queues, group, &QueueAddress::group);
    if (chosen != queues.end() || (group.isEmpty() && queues.size() == 1)) {
        return chosen != queues.end() ? *chosen : queues.first();
    }
    const QString key = previewText(keyOf(queues.first()));
    if (queues.first().group.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("%1 is not a stream, so it has no consumer groups.").arg(key));
    }
    return fail(ErrorKind::BadInput,
                tr("The stream %1 has the consumer groups %2.")
                    .arg(key, queueNamesText(mapped(queues, &QueueAddress::group))),
                tr("Choose one with --group."));
}

} // namespace

std::optional<QueueAddress> describedQueueOf(const KeyFacts& facts)
{
    const std::optional<Library>& recognised = facts.pattern.library;
    if (facts.queue || !recognised || recognised->isNamespaceOnly) {
        return facts.queue;
    }
    const LibraryDescription& library = descriptionOf(recognised->name);
    const bool isOtherStructure = facts.role == Role::Window || facts.pattern.meaning == Meaning::Expiry;
    if (library.states.isEmpty() || isOtherStructure) {
        return std::nullopt;
    }
    const QList<QueueAddress> around = namespacesOf(library, facts.key);
    const std::optional<QueueAddress> named = addressIn(library, facts.key);
    return named || around.isEmpty() ? named : around.first();
}

Task<QList<QueueAddress>> findQueuesOf(Session& session, QByteArray key)
{
    QueueReader reader(session);
    const Reply type = co_await session.permissions.read(Command("TYPE", key));
    if (const std::optional<QByteArray> owner = ownerOfCompanion(key, "jobs");
        owner && type.bytes == "hash") {
        const Result<KeyFacts> facts = co_await attempt(describeKey(session, *owner));
        if (facts && facts->hasQueueLayout) {
            co_return QList<QueueAddress>(1, QueueAddress{.library = ownLibrary, .name = *owner});
        }
    }
    if (type.bytes == "stream") {
        const QList<QByteArray> alone{key};
        const QList<Result<QList<QueueAddress>>> groups = co_await readConsumerGroups(reader, alone);
        if (groups.first() && !groups.first()->isEmpty()) {
            co_return *groups.first();
        }
    }
    const QList<QueueAddress> suspects = suspectsFor(key);
    const QList<Recognition> results = co_await recogniseQueues(reader, suspects);
    std::optional<qsizetype> best;
    for (qsizetype index = 0; index < suspects.size(); ++index) {
        // A description lists its strongest evidence first.
        if (results[index].evidence && (!best || results[index].evidence < results[*best].evidence)) {
            best = index;
        }
    }
    if (best) {
        co_return suspects.mid(*best, 1);
    }
    co_return co_await readQueueOfRecord(session, key);
}

KeyFacts factsOfQueue(const QueueAddress& queue)
{
    KeyFacts facts{
        .key = keyOf(queue), .role = Role::Queue, .roleSource = FactSource::Recognised, .queue = queue};
    facts.pattern.library = Library{.name = queue.library, .isNamespaceOnly = true};
    const QList<StateDescription>& states = descriptionOf(queue.library).states;
    facts.isSortedSet = std::ranges::none_of(states, [&](const StateDescription& state) {
        return state.keys.first().kind != KeyKind::SortedSet &&
               state.keys.first().name.key(queue) == facts.key;
    });
    return facts;
}

Task<std::optional<KeyFacts>> lookUpQueue(Session& session, QByteArray key, Result<KeyFacts> described)
{
    std::optional<KeyFacts> found;
    if (needsLookup(described)) {
        const Result<QList<QueueAddress>> queues = co_await attempt(findQueuesOf(session, key));
        if (queues && !queues->isEmpty()) {
            const QueueAddress& queue = queues->first();
            found = queue.library == ownLibrary ? KeyFacts{.key = queue.name} : factsOfQueue(queue);
        }
    }
    co_return found;
}

Task<KeyFacts> describeQueueKey(Session& session, QByteArray key, QByteArray group)
{
    const Result<KeyFacts> facts = co_await attempt(describeKey(session, key));
    if (facts && facts->owningQueue) {
        co_return co_await describeKey(session, *facts->owningQueue);
    }
    Result<QList<QueueAddress>> queues;
    if (needsLookup(facts)) {
        queues = co_await attempt(findQueuesOf(session, key));
    }
    if (!queues || queues->isEmpty()) {
        co_return facts;
    }
    const QueueAddress queue = co_await chooseGroup(*queues, group);
    if (queue.library == ownLibrary) {
        co_return co_await describeKey(session, queue.name);
    }
    co_return factsOfQueue(queue);
}

} // namespace scoreline::queues
