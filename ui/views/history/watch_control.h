#pragma once

#include "models/history/key_history.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

/// Changes the watch list for a view, and reports errors in the view's notice.
class WatchControl : public QObject {
    Q_OBJECT

public:
    WatchControl(history::KeyHistory& history, Banner& notice);

    void setWatched(const history::Watch& watch, bool watched);
    /// A button that says whether the open key is watched, with a menu that changes it.
    [[nodiscard]] QWidget* makeChip();

private:
    void fillMenu(QMenu& menu);
    void askForGlob(const QByteArray& suggestion);

    history::KeyHistory& m_history;
    Banner& m_notice;
    TaskSlot m_changing;
};

} // namespace scoreline::views
