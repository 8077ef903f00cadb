#pragma once

#include "ui/shell/palette/palette_search.h"

#include <QPointer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;

namespace scoreline::shell {

/// Opens a key or runs a command by name. It lies over its parent, and deletes itself when it closes.
class Palette : public QWidget {
    Q_OBJECT

public:
    Palette(QWidget* parent, PaletteStock stock);

    /// Closes it without running anything.
    void dismiss();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showMatches();
    void place();
    bool takeKey(const QKeyEvent& key);
    void run(int row);

    PaletteStock m_stock;
    QList<PaletteEntry> m_matches;
    QPointer<QWidget> m_formerFocus;
    QWidget* m_card;
    QLineEdit* m_input;
    QListWidget* m_list;
    QLabel* m_note;
};

} // namespace scoreline::shell
