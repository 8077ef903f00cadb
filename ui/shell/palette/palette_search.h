#pragma once

#include "models/keys/catalog/key_catalog.h"
#include "ui/shell/palette/palette_entries.h"

namespace scoreline::shell {

/// With no view named, the key opens in the view for its role.
using KeyOpener = std::function<void(const QByteArray& key, const QString& viewName)>;

/// Everything that the palette searches.
struct PaletteSources {
    QList<PaletteEntry> commands;
    /// The libraries' queues, which need not have a sorted set.
    QList<PaletteEntry> queues;
    /// nullptr while there is no session.
    const KeyCatalog* catalog = nullptr;
    KeyOpener open;
    /// Empty while no queue is known.
    std::function<void(const QString& text)> searchJobs;
    /// Empty while no limiter is known.
    std::function<void(const QString& id)> findUser;
};

/// The commands and keys that contain every typed word, best match first. The last word may name a view for
/// the keys, and the text itself is offered as a key name, as a search of all jobs and as a user's id.
QList<PaletteEntry> searchPalette(const PaletteSources& sources, const QString& typed);

} // namespace scoreline::shell
