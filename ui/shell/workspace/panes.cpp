#include "ui/shell/workspace/panes.h"

#include "ui/shell/workspace/bottom_panel.h"

namespace scoreline::shell {
namespace {

constexpr int keysColumn = 0;
constexpr int inspectorColumn = 2;
constexpr int keysPercent = 18;
constexpr int inspectorPercent = 20;
constexpr int wideInspectorPercent = 28;

} // namespace

Panes::Panes() : QSplitter(Qt::Vertical), m_columns(new QSplitter)
{
    addWidget(m_columns);
    setStretchFactor(0, 1);
    for (QSplitter* splitter : {m_columns, static_cast<QSplitter*>(this)}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
}

void Panes::fill(QWidget* keys, QWidget* centre, QWidget* inspector, BottomPanel* bottom)
{
    keys->setMinimumWidth(205);
    inspector->setMinimumWidth(215);
    for (QWidget* column : {keys, centre, inspector}) {
        m_columns->addWidget(column);
    }
    m_bottom = bottom;
    addWidget(bottom);

    connect(m_columns, &QSplitter::splitterMoved, this, [this](int /*position*/, int handle) {
        if (handle == inspectorColumn) {
            m_arrangement.inspectorWidth = m_columns->sizes().at(inspectorColumn);
        } else {
            m_arrangement.keysWidth = m_columns->sizes().at(keysColumn);
        }
    });
    connect(this, &QSplitter::splitterMoved, this, [this] {
        QList<int>& heights = m_arrangement.bottomHeights;
        heights.resize(m_bottom->pageCount());
        heights[m_bottom->currentPage()] = sizes().last();
    });
    connect(bottom, &BottomPanel::pageChanged, this, [this] {
        m_arrangement.bottomPage = m_bottom->currentPage();
        m_arrangement.showsBottom = !m_bottom->isFolded();
        placeBottom();
    });
}

void Panes::arrange(const PaneLayout& arrangement)
{
    m_arrangement = arrangement;
    m_bottom->setCurrentPage(arrangement.bottomPage);
    m_bottom->setFolded(!arrangement.showsBottom);
    placeColumns();
    placeBottom();
}

void Panes::toggle(Side side)
{
    const bool wanted = !shows(side);
    (side == Side::Keys ? m_arrangement.showsKeys : m_arrangement.showsInspector) = wanted;
    (side == Side::Keys ? m_hasRoomForKeys : m_hasRoomForInspector) = true;
    placeColumns();
}

void Panes::showSides(bool keys, bool inspector)
{
    m_hasRoomForKeys = keys;
    m_hasRoomForInspector = inspector;
    placeColumns();
}

void Panes::setHasInspector(bool has)
{
    if (std::exchange(m_hasInspector, has) != has) {
        placeColumns();
    }
}

void Panes::setInspectorWide(bool isWide)
{
    if (std::exchange(m_isInspectorWide, isWide) != isWide) {
        placeColumns();
    }
}

bool Panes::shows(Side side) const
{
    return side == Side::Keys ? m_arrangement.showsKeys && m_hasRoomForKeys
                              : m_arrangement.showsInspector && m_hasRoomForInspector;
}

void Panes::resizeEvent(QResizeEvent* event)
{
    QSplitter::resizeEvent(event);
    placeColumns();
    placeBottom();
}

void Panes::placeColumns()
{
    const auto widthOf = [this](int column, Side side, int chosen, int percent) {
        QWidget* pane = m_columns->widget(column);
        const bool isShown = shows(side) && (side == Side::Keys || m_hasInspector);
        pane->setVisible(isShown);
        // A width saved in a larger window must not squeeze the view.
        const int wanted = chosen > 0 ? std::min(chosen, width() * 2 / 5) : width() * percent / 100;
        return isShown ? std::max(wanted, pane->minimumWidth()) : 0;
    };
    const int keys = widthOf(keysColumn, Side::Keys, m_arrangement.keysWidth, keysPercent);
    const int inspector = widthOf(inspectorColumn, Side::Inspector, m_arrangement.inspectorWidth,
                                  m_isInspectorWide ? wideInspectorPercent : inspectorPercent);
    const int handles = (keys > 0 ? handleWidth() : 0) + (inspector > 0 ? handleWidth() : 0);
    m_columns->setSizes({keys, std::max(width() - keys - inspector - handles, width() / 3), inspector});
}

void Panes::placeBottom()
{
    handle(1)->setEnabled(!m_bottom->isFolded());
    const int chosen = m_bottom->isFolded() ? 0 : m_arrangement.bottomHeights.value(m_bottom->currentPage());
    const int wanted = chosen > 0 ? std::min(chosen, height() * 2 / 3) : m_bottom->preferredHeight();
    setSizes({height() - handleWidth() - wanted, wanted});
}

} // namespace scoreline::shell
