#pragma once

#include <QList>
#include <QString>

namespace scoreline::shell {

/// The sizes and visibility of the panes, as the user set them.
struct PaneLayout {
    /// In pixels; 0 derives the width from the window's.
    int keysWidth = 0;
    int inspectorWidth = 0;
    bool showsKeys = true;
    bool showsInspector = true;
    /// Not saved, so the bottom panel starts folded.
    bool showsBottom = false;
    int bottomPage = 0;
    /// One for each page; 0 means the page's preferred height.
    QList<int> bottomHeights;
};

/// What the next start restores.
struct WindowState {
    QByteArray geometry;
    PaneLayout arrangement;
    /// The connection that `key` and `view` belong to: a profile id, or "practice". Empty if it is not saved.
    QString connection;
    QByteArray key;
    QString view;
};

} // namespace scoreline::shell
