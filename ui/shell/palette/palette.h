#pragma once

#include "ui/shell/palette/palette_search.h"

#include <QPointer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;

namespace scoreline::shell {

/// Opens a key or runs a command by name. It overlays its parent, and deletes itself when it closes.
class Palette : public QWidget {
    Q_OBJECT

public:
    Palette(QWidget* parent, PaletteSources sources);

    /// Closes it without running anything.
    void dismiss();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showMatches();
    void place();
    bool handleKey(const QKeyEvent& key);
    void run(int row);

    PaletteSources m_sources;
    QList<PaletteEntry> m_matches;
    QPointer<QWidget> m_formerFocus;
    QWidget* m_card;
    QLineEdit* m_input;
    QListWidget* m_list;
    QLabel* m_note;
};

} // namespace scoreline::shell
