#include "models/keys/edits/running_change.h"

#include "models/base/values/number_text.h"
#include "models/server/session/server_fingerprint.h"

namespace scoreline::inline keys {

QString undoNoteFor(qint64 journalBytes)
{
    return journalBytes <= maxChangeBytes
               ? tr("It can be undone.")
               : tr("It cannot be undone: at about %1 it is over the undo journal's limit of %2 for one "
                    "change.")
                     .arg(byteSizeText(journalBytes), byteSizeText(maxChangeBytes));
}

Task<Done> logWithoutUndo(Session& session, UndoJournal& journal, QByteArray key, QString summary)
{
    const QList<RecordedChange> earlier = co_await journal.changes();
    const ServerFingerprint server = co_await readFingerprint(session);
    const RecordedChange entry{
        .key = key, .summary = summary, .fingerprint = server.text(), .isUndoable = false};
    const StartedChange started = co_await journal.begin(entry, 0);
    co_await journal.end(started.id, 0);
    for (const RecordedChange& change : earlier) {
        if (!change.isUndoable && change.key == key && change.summary == summary) {
            co_await journal.discard(change.id);
        }
    }
    co_return Done{};
}

Task<Done> RunningChange::begin(Session& session, RecordedChange change, qint64 bytes, Force force)
{
    const ServerFingerprint server = co_await readFingerprint(session);
    change.fingerprint = server.text();
    if (bytes <= maxChangeBytes) {
        const Result<StartedChange> started = co_await attempt(m_journal.begin(change, bytes));
        if (started || started.error().kind != ErrorKind::SafetyStop) {
            m_started = co_await started;
            m_isUndoable = true;
            co_return Done{};
        }
        const QStringList warnings{started.error().cause, tr("This change could therefore not be undone.")};
        co_await stopOnWarnings(warnings, force);
    }
    change.isUndoable = false;
    m_started = co_await m_journal.begin(change, 0);
    co_return Done{};
}

Task<Done> RunningChange::record(QList<MemberEdit> edits)
{
    if (!m_isUndoable) {
        co_return Done{};
    }
    qint64 bytes = m_bytes;
    for (const MemberEdit& edit : std::as_const(edits)) {
        bytes += journalBytesFor(edit.member.size());
    }
    const Result<Done> added = co_await attempt(m_journal.add(m_started->id, m_edits, edits, bytes));
    if (!added && added.error().kind == ErrorKind::SafetyStop) {
        co_return fail(ErrorKind::Stopped,
                       tr("Stopped, because the rest would not be undoable. %1").arg(added.error().cause),
                       tr("Run it again for the rest."));
    }
    co_await added;
    m_bytes = bytes;
    m_edits += edits.size();
    m_unsettled = edits;
    co_return Done{};
}

Task<Done> RunningChange::settle(QList<MemberEdit> made)
{
    const QList<MemberEdit> recorded = std::exchange(m_unsettled, {});
    if (recorded.size() <= made.size()) {
        co_return Done{};
    }
    QSet<QByteArray> names;
    for (const MemberEdit& edit : std::as_const(made)) {
        names.insert(edit.member);
    }
    QList<qint64> numbers;
    qint64 bytes = 0;
    for (qsizetype index = 0; index < recorded.size(); ++index) {
        if (!names.contains(recorded[index].member)) {
            numbers.append(m_edits - recorded.size() + index);
            bytes += journalBytesFor(recorded[index].member.size());
        }
    }
    // The write has happened, and a journal that fails now must not hide that.
    const Result<Done> withdrawn = co_await attempt(m_journal.withdraw(m_started->id, numbers));
    m_bytes -= withdrawn ? bytes : 0;
    co_return Done{};
}

Task<Done> RunningChange::stopRecording()
{
    co_await m_journal.markNotUndoable(m_started->id);
    m_isUndoable = false;
    m_bytes = 0;
    co_return Done{};
}

Task<std::optional<qint64>> RunningChange::end(bool mayHaveChanged)
{
    const std::optional<qint64> id = mayHaveChanged ? undoId() : std::nullopt;
    // If this fails, the change looks like a killed one, and can still be undone.
    if (m_started && mayHaveChanged) {
        co_await attempt(m_journal.end(m_started->id, m_bytes));
    } else if (m_started) {
        co_await attempt(m_journal.discard(m_started->id));
    }
    m_started.reset();
    m_isUndoable = false;
    co_return id;
}

std::optional<qint64> RunningChange::undoId() const
{
    return m_isUndoable ? std::optional(m_started->id) : std::nullopt;
}

} // namespace scoreline::inline keys
