#pragma once

#include "models/jobs/job_lens.h"
#include "ui/view/key_view.h"

namespace scoreline {

class JobBoard;

/// The Jobs tab: enqueue, claim, complete and recover, and watch the job move between the lanes.
class JobsView : public KeyView {
    Q_OBJECT

public:
    explicit JobsView(const ViewContext& context);

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    struct Claim {
        QByteArray queue;
        QByteArray id;
        QByteArray token;
    };

    void enqueue();
    void claimNext();
    void complete(const Claim& claim);
    void recover();
    void choose(const QByteArray& queue, const std::optional<QByteArray>& id);
    /// This window's claim on the chosen job, or else its oldest claim on this queue.
    [[nodiscard]] std::optional<Claim> claimToComplete() const;
    Task<std::optional<Job>> readChosen();
    void showChosen(const Result<std::optional<Job>>& job);
    void showStatus(const QueueStatus& status);

    JobBoard* m_board;
    QPushButton* m_complete;
    QLineEdit* m_lease;
    QList<Claim> m_claims;
    std::optional<QByteArray> m_chosenId;
    bool m_chosenIsNew = false;
    Poller m_chosen;
};

} // namespace scoreline
