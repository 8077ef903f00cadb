#include "models/keys/facts/library_evidence.h"

#include "models/keys/patterns/recognition.h"

namespace scoreline::inline keys {
namespace {

QList<Command> recordReads(const Pattern& candidate, const QList<Member>& sample)
{
    const std::optional<QByteArray>& field = candidate.library->ifRecord;
    QList<Command> reads;
    for (const Member& member : field&& candidate.records ? sample : QList<Member>()) {
        if (const std::optional<RecordLocation> place = candidate.records->recordOf(member.name)) {
            reads.append(field->isEmpty() ? Command("TYPE", place->key)
                                          : Command("HGET", place->key, *field));
        }
    }
    return reads;
}

/// A library's key stays the library's after a forced write, but a weak match loses to Scoreline's queue
/// layout.
bool losesToQueueLayout(const Pattern& candidate, std::optional<Unit> queueUnit)
{
    return queueUnit &&
           (candidate.unit.value_or(*queueUnit) != queueUnit || candidate.library->ifMember == QString());
}

} // namespace

void LibraryEvidence::askAbout(const QList<Pattern>& candidates)
{
    for (const Pattern& candidate : candidates) {
        for (const QByteArray& key : candidate.library->ifKeys) {
            askTypeOf(key);
        }
    }
}

void LibraryEvidence::askAboutRecords(const QList<Pattern>& candidates, const QList<Member>& sample)
{
    for (const Pattern& candidate : candidates) {
        if (!evidenceFor(candidate, sample, existingKeyOf(*candidate.library))) {
            continue;
        }
        if (!candidate.library->ifRecord) {
            return;
        }
        for (const Command& read : recordReads(candidate, sample)) {
            ask(read);
        }
    }
}

void LibraryEvidence::askTypeOf(const QByteArray& key)
{
    ask(Command("TYPE", key));
}

void LibraryEvidence::moveReadsTo(ReadBatch& batch)
{
    for (const Command& read : std::exchange(m_reads, {})) {
        batch.request(read, [this, words = read.arguments()](const Result<Reply>& reply) {
            const bool isNotHash = !reply && reply.error().kind == ErrorKind::WrongType;
            m_answers[words] = isNotHash ? Reply() : valueOf(reply);
        });
    }
}

std::optional<QByteArray> LibraryEvidence::typeOf(const QByteArray& key) const
{
    const std::optional<Reply> type = m_answers.value({"TYPE", key});
    return type ? std::optional(type->bytes) : std::nullopt;
}

QString LibraryEvidence::recognize(KeyFacts& facts, const QList<Pattern>& candidates,
                                   const QList<Member>& sample, std::optional<Unit> queueUnit) const
{
    QStringList suspects;
    for (const Pattern& candidate : candidates) {
        if (losesToQueueLayout(candidate, queueUnit)) {
            continue;
        }
        const Library& library = *candidate.library;
        const std::optional<QString> evidence = evidenceFor(candidate, sample, existingKeyOf(library));
        const Found record = evidence ? findRecord(candidate, sample) : Found::No;
        if (record == Found::Yes) {
            facts.pattern.fillFrom(candidate);
            return *evidence;
        }
        const bool isKeyUnreadable =
            std::ranges::any_of(library.ifKeys, [this](const QByteArray& key) { return !typeOf(key); });
        const bool couldBe = (record == Found::Unreadable && !library.ifKeys.isEmpty()) ||
                             (!evidence && isKeyUnreadable && !sample.isEmpty() &&
                              evidenceFor(candidate, sample, QByteArray()));
        if (couldBe && !suspects.contains(library.name)) {
            suspects.append(library.name);
            facts.suspectedLibrary = suspects.join(tr(" or "));
        }
    }
    return {};
}

void LibraryEvidence::ask(const Command& read)
{
    if (!m_answers.contains(read.arguments())) {
        m_answers.insert(read.arguments(), std::nullopt);
        m_reads.append(read);
    }
}

std::optional<QByteArray> LibraryEvidence::existingKeyOf(const Library& library) const
{
    for (const QByteArray& key : library.ifKeys) {
        const QByteArray type = typeOf(key).value_or("none");
        if (type != "none" && type == library.ifType.value_or(type)) {
            return key;
        }
    }
    return std::nullopt;
}

LibraryEvidence::Found LibraryEvidence::findRecord(const Pattern& candidate,
                                                   const QList<Member>& sample) const
{
    if (!candidate.library->ifRecord || sample.isEmpty()) {
        return Found::Yes;
    }
    Found found = Found::No;
    for (const Command& read : recordReads(candidate, sample)) {
        const std::optional<Reply> answer = m_answers.value(read.arguments());
        if (!answer) {
            found = Found::Unreadable;
        } else if (!answer->isNil() && answer->bytes != "none") {
            return Found::Yes;
        }
    }
    return found;
}

QList<QByteArray> queuePrefixesOf(const QByteArray& key)
{
    // The libraries put one or two parts after a prefix, which is their own and the queue's name.
    constexpr qsizetype deepest = 2;
    QList<QByteArray> prefixes;
    const qsizetype firstColon = key.indexOf(':');
    for (qsizetype end = key.lastIndexOf(':'); end > firstColon && prefixes.size() < deepest;
         end = key.lastIndexOf(':', end - 1)) {
        prefixes.append(key.first(end));
    }
    return prefixes;
}

} // namespace scoreline::inline keys
