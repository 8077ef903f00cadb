#pragma once

#include "ui/kit/view/key_view.h"
#include "ui/views/job_list/job_actions.h"

namespace scoreline::views {

/// Base class of the tabs of one queue. It has the queue's source, and Add job and Pause for its header.
class QueueView : public KeyView {
    Q_OBJECT

public:
    explicit QueueView(ViewContext& context);

    [[nodiscard]] const std::shared_ptr<queues::JobSource>& source() const { return m_source; }
    [[nodiscard]] JobActions& actions() { return m_actions; }
    [[nodiscard]] std::function<void()> lastUndo() override;
    void readAgain() override;

protected:
    /// Called once source() is the new queue's.
    virtual void queueOpened() = 0;
    /// The same as Overview::changed(), while this view is visible.
    virtual void statusChanged() {}

    void keyOpened() final;
    void factsUpdated(const KeyFacts& before) override;

    [[nodiscard]] bool isThirdParty() const { return !m_source->libraryTitle().isEmpty(); }
    /// nullopt until it has been read, and if that failed.
    [[nodiscard]] std::optional<queues::QueueStatus> status() const;

private:
    void showTools();
    void setPausedTo(bool pauses, Force force);
    void findLastRemoval();

    std::shared_ptr<queues::JobSource> m_source;
    JobActions m_actions;
    QPushButton* m_add;
    QPushButton* m_pause;
    std::optional<qint64> m_lastRemoval;
    TaskSlot m_readingJournal;
};

} // namespace scoreline::views
