#include "models/keys/edits/written_members.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/change_plan.h"

namespace scoreline::inline keys {

Task<Done> WrittenMembers::begin()
{
    m_expectedSize = co_await readSize();
    co_return Done{};
}

Task<Done> WrittenMembers::note(QList<MemberEdit> made)
{
    for (const MemberEdit& edit : std::as_const(made)) {
        if (m_expectedSize) {
            *m_expectedSize += (edit.after ? 1 : 0) - (edit.before ? 1 : 0);
        }
    }
    made.removeIf([](const MemberEdit& edit) { return !edit.after; });
    m_count += made.size();
    if (!made.isEmpty() && !m_storageProblem) {
        const Result<Done> stored = co_await attempt(m_written.store(made));
        m_storageProblem = stored ? std::nullopt : std::optional(stored.error());
    }
    co_return Done{};
}

Task<qint64> WrittenMembers::check(BatchOutcome& ending)
{
    const Result<qint64> gone = co_await attempt(countGone());
    if (!gone && ending.isComplete()) {
        ending.interruption = Error(
            gone.error().kind,
            tr("Everything was written, but it could not be checked afterwards. %1").arg(gone.error().cause),
            gone.error().remedy);
    }
    if (gone.value_or(0) == 0) {
        co_return 0;
    }
    const QString loss =
        tr("Of the %1 written to %2, %3 are there now and %4 are gone.")
            .arg(membersText(m_count), previewText(m_key), countText(m_count - *gone), countText(*gone));
    if (ending.interruption) {
        ending.interruption->cause += u' ' + loss;
    } else {
        ending.interruption = Error(ErrorKind::Conflict, loss,
                                    tr("Another client removed them, or the key was deleted, expired or "
                                       "evicted meanwhile. Find out which before you run it again."));
    }
    co_return *gone;
}

Task<std::optional<qint64>> WrittenMembers::readSize()
{
    const Result<Reply> size = co_await attempt(m_session.client.call(Command("ZCARD", m_key)));
    if (!size && !size.error().isDenied()) {
        co_return fail(size.error());
    }
    co_return size ? std::optional(size->integer) : std::nullopt;
}

Task<QList<QByteArray>> WrittenMembers::absentIn(qsizetype batch)
{
    const QList<MemberEdit> written = co_await m_written.load(batch);
    const QList<MemberEdit> present = co_await withCurrentScores(m_session, m_key, written);
    QList<QByteArray> absent;
    for (const MemberEdit& edit : present) {
        if (!edit.before) {
            absent.append(edit.member);
        }
    }
    co_return absent;
}

Task<qint64> WrittenMembers::countGone()
{
    if (m_storageProblem) {
        co_return fail(*m_storageProblem);
    }
    if (m_count == 0) {
        co_return 0;
    }
    const std::optional<qint64> size = co_await readSize();
    const bool isLargeEnough = size && m_expectedSize && *size >= *m_expectedSize;
    qint64 gone = 0;
    for (qsizetype batch = 0; batch < m_written.size(); ++batch) {
        const QList<QByteArray> absent = co_await absentIn(batch);
        if (batch == 0 && absent.isEmpty() && isLargeEnough) {
            break;
        }
        qint64 lost = absent.size();
        if (m_countLost && lost > 0) {
            lost = co_await m_countLost(absent);
        }
        gone += lost;
    }
    co_return gone;
}

} // namespace scoreline::inline keys
