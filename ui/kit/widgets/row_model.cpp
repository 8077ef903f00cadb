#include "ui/kit/widgets/row_model.h"

#include "ui/kit/widgets/controls.h"

#include <algorithm>

namespace scoreline::inline kit {
namespace {

bool looksTheSame(const TableRow& one, const TableRow& other)
{
    return std::ranges::equal(one.cells, other.cells, [](const TableCell& cell, const TableCell& otherCell) {
        return cell.text == otherCell.text && cell.colour == otherCell.colour &&
               cell.highlight == otherCell.highlight;
    });
}

} // namespace

RowModel::RowModel(QList<TableColumn> columns, QObject* parent)
    : QAbstractTableModel(parent), m_columns(std::move(columns))
{
}

void RowModel::setRows(const QList<TableRow>& rows)
{
    // No reset, which would interrupt a click in progress.
    const int before = rowCount({});
    const int after = static_cast<int>(rows.size());
    const bool isUnchanged = std::ranges::equal(rows, m_rows, looksTheSame);
    if (after > before) {
        beginInsertRows({}, before, after - 1);
        m_rows = rows;
        endInsertRows();
    } else if (after < before) {
        beginRemoveRows({}, after, before - 1);
        m_rows = rows;
        endRemoveRows();
    } else {
        m_rows = rows;
    }
    if (after > 0 && !isUnchanged) {
        emit dataChanged(index(0, 0), index(after - 1, columnCount({}) - 1));
    }
}

void RowModel::setColumnTitle(int column, const QString& title)
{
    m_columns[column].title = title;
    emit headerDataChanged(Qt::Horizontal, column, column);
}

int RowModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RowModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant RowModel::data(const QModelIndex& index, int role) const
{
    const TableCell cell = m_rows.value(index.row()).cells.value(index.column());
    switch (role) {
    case Qt::DisplayRole:
        return cell.text;
    case Qt::ToolTipRole:
        return m_columns.value(index.column()).width == 0 ? plainToolTip(cell.text) : QVariant();
    case Qt::ForegroundRole:
        return themeColour(cell.colour);
    case Qt::DecorationRole:
        return cell.swatch ? themeColour(*cell.swatch) : QVariant();
    case highlightRole:
        return cell.highlight;
    case Qt::FontRole:
        return cell.font == Font::Body ? QVariant() : themeFont(cell.font);
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const
{
    if (role == Qt::TextAlignmentRole) {
        return alignmentOf(section);
    }
    return role == Qt::DisplayRole ? m_columns.value(section).title : QVariant();
}

QVariant RowModel::alignmentOf(int column) const
{
    return (Qt::AlignVCenter | (m_columns.value(column).alignRight ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

} // namespace scoreline::inline kit
