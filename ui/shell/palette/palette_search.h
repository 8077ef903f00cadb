#pragma once

#include "ui/shell/palette/palette_entries.h"

namespace scoreline::inline keys {
class KeyCatalog;
} // namespace scoreline::inline keys

namespace scoreline::shell {

/// With no view named, the key chooses its own.
using KeyOpener = std::function<void(const QByteArray& key, const QString& viewName)>;

/// All that the palette can offer.
struct PaletteStock {
    QList<PaletteEntry> commands;
    /// Null while there is no session.
    const KeyCatalog* catalog = nullptr;
    KeyOpener open;
};

/// The commands and keys that hold every typed word, with the closest first. A last word may name a view for
/// the keys, and the text itself is offered as a key's name.
QList<PaletteEntry> searchPalette(const PaletteStock& stock, const QString& typed);

} // namespace scoreline::shell
