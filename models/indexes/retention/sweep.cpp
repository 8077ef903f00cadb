#include "models/indexes/retention/sweep.h"

#include "models/base/async/background.h"
#include "models/base/values/number_text.h"
#include "models/indexes/archive/archive_file.h"
#include "models/indexes/retention/expired_pages.h"
#include "models/indexes/retention/record_deleter.h"
#include "models/server/redis/cross_slot.h"

namespace scoreline::indexes {
namespace {

/// Every archive entry includes the server's fingerprint, so a large cluster's is truncated.
constexpr qsizetype maxNodesArchived = 3;

struct Target {
    Member member;
    /// nullopt if the member does not match the mapping, or if records are not being deleted.
    std::optional<RecordLocation> place;
};

Command sweepCommand(const SweepPlan& plan, const QList<Target>& targets)
{
    static const Script script("retention/sweep", {}, [](const Command& /*call*/, const Reply& reply) {
        return tr("%1 removed, %2 deleted")
            .arg(membersText(reply.at(0).integer),
                 countText(reply.at(1).integer, tr("%1 record"), tr("%1 records")));
    });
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

/// One sweep under way.
class SweepRun {
public:
    SweepRun(Session& session, SweepPlan plan, ProgressControl control)
        : m_session(session), m_plan(std::move(plan)), m_control(std::move(control)),
          m_pagesHaveScores(m_plan.action == SweepAction::Archive || hasSlots(session.client)),
          m_pages(m_plan.facts.key, m_plan.cutoff, m_pagesHaveScores),
          m_deleter(session, m_plan.facts.key), m_report{.selected = m_plan.selected,
                                                         .archives = m_plan.action == SweepAction::Archive},
          m_size(m_plan.batchSize())
    {
    }

    Task<SweepReport> run()
    {
        if (m_plan.action == SweepAction::Archive) {
            ServerFingerprint fingerprint = co_await readFingerprint(m_session);
            fingerprint.nodes = fingerprint.nodes.mid(0, maxNodesArchived);
            m_fingerprint = fingerprint.text();
            m_archive = std::make_shared<ArchiveWriter>(m_plan.archivePath);
            co_await onArchive(std::mem_fn(&ArchiveWriter::open));
        }
        const NextBatch next = [this] { return nextBatch(); };
        const Result<BatchOutcome> ending = co_await attempt(runBatches(m_plan.selected, m_control, next));
        if (m_archive) {
            // No thread is using it now, and the next sweep must find it unlocked.
            m_archive->close();
        }
        m_report.crossedSlots = m_plan.crossesSlots;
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
            m_failure->remedy =
                m_plan.action == SweepAction::Archive || m_plan.crossesSlots
                    ? tr("Sweep again to finish.")
                    : tr("The last batch was applied completely or not at all. Sweep again to finish.");
        }
        const qint64 handled = m_report.handled() - before.handled();
        // Where large records cut a batch short, the next one starts from about that size.
        m_size = std::clamp<qint64>(2 * handled, 1, sweepBatchSize);
        co_return Batch{.handled = handled,
                        .changedData = m_report.removed + m_report.recordsDeleted > 0,
                        .isLast = m_report.handled() >= m_plan.selected,
                        .failure = m_failure};
    }

    Task<Done> sweepPage()
    {
        const qint64 remaining = m_plan.selected - m_report.handled();
        const qint64 size = throttledSize(std::min({m_size, m_plan.batchSize(), remaining}), m_control);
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
            co_return co_await archive(targets);
        }
        co_return co_await sweepUnarchived(targets);
    }

    Task<Done> sweepUnarchived(QList<Target> targets)
    {
        QList<Target> sameSlot;
        QList<Target> crossSlot;
        sameSlot.reserve(targets.size());
        for (Target& target : targets) {
            if (m_plan.deletes() && !target.place) {
                skip(target.member);
            } else if (isInAnotherSlot(target)) {
                crossSlot.append(std::move(target));
            } else {
                sameSlot.append(std::move(target));
            }
        }
        if (!sameSlot.isEmpty()) {
            co_await sweepTogether(sameSlot);
        }
        if (!m_pagesHaveScores && !crossSlot.isEmpty()) {
            crossSlot = co_await withScores(crossSlot);
        }
        while (!crossSlot.isEmpty() && !m_failure && !m_control.stop.stop_requested()) {
            m_plan.crossesSlots = true;
            QList<Deletion> batch = co_await takeCopies(crossSlot);
            co_await deleteCopied(batch);
        }
        co_return Done{};
    }

