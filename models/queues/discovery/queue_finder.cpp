#include "models/queues/discovery/queue_finder.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/keys/patterns/recognition.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/discovery/queue_recognition.h"
#include "models/queues/libraries/stream_group.h"
#include "models/queues/status/worker_list.h"

namespace scoreline::queues {
namespace {

/// Once this many of a family have turned out not to be queues, the rest are not tested.
constexpr qint64 suspectsPerFamily = 200;
constexpr qsizetype maxSuspects = 50'000;

bool isInternal(const LibraryDescription& library, const QByteArray& name)
{
    return library.internalQueues && QString::fromLatin1(name).contains(*library.internalQueues);
}

/// True if the name alone is evidence, for a user who may not read the keys.
bool hasUsualPrefix(const QueueAddress& queue)
{
    const LibraryDescription& library = descriptionOf(queue.library);
    return library.registry.isProof ||
           (!library.usualPrefix.isEmpty() && queue.prefix.endsWith(library.usualPrefix));
}

} // namespace

QueueFinder::QueueFinder(QueueReader& reader, QByteArray glob, QSet<QueueAddress> trusted)
    : m_reader(reader), m_glob(std::move(glob)), m_trusted(std::move(trusted))
{
    for (const LibraryDescription& library : libraryDescriptions()) {
        for (const KeyTemplate& name : library.foundBy) {
            const QByteArray& ending = name.ending();
            (ending.isEmpty() ? m_signsWithoutEnding
                              : m_signsWithEnding.at(static_cast<quint8>(ending.back())))
                .append({&library, &name});
        }
    }
}

void QueueFinder::noteKey(const QByteArray& key)
{
    if (key.isEmpty()) {
        return;
    }
    for (const Sign& sign : std::as_const(m_signsWithEnding.at(static_cast<quint8>(key.back())))) {
        if (key.endsWith(sign.name->ending())) {
            suspect(sign, key);
        }
    }
    const std::string_view name(key.constData(), static_cast<std::size_t>(key.size()));
    for (const Sign& sign : std::as_const(m_signsWithoutEnding)) {
        if (name.find(sign.name->infix().constData()) != std::string_view::npos) {
            suspect(sign, key);
        }
    }
    for (const QByteArrayView ending : {"recent_jobs", "horizon:supervisors"}) {
        if (key.endsWith(ending)) {
            const QByteArray prefix = key.chopped(ending.size() - ending.indexOf(':') - 1);
            if (!m_reader.horizonPrefixes.contains(prefix)) {
                m_reader.horizonPrefixes.append(prefix);
            }
        }
    }
}

void QueueFinder::noteStream(const QByteArray& key)
{
    if (const QByteArray family = "stream " + nameFamilyOf(key); isWorthTesting(family)) {
        m_streams.append({key, family});
    }
}

void QueueFinder::noteUsualRegistries()
{
    for (const LibraryDescription& library : libraryDescriptions()) {
        const QueueAddress installation{library.library};
        const KeyTemplate& registry = library.registry.key;
        if (!registry.isEmpty() && !registry.hasQueue() &&
            m_reader.session().client.policy().covers(registry.key(installation))) {
            m_registries.append({installation, library.library.toLatin1()});
        }
    }
}

void QueueFinder::suspect(const Sign& sign, const QByteArray& key)
{
    const LibraryDescription& library = *sign.library;
    const std::optional<KeyTemplate::Match> match = sign.name->match(key, library.usualPrefix);
    if (!match || isInternal(library, match->name)) {
        return;
    }
    QueueAddress queue{library.library, match->prefix, match->name};
    const QByteArray family =
        library.library.toLatin1() + sign.name->ending() +
        nameFamilyOf(queue.prefix + (nameFamilyOf(queue.name) == queue.name ? "name" : "1"));
    if (!isWorthTesting(family)) {
        return;
    }
    if (library.registry.key.key(queue) == key) {
        m_registries.append({queue, family});
        return;
    }
    // A longer name of the same library may fit better: `queues:mail:delayed`.
    queue = addressIn(library, key).value_or(queue);
    if (!m_seen.contains(queue)) {
        m_seen.insert(queue);
        m_suspects.append({queue, family});
    }
}

bool QueueFinder::isWorthTesting(const QByteArray& family)
{
    if (m_seen.size() + m_families.size() >= maxSuspects) {
        m_isTruncated = true;
        return false;
    }
    const Family known = m_families.value(family);
    return known.hasQueue ? !m_isTruncated : known.tested < suspectsPerFamily;
}

void QueueFinder::noteTest(const QByteArray& family, bool isQueue)
{
    Family& known = m_families[family];
    known = {known.tested + 1, known.hasQueue || isQueue};
}

Task<Done> QueueFinder::confirm()
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<Done> confirmingStreams(confirmStreams(), origin);
    co_await readRegistries();
    QList<std::pair<QueueAddress, QByteArray>> suspects = std::exchange(m_suspects, {});
    suspects.removeIf([this](const auto& suspect) {
        if (m_trusted.contains(suspect.first)) {
            noteTest(suspect.second, true);
            add(suspect.first);
        }
        return m_found.contains(suspect.first);
    });
    const QList<QueueAddress> queues = mapped(suspects, [](const auto& suspect) { return suspect.first; });
    const QList<Recognition> results = co_await recogniseQueues(m_reader, queues);
    for (qsizetype index = 0; index < queues.size(); ++index) {
        const bool isQueue =
            results[index].evidence || (results[index].denial && hasUsualPrefix(queues[index]));
        noteTest(suspects[index].second, isQueue);
        if (isQueue) {
            add(queues[index]);
        } else if (results[index].denial) {
            noteDenial(queues[index], *results[index].denial);
        }
    }
    co_return co_await confirmingStreams.join();
}

