#include "models/retention/sweep.h"

#include "models/archive/archive_file.h"
#include "models/core/background.h"
#include "models/core/bytes.h"
#include "models/retention/expired_pages.h"
#include "models/retention/record_scripts.h"

#include <algorithm>

namespace scoreline {
namespace {

struct Target {
    Member member;
    /// Nothing if the member does not fit the mapping, or is only to be unlisted.
    std::optional<RecordPlace> place;
};

/// A target whose record is deleted only if it is still like the copy, where there is one.
struct CheckedTarget : Target {
    RecordCopy copy;
};

Command sweepCommand(const SweepPlan& plan, const QList<Target>& targets)
{
    static const Script script("retention/sweep");
    const bool deletes = !targets.isEmpty() && targets.first().place;
    const bool inFields = deletes && targets.first().place->field;
    QList<QByteArray> keys{plan.facts.key};
    QList<QByteArray> arguments{"none", scoreText(plan.cutoff)};
    if (deletes) {
        arguments.first() = inFields ? "fields" : "keys";
    }
    if (inFields) {
        keys.append(targets.first().place->key);
    }
    for (const Target& target : targets) {
        arguments.append(target.member.name);
        if (inFields) {
            arguments.append(*target.place->field);
        } else if (deletes) {
            keys.append(target.place->key);
        }
    }
    return {script, keys, arguments};
}

Command discardCommand(const CheckedTarget& target, const std::optional<RecordPlace>& place,
                       const std::optional<QByteArray>& index)
{
    static const Script script("retention/discard", "retention/record");
    return recordCommand(script, place, index,
                         {target.member.name, scoreText(target.member.score), target.copy.fingerprint,
                          QByteArray::number(target.copy.ttlByNow())});
}

/// One sweep under way.
class SweepRun {
public:
    SweepRun(Session& session, SweepPlan plan, Steering steering)
        : m_session(session), m_plan(std::move(plan)), m_steering(std::move(steering)),
          m_pages(m_plan.facts.key, m_plan.cutoff,
                  m_plan.action == SweepAction::Archive || session.client.server().isCluster),
          m_report{.selected = m_plan.selected}, m_size(m_plan.batchSize())
    {
    }

    Task<SweepReport> run()
    {
        if (m_plan.action == SweepAction::Archive) {
            m_archive = std::make_shared<ArchiveWriter>(m_plan.archivePath);
            co_await onArchive(std::mem_fn(&ArchiveWriter::open));
        }
        const NextBatch next = [this] { return nextBatch(); };
        const Result<Ending> ending = co_await attempt(runBatches(m_plan.selected, m_steering, next));
        if (m_archive) {
            // No thread is using it now, and the next sweep must find it unlocked.
            m_archive->close();
        }
        m_report.ending = co_await ending;
        co_return m_report;
    }

private:
    template <typename Work>
    Task<Done> onArchive(Work work)
    {
        return runInBackground<Done>([archive = m_archive, work] { return work(*archive); });
    }

    Task<Batch> nextBatch()
    {
        const SweepReport before = m_report;
        const Result<Done> swept = co_await attempt(sweepPage());
        if (!swept) {
            m_failure = swept.error();
        }
        if (m_failure && m_failure->kind == ErrorKind::UnknownOutcome) {
            m_failure->remedy = m_plan.action == SweepAction::Archive || m_plan.crossesSlots
                                    ? tr("Sweep again to finish.")
                                    : tr("That batch ran whole or not at all. Sweep again to finish.");
        }
        const qint64 handled = m_report.handled() - before.handled();
        // Where large records cut a batch short, the next one starts from about that size.
        m_size = std::clamp<qint64>(2 * handled, 1, sweepBatchSize);
        co_return Batch{.handled = handled,
                        .changedData = m_report.unlisted + m_report.recordsDeleted > 0,
                        .isLast = m_report.handled() >= m_plan.selected,
                        .failure = m_failure};
    }

    Task<Done> sweepPage()
    {
        const qint64 remaining = m_plan.selected - m_report.handled();
        const qint64 size = throttledSize(std::min({m_size, m_plan.batchSize(), remaining}), m_steering);
        QList<Member> page;
        if (size > 0) {
            page = co_await m_pages.next(m_session, size);
        }
        if (page.isEmpty()) {
            m_report.skipped += remaining;
            co_return Done{};
        }
        QList<Target> targets;
        targets.reserve(page.size());
        for (const Member& member : std::as_const(page)) {
            targets.append({member, m_plan.deletes() ? m_plan.recordOf(member.name) : std::nullopt});
        }
        if (m_plan.action == SweepAction::Archive) {
            const QList<CheckedTarget> archived = co_await archive(targets);
            co_return co_await discard(archived);
        }
        co_return co_await sweepUnarchived(targets);
    }

