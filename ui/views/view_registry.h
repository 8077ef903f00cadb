#pragma once

#include "ui/kit/view/view.h"

namespace scoreline::views {

/// In the order of the tabs.
QList<ViewKind> viewKinds();

/// The view to switch to for a newly opened key, or nullopt to stay on `shown`. A view that suits every key
/// is replaced only if the user did not choose it.
std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen);

} // namespace scoreline::views
