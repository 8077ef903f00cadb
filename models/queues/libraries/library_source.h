#pragma once

#include "models/queues/jobs/job_source.h"
#include "models/queues/libraries/sighting.h"

#include <QCache>

namespace scoreline::queues {

/// What every library's queue shares: counting and listing its lanes, and finding a job in them.
/// library_source.cpp has the first two, and library_lookup.cpp the last.
class LibrarySource : public JobSource {
public:
    LibrarySource(Session& session, QList<LibraryLane> lanes);

    Task<QueueStatus> readStatus() override;
    Task<JobPage> readJobs(qsizetype lane, PageRequest request) override;
    Task<Job> readJob(QByteArray id) override;
    Task<RunNowPlan> planRunNow(QByteArray id) override;

protected:
    enum class Depth { Row, Whole };

    /// Whose outlook is asked for.
    struct Concern {
        /// Nothing for the whole queue.
        std::optional<Sighting> job;
        /// Something has to move jobs on when they fall due.
        bool hasTimedJobs = false;
    };

    /// For a library whose shelves come and go.
    virtual Task<Done> findShelves();
    /// Adds the reads that survey() and planFor() need. They travel with the lanes' sizes.
    virtual void askAboutQueue(Questions& /*questions*/) const {}
    virtual Task<Outlook> survey(Answers answers, Concern concern) = 0;
    /// Fills in the jobs from their records. A whole job comes alone, and may be in no lane.
    virtual Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) = 0;
    /// For a job that describe() said can run now.
    virtual Task<RunNowPlan> planFor(Sighting sighting, Answers answers);
    virtual Task<std::optional<qint64>> readFinished(Answers answers);
    [[nodiscard]] virtual QByteArray idIn(const QByteArray& member) const { return member; }
    [[nodiscard]] virtual bool standsFor(const QByteArray& member, const QByteArray& id) const;

    [[nodiscard]] QByteArray idOf(const QByteArray& member) final;
    [[nodiscard]] QueueReader& reader() { return m_reader; }
    [[nodiscard]] LibraryLane& laneAt(qsizetype lane) { return m_layout[lane]; }
    [[nodiscard]] Result<qint64> sizeOf(qsizetype lane, const Answers& answers) const;
    [[nodiscard]] static qint64 sizeOf(const Shelf& shelf, const Answers& answers);
    /// By the running clock, which locks and heartbeats follow even while now is set by hand.
    [[nodiscard]] double realNow() const;
    [[nodiscard]] double shownNow() const { return now().value_or(realNow()); }
    /// Commands as redis-cli takes them.
    [[nodiscard]] static QStringList linesOf(const QList<Command>& commands);

private:
    struct Lookup {
        Sighting sighting;
        Answers answers;
        /// Why it may be in a lane all the same.
        std::optional<Error> doubt;
        /// A list of ids that is too long to look through.
        std::optional<qsizetype> longLane;
    };
    /// The last job that a search did not find.
    struct FruitlessSearch {
        QByteArray id;
        ShelfSearch outcome;
        /// "It has left Retry." Empty if it was never seen.
        QString departure;
    };

    [[nodiscard]] Questions queueQuestions() const;
    [[nodiscard]] Sighting sightingOf(qsizetype lane, const ShelfItem& item);
    [[nodiscard]] double timeIn(qsizetype lane, double score) const;
    void askAboutTimes(Questions& questions, qsizetype lane) const;
    void countLane(QueueStatus& status, Outlook& outlook, qsizetype lane, const Answers& answers) const;
    Task<std::optional<double>> readFirstDue(Answers answers);
    Task<QList<ShelfItem>> readListed(qsizetype lane, PageRequest request, JobPage& page);

    Task<Lookup> examine(QByteArray id);
    Task<Lookup> locate(QByteArray id);
    void pickOut(Lookup& lookup, const ShelfItem& wanted);
    Task<Lookup> search(Lookup lookup);
    Task<ShelfSearch> searchLanes(QByteArray id, Answers answers);
    /// Forgets the job's member, and says where it was.
    QString noteDeparture(const QByteArray& id);
    void place(Lookup& lookup, const ShelfItem& item);

    QList<LibraryLane> m_layout;
    QueueReader m_reader;
    /// The members last seen for the ids that are not their own members. The cost is in bytes.
    QCache<QByteArray, ShelfItem> m_members;
    FruitlessSearch m_fruitless;
};

} // namespace scoreline::queues