    Task<Done> sweepUnarchived(QList<Target> targets)
    {
        QList<Target> near;
        QList<CheckedTarget> far;
        near.reserve(targets.size());
        for (Target& target : targets) {
            if (m_plan.deletes() && !target.place) {
                skip(target);
            } else if (isInAnotherSlot(target)) {
                far.append({target, {}});
            } else {
                near.append(std::move(target));
            }
        }
        if (!near.isEmpty()) {
            co_await sweepTogether(near);
        }
        co_return co_await discardAcrossSlots(far);
    }

    /// One forbidden record refuses the whole script, so the members are then tried one by one.
    Task<Done> sweepTogether(QList<Target> targets)
    {
        QList<Command> commands{sweepCommand(m_plan, targets)};
        QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        qint64 membersInEach = targets.size();
        if (isAboutAKey(replies.first())) {
            co_await checkIndexIsWritable();
            commands.clear();
            for (const Target& target : std::as_const(targets)) {
                commands.append(sweepCommand(m_plan, {target}));
            }
            replies = co_await m_session.client.callEach(commands);
            membersInEach = 1;
        }
        for (qsizetype at = 0; at < replies.size(); ++at) {
            if (hasRun(targets[at], replies[at])) {
                m_report.unlisted += replies[at]->at(0).integer;
                m_report.recordsDeleted += replies[at]->at(1).integer;
                m_report.skipped += membersInEach - replies[at]->at(0).integer;
            }
        }
        co_return Done{};
    }

    /// Returns those of the first targets that are now safe on the disk. The rest wait for the next batch.
    Task<QList<CheckedTarget>> archive(QList<Target> targets)
    {
        QList<RecordPlace> places;
        for (const Target& target : std::as_const(targets)) {
            if (target.place) {
                places.append(*target.place);
            }
        }
        if (m_report.handled() == 0) {
            co_await checkIndexIsWritable();
        }
        QList<RecordCopy> copies = co_await copyRecords(m_session, places);
        const QString server = m_session.client.endpoint().address();
        const qint64 now = millisecondsNow(m_session);
        QList<CheckedTarget> taken;
        QList<ArchiveEntry> entries;
        for (const Target& target : std::as_const(targets)) {
            if (!target.place) {
                skip(target);
            } else if (copies.isEmpty()) {
                break;
            } else if (const CheckedTarget checked{target, copies.takeFirst()}; admit(checked)) {
                taken.append(checked);
                entries.append(
                    {server, now, m_plan.facts.key, target.member, *target.place, checked.copy.content});
            }
        }
        if (!entries.isEmpty()) {
            const auto append = [entries](ArchiveWriter& writer) { return writer.append(entries); };
            co_await onArchive(append);
        }
        for (const ArchiveEntry& entry : std::as_const(entries)) {
            m_report.archived += entry.record ? 1 : 0;
        }
        co_return taken;
    }

    /// False, and counted, if the archive cannot take it.
    bool admit(const CheckedTarget& target)
    {
        using State = RecordCopy::State;
        const qint64 nameBytes = m_plan.facts.key.size() + target.member.name.size() +
                                 target.place->key.size() + target.place->field.value_or("").size();
        if (target.copy.state == State::Unknown) {
            leaveUnknown(target, target.copy.obstacle);
        } else if (target.copy.state == State::Unsupported) {
            skip(target);
            ++m_report.unsupported;
            m_report.unsupportedType = target.copy.obstacle;
        } else if (target.copy.state == State::TooLarge || nameBytes > maxArchivedNameBytes) {
            skip(target);
            ++m_report.tooLarge;
        } else {
            return true;
        }
        return false;
    }

    Task<Done> discard(QList<CheckedTarget> targets)
    {
        QList<CheckedTarget> near;
        QList<CheckedTarget> far;
        QList<Command> commands;
        for (const CheckedTarget& target : std::as_const(targets)) {
            if (isInAnotherSlot(target)) {
                far.append(target);
            } else {
                near.append(target);
                commands.append(discardCommand(target, target.place, m_plan.facts.key));
            }
        }
        const QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        for (qsizetype at = 0; at < near.size(); ++at) {
            m_report.unlisted += isRecordGone(near[at], replies[at]) ? 1 : 0;
        }
        co_return co_await discardAcrossSlots(far);
    }

