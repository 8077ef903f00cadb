#include "ui/kit/widgets/row_table.h"

#include "models/base/common.h"
#include "models/base/values/bytes.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/row_model.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace scoreline::inline kit {
namespace {

constexpr int rowHeight = 27;

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        paintRowBackground(*painter, option);
        QRect textRect = option.rect.adjusted(10, 0, -10, 0);
        if (const QVariant swatch = index.data(Qt::DecorationRole); swatch.isValid()) {
            painter->fillRect(QRect(textRect.left(), textRect.center().y() - 3, 9, 9),
                              swatch.value<QColor>());
            textRect.setLeft(textRect.left() + 15);
        }
        const QVariant font = index.data(Qt::FontRole);
        painter->setFont(font.isValid() ? font.value<QFont>() : option.font);
        painter->setPen(index.data(Qt::ForegroundRole).value<QColor>());
        // Names of keys and members mostly differ at their ends.
        const QString text = index.data().toString();
        const Qt::TextElideMode cut =
            text.contains(u' ') || font == themeFont(Font::Code) ? Qt::ElideRight : Qt::ElideMiddle;
        const QFontMetrics metrics = painter->fontMetrics();
        const QString shown = metrics.elidedText(text, cut, textRect.width());
        const QString marked = index.data(RowModel::highlightRole).toString();
        if (const qsizetype start = shown.indexOf(marked, 0, Qt::CaseInsensitive);
            start >= 0 && !marked.isEmpty()) {
            painter->fillRect(
                QRect(textRect.left() + metrics.horizontalAdvance(shown.first(start)) - 1, textRect.top() + 5,
                      metrics.horizontalAdvance(shown.mid(start, marked.size())) + 2, textRect.height() - 10),
                themeColour(Colour::Warning, 0.25));
        }
        painter->drawText(textRect, index.data(Qt::TextAlignmentRole).toInt(), shown);
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, rowHeight};
    }
};

int asScrollValue(qint64 value)
{
    return static_cast<int>(std::clamp<qint64>(value, 0, std::numeric_limits<int>::max()));
}

} // namespace

RowTable::RowTable(const QString& name, const QString& accessibleName, const QList<TableColumn>& columns)
    : m_model(new RowModel(columns, this)), m_view(new QTreeView), m_scrollBar(new QScrollBar),
      m_empty(paragraphLabel({}, "muted"))
{
    setObjectName(name);
    setProperty("surface", "card");
    m_view->setAccessibleName(accessibleName);
    m_view->setModel(m_model);
    m_view->setItemDelegate(new CellDelegate(this));
    m_view->setRootIsDecorated(false);
    m_view->setUniformRowHeights(true);
    m_view->setAutoScroll(false);
    m_view->setSelectionMode(QAbstractItemView::NoSelection);
    m_view->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_view->setMinimumHeight(3 * rowHeight + 9);
    m_view->header()->setStretchLastSection(false);
    m_view->header()->setSectionsMovable(false);
    m_view->header()->setMinimumSectionSize(60);
    for (int column = 0; column < columns.size(); ++column) {
        const int fixed = columns[column].width;
        m_view->header()->setSectionResizeMode(column,
                                               fixed == 0 ? QHeaderView::Stretch : QHeaderView::Fixed);
        m_view->setColumnWidth(column, fixed);
    }
    m_view->installEventFilter(this);
    m_view->viewport()->installEventFilter(this);
    m_empty->setAlignment(Qt::AlignCenter);
    m_view->viewport()->setLayout(row({m_empty}));
    m_scrollBar->setRange(0, 0);
    m_scrollBar->hide();

    setLayout(row({m_view, m_scrollBar}, 0, {0, 1, 0, 3}));
    connect(m_scrollBar, &QScrollBar::valueChanged, this, &RowTable::pageWanted);
    connect(m_view, &QTreeView::pressed, this, [this](const QModelIndex& index) { pick(index.row()); });
    connect(m_view, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        emit cellClicked(rows().value(index.row()).id, index.column());
        activateCurrent();
    });
}

void RowTable::setPage(const QList<TableRow>& rows, qint64 total)
{
    m_total = total;
    m_shownFirstRow = firstRow();
    m_model->setRows(rows);
    const QList<QByteArray> ids = mapped(rows, &TableRow::id);
    m_selection.setVisibleRows(ids, m_shownFirstRow);
    for (int column = 0; column < m_model->columnCount({}); ++column) {
        int needed = m_view->columnWidth(column);
        for (const TableRow& entry : rows) {
            needed = std::max(needed,
                              fontMetrics().horizontalAdvance(entry.cells.value(column).text.left(40)) + 22);
        }
        if (m_view->header()->sectionResizeMode(column) == QHeaderView::Fixed &&
            !m_view->isColumnHidden(column)) {
            m_view->setColumnWidth(column, needed);
        }
    }
    m_empty->setVisible(rows.isEmpty());
    m_scrollBar->setPageStep(asScrollValue(pageSize()));
    m_scrollBar->setVisible(total > pageSize());
    showSelection();
    if (const std::optional<qint64> awaited = std::exchange(m_awaitedRow, std::nullopt)) {
        pick(*awaited - m_shownFirstRow);
    }
    m_scrollBar->setMaximum(asScrollValue(total - pageSize()));
}

void RowTable::setColumnDelegate(int column, QAbstractItemDelegate* delegate)
{
    m_view->setItemDelegateForColumn(column, delegate);
}

