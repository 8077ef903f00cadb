#pragma once

#include <QByteArray>
#include <QList>
#include <QMap>
#include <QSet>

#include <optional>

namespace scoreline::inline kit {

/// The selected rows of a paged table, stored by id, so that paging and refreshing do not change them.
class RowSelection {
public:
    /// Sets the visible rows. A range selection can include only rows that have been visible.
    void setVisibleRows(const QList<QByteArray>& page, qint64 firstRow);

    void selectOnly(const std::optional<QByteArray>& id);
    void toggle(const QByteArray& id);
    /// Selects the range from the last individually selected row to `id`, which must be visible.
    void extendTo(const QByteArray& id);
    void addVisibleRows();
    /// Like selectOnly(), but keeps the selection if the row is in it or was just removed from it.
    void setCurrent(const std::optional<QByteArray>& id);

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
    /// How many of the ids were selected before the current range.
    qsizetype m_beforeSpan = 0;
    QList<QByteArray> m_page;
    qint64 m_firstRow = 0;
    QMap<qint64, QByteArray> m_seen;
};

} // namespace scoreline::inline kit
