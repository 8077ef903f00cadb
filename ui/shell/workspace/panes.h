#pragma once

#include "ui/shell/workspace/window_state.h"

#include <QSplitter>

namespace scoreline::shell {

class BottomPanel;

/// The key list, the centre and the inspector side by side, above the bottom panel.
class Panes : public QSplitter {
    Q_OBJECT

public:
    enum class Side { Keys, Inspector };

    Panes();

    void arrange(const PaneLayout& arrangement);
    void toggle(Side side);
    /// Hides the key list or the inspector to make room for a panel. The user's own setting is kept.
    void showSides(bool keys, bool inspector);

    [[nodiscard]] const PaneLayout& arrangement() const { return m_arrangement; }
    [[nodiscard]] bool shows(Side side) const;
    [[nodiscard]] BottomPanel& bottom() const { return *m_bottom; }

protected:
    void fill(QWidget* keys, QWidget* centre, QWidget* inspector, BottomPanel* bottom);
    /// False for a view that uses the inspector's room itself.
    void setHasInspector(bool has);
    /// Has no effect once the user has chosen a width.
    void setInspectorWide(bool isWide);

    void resizeEvent(QResizeEvent* event) override;

private:
    void placeColumns();
    void placeBottom();

    PaneLayout m_arrangement;
    bool m_hasRoomForKeys = true;
    bool m_hasRoomForInspector = true;
    bool m_isInspectorWide = false;
    bool m_hasInspector = true;
    QSplitter* m_columns;
    BottomPanel* m_bottom = nullptr;
};

} // namespace scoreline::shell
