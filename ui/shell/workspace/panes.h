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

    void arrange(const Arrangement& arrangement);
    void toggle(Side side);
    /// For a neighbour that needs the room of the key list or the inspector. The user's choice is kept.
    void showSides(bool keys, bool inspector);

    [[nodiscard]] const Arrangement& arrangement() const { return m_arrangement; }
    [[nodiscard]] bool shows(Side side) const;

protected:
    void fill(QWidget* keys, QWidget* centre, QWidget* inspector, BottomPanel* bottom);
    [[nodiscard]] BottomPanel& bottom() const { return *m_bottom; }
    void resizeEvent(QResizeEvent* event) override;

private:
    void placeColumns();
    void placeBottom();

    Arrangement m_arrangement;
    bool m_hasRoomForKeys = true;
    bool m_hasRoomForInspector = true;
    QSplitter* m_columns;
    BottomPanel* m_bottom = nullptr;
};

} // namespace scoreline::shell
