#pragma once

#include <QObject>
#include <QSize>

class QMenu;

namespace scoreline::shell {

/// Scales all of the program's windows, as a screen of higher density would.
class Zoom : public QObject {
    Q_OBJECT

public:
    static Zoom& instance();

    /// Takes the nearest step at or below `percent` at which a window still fits the screen.
    void setPercent(int percent);
    /// Zoom in, Zoom out and Actual size. They save the choice.
    void addActions(QMenu& menu, bool withShortcuts);

    [[nodiscard]] int percent() const { return m_percent; }
    /// A window that is zoomed in may hold less, so that it need not grow.
    [[nodiscard]] QSize minimumWindowSize() const;

signals:
    void changed();

private:
    void choose(int percent);
    [[nodiscard]] QList<int> steps() const;

    int m_percent = 100;
};

} // namespace scoreline::shell
