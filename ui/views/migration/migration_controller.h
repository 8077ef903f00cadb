#pragma once

#include "models/indexes/migration/migration_status.h"
#include "ui/kit/view/key_view.h"

namespace scoreline::views {

/// What the Migrate tab's steps share: the two keys, their progress, and the running operation.
class MigrationController : public QObject {
    Q_OBJECT

public:
    explicit MigrationController(KeyView& view) : m_view(view) {}

    /// Clears the status and cancels any read in progress. A write continues.
    void clear();
    void setOldKey(const KeyFacts& facts) { m_oldKey = facts; }
    void setStatus(const indexes::MigrationStatus& status);
    /// For a new key that has no scores yet.
    void chooseUnit(Unit unit);

    [[nodiscard]] KeyView& view() const { return m_view; }
    [[nodiscard]] Session& session() const { return m_view.session(); }
    [[nodiscard]] indexes::MigrationStore& store() const { return m_view.context().migrations; }
    [[nodiscard]] UndoJournal& journal() const { return m_view.context().journal; }
    /// nullptr unless the old key is the practice shop's order index.
    [[nodiscard]] training::Shop* shop() const;
    [[nodiscard]] const KeyFacts& oldKey() const { return m_oldKey; }
    [[nodiscard]] bool isReady() const { return m_isReady; }
    [[nodiscard]] const indexes::MigrationStatus& status() const { return m_status; }
    [[nodiscard]] const KeyFacts& newKey() const { return m_status.newKey; }
    [[nodiscard]] Unit chosenUnit() const { return m_unit.value_or(m_oldKey.codec.unit()); }

    [[nodiscard]] bool isWriting() const { return !m_view.runner().checkIdle(); }

    /// `start` takes a ProgressControl and returns a Task<T>. `onDone` takes the T. Errors are shown.
    template <typename Start, typename OnDone>
    void write(const QString& name, Start start, OnDone onDone)
    {
        m_view.runner().start(name, start, [this, onDone](const auto& result) {
            result ? onDone(*result) : showProblem(result.error());
            m_view.refresh();
            emit changed();
        });
    }

    template <typename Start, typename OnDone>
    void read(Start start, OnDone onDone)
    {
        m_view.notice().hide();
        write({}, start, onDone);
    }

    void report(Tone tone, const QString& headline, const QString& detail, const Action& action = {}) const;
    void showProblem(const Error& error) const { m_view.showWriteProblem(m_view.notice(), error); }
    /// Runs an update of the progress file, and reports a failure.
    void saveProgress(Task<Done> update);

signals:
    void changed();

private:
    KeyView& m_view;
    KeyFacts m_oldKey;
    indexes::MigrationStatus m_status;
    bool m_isReady = false;
    std::optional<Unit> m_unit;
    TaskSlot m_savingProgress;
};

} // namespace scoreline::views
