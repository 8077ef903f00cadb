#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/edits/key_resets.h"
#include "ui/views/user_limits/block_lane.h"

namespace scoreline::views {

/// Every limiter that holds one user, and which of them block.
class UserLimitsView : public View {
    Q_OBJECT

public:
    explicit UserLimitsView(ViewContext& context);

    void readAgain() override;
    void search(const QString& text) override;

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    Task<limiters::UserLimits> readLimits();
    void take(const limiters::UserLimits& user);
    void frameBlocks();
    void showRows();
    void showDetails();
    [[nodiscard]] const limiters::UserLimit* limitWithId(const QByteArray& id) const;
    void unblock();

    limiters::UserLimits m_user;
    BlockLane m_lane;
    TimelineCanvas* m_canvas;
    QLineEdit* m_find;
    QPushButton* m_unblock;
    RowTable* m_table;
    KeyResets m_resets;
    Poller m_poller;
};

} // namespace scoreline::views
