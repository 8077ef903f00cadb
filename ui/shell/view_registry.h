#pragma once

#include "ui/view/key_view.h"

namespace scoreline {

struct ViewKind {
    [[nodiscard]] QString tabTitle() const { return group.isEmpty() ? title : group; }
    /// As --view takes it.
    QString name;
    QString title;
    /// What it answers. The palette finds the view by these words too.
    QString question;
    /// The kind of key that the view is for. Nothing if it suits every key.
    std::optional<Role> role;
    std::function<KeyView*(const ViewContext&)> make;
    /// Neighbours with the same group share one tab of that name.
    QString group;
};

/// In the order of the tabs.
QList<ViewKind> viewKinds();

/// The view to turn to for a key that has just been opened, or nothing to stay with `shown`. A view that
/// suits every key is left only if the user did not choose it.
std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen);

} // namespace scoreline
