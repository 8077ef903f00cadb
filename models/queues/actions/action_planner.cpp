#include "models/queues/actions/action_planner.h"

#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/keys/edits/key_copies.h"
#include "models/queues/descriptions/queue_names.h"

namespace scoreline::queues {
namespace {

/// An undo that is repeated after a lost reply looks this far for the jobs that it has put back.
constexpr qint64 restoredJobsChecked = 1000;

} // namespace

Task<Done> ActionPlanner::checkSafety(Force force)
{
    QStringList warnings;
    if (m_session.clock.source() == Clock::Source::Manual) {
        warnings << tr("The clock is set manually, but this queue runs on real time.");
    }
    co_return stopOnWarnings(warnings, force);
}

Task<Reply> ActionPlanner::runOwnScript(JobAction /*action*/, QList<QByteArray> /*ids*/)
{
    co_return Reply();
}

Task<PlannedAddition> ActionPlanner::planAddition(JobDraft /*draft*/)
{
    co_return fail(ErrorKind::BadInput,
                   tr("Scoreline cannot add a job to the %1.").arg(queueTitle(m_queue.address)));
}

Task<JobDraft> ActionPlanner::draftOf(FoundJob /*job*/)
{
    co_return fail(ErrorKind::BadInput,
                   tr("Scoreline cannot copy a job of the %1.").arg(queueTitle(m_queue.address)));
}

Task<GuardedWrite> ActionPlanner::planPause(bool /*pauses*/)
{
    co_return fail(ErrorKind::BadInput,
                   tr("%1 has no pause that Scoreline can set.").arg(libraryTitleOf(m_queue.address.library)),
                   tr("Stop its workers instead."));
}

qint64 ActionPlanner::realNow() const
{
    return m_session.clock.runningMilliseconds();
}

PlannedJob ActionPlanner::takeFromLane(const FoundJob& job) const
{
    const QList<BackingKey>& keys = m_queue.lanes[job.lane].backingKeys;
    const auto key = std::ranges::find(keys, job.item.key, &BackingKey::key);
    if (key == keys.end() || (key->kind == KeyKind::SortedSet && !job.item.score)) {
        return PlannedJob::skipped(tr("its place in the queue is not known"));
    }
    return takeFromKey(key->kind, job.item);
}

PlannedJob takeFromKey(KeyKind kind, const BackingKeyItem& item)
{
    const QByteArray& key = item.key;
    const QByteArray& member = item.member;
    if (kind == KeyKind::SortedSet) {
        return {{{Guard::hasScore(key, member, *item.score)}, {Command("ZREM", key, member)}},
                {{{Guard::is(Command("ZSCORE", key, member), QByteArray())},
                  {Command("ZADD", key, *item.score, member)}}}};
    }
    if (kind == KeyKind::Set) {
        return {{{Guard::is(Command("SISMEMBER", key, member), 1)}, {Command("SREM", key, member)}},
                {{{Guard::is(Command("SISMEMBER", key, member), 0)}, {Command("SADD", key, member)}}}};
    }
    const bool growsLeft = kind == KeyKind::ListTakenFromRight;
    const Command position("LPOS", key, member, "RANK", growsLeft ? 1 : -1, "MAXLEN", restoredJobsChecked);
    return {.write = {{Guard::is(Command("LREM", key, growsLeft ? 1 : -1, member), 1)}},
            .undo = {{{Guard::is(position, QByteArray())},
                      {Command(growsLeft ? "LPUSH" : "RPUSH", key, member)}}},
            .listSteps = item.place.value_or(maxListSearchDepth)};
}

QString changedMeanwhileText()
{
    return tr("it has changed since it was read");
}

QString recordIsMissingText()
{
    return tr("its record is missing");
}

QString nextOfScheduleText()
{
    return tr("it is the next job of a schedule");
}

QString tooLargeToCopyText()
{
    return tr("one of its keys has over %1 items, too many to keep for Undo").arg(countText(maxCopiedItems));
}

Result<QByteArray> checkedJson(const QByteArray& payload, const QString& library)
{
    const Result<QByteArray> compact = compactJson(payload);
    if (!compact) {
        return fail(ErrorKind::BadInput, tr("%1 could not read this payload, because it is not JSON. %2")
                                             .arg(library, compact.error().cause));
    }
    return compact;
}

} // namespace scoreline::queues
