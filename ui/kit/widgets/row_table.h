#pragma once

#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/row_selection.h"

#include <QFrame>

#include <optional>

class QLabel;
class QScrollBar;
class QAbstractItemDelegate;
class QTreeView;

namespace scoreline::inline kit {

struct TableColumn {
    QString title;
    /// In pixels; 0 takes a share of the rest.
    int width = 0;
    bool alignRight = false;
};

struct TableCell {
    QString text;
    Colour colour = Colour::Text;
    Font font = Font::Body;
    /// Its first occurrence is marked, in any letter case.
    QString highlight;
    /// A square before the text, which ties the row to a picture.
    std::optional<Colour> swatch;
};

struct TableRow {
    QByteArray id;
    QList<TableCell> cells;
};

class RowModel;

/// A table that stores only the visible rows, so that the total does not matter. It has its own scroll bar,
/// requests a page when that moves, and keeps its selection by id.
class RowTable : public QFrame {
    Q_OBJECT

public:
    RowTable(const QString& name, const QString& accessibleName, const QList<TableColumn>& columns);

    /// The page that starts at firstRow(), out of `total` rows.
    void setPage(const QList<TableRow>& rows, qint64 total);
    void setColumnTitle(int column, const QString& title);
    void setColumnDelegate(int column, QAbstractItemDelegate* delegate);
    void setColumnShown(int column, bool shown);
    /// Makes it exactly as tall as this many rows.
    void setVisibleRowCount(int count);
    /// Shown when there are no rows.
    void setEmptyText(const QString& text);
    /// Lets the user select several rows: Ctrl+click, Shift+click, Shift+arrows, Ctrl+A. Esc clears them.
    void enableMultiSelection() { m_isMultiSelection = true; }
    /// Keeps a multi-row selection that already contains `id`.
    void select(const std::optional<QByteArray>& id);
    void clearSelection();
    void scrollToRow(qint64 rowNumber);

    [[nodiscard]] qint64 firstRow() const;
    [[nodiscard]] qint64 pageSize() const;
    [[nodiscard]] const QList<TableRow>& rows() const;
    /// In selection order. A row stays selected when it is out of view, or even deleted.
    [[nodiscard]] QList<QByteArray> selection() const { return m_selection.ids(); }
    [[nodiscard]] QSize sizeHint() const override;

signals:
    void pageWanted();
    /// Emitted only when the user selects a row.
    void rowPicked(const QByteArray& id);
    /// By a click, or by Enter.
    void rowActivated(const QByteArray& id);
    /// Before rowActivated().
    void cellClicked(const QByteArray& id, int column);
    void selectionChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handleKey(const QKeyEvent& key);
    bool moveByKey(const QKeyEvent& key);
    void activateCurrent();
    void showSelection();
    void pick(qsizetype index);

    RowModel* m_model;
    QTreeView* m_view;
    QScrollBar* m_scrollBar;
    QLabel* m_empty;
    RowSelection m_selection;
    QList<QByteArray> m_announced;
    bool m_isMultiSelection = false;
    /// The modifiers of the click or key press that selects the next row.
    Qt::KeyboardModifiers m_modifiers;
    /// The row to select when its page arrives.
    std::optional<qint64> m_awaitedRow;
    qint64 m_shownFirstRow = 0;
    qint64 m_total = 0;
};

} // namespace scoreline::inline kit
