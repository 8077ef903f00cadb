#pragma once

#include "models/keys/timeline/density.h"
#include "ui/views/edits/editing_view.h"
#include "ui/views/timeline/member_details.h"

namespace scoreline::views {

class MemberList;
class MemberTimeline;

/// The Timeline tab: any sorted set as a timeline, a table of its members, and the selected member.
class TimelineView : public EditingView {
    Q_OBJECT

public:
    explicit TimelineView(ViewContext& context);

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void memberEdited(const QByteArray& name) override { goToMember(name); }
    void bulkChangeEnded() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Chosen {
        MemberReading member;
        /// The key's expiry, when no member is selected. nullopt if it has no TTL.
        Result<std::optional<Instant>> expiry;
    };

    Task<Chosen> readChosen();
    void showAnswer(const Density& density, std::optional<qint64> upToNow);
    void showChosen(const Result<Chosen>& chosen);
    void showMember(const MemberReading& reading);
    void showSelection();
    void showKey(const Result<std::optional<Instant>>& expiry);
    void pause(bool paused);
    [[nodiscard]] Selection selection() const;
    void choose(const std::optional<QByteArray>& member);
    /// Text that contains `*` or `?` starts a search.
    void goTo(const QString& place);
    void goToMember(const QByteArray& name);
    void showFound(const MemberRow& found);

    MemberTimeline* m_timeline;
    MemberList* m_list;
    QLineEdit* m_goToField;
    QPushButton* m_resume;
    std::optional<QByteArray> m_member;
    ContentForm m_form = ContentForm::Readable;
    bool m_showsMany = false;
    Poller m_chosen;
    TaskSlot m_jump;
};

} // namespace scoreline::views
