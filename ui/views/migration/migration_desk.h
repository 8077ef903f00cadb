#pragma once

#include "models/indexes/migration/migration_status.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/progress_row.h"

namespace scoreline::training {
class Shop;
} // namespace scoreline::training

namespace scoreline::views {

/// What the steps of the Migrate tab share: the two keys, how far they have come, and one place for long
/// work.
class MigrationDesk : public QObject {
    Q_OBJECT

public:
    MigrationDesk(const ViewContext& context, ProgressRow& progress);

    /// Drops what is known, and any read that is under way. A write goes on.
    void clear();
    void setOldKey(const KeyFacts& facts) { m_oldKey = facts; }
    void setStatus(const indexes::MigrationStatus& status);
    /// For a new key that has no scores yet.
    void chooseUnit(Unit unit);

    [[nodiscard]] Session& session() const { return m_context.session; }
    [[nodiscard]] indexes::MigrationStore& store() { return m_store; }
    [[nodiscard]] UndoJournal& journal() const { return m_context.journal; }
    /// Null unless the old key is the practice shop's order index.
    [[nodiscard]] training::Shop* shop() const;
    [[nodiscard]] const KeyFacts& oldKey() const { return m_oldKey; }
    [[nodiscard]] bool isReady() const { return m_isReady; }
    [[nodiscard]] const indexes::MigrationStatus& status() const { return m_status; }
    [[nodiscard]] const KeyFacts& newKey() const { return m_status.newKey; }
    [[nodiscard]] Unit chosenUnit() const { return m_unit.value_or(m_oldKey.codec.unit()); }

    [[nodiscard]] bool isReading() const { return m_reading.isBusy(); }
    [[nodiscard]] bool isBusy() const { return m_reading.isBusy() || m_writing.isBusy(); }
    /// The write that is under way. Empty if none.
    [[nodiscard]] QString writeInHand() const { return m_writing.isBusy() ? m_writeName : QString(); }

    /// `start` takes a Steering and makes a Task<T>. `onDone` takes the T; an error is reported.
    template <typename Start, typename OnDone>
    void read(Start start, OnDone onDone)
    {
        run(m_reading, start, onDone);
    }

    template <typename Start, typename OnDone>
    void write(const QString& name, Start start, OnDone onDone)
    {
        m_writeName = name;
        run(m_writing, start, onDone);
    }

    /// False, with the way on reported, if the connection is read-only.
    bool mayWrite();
    /// Changes this migration in the progress file.
    void keep(Task<Done> update);

signals:
    void changed();
    void workStarted();
    /// The keys or the progress may be different now.
    void outdated();
    void reported(scoreline::Tone tone, const QString& headline, const QString& detail,
                  const scoreline::Action& action = {});
    void failed(const scoreline::Error& error);

private:
    template <typename Start, typename OnDone>
    void run(TaskSlot& slot, Start start, OnDone onDone)
    {
        emit workStarted();
        slot.start(start(m_progress.begin()), [this, onDone](const auto& result) {
            m_progress.end();
            if (result) {
                onDone(*result);
            } else {
                emit failed(result.error());
            }
            emit outdated();
            emit changed();
        });
        emit changed();
    }

    ViewContext m_context;
    ProgressRow& m_progress;
    indexes::MigrationStore m_store;
    KeyFacts m_oldKey;
    indexes::MigrationStatus m_status;
    bool m_isReady = false;
    std::optional<Unit> m_unit;
    QString m_writeName;
    TaskSlot m_reading;
    TaskSlot m_writing;
    TaskSlot m_keeping;
};

} // namespace scoreline::views
