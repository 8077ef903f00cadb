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
    /// Shown muted beside the label, and searched too.
    QString hint;
    QString shortcut;
    std::function<void()> run;
    /// It may write or discard something without confirmation, so a few letters and Enter must not run it.
    bool runsImmediately = false;
};

enum class MenuEffect { ReadOnly, MayWrite };

/// The menu's enabled entries. An entry's status tip becomes its hint.
QList<PaletteEntry> entriesOf(QMenu& menu, MenuEffect effect);
/// The visible, enabled buttons within `place`, and the entries of their menus.
QList<PaletteEntry> entriesOfButtons(const QWidget& place, const QString& hint);

} // namespace scoreline::shell