void RowTable::setColumnTitle(int column, const QString& title)
{
    m_model->setColumnTitle(column, title);
}

void RowTable::setColumnShown(int column, bool shown)
{
    m_view->setColumnHidden(column, !shown);
}

void RowTable::setVisibleRowCount(int count)
{
    m_view->setFixedHeight(m_view->header()->sizeHint().height() + count * rowHeight);
}

void RowTable::setEmptyText(const QString& text)
{
    m_empty->setText(text);
}

void RowTable::select(const std::optional<QByteArray>& id)
{
    m_selection.setCurrent(id);
    showSelection();
}

void RowTable::clearSelection()
{
    select(std::nullopt);
}

void RowTable::scrollToRow(qint64 rowNumber)
{
    // The next page corrects the range, if the row lies beyond it.
    m_scrollBar->setMaximum(std::max(m_scrollBar->maximum(), asScrollValue(rowNumber)));
    m_scrollBar->setValue(asScrollValue(rowNumber));
}

qint64 RowTable::firstRow() const
{
    return m_scrollBar->value();
}

qint64 RowTable::pageSize() const
{
    return std::max(m_view->viewport()->height() / rowHeight, 1);
}

const QList<TableRow>& RowTable::rows() const
{
    return m_model->rows();
}

QSize RowTable::sizeHint() const
{
    return minimumSizeHint();
}

bool RowTable::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::Wheel && m_scrollBar->isVisible()) {
        QCoreApplication::sendEvent(m_scrollBar, event);
        return true;
    }
    if (event->type() == QEvent::Resize && watched == m_view->viewport() &&
        dynamic_cast<QResizeEvent*>(event)->oldSize().height() / rowHeight != pageSize()) {
        emit pageWanted();
    }
    if (event->type() == QEvent::MouseButtonPress) {
        m_modifiers = dynamic_cast<QMouseEvent*>(event)->modifiers();
    }
    return event->type() == QEvent::KeyPress && handleKey(*dynamic_cast<QKeyEvent*>(event));
}

bool RowTable::handleKey(const QKeyEvent& key)
{
    if (key.matches(QKeySequence::Copy) && !m_selection.ids().isEmpty()) {
        const QStringList lines = mapped(m_selection.ids(), displayText);
        QApplication::clipboard()->setText(lines.join(u'\n'));
        return true;
    }
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        activateCurrent();
    }
    if (m_isMultiSelection && key.matches(QKeySequence::SelectAll)) {
        m_selection.addVisibleRows();
        showSelection();
        return true;
    }
    if (m_isMultiSelection && key.key() == Qt::Key_Escape && !m_selection.ids().isEmpty()) {
        clearSelection();
        return true;
    }
    return moveByKey(key);
}

bool RowTable::moveByKey(const QKeyEvent& key)
{
    const auto onPage = std::find_if(rows().begin(), rows().end(), [this](const TableRow& entry) {
        return entry.id == m_selection.current();
    });
    const qint64 current =
        m_awaitedRow.value_or(m_shownFirstRow + (onPage == rows().end() ? -1 : onPage - rows().begin()));
    const QHash<int, qint64> targets = {{Qt::Key_Up, current - 1},
                                        {Qt::Key_Down, current + 1},
                                        {Qt::Key_PageUp, current - pageSize()},
                                        {Qt::Key_PageDown, current + pageSize()},
                                        {Qt::Key_Home, 0},
                                        {Qt::Key_End, m_total}};
    if (!targets.contains(key.key()) || m_total == 0) {
        return false;
    }
    m_modifiers = key.modifiers() & Qt::ShiftModifier;
    const qint64 target = std::clamp<qint64>(targets[key.key()], 0, m_total - 1);
    const qint64 first = std::clamp(firstRow(), target - pageSize() + 1, target);
    if (first == m_shownFirstRow) {
        pick(target - first);
    } else {
        m_awaitedRow = target;
    }
    scrollToRow(first);
    return true;
}

void RowTable::activateCurrent()
{
    if (const std::optional<QByteArray> id = m_selection.current()) {
        emit rowActivated(*id);
    }
}

void RowTable::showSelection()
{
    QItemSelection highlighted;
    QModelIndex current;
    for (int place = 0; place < rows().size(); ++place) {
        const QModelIndex index = m_model->index(place, 0);
        if (m_selection.contains(rows()[place].id)) {
            highlighted.select(index, index);
        }
        current = rows()[place].id == m_selection.current() ? index : current;
    }
    m_view->selectionModel()->setCurrentIndex(current, QItemSelectionModel::NoUpdate);
    m_view->selectionModel()->select(highlighted,
                                     QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    if (std::exchange(m_announced, m_selection.ids()) != m_selection.ids()) {
        emit selectionChanged();
    }
}

void RowTable::pick(qsizetype index)
{
    if (index >= 0 && index < rows().size()) {
        const QByteArray id = rows()[index].id;
        if (m_isMultiSelection && m_modifiers.testFlag(Qt::ShiftModifier)) {
            m_selection.extendTo(id);
        } else if (m_isMultiSelection && m_modifiers.testFlag(Qt::ControlModifier)) {
            m_selection.toggle(id);
        } else {
            m_selection.selectOnly(id);
        }
        showSelection();
        emit rowPicked(id);
    }
}

} // namespace scoreline::inline kit
