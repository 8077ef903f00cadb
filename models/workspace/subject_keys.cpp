#include "models/workspace/subject_keys.h"

#include "models/base/values/glob.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/job_source_factory.h"

namespace scoreline::workspace {

using namespace queues;

namespace {

/// A `*` stands for each job's id, and for each queue of an installation.
void addTemplate(traces::KeyChoice& choice, const KeyTemplate& name, QueueAddress queue)
{
    const QByteArray wildcard("\0any\0", 5);
    const bool isGlob = name.hasId() || (name.hasQueue() && queue.isInstallation());
    queue.name = queue.isInstallation() ? wildcard : queue.name;
    const QByteArray key = name.key(queue, wildcard);
    if (isGlob) {
        choice.addGlob(globForLiteral(key).replace(wildcard, "*"), {});
    } else if (!name.isEmpty()) {
        choice.addKey(key, {});
    }
}

void addQueue(traces::KeyChoice& choice, const QueueAddress& queue)
{
    const LibraryDescription& library = descriptionOf(queue.library);
    if (!library.keyNamespace.isEmpty() && !queue.isInstallation()) {
        choice.addGlob(globForLiteral(library.keyNamespace.key(queue)) + '*', {});
        return;
    }
    QList<KeyTemplate> names = library.otherKeys + QList{library.key, library.registry.key};
    for (const StateDescription& state : library.states) {
        names += mapped(state.keys, &StateDescription::Key::name) + QList{state.record.key};
    }
    for (const QList<KeyCondition>& conditions : library.recognisedBy) {
        names += mapped(conditions, &KeyCondition::key);
    }
    for (const KeyTemplate& name : std::as_const(names)) {
        addTemplate(choice, name, queue);
    }
}

} // namespace

void addKeyAlone(traces::KeyChoice& choice, const Session& session, const KeyFacts& facts)
{
    Pattern pattern = session.patterns.lookUp(facts.key);
    if (!facts.pattern.library) {
        pattern.fillFrom(facts.pattern);
    }
    choice.addKey(facts.key, pattern);
}

void addSubject(traces::KeyChoice& choice, const Session& session, const KeyFacts& facts)
{
    if (facts.limiter || facts.role == Role::Window) {
        choice.addGlob(facts.limiter ? facts.limiter->layout.format.glob()
                                     : limiters::subjectGlobOf(session.patterns, facts),
                       session.patterns.lookUp(facts.key));
        if (choice.covers(facts.key)) {
            return;
        }
    }
    const std::optional<QueueAddress> queue = queueOf(session, facts);
    if (!queue || queue->library == ownLibrary || descriptionOf(queue->library).states.isEmpty()) {
        addKeyAlone(choice, session, facts);
    }
    if (queue && (queue->library != ownLibrary || facts.hasQueueLayout)) {
        addQueue(choice, *queue);
        for (const QByteArray& lane : facts.pattern.library.value_or(Library()).lanes) {
            if (!choice.covers(lane)) {
                choice.addKey(lane, {});
            }
        }
    }
    choice.keys.removeIf([&](const QByteArray& key) { return !session.client.policy().covers(key); });
}

} // namespace scoreline::workspace
