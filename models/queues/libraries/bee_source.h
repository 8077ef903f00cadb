#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

class BeeSource : public LibrarySource {
public:
    /// `stem` is what the queue's keys start with: `bq:thumbnails:`.
    BeeSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    void askAboutQueue(Questions& questions) const override;
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) override;
    Task<RunNowPlan> planFor(Sighting sighting, Answers answers) override;
    Task<std::optional<qint64>> readFinished(Answers answers) override;

private:
    Task<bool> standsStill(QByteArray nextJob);

    QByteArray m_stem;
    /// The job that was next when the queue was last found to stand still.
    std::optional<QByteArray> m_untaken;
    std::optional<qint64> m_finishedSize;
    qint64 m_finishedGrowth = 0;
};

} // namespace scoreline::queues
