#pragma once

#include "models/queues/libraries/library_source.h"
#include "models/queues/libraries/sidekiq_processes.h"

namespace scoreline::queues {

/// All of one Sidekiq's queues, which share its sorted sets. A member is the whole job, and the id its `jid`.
class SidekiqSource : public LibrarySource {
public:
    SidekiqSource(Session& session, const QByteArray& prefix);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    Task<Done> findShelves() override;
    void askAboutQueue(Questions& questions) const override;
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) override;
    Task<RunNowPlan> planFor(Sighting sighting, Answers answers) override;
    Task<std::optional<qint64>> readFinished(Answers answers) override;
    [[nodiscard]] QByteArray idIn(const QByteArray& member) const override;

private:
    [[nodiscard]] Shelf shelfOf(const QByteArray& queue) const;

    QByteArray m_prefix;
    SidekiqProcesses m_running;
};

} // namespace scoreline::queues
