#pragma once

#include "models/keys/record_lens.h"
#include "models/timeline/member_page.h"
#include "ui/timeline/density_lane.h"
#include "ui/view/key_view.h"

namespace scoreline {

class RowTable;
class TimelineCanvas;

/// The Timeline tab: any sorted set as a picture, a table of its members, and the chosen member.
class TimelineView : public KeyView {
    Q_OBJECT

public:
    explicit TimelineView(const ViewContext& context);

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Picture {
        Density density;
        std::optional<double> now;
        qint64 upToNow = 0;
    };

    struct Chosen {
        /// Nothing if the member has left the set.
        std::optional<MemberRow> row;
        std::optional<Record> record;
    };

    Task<Picture> readPicture();
    Task<Chosen> readChosen();
    void showPicture(const Result<Picture>& picture);
    void showAnswer(const Picture& picture);
    void showPage(const Result<MemberPage>& page);
    void showChosen(const Result<Chosen>& chosen);
    void showColumns();
    void choose(const std::optional<QByteArray>& member);
    void selectRange(std::optional<ScoreRange> range);
    void goTo(const QString& place);

    DensityLane m_lane;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QLineEdit* m_place;
    QPushButton* m_newestFirst;
    QPushButton* m_rangeNote;
    ScoreRange m_range;
    std::optional<QByteArray> m_member;
    Poller m_picture;
    Poller m_overview;
    Poller m_page;
    Poller m_chosen;
    TaskSlot m_jump;
};

} // namespace scoreline
