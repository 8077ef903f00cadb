#pragma once

#include "models/history/key_history.h"
#include "ui/widgets/details_panel.h"

namespace scoreline {

/// Changes the watch list for a view, and reports in its notice what goes wrong.
class WatchControl : public QObject {
    Q_OBJECT

public:
    WatchControl(KeyHistory& history, Banner& notice);

    void setWatched(const Watch& watch, bool watched);
    /// A button that says whether the open key is watched, with a menu that changes it.
    [[nodiscard]] QWidget* makeChip();

private:
    void fillMenu(QMenu& menu);
    void askForGlob(const QByteArray& suggestion);

    KeyHistory& m_history;
    Banner& m_notice;
    TaskSlot m_changing;
};

} // namespace scoreline