    /// Drops the members that are no longer expired.
    Task<QList<Target>> withScores(QList<Target> targets)
    {
        const QList<Command> reads = mapped(targets, [&](const Target& target) {
            return Command("ZSCORE", m_plan.facts.key, target.member.name);
        });
        const QList<Reply> replies = co_await m_session.client.callAll(reads);
        QList<Target> expired;
        for (qsizetype at = 0; at < targets.size(); ++at) {
            if (const std::optional<double> score = replies[at].score(); score && *score <= m_plan.cutoff) {
                expired.append({{targets[at].member.name, *score}, targets[at].place});
            } else {
                ++m_report.skipped;
            }
        }
        co_return expired;
    }

    /// One denied record fails the whole script, so the members are then retried one by one.
    Task<Done> sweepTogether(QList<Target> targets)
    {
        QList<Command> commands{sweepCommand(m_plan, targets)};
        QList<Result<Reply>> replies = co_await m_session.client.callEach(commands);
        qint64 membersInEach = targets.size();
        if (isKeyDenied(replies.first())) {
            co_await checkIndexIsWritable();
            commands.clear();
            for (const Target& target : std::as_const(targets)) {
                commands.append(sweepCommand(m_plan, {target}));
            }
            replies = co_await m_session.client.callEach(commands);
            membersInEach = 1;
        }
        QList<Target> acrossSlots;
        const auto isInOtherSlot = [this](const Target& target) { return isInAnotherSlot(target); };
        for (qsizetype at = 0; at < replies.size(); ++at) {
            const Result<Reply>& reply = replies[at];
            const QList<Target> sent = targets.mid(at, membersInEach);
            if (reply) {
                m_report.removed += reply->at(0).integer;
                m_report.recordsDeleted += reply->at(1).integer;
                m_report.skipped += membersInEach - reply->at(0).integer;
            } else if (isKeyDenied(reply)) {
                leaveUnknown(targets[at].member, {});
            } else if (isServerError(reply) && std::ranges::any_of(sent, isInOtherSlot)) {
                acrossSlots += sent;
            } else {
                m_failure = reply.error();
            }
        }
        if (!acrossSlots.isEmpty()) {
            co_await sweepUnarchived(acrossSlots);
        }
        co_return Done{};
    }

    /// Archives and deletes the first targets. The rest wait for the next batch.
    Task<Done> archive(QList<Target> targets)
    {
        if (m_report.handled() == 0) {
            co_await checkIndexIsWritable();
        }
        QList<Deletion> batch = co_await takeCopies(targets);
        if (batch.isEmpty()) {
            co_return Done{};
        }
        const QString server = m_session.client.endpoint().address();
        const qint64 now = millisecondsNow(m_session);
        QList<ArchiveEntry> entries;
        for (const Deletion& deletion : std::as_const(batch)) {
            entries.append({server, now, m_plan.facts.key, deletion.member, deletion.place,
                            deletion.copy.content, m_fingerprint});
        }
        const auto append = [entries](ArchiveWriter& writer) { return writer.append(entries); };
        co_await onArchive(append);
        co_await deleteCopied(batch);
        co_return co_await withdrawUndeleted(batch, entries);
    }

    /// Removes undeleted records from the archive, or a restore would revive those that the application
    /// deletes later.
    Task<Done> withdrawUndeleted(QList<Deletion> batch, QList<ArchiveEntry> entries)
    {
        QList<qsizetype> withdrawn;
        QList<ArchiveEntry> membersAlone;
        for (qsizetype at = 0; at < batch.size(); ++at) {
            const bool isRemoved = batch[at].outcome == Deletion::Outcome::Removed;
            if (batch[at].isDeleted || batch[at].isOutcomeUnknown) {
                m_report.archived += entries[at].record ? 1 : 0;
            } else if (!isRemoved) {
                withdrawn.append(at);
            } else if (entries[at].record) {
                // Another client has deleted the record since it was copied.
                withdrawn.append(at);
                membersAlone.append(entries[at]);
                membersAlone.last().record.reset();
            }
        }
        if (!withdrawn.isEmpty()) {
            const auto withdraw = [withdrawn, membersAlone](ArchiveWriter& writer) {
                return writer.withdraw(withdrawn, membersAlone);
            };
            co_await onArchive(withdraw);
        }
        co_return Done{};
    }