    /// No script can hold the index and these records, so: look at the scores again, delete, then unlist.
    Task<Done> discardAcrossSlots(QList<CheckedTarget> targets)
    {
        if (targets.isEmpty() || m_failure) {
            co_return Done{};
        }
        targets = co_await withUnchangedScore(targets);
        QList<Command> commands;
        for (const CheckedTarget& target : std::as_const(targets)) {
            commands.append(discardCommand(target, target.place, std::nullopt));
        }
        const QList<Result<Reply>> deletions = co_await m_session.client.callEach(commands);
        commands.clear();
        QList<bool> wasDeleted;
        for (qsizetype at = 0; at < targets.size(); ++at) {
            if (isRecordGone(targets[at], deletions[at])) {
                commands.append(discardCommand(targets[at], std::nullopt, m_plan.facts.key));
                wasDeleted.append(deletions[at]->bytes == "deleted");
            }
        }
        const QList<Reply> unlistings = co_await m_session.client.callAll(commands);
        for (qsizetype at = 0; at < unlistings.size(); ++at) {
            ++(unlistings[at].bytes == "absent" ? m_report.unlisted : m_report.skipped);
            m_report.raced += unlistings[at].bytes == "moved" && wasDeleted[at] ? 1 : 0;
        }
        co_return Done{};
    }

    Task<QList<CheckedTarget>> withUnchangedScore(QList<CheckedTarget> targets)
    {
        // It removes nothing, but a ZREM that is denied must fail before any record has gone.
        QList<Command> commands{Command("ZREM", m_plan.facts.key, randomHex(16))};
        for (const CheckedTarget& target : std::as_const(targets)) {
            commands.append(Command("ZSCORE", m_plan.facts.key, target.member.name));
        }
        const QList<Reply> scores = co_await m_session.client.callAll(commands);
        QList<CheckedTarget> unchanged;
        for (qsizetype at = 0; at < targets.size(); ++at) {
            if (scores[at + 1].score() == targets[at].member.score) {
                unchanged.append(targets[at]);
            } else {
                ++m_report.skipped;
            }
        }
        co_return unchanged;
    }

    /// Tells a forbidden index, which ends the sweep, from forbidden records, which do not.
    Task<Reply> checkIndexIsWritable() { return m_session.client.call(sweepCommand(m_plan, {})); }

    /// Counts a reply of discard.lua, except for the unlisting.
    bool isRecordGone(const Target& target, const Result<Reply>& reply)
    {
        if (!hasRun(target, reply)) {
            return false;
        }
        if (reply->bytes == "deleted" || reply->bytes == "absent") {
            m_report.recordsDeleted += reply->bytes == "deleted" ? 1 : 0;
            return true;
        }
        if (reply->bytes == "changed") {
            skip(target);
            ++m_report.changed;
        } else {
            ++m_report.skipped;
        }
        return false;
    }

    bool hasRun(const Target& target, const Result<Reply>& reply)
    {
        if (isAboutAKey(reply)) {
            leaveUnknown(target, reply.error().message());
        } else if (!reply) {
            m_failure = reply.error();
        }
        return reply.has_value();
    }

    void skip(const Target& target)
    {
        ++m_report.skipped;
        m_pages.keep(target.member);
    }

    void leaveUnknown(const Target& target, const QString& obstacle)
    {
        ++m_report.unknown;
        m_report.obstacle = m_plan.action == SweepAction::Archive ? obstacle : QString();
        m_pages.keep(target.member);
    }

    [[nodiscard]] bool isInAnotherSlot(const Target& target) const
    {
        return target.place && areInDifferentSlots(m_session, m_plan.facts.key, target.place->key);
    }

    Session& m_session;
    SweepPlan m_plan;
    Steering m_steering;
    ExpiredPages m_pages;
    SweepReport m_report;
    qint64 m_size;
    /// Shared with the thread that writes, which may outlive a sweep that is dropped.
    std::shared_ptr<ArchiveWriter> m_archive;
    std::optional<Error> m_failure;
};

} // namespace

Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, Steering steering)
{
    co_await session.client.policy().checkWritable();
    co_await stopIfDoubtful(plan.doubts, force);
    SweepRun sweep(session, plan, steering);
    co_return co_await sweep.run();
}

} // namespace scoreline
