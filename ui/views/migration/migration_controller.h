#pragma once

#include "models/indexes/migration/migration_status.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/progress_row.h"

namespace scoreline::training {
class Shop;
} // namespace scoreline::training

namespace scoreline::views {

/// State shared by the Migrate tab's steps: the two keys and their progress. It also runs the steps' long
/// operations.
class MigrationController : public QObject {
    Q_OBJECT

public:
    MigrationController(const ViewContext& context, ProgressRow& progress);

    /// Clears the status and cancels any read in progress. A write continues.
    void clear();
    void setOldKey(const KeyFacts& facts) { m_oldKey = facts; }
    void setStatus(const indexes::MigrationStatus& status);
    /// For a new key that has no scores yet.
    void chooseUnit(Unit unit);

    [[nodiscard]] Session& session() const { return m_context.session; }
    [[nodiscard]] indexes::MigrationStore& store() { return m_store; }
    [[nodiscard]] UndoJournal& journal() const { return m_context.journal; }
    /// nullptr unless the old key is the practice shop's order index.
    [[nodiscard]] training::Shop* shop() const;
    [[nodiscard]] const KeyFacts& oldKey() const { return m_oldKey; }
    [[nodiscard]] bool isReady() const { return m_isReady; }
    [[nodiscard]] const indexes::MigrationStatus& status() const { return m_status; }
    [[nodiscard]] const KeyFacts& newKey() const { return m_status.newKey; }
    [[nodiscard]] Unit chosenUnit() const { return m_unit.value_or(m_oldKey.codec.unit()); }

    [[nodiscard]] bool isReading() const { return m_reading.isBusy(); }
    [[nodiscard]] bool isBusy() const { return m_reading.isBusy() || m_writing.isBusy(); }
    /// The name of the write in progress. Empty if there is none.
    [[nodiscard]] QString currentWriteName() const { return m_writing.isBusy() ? m_writeName : QString(); }

    /// `start` takes a `ProgressControl` and returns a Task<T>. `onDone` takes the T; an error is emitted as
    /// failed().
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

    /// If the connection is read-only, emits failed() and returns false.
    bool mayWrite();
    /// Runs an update of the progress file, and reports a failure.
    void saveProgress(Task<Done> update);

signals:
    void changed();
    void workStarted();
    /// The keys or the progress may have changed.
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
    TaskSlot m_savingProgress;
};

} // namespace scoreline::views