    /// Takes a batch of targets from the front, and returns those whose record could be copied.
    Task<QList<Deletion>> takeCopies(QList<Target>& targets)
    {
        QList<RecordLocation> places;
        for (const Target& target : std::as_const(targets)) {
            if (target.place && places.size() < m_plan.batchSize()) {
                places.append(*target.place);
            }
        }
        QList<RecordCopy> copies = co_await copyRecords(m_session, places);
        QList<Deletion> batch;
        while (!targets.isEmpty() && (!targets.first().place || !copies.isEmpty())) {
            const Target target = targets.takeFirst();
            if (!target.place) {
                skip(target.member);
            } else if (const Deletion deletion{target.member, *target.place, copies.takeFirst()};
                       admit(deletion)) {
                batch.append(deletion);
            }
        }
        co_return batch;
    }

    /// Returns false, and counts the reason, if the copy is incomplete or cannot be archived.
    bool admit(const Deletion& deletion)
    {
        using State = RecordCopy::State;
        const RecordCopy& copy = deletion.copy;
        const qint64 nameBytes = m_plan.facts.key.size() + deletion.member.name.size() +
                                 deletion.place.key.size() + deletion.place.field.value_or("").size();
        if (copy.state == State::Unknown) {
            leaveUnknown(deletion.member, copy.unknownReason);
        } else if (copy.state == State::Unsupported) {
            skip(deletion.member);
            ++m_report.unsupported;
            m_report.unsupportedType = copy.unknownReason;
        } else if (copy.state == State::TooLarge || (m_archive && nameBytes > maxArchivedNameBytes)) {
            skip(deletion.member);
            ++m_report.tooLarge;
        } else {
            return true;
        }
        return false;
    }

    Task<Done> deleteCopied(QList<Deletion>& batch)
    {
        const Result<Done> deleted = co_await attempt(m_deleter.run(batch));
        if (!deleted) {
            m_failure = deleted.error();
        }
        for (const Deletion& deletion : std::as_const(batch)) {
            count(deletion);
            m_plan.crossesSlots =
                m_plan.crossesSlots || areInDifferentSlots(m_session, m_plan.facts.key, deletion.place.key);
        }
        co_return Done{};
    }

    void count(const Deletion& deletion)
    {
        m_report.recordsDeleted += deletion.isDeleted ? 1 : 0;
        if (deletion.outcome == Deletion::Outcome::Removed) {
            ++m_report.removed;
        } else if (deletion.outcome == Deletion::Outcome::Denied) {
            leaveUnknown(deletion.member, deletion.unknownReason);
        } else if (deletion.outcome == Deletion::Outcome::Changed) {
            skip(deletion.member);
            ++m_report.changed;
        } else if (deletion.outcome != Deletion::Outcome::Pending) {
            ++m_report.skipped;
            m_report.putBack += deletion.outcome == Deletion::Outcome::PutBack ? 1 : 0;
            m_report.raced += deletion.outcome == Deletion::Outcome::Raced ? 1 : 0;
        }
    }

    /// Distinguishes a denied index, which ends the sweep, from denied records, which do not.
    Task<Reply> checkIndexIsWritable() { return m_session.client.call(sweepCommand(m_plan, {})); }

    void skip(const Member& member)
    {
        ++m_report.skipped;
        m_pages.keep(member);
    }

    void leaveUnknown(const Member& member, const QString& unknownReason)
    {
        ++m_report.unknown;
        m_report.unknownReason = unknownReason;
        m_pages.keep(member);
    }

    [[nodiscard]] bool isInAnotherSlot(const Target& target) const
    {
        return target.place && areInDifferentSlots(m_session, m_plan.facts.key, target.place->key);
    }

    Session& m_session;
    SweepPlan m_plan;
    ProgressControl m_control;
    bool m_pagesHaveScores;
    ExpiredPages m_pages;
    RecordDeleter m_deleter;
    SweepReport m_report;
    qint64 m_size;
    /// Shared with the writer thread, which may outlive a cancelled sweep.
    std::shared_ptr<ArchiveWriter> m_archive;
    QString m_fingerprint;
    std::optional<Error> m_failure;
};

} // namespace

Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, ProgressControl control)
{
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    SweepRun sweep(session, plan, control);
    co_return co_await sweep.run();
}

} // namespace scoreline::indexes
