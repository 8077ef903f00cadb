#pragma once

#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"

namespace scoreline::inline keys {

/// "It can be undone.", or why not.
QString undoNoteFor(qint64 journalBytes);

/// Logs a change whose edits are not recorded, such as a sweep, so that an undo without an id does not undo
/// an older change instead. It replaces the last such entry for the key.
Task<Done> logWithoutUndo(Session& session, UndoJournal& journal, QByteArray key, QString summary);

/// Keeps the journal in step with one change: begin(), then record() and settle() around each write, then
/// end(). Without begin(), nothing is recorded.
class RunningChange {
public:
    explicit RunningChange(UndoJournal& journal) : m_journal(journal) {}

    /// Reserves about `bytes` before the first write. A full journal causes a safety stop. A change that is
    /// forced past it, or is known to be too large, is logged as not undoable.
    Task<Done> begin(Session& session, RecordedChange change, qint64 bytes, Force force);
    /// For edits that are about to be sent. If they do not fit, the change must end here.
    Task<Done> record(QList<MemberEdit> edits);
    /// Removes the recorded edits that were not made. Do not call it if the reply was lost.
    Task<Done> settle(QList<MemberEdit> made);
    /// From here on the change cannot be undone.
    Task<Done> stopRecording();
    /// Returns the undo id, if the change may have written something and can be undone.
    Task<std::optional<qint64>> end(bool mayHaveChanged);

    [[nodiscard]] std::optional<qint64> undoId() const;

private:
    UndoJournal& m_journal;
    std::optional<StartedChange> m_started;
    bool m_isUndoable = false;
    QList<MemberEdit> m_unsettled;
    qint64 m_edits = 0;
    qint64 m_bytes = 0;
};

} // namespace scoreline::inline keys
