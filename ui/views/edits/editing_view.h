#pragma once

#include "models/keys/session/acl_actions.h"
#include "ui/views/edits/change_previewer.h"

class QMenu;

namespace scoreline::views {

/// A view that can change its key: single edits, previewed bulk changes, files, and Undo.
class EditingView : public KeyView {
    Q_OBJECT

public:
    explicit EditingView(ViewContext& context);

    [[nodiscard]] std::function<void()> lastUndo() override;

    /// Both ask for the file.
    void importFile();
    void exportFile(ScoreRange range);

protected:
    /// What the menu's entries act on.
    struct Selection {
        std::optional<Member> member;
        std::optional<ScoreRange> range;
        /// Several selected rows, used instead of `member`.
        QList<QByteArray> names;
    };

    void fillEditMenu(QMenu& menu, const Selection& selection);
    /// nullopt adds a member.
    void editMember(const std::optional<Member>& seen);
    void rescore(const Member& seen, double score);
    /// One member is removed at once, with Undo in the notice. A range or a list of names is previewed.
    void remove(const Selection& selection);
    /// Called after a member is added, rescored or renamed.
    virtual void memberEdited(const QByteArray& name) = 0;
    virtual void bulkChangeEnded() = 0;

private:
    using Planner = std::function<Task<ChangePlan>()>;

    void editExpiry();
    /// Carries a plan out without a preview. Problems show in `place`.
    void applyNow(const Planner& plan, Banner& place, const std::function<void()>& onDone,
                  Force force = Force::No);
    void readJournal();
    /// False, with a notice, if the ACL is known to deny it.
    bool isPermitted(AclAction aclAction);

    ChangePreviewer m_changes;
    QList<RecordedChange> m_recent;
    TaskSlot m_reading;
    TaskSlot m_readingFile;
    TaskSlot m_applying;
};

} // namespace scoreline::views
