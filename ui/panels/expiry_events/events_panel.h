#pragma once

#include "models/keys/catalog/open_key.h"
#include "models/keys/expiry_events/expiry_feed.h"
#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::panels {

/// The Expiry events tab. It subscribes when it is first shown, and then listens until it is told to stop.
class EventsPanel : public QWidget {
    Q_OBJECT

public:
    /// On the practice server it can write a short-lived key, to try the feed.
    EventsPanel(Session& session, const OpenKey& key, bool offersDemo);

    /// They have no parent until the shell places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    [[nodiscard]] QSize sizeHint() const override;
    void setListening(bool listens);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void showSoon();
    void showFeed();
    void showAnswer();
    void showRows();
    void enable();
    void tryIt();
    [[nodiscard]] QString deadlineText() const;

    Session& m_session;
    ExpiryFeed m_feed;
    Banner* m_answer;
    QLabel* m_note;
    RowTable* m_table;
    QWidget* m_controls;
    QPushButton* m_listen;
    QPushButton* m_try;
    /// Why the last thing that the user asked for failed.
    std::optional<Error> m_actionProblem;
    bool m_wasOpened = false;
    qint64 m_entriesShown = 0;
    QTimer m_update;
    TaskSlot m_acting;
};

} // namespace scoreline::panels
