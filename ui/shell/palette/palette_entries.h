#pragma once

#include <QList>
#include <QString>

#include <functional>

class QMenu;
class QWidget;

namespace scoreline::shell {

/// One row of the palette.
struct PaletteEntry {
    QString label;
    /// Stands muted beside the label, and is searched too.
    QString hint;
    QString shortcut;
    std::function<void()> run;
    /// It may write or lose something with no further question, so a few letters and Enter must not run it.
    bool actsAtOnce = false;
};

enum class Reach { OnlyLooks, MayChangeThings };

/// What the menu can do now. An entry's status tip becomes its hint.
QList<PaletteEntry> entriesOf(QMenu& menu, Reach reach);
/// What the buttons in sight within `place` can do now, with their menus.
QList<PaletteEntry> entriesOfButtons(const QWidget& place, const QString& hint);

} // namespace scoreline::shell
