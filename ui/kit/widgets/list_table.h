#pragma once

#include "ui/kit/widgets/row_table.h"

namespace scoreline::inline kit {

/// A RowTable whose rows are all in memory.
class ListTable : public RowTable {
public:
    ListTable(const QString& name, const QString& accessibleName, const QList<TableColumn>& columns)
        : RowTable(name, accessibleName, columns)
    {
        connect(this, &RowTable::pageWanted, this, &ListTable::showPage);
    }

    void setRows(const QList<TableRow>& rows, const QString& emptyText)
    {
        m_rows = rows;
        setEmptyText(emptyText);
        if (firstRow() >= rows.size()) {
            scrollToRow(0);
        }
        showPage();
    }

    /// Selects the row, and scrolls to it.
    void reveal(const QByteArray& id)
    {
        const qint64 place =
            std::ranges::find_if(m_rows, [&](const TableRow& row) { return row.id == id; }) - m_rows.begin();
        if (place < m_rows.size() && (place < firstRow() || place >= firstRow() + pageSize())) {
            scrollToRow(place);
        }
        select(id);
    }

private:
    void showPage() { setPage(m_rows.mid(firstRow(), pageSize()), m_rows.size()); }

    QList<TableRow> m_rows;
};

} // namespace scoreline::inline kit
