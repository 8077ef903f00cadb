#pragma once

#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

/// A queue of Bull, and all that BullMQ has kept of it.
class BullSource : public LibrarySource {
public:
    /// `stem` is what the queue's keys start with: `bull:emails:`.
    BullSource(Session& session, const QByteArray& stem);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    BullSource(Session& session, QByteArray stem, QList<LibraryLane> lanes);

    /// Without the lanes that only BullMQ has.
    static QList<LibraryLane> lanesOf(const QByteArray& stem);

    void askAboutQueue(Questions& questions) const override;
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) override;
    Task<RunNowPlan> planFor(Sighting sighting, Answers answers) override;

    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return m_stem + ending; }
    [[nodiscard]] QString queueName() const;
    [[nodiscard]] static QString placeCaution();

private:
    void askAboutJob(Questions& questions, const Sighting& sighting, qsizetype index, Depth depth);
    void fillRow(Sighting& sighting, const Answers& answers, qsizetype index);
    void surveyWorkers(Outlook& outlook, const Answers& answers, bool isAnyLockHeld) const;

    QByteArray m_stem;
};

} // namespace scoreline::queues
