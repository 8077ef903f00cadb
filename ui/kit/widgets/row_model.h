#pragma once

#include "ui/kit/widgets/row_table.h"

#include <QAbstractTableModel>

namespace scoreline::inline kit {

/// The rows of one page of a RowTable.
class RowModel : public QAbstractTableModel {
public:
    static constexpr int highlightRole = Qt::UserRole;

    RowModel(QList<TableColumn> columns, QObject* parent);

    void setRows(const QList<TableRow>& rows);
    void setColumnTitle(int column, const QString& title);
    [[nodiscard]] const QList<TableRow>& rows() const { return m_rows; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QVariant alignmentOf(int column) const;

    QList<TableColumn> m_columns;
    QList<TableRow> m_rows;
};

} // namespace scoreline::inline kit
