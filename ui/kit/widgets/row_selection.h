#pragma once

#include <QByteArray>
#include <QList>
#include <QMap>
#include <QSet>

#include <optional>

namespace scoreline::inline kit {

/// Which rows of a paged table are picked, by id, so that paging and refreshing do not change it.
class RowSelection {
public:
    /// Tells it the rows in sight. A span can hold only rows that have been in sight.
    void see(const QList<QByteArray>& page, qint64 firstRow);

    void pickOnly(const std::optional<QByteArray>& id);
    void toggle(const QByteArray& id);
    /// Picks the span from the row that was last picked by itself. `id` is in sight.
    void extendTo(const QByteArray& id);
    void addRowsInSight();
    /// Like pickOnly(), but keeps a selection that the row belongs to or was just taken out of.
    void follow(const std::optional<QByteArray>& id);

    [[nodiscard]] const QList<QByteArray>& ids() const { return m_ids; }
    [[nodiscard]] bool contains(const QByteArray& id) const { return m_lookup.contains(id); }
    /// The row that the arrow keys start from.
    [[nodiscard]] const std::optional<QByteArray>& current() const { return m_current; }

private:
    void add(const QByteArray& id);
    void anchorAt(const std::optional<QByteArray>& id);
    [[nodiscard]] qint64 rowOf(const std::optional<QByteArray>& id) const;

    QList<QByteArray> m_ids;
    QSet<QByteArray> m_lookup;
    std::optional<QByteArray> m_current;
    std::optional<QByteArray> m_anchor;
    qint64 m_anchorRow = 0;
    /// How many of the ids were picked before the span.
    qsizetype m_beforeSpan = 0;
    QList<QByteArray> m_page;
    qint64 m_firstRow = 0;
    QMap<qint64, QByteArray> m_seen;
};

} // namespace scoreline::inline kit
