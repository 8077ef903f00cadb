#include "app/cli/cli_command.h"

#include "app/cli/output.h"
#include "models/base/values/time_parsing.h"
#include "models/keys/edits/running_change.h"
#include "models/queues/discovery/queue_of_key.h"

namespace scoreline::app {

void Outcome::applyEnding(const BatchOutcome& ending)
{
    problem = ending.problem();
    if (problem) {
        status = exitStatusPartway(*problem);
    }
}

Task<Done> Invocation::connect()
{
    const std::optional<Moment> manualTime = co_await arguments.parsed("--now", parseMoment);
    co_await session.clock.synchronize();
    if (manualTime) {
        co_await session.clock.setManually(*manualTime);
    }
    co_return Done{};
}

Task<KeyFacts> Invocation::openKey()
{
    co_await connect();
    co_return co_await describeKey(session, arguments.bytes("KEY"));
}

Task<KeyFacts> Invocation::openQueue()
{
    co_await connect();
    co_return co_await queues::describeQueueKey(session, arguments.bytes("KEY"), arguments.bytes("--group"));
}

UndoJournal Invocation::openJournal() const
{
    return {UndoJournal::defaultPath(), session.client.endpoint().address()};
}

Task<Done> Invocation::logWithoutUndo(QByteArray key, QString summary)
{
    UndoJournal journal = openJournal();
    const Result<Done> noted = co_await attempt(scoreline::logWithoutUndo(session, journal, key, summary));
    if (!noted) {
        printProblem(tr("This change was not recorded in the undo journal. %1").arg(noted.error().cause));
    }
    co_return Done{};
}

QJsonObject changeJson(const ChangeCounts& counts, std::optional<qint64> undoId, bool applied)
{
    return {{"applied", applied},        {"added", counts.added},     {"updated", counts.updated},
            {"removed", counts.removed}, {"skipped", counts.skipped}, {"undo_id", orNull(undoId)},
            {"gone", counts.gone}};
}

Parameter fromParameter()
{
    return {"--from", "T", tr("The earliest time or score, inclusive")};
}

Parameter toParameter()
{
    return {"--to", "T", tr("The latest time or score, inclusive. A date includes the whole day")};
}

Parameter applyParameter()
{
    return {"--apply", {}, tr("Make the changes instead of previewing them"), Parameter::Kind::Flag};
}

Parameter queueParameter()
{
    return {"KEY", {}, tr("Any key of the queue. Write any byte as \\xNN"), Parameter::Kind::Required};
}

Parameter limiterKeyParameter()
{
    return {
        "KEY", {}, tr("The subject's key, of any type. Write any byte as \\xNN"), Parameter::Kind::Required};
}

Parameter groupParameter()
{
    return {"--group", "NAME", tr("The consumer group, if KEY is a stream with several")};
}

Parameter keyParameter()
{
    return {"KEY", {}, tr("The sorted set. Write any byte as \\xNN"), Parameter::Kind::Required};
}

} // namespace scoreline::app
