#include "ui/views/findings/finding_list.h"

#include "models/health/doctor/finding.h"
#include "ui/kit/widgets/controls.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace scoreline::views {

using namespace health;
namespace {

constexpr int margin = 12;
constexpr int padding = 8;
constexpr int lineGap = 2;

int stateWidth()
{
    return QFontMetrics(themeFont(Font::SmallStrong)).horizontalAdvance(tr("? not checked")) + margin;
}

class RowDelegate : public QStyledItemDelegate {
public:
    explicit RowDelegate(FindingList* list) : QStyledItemDelegate(list), m_list(list) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const FindingRow row = m_list->rows().value(index.row());
        paintRowBackground(*painter, option);
        QRect line = option.rect.adjusted(margin, padding, -margin, 0);
        line.setHeight(QFontMetrics(themeFont(Font::Strong)).height());
        const auto write = [&](const QString& text, Font font, Colour colour) {
            painter->setFont(themeFont(font));
            painter->setPen(themeColour(colour));
            painter->drawText(line, Qt::AlignVCenter,
                              painter->fontMetrics().elidedText(text, Qt::ElideMiddle, line.width()));
            return painter->fontMetrics().horizontalAdvance(text);
        };
        write(row.state, Font::SmallStrong, row.colour);
        line.setLeft(line.left() + stateWidth());
        const QRect rest(line.bottomLeft() + QPoint(0, lineGap + 1),
                         QPoint(line.right(), option.rect.bottom()));
        line.setLeft(
            line.left() +
            write(findingTitle(row.check), Font::Strong, row.isQuiet ? Colour::Muted : Colour::Text) + 9);
        line.setLeft(line.left() + write(row.keys, Font::Body, Colour::Muted) + 9);
        if (row.check != everyCheck && line.width() > 0) {
            write(row.check, Font::Small, Colour::Muted);
        }
        painter->setPen(themeColour(row.isQuiet ? Colour::Muted : Colour::Text));
        painter->drawText(rest, Qt::TextWordWrap, row.sentence);
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& index) const override
    {
        // Always reserve room for the scroll bar, so that row heights do not change when it appears.
        const int width = m_list->maximumViewportSize().width() -
                          m_list->verticalScrollBar()->sizeHint().width() - (2 * margin) - stateWidth();
        const QRect sentence =
            QFontMetrics(themeFont(Font::Body))
                .boundingRect(0, 0, width, 0, Qt::TextWordWrap, m_list->rows().value(index.row()).sentence);
        return {0, QFontMetrics(themeFont(Font::Strong)).height() + lineGap + sentence.height() +
                       (2 * padding) + 1};
    }

private:
    FindingList* m_list;
};

} // namespace

FindingList::FindingList()
{
    setNames(this, "findings", tr("Findings"));
    setProperty("surface", "card");
    setStyleSheet("padding: 3px 0;");
    setItemDelegate(new RowDelegate(this));
    setWordWrap(true);
    setResizeMode(QListView::Adjust);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(this, &QListWidget::itemSelectionChanged, this, [this] {
        if (!m_isPresenting && !selectedItems().isEmpty()) {
            emit rowPicked(m_rows.value(row(selectedItems().first())).id);
        }
    });
}

void FindingList::present(const QList<FindingRow>& rows, const QString& emptyText)
{
    const QScopedValueRollback presenting(m_isPresenting, true);
    m_rows = rows;
    m_emptyText = emptyText;
    while (count() > rows.size()) {
        delete item(count() - 1);
    }
    for (int index = 0; index < rows.size(); ++index) {
        if (index == count()) {
            addItem(QString());
        }
        // For screen readers.
        const FindingRow& entry = rows[index];
        item(index)->setText(
            QStringList{entry.state, findingLabel(entry.check), entry.keys, entry.sentence}.join(u' '));
    }
    doItemsLayout();
    viewport()->update();
}

void FindingList::select(const QByteArray& id)
{
    const QScopedValueRollback presenting(m_isPresenting, true);
    const auto found = std::ranges::find(m_rows, id, &FindingRow::id);
    if (found == m_rows.end()) {
        clearSelection();
    } else {
        setCurrentRow(static_cast<int>(found - m_rows.begin()), QItemSelectionModel::ClearAndSelect);
    }
}

void FindingList::paintEvent(QPaintEvent* event)
{
    QListWidget::paintEvent(event);
    if (m_rows.isEmpty()) {
        QPainter painter(viewport());
        painter.setPen(themeColour(Colour::Muted));
        painter.drawText(viewport()->rect(), Qt::AlignCenter, m_emptyText);
    }
}

} // namespace scoreline::views
