#include "ui/panels/keys/key_panel.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/charts/sparkline.h"
#include "ui/kit/widgets/controls.h"
#include "ui/panels/keys/key_tree_model.h"
#include "ui/panels/keys/row_highlight.h"
#include "ui/panels/keys/sparklines.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace scoreline::panels {

using namespace history;

namespace {

constexpr int rowHeight = 28;
constexpr int indentPerLevel = 13;
constexpr int narrowestSparkline = 20;
constexpr int widestSparkline = 44;
/// A sparkline may shorten a name, but not to less than this.
constexpr int minNameWidth = 72;
/// A folder with more rows than this starts closed.
constexpr int maxRowsOpened = 40;

/// Draws the indentation and the arrows too, so that a row's highlight is one shape.
class KeyDelegate : public QStyledItemDelegate {
public:
    explicit KeyDelegate(QTreeView* tree, const Sparklines* sparklines = nullptr)
        : QStyledItemDelegate(tree), m_tree(tree), m_sparklines(sparklines)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const bool isFolder = index.data(KeyTreeModel::IsFolderRole).toBool();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->fillRect(option.rect, themeColour(Colour::Window));
        paintRowHighlight(*painter, option);
        QRect free = option.rect.adjusted(4, 0, -7, 0);
        for (QModelIndex above = index.parent(); above.isValid(); above = above.parent()) {
            free.setLeft(free.left() + indentPerLevel);
        }
        const QString arrow = m_tree->isExpanded(index) ? "chevron-down" : "chevron-right";
        painter->drawPixmap(free.left(), free.top() + (rowHeight - 16) / 2,
                            iconPixmap(isFolder ? arrow : index.data(KeyTreeModel::IconNameRole).toString(),
                                       selected ? Colour::Accent : Colour::Muted));
        painter->setFont(themeFont(Font::Body));
        QString count = index.data(KeyTreeModel::CountTextRole).toString();
        // In a narrow panel, a folder's name matters more than its size.
        if (isFolder &&
            painter->fontMetrics().horizontalAdvance(index.data().toString() + count) + 30 > free.width()) {
            count.clear();
        }
        painter->setPen(themeColour(Colour::Muted));
        painter->drawText(free, Qt::AlignRight | Qt::AlignVCenter, count);
        free.adjust(22, 0, -painter->fontMetrics().horizontalAdvance(count) - 8, 0);
        painter->setFont(themeFont(selected ? Font::Strong : Font::Body));
        if (m_sparklines != nullptr && !isFolder) {
            painter->setPen(QPen(themeColour(selected ? Colour::Accent : Colour::Muted), 1.2));
            free.setRight(free.right() - addSparkline(*painter, free, index));
        }
        painter->setPen(themeColour(Colour::Text));
        painter->drawText(
            free, Qt::AlignVCenter,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, free.width()));
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, rowHeight};
    }

private:
    /// Draws at the right end of `free`. Returns the width used.
    int addSparkline(QPainter& painter, const QRect& free, const QModelIndex& index) const
    {
        const QList<Stretch> line = m_sparklines->of(index.data(KeyTreeModel::PathRole).toByteArray());
        const int name = painter.fontMetrics().horizontalAdvance(index.data().toString());
        const int width = std::clamp(free.width() - name - 8, narrowestSparkline, widestSparkline);
        if (line.isEmpty() || free.width() - width - 6 < std::min(name, minNameWidth)) {
            return 0;
        }
        paintSparkline(painter, {free.right() - width, free.top() + 9, width, rowHeight - 17}, line);
        return width + 6;
    }

    QTreeView* m_tree;
    const Sparklines* m_sparklines;
};

/// QTreeView releases the open folders that no longer exist only when it is told of removed rows.
/// KeyTreeModel removes them in a layout change, so the view is told of an empty range then.
class KeyTreeView : public QTreeView {
public:
    explicit KeyTreeView(KeyTreeModel* model)
    {
        QTreeView::setModel(model);
        connect(model, &KeyTreeModel::layoutChanged, this, [this] { rowsRemoved({}, 0, -1); });
    }
};

QByteArray pathAt(const QModelIndex& index)
{
    return index.data(KeyTreeModel::PathRole).toByteArray();
}

bool isKey(const QModelIndex& index)
{
    return index.isValid() && !index.data(KeyTreeModel::IsFolderRole).toBool();
}

} // namespace

