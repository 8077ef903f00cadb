#include "models/queues/libraries/library_queues.h"

#include "models/queues/libraries/bee_source.h"
#include "models/queues/libraries/bullmq_source.h"
#include "models/queues/libraries/pattern_source.h"
#include "models/queues/libraries/rq_source.h"
#include "models/queues/libraries/sidekiq_source.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

/// nullptr unless the library has a dedicated source and the key follows that library's naming.
std::unique_ptr<JobSource> ownSourceOf(Session& session, const QString& library, const QByteArray& key)
{
    const QByteArray stem = key.first(key.lastIndexOf(':') + 1);
    if (library == "bullmq" && !stem.isEmpty()) {
        return std::make_unique<BullMqSource>(session, stem);
    }
    if (library == "bull" && !stem.isEmpty()) {
        return std::make_unique<BullSource>(session, stem);
    }
    if (library == "bee-queue" && !stem.isEmpty()) {
        return std::make_unique<BeeSource>(session, stem);
    }
    // Latin-1 gives one character for each byte.
    static const QRegularExpression sidekiq(R"((?s)^(.*)(?:schedule|retry|dead)\z)");
    if (const auto match = sidekiq.match(QString::fromLatin1(key));
        library == "sidekiq" && match.hasMatch()) {
        return std::make_unique<SidekiqSource>(session, match.captured(1).toLatin1());
    }
    static const QRegularExpression rq(
        R"((?s)^(.*?)rq:(?:scheduled|wip|finished|failed|deferred|canceled|ready):(.*)\z)");
    if (const auto match = rq.match(QString::fromLatin1(key)); library == "rq" && match.hasMatch()) {
        return std::make_unique<RqSource>(session, match.captured(1).toLatin1(),
                                          match.captured(2).toLatin1());
    }
    return nullptr;
}

} // namespace

std::unique_ptr<JobSource> libraryQueueOf(Session& session, const KeyFacts& facts)
{
    if (!facts.pattern.library || facts.pattern.library->isNamespaceOnly) {
        return nullptr;
    }
    if (std::unique_ptr<JobSource> own = ownSourceOf(session, facts.pattern.library->name, facts.key)) {
        return own;
    }
    const QList<LibraryLane> lanes = PatternSource::lanesOf(session, facts);
    return lanes.isEmpty() ? nullptr : std::make_unique<PatternSource>(session, facts, lanes);
}

} // namespace scoreline::queues
