#pragma once

#include <QList>
#include <QString>

namespace scoreline::shell {

/// How the user has shared out the window.
struct Arrangement {
    /// In pixels; 0 leaves it to the window's width.
    int keysWidth = 0;
    int inspectorWidth = 0;
    bool showsKeys = true;
    bool showsInspector = true;
    int bottomPage = 0;
    /// By page; 0 is the height that the page asks for.
    QList<int> bottomHeights;
};

/// What the next start takes up again.
struct WindowState {
    QByteArray geometry;
    Arrangement arrangement;
    /// Whose key and view these are: a profile's id, or "practice". Empty for an address that is not saved.
    QString connection;
    QByteArray key;
    QString view;
};

} // namespace scoreline::shell