KeyPanel::KeyPanel(KeyCatalog& catalog, const PatternStore& patterns)
    : m_catalog(catalog), m_model(new KeyTreeModel(catalog, patterns, this)),
      m_filter(lineEdit("keyFilter", tr("Filter or key name"), tr("Filter, or type a key name"))),
      m_tree(new KeyTreeView(m_model)), m_note(statusLabel("keyNote", "muted"))
{
    m_filter->setToolTip(tr("Part of a name, or a glob. Enter opens the key with this name. (Ctrl+Shift+F)"));
    m_filter->installEventFilter(this);
    m_note->setContentsMargins(6, 0, 6, 0);
    setNames(m_tree, "keyTree", tr("Sorted sets"));
    m_tree->setItemDelegate(new KeyDelegate(m_tree));
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(0);
    m_tree->setUniformRowHeights(true);
    m_tree->setExpandsOnDoubleClick(false);
    m_tree->viewport()->setAttribute(Qt::WA_Hover);
    m_tree->viewport()->installEventFilter(this);
    setLayout(column({m_filter, m_note, {m_tree, 1}}, 8, {8, 10, 8, 6}));

    connect(m_filter, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_isFilling = true;
        m_model->setFilter(unescapeBytes(text.toUtf8()));
        if (m_subjects != nullptr) {
            m_subjects->setFilter(text);
        }
    });
    connect(m_filter, &QLineEdit::returnPressed, this, &KeyPanel::openTypedKey);
    connect(m_model, &QAbstractItemModel::layoutChanged, this, &KeyPanel::treeChanged);
    connect(&catalog, &KeyCatalog::countsChanged, m_tree->viewport(), qOverload<>(&QWidget::update));
    connect(m_tree->verticalScrollBar(), &QScrollBar::valueChanged, this, &KeyPanel::reportVisibleKeys);
    connect(m_tree, &QTreeView::clicked, this,
            [this](const QModelIndex& index) { m_tree->setExpanded(index, !m_tree->isExpanded(index)); });
    for (const auto toggled : {&QTreeView::expanded, &QTreeView::collapsed}) {
        connect(m_tree, toggled, this, [this](const QModelIndex& folder) {
            if (!m_isUpdating) {
                const bool isOpen = m_tree->isExpanded(folder);
                (isOpen ? m_openedByUser : m_closedByUser).insert(pathAt(folder));
                (isOpen ? m_closedByUser : m_openedByUser).remove(pathAt(folder));
            }
            reportVisibleKeys();
        });
    }
    connect(m_tree->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                const QModelIndex index = selected.indexes().value(0);
                if (!m_isUpdating && isKey(index) && pathAt(index) != m_open) {
                    emit keyChosen(pathAt(index));
                }
            });
    treeChanged();
}

void KeyPanel::showSparklinesFrom(KeyHistory& history)
{
    m_sparklines = new Sparklines(history.store(), history.clock(), this);
    m_tree->setItemDelegate(new KeyDelegate(m_tree, m_sparklines));
    connect(m_sparklines, &Sparklines::changed, m_tree->viewport(), qOverload<>(&QWidget::update));
    reportVisibleKeys();
}

void KeyPanel::showSubjects(SubjectList* subjects)
{
    m_subjects = subjects;
    m_unfold = button("allSortedSets", {}, "disclosure");
    auto* box = qobject_cast<QBoxLayout*>(layout());
    box->insertWidget(1, subjects, 1);
    box->insertWidget(2, m_unfold);
    box->addStretch();
    connect(subjects, &SubjectList::changed, this, &KeyPanel::foldTree);
    connect(m_unfold, &QPushButton::clicked, this, [this] {
        m_isTreeWanted = m_tree->isHidden();
        foldTree();
    });
    foldTree();
}

void KeyPanel::foldTree()
{
    const bool isShown = !m_filter->text().isEmpty() || m_isTreeWanted.value_or(m_subjects->needsKeyTree());
    m_unfold->setText(isShown ? tr("All sorted sets ▾") : tr("All sorted sets ▸"));
    if (m_tree->isHidden() == isShown) {
        m_tree->setVisible(isShown);
        reportVisibleKeys();
    }
}

void KeyPanel::markOpen(const QByteArray& key)
{
    m_open = key;
    m_mustRevealOpen = true;
    treeChanged();
}

void KeyPanel::focusFilter()
{
    m_filter->setFocus();
    m_filter->selectAll();
}

bool KeyPanel::isSettled() const
{
    return !m_catalog.isScanning() && !m_catalog.isCounting() && !m_model->isBuilding() &&
           (m_sparklines == nullptr || !m_sparklines->isLoading());
}