Task<Done> QueueFinder::readRegistries()
{
    const QList<std::pair<QueueAddress, QByteArray>> registries = std::exchange(m_registries, {});
    std::vector<Task<QList<QByteArray>>> reads;
    for (const auto& [queue, family] : registries) {
        reads.push_back(readNames(m_reader, descriptionOf(queue.library).registry.key.key(queue)));
    }
    const QList<Result<QList<QByteArray>>> listed = co_await runTogether(std::move(reads));
    for (qsizetype index = 0; index < registries.size(); ++index) {
        if (!listed[index] && listed[index].error().kind == ErrorKind::Unreachable) {
            co_return fail(listed[index].error());
        }
        auto [queue, family] = registries[index];
        const LibraryDescription& library = descriptionOf(queue.library);
        noteTest(family, library.registry.isProof && listed[index]);
        const QByteArray& separator = library.registry.nameAfter;
        for (const QByteArray& member : listed[index].value_or(QList<QByteArray>())) {
            const qsizetype at = separator.isEmpty() ? 0 : member.lastIndexOf(separator);
            queue.name = at < 0 ? QByteArray() : member.sliced(at + separator.size());
            if (queue.name.isEmpty() || isInternal(library, queue.name)) {
                continue;
            }
            if (library.registry.isProof) {
                add(queue);
            } else if (!m_seen.contains(queue)) {
                m_seen.insert(queue);
                m_suspects.append({queue, family});
            }
        }
    }
    co_return Done{};
}

Task<Done> QueueFinder::confirmStreams()
{
    const QList<std::pair<QByteArray, QByteArray>> streams = std::exchange(m_streams, {});
    const QList<QByteArray> keys = mapped(streams, [](const auto& stream) { return stream.first; });
    const QList<Result<QList<QueueAddress>>> groups = co_await readConsumerGroups(m_reader, keys);
    for (qsizetype index = 0; index < groups.size(); ++index) {
        noteTest(streams[index].second, groups[index] && !groups[index]->isEmpty());
        for (const QueueAddress& group : groups[index].value_or(QList<QueueAddress>())) {
            add(group);
        }
        if (!groups[index]) {
            noteDenial({.library = streamsLibrary, .name = keys[index]}, groups[index].error());
        }
    }
    co_return Done{};
}

bool QueueFinder::isWanted(const QueueAddress& queue) const
{
    return std::ranges::any_of(ownKeysOf(queue), [this](const QByteArray& key) {
        return globMatches(m_glob, key) && m_reader.session().client.policy().covers(key);
    });
}

void QueueFinder::noteDenial(const QueueAddress& queue, const Error& denial)
{
    if (denial.kind != ErrorKind::OutOfScope && m_denied.size() < maxQueues && isWanted(queue)) {
        m_denied.append({queue, denial});
    }
}

std::optional<UntestedKey> QueueFinder::untested() const
{
    for (const auto& [suspect, denial] : m_denied) {
        const QByteArray key = keyOf(suspect);
        const auto owns = [&](const QueueAddress& queue) {
            const QByteArray start = descriptionOf(queue.library).keyNamespace.key(queue);
            return keyOf(queue) == key || (!start.isEmpty() && key.startsWith(start));
        };
        if (std::ranges::none_of(m_found, owns)) {
            const QString question = tr("whether %1 is a %2 queue")
                                         .arg(previewText(suspect.name.isEmpty() ? key : suspect.name),
                                              libraryTitleOf(suspect.library));
            return UntestedKey{key, denial.withCause(cannotTellText(question, denial))};
        }
    }
    return std::nullopt;
}

void QueueFinder::add(const QueueAddress& queue)
{
    // Bull, BullMQ and bee-queue can all be suspected of the same keys.
    const auto hasSameKey = [key = keyOf(queue), &queue](const QueueAddress& other) {
        return other.name == queue.name && other.group == queue.group && keyOf(other) == key;
    };
    if (std::ranges::any_of(m_found, hasSameKey) || !isWanted(queue)) {
        return;
    }
    if (m_found.size() == maxQueues) {
        m_isTruncated = true;
        return;
    }
    m_found.append(queue);
}

} // namespace scoreline::queues
