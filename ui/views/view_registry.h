#pragma once

#include "ui/kit/view/key_view.h"

namespace scoreline::views {

/// In the order of the tabs.
QList<ViewKind> viewKinds();

/// The view to turn to for a key that has just been opened, or nothing to stay with `shown`. A view that
/// suits every key is left only if the user did not choose it.
std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen);

} // namespace scoreline::views
