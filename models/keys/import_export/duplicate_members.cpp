#include "models/keys/import_export/duplicate_members.h"

#include "models/base/store/sql_steps.h"
#include "models/base/values/score.h"

#include <QCryptographicHash>

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qint64 minBits = 1024;
constexpr qint64 maxBits = qint64{1} << 27;
constexpr qint64 bitsPerFileByte = 8;
constexpr qsizetype maxStoredNameLength = 64;

/// Empty bytes would be bound as NULL, so both forms have a leading byte.
QByteArray storedName(const QByteArray& name)
{
    return name.size() <= maxStoredNameLength
               ? QByteArray(':' + name)
               : QByteArray('#' + QCryptographicHash::hash(name, QCryptographicHash::Sha256));
}

} // namespace

DuplicateMembers::DuplicateMembers(qint64 fileBytes)
    : m_seen(fileBytes > 0 ? std::clamp(fileBytes * bitsPerFileByte, minBits, maxBits) : maxBits),
      m_seenAgain(m_seen.size()),
      // SQLite keeps a temporary table on disk, even where the database is in memory.
      m_sql(inMemory,
            {{"CREATE TEMP TABLE uses (name BLOB PRIMARY KEY, line INTEGER, score TEXT) WITHOUT ROWID"}})
{
}

void DuplicateMembers::note(const QByteArray& name)
{
    Q_ASSERT(!m_seen.isEmpty());
    const qsizetype bit = bitOf(name);
    (m_seen.testBit(bit) ? m_seenAgain : m_seen).setBit(bit);
}

Result<DuplicateMembers::Use> DuplicateMembers::firstUseOf(const QByteArray& name, Use use)
{
    if (!m_seenAgain.testBit(bitOf(name))) {
        return use;
    }
    SqlSteps steps(m_sql);
    if (!m_seen.isEmpty()) {
        // The first pass is over. One transaction, never committed, avoids a disk write for each row.
        m_seen.clear();
        steps.run("BEGIN");
    }
    const QByteArray stored = storedName(name);
    Use first = use;
    steps.run("SELECT line, score FROM uses WHERE name = ?", {stored}, [&](const QVariantList& row) {
        first = {row[0].toLongLong(), parseScore(row[1].toByteArray()).value_or(0)};
    });
    if (first.line == use.line) {
        steps.run("INSERT INTO uses VALUES (?, ?, ?)",
                  {stored, use.line, QString::fromLatin1(scoreText(use.score))});
    }
    return steps.outcome.map([&](Done) { return first; });
}

qsizetype DuplicateMembers::bitOf(const QByteArray& name) const
{
    return static_cast<qsizetype>(qHash(name) % static_cast<std::size_t>(m_seenAgain.size()));
}

} // namespace scoreline::inline keys
