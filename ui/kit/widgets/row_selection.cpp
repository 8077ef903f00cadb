#include "ui/kit/widgets/row_selection.h"

namespace scoreline::inline kit {
namespace {

constexpr qsizetype maxRowsRemembered = 5000;

} // namespace

void RowSelection::setVisibleRows(const QList<QByteArray>& page, qint64 firstRow)
{
    bool rowsHaveMoved = false;
    for (qsizetype index = 0; index < page.size(); ++index) {
        rowsHaveMoved = rowsHaveMoved || m_seen.value(firstRow + index, page[index]) != page[index];
    }
    if (rowsHaveMoved || m_ids.isEmpty() || m_seen.size() > maxRowsRemembered) {
        m_seen.clear();
    }
    for (qsizetype index = 0; index < page.size(); ++index) {
        m_seen.insert(firstRow + index, page[index]);
    }
    m_page = page;
    m_firstRow = firstRow;
}

void RowSelection::selectOnly(const std::optional<QByteArray>& id)
{
    m_ids.clear();
    m_lookup.clear();
    m_current = id;
    if (id) {
        add(*id);
    }
    anchorAt(id);
}

void RowSelection::toggle(const QByteArray& id)
{
    if (m_lookup.remove(id)) {
        m_ids.removeOne(id);
    } else {
        add(id);
    }
    m_current = id;
    anchorAt(id);
}

void RowSelection::extendTo(const QByteArray& id)
{
    if (!m_anchor) {
        anchorAt(id);
    } else if (rowOf(m_anchor) < 0) {
        // The rows have moved since: keep the selection, and continue from the nearest known row.
        const QByteArray edge = m_anchorRow <= rowOf(id) ? m_page.first() : m_page.last();
        anchorAt(rowOf(m_current) >= 0 ? m_current : edge);
    }
    while (m_ids.size() > m_beforeSpan) {
        m_lookup.remove(m_ids.takeLast());
    }
    const qint64 from = rowOf(m_anchor);
    const qint64 to = rowOf(id);
    QList<QByteArray> span(m_seen.lowerBound(std::min(from, to)), m_seen.upperBound(std::max(from, to)));
    if (to < from) {
        std::reverse(span.begin(), span.end());
    }
    for (const QByteArray& member : span) {
        add(member);
    }
    m_current = id;
}

void RowSelection::addVisibleRows()
{
    for (const QByteArray& id : m_page) {
        add(id);
    }
    m_beforeSpan = m_ids.size();
}

void RowSelection::setCurrent(const std::optional<QByteArray>& id)
{
    if (id && (contains(*id) || id == m_current)) {
        m_current = id;
    } else {
        selectOnly(id);
    }
}

void RowSelection::add(const QByteArray& id)
{
    if (!contains(id)) {
        m_lookup.insert(id);
        m_ids.append(id);
    }
}

void RowSelection::anchorAt(const std::optional<QByteArray>& id)
{
    m_anchor = id;
    m_anchorRow = rowOf(id);
    m_beforeSpan = m_ids.size();
}

qint64 RowSelection::rowOf(const std::optional<QByteArray>& id) const
{
    if (!id) {
        return -1;
    }
    const qsizetype onPage = m_page.indexOf(*id);
    return onPage >= 0 ? m_firstRow + onPage : m_seen.key(*id, -1);
}

} // namespace scoreline::inline kit
