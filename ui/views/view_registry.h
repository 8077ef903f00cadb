#pragma once

#include "ui/kit/view/view.h"

namespace scoreline::views {

/// In the order of the tabs.
QList<ViewKind> viewKinds();

/// False if the key is not a sorted set, and the view does not know its kind.
bool canShow(const ViewKind& view, const KeyFacts& facts);
/// For each of viewKinds(), whether it gets a tab for this key. A key whose role is not known gets them all.
QList<bool> viewsSuitedTo(const QList<ViewKind>& views, Session& session, const KeyFacts& facts);

/// The view to switch to for a newly opened key, or nullopt to stay on `shown`. A view that suits every key
/// is replaced only if the user did not choose it.
std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen);

} // namespace scoreline::views
