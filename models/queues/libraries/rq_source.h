#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

class RqSource : public LibrarySource {
public:
    /// `prefix` is whatever stands before `rq:`.
    RqSource(Session& session, const QByteArray& prefix, const QByteArray& queue);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void askAboutQueue(Questions& questions) const override;
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) override;
    Task<RunNowPlan> planFor(Sighting sighting, Answers answers) override;
    [[nodiscard]] bool standsFor(const QByteArray& member, const QByteArray& id) const override;

private:
    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return m_prefix + "rq:" + ending; }
    Task<QList<Sighting>> nameExecutions(QList<Sighting> sightings);
    Task<Outlook> surveyWorkers(Answers answers);

    QByteArray m_prefix;
    QByteArray m_queue;
};

} // namespace scoreline::queues
