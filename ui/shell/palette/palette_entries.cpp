#include "ui/shell/palette/palette_entries.h"

#include "ui/kit/widgets/chip.h"

#include <QMenu>
#include <QPointer>
#include <QRegularExpression>

namespace scoreline::shell {
namespace {

QString plainText(const QString& marked)
{
    static const QRegularExpression mnemonic("&(.)");
    return marked.section(u'\t', 0, 0).replace(mnemonic, "\\1");
}

/// A chip paints its own text.
QString labelOf(const QPushButton& control)
{
    return qobject_cast<const Chip*>(&control) != nullptr ? control.accessibleName()
                                                          : plainText(control.text());
}

void addEntriesOf(QMenu& menu, const QString& path, QList<PaletteEntry>& entries)
{
    // Most menus are built only when they open.
    emit menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        const QString label = plainText(action->text());
        if (label.isEmpty() || !action->isEnabled() || !action->isVisible()) {
            continue;
        }
        if (auto* inner = action->menu<QMenu*>()) {
            addEntriesOf(*inner, label, entries);
            continue;
        }
        entries.append({.label = label,
                        .hint = action->statusTip().isEmpty() ? path : action->statusTip(),
                        .shortcut = action->shortcut().isEmpty()
                                        ? action->text().section(u'\t', 1)
                                        : action->shortcut().toString(QKeySequence::NativeText),
                        .run = [alive = QPointer(action)] {
                            if (alive && alive->isEnabled()) {
                                alive->trigger();
                            }
                        }});
    }
    emit menu.aboutToHide();
}

/// A label that ends in an ellipsis opens a dialog first.
QList<PaletteEntry> withChangesMarked(QList<PaletteEntry> entries)
{
    for (PaletteEntry& entry : entries) {
        entry.runsImmediately = !entry.label.endsWith(u'…');
    }
    return entries;
}

} // namespace

QList<PaletteEntry> entriesOf(QMenu& menu, MenuEffect effect)
{
    QList<PaletteEntry> entries;
    addEntriesOf(menu, plainText(menu.title()), entries);
    return effect == MenuEffect::ReadOnly ? entries : withChangesMarked(entries);
}

QList<PaletteEntry> entriesOfButtons(const QWidget& place, const QString& hint)
{
    QList<PaletteEntry> entries;
    for (QPushButton* control : place.findChildren<QPushButton*>()) {
        if (!control->isVisible() || !control->isEnabled()) {
            continue;
        }
        const QString text = labelOf(*control);
        if (control->menu() != nullptr) {
            addEntriesOf(*control->menu(), text.isEmpty() ? control->accessibleName() : text, entries);
        } else if (!text.isEmpty()) {
            // A live view may have reused the button for another action by the time the entry is run.
            entries.append({.label = text, .hint = hint, .run = [alive = QPointer(control), text] {
                                if (alive && alive->isVisible() && labelOf(*alive) == text) {
                                    alive->click();
                                }
                            }});
        }
    }
    return withChangesMarked(entries);
}

} // namespace scoreline::shell
