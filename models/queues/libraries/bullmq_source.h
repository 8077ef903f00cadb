#pragma once

#include "models/queues/libraries/bull_source.h"

namespace scoreline::queues {

/// A paused Bull queue has BullMQ's `meta` too, and so may come here. It is then treated as Bull's.
class BullMqSource : public BullSource {
public:
    BullMqSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void askAboutQueue(Questions& questions) const override;
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<RunNowPlan> planFor(Sighting sighting, Answers answers) override;

private:
    static QList<LibraryLane> allLanesOf(const QByteArray& stem);
    void learnWhoseItIs(const Answers& answers);
    void surveyLimits(Outlook& outlook, const Answers& answers) const;

    bool m_isBull = false;
};

} // namespace scoreline::queues