bool KeyPanel::eventFilter(QObject* watched, QEvent* event)
{
    const auto* key =
        event->type() == QEvent::KeyPress && watched == m_filter ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (key != nullptr && key->key() == Qt::Key_Down) {
        const bool startsInSubjects =
            m_subjects != nullptr && (m_tree->isHidden() || m_filter->text().isEmpty());
        (startsInSubjects ? static_cast<QWidget*>(m_subjects) : m_tree)->setFocus();
    } else if (key != nullptr && key->key() == Qt::Key_Escape) {
        m_filter->clear();
    } else if (event->type() == QEvent::Resize) {
        reportVisibleKeys();
    }
    return false;
}

void KeyPanel::treeChanged()
{
    {
        const QScopedValueRollback updating(m_isUpdating, true);
        arrangeFolders({});
        m_isFilling = m_catalog.isLoading() || m_model->isBuilding();
        const QModelIndex open = m_open ? m_model->indexOfKey(*m_open) : QModelIndex();
        // A rescan must not move the current row while the user is navigating the tree.
        if (!m_tree->selectionModel()->isSelected(open) && (m_mustRevealOpen || !m_tree->hasFocus())) {
            m_tree->setAutoScroll(false);
            m_tree->setCurrentIndex(open);
            m_tree->setAutoScroll(true);
        }
        if (!m_model->isBuilding() && std::exchange(m_mustRevealOpen, false)) {
            m_tree->scrollTo(open);
        }
    }
    QString note;
    if (const std::optional<Error>& problem = m_catalog.problem(); problem && problem->isDenied()) {
        note = tr("Keys cannot be listed. %1 Type a key's name and press Enter to open it.")
                   .arg(problem->message());
    } else if (problem) {
        note = (m_catalog.entries().isEmpty() ? tr("No key could be listed. %1")
                                              : tr("This list may be partial. %1"))
                   .arg(problem->cause);
    } else if (m_model->rowCount({}) == 0 && !m_filter->text().isEmpty()) {
        note = tr("No listed key matches. Press Enter to open it by name.");
    } else if (m_catalog.isLoading()) {
        note = tr("Scanning…");
    } else if (m_catalog.isFull()) {
        note = tr("Only the first %1 keys are listed. Narrow the scope, or open a key by name.")
                   .arg(countText(KeyCatalog::maxKeys));
    }
    m_note->setText(note);
    m_note->setVisible(!note.isEmpty());
    reportVisibleKeys();
}

void KeyPanel::arrangeFolders(const QModelIndex& parent)
{
    const int rows = m_model->rowCount(parent);
    for (int row = 0; row < rows && rows <= maxRowsOpened; ++row) {
        const QModelIndex child = m_model->index(row, 0, parent);
        const int below = m_model->rowCount(child);
        const bool mayOpen = !m_closedByUser.contains(pathAt(child));
        if (below > 0 &&
            (m_filter->text().isEmpty() ? mayOpen && below <= maxRowsOpened : mayOpen || m_isFilling)) {
            m_tree->expand(child);
            arrangeFolders(child);
        } else if (below > 0 && m_isFilling && !m_openedByUser.contains(pathAt(child)) &&
                   !m_open.value_or(QByteArray()).startsWith(pathAt(child))) {
            // A large folder of limiter keys would push every other key out of view.
            m_tree->collapse(child);
        }
    }
}

void KeyPanel::reportVisibleKeys()
{
    QList<QByteArray> keys;
    QModelIndex index = m_tree->isHidden() ? QModelIndex() : m_tree->indexAt({1, 1});
    for (int y = 0; index.isValid() && y < m_tree->viewport()->height(); y += rowHeight) {
        if (isKey(index)) {
            keys.append(pathAt(index));
        }
        index = m_tree->indexBelow(index);
    }
    m_catalog.setVisibleKeys(keys);
    if (m_sparklines != nullptr) {
        m_sparklines->setVisibleKeys(keys);
    }
}

void KeyPanel::openTypedKey()
{
    const QByteArray typed = unescapeBytes(m_filter->text().toUtf8());
    const QList<QByteArray> matches = m_model->matchingKeys();
    if (typed.isEmpty()) {
        return;
    }
    if (const std::optional<QByteArray> id = m_subjects != nullptr && !matches.contains(typed)
                                                 ? m_subjects->idOfQueueNamed(typed)
                                                 : std::nullopt) {
        m_filter->clear();
        emit m_subjects->subjectChosen(*id);
        return;
    }
    // A word opens the only key that matches it, or that ends in it. Text with a colon is a full key name.
    QList<QByteArray> meant = typed.contains(':') || matches.contains(typed) ? QList<QByteArray>() : matches;
    if (meant.size() > 1) {
        meant.removeIf([&](const QByteArray& key) { return !key.endsWith(':' + typed); });
    }
    const QByteArray key = meant.size() == 1 ? meant.first() : typed;
    m_filter->clear();
    emit keyChosen(key);
}

} // namespace scoreline::panels
