#pragma once

#include "ui/view/key_view.h"

namespace scoreline {

struct ViewKind {
    /// As --view takes it.
    QString name;
    QString title;
    /// The kind of key that the view is for. Nothing if it suits every key.
    std::optional<Role> role;
    std::function<KeyView*(const ViewContext&)> make;
    /// Neighbours with the same group share one tab of that name.
    QString group;
};

/// In the order of the tabs.
QList<ViewKind> viewKinds();

} // namespace scoreline
