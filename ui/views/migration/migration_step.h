#pragma once

#include "ui/views/migration/migration_desk.h"

namespace scoreline::views {

class ListTable;

struct StepAnswer {
    Tone tone = Tone::Calm;
    QString headline;
    QString detail;
};

/// One step of the Migrate tab: its own controls and table, and what the frame says about it.
class MigrationStep : public QWidget {
public:
    MigrationStep(MigrationDesk& desk, QString title);

    [[nodiscard]] const QString& title() const { return m_title; }
    /// When the step was done, if it is.
    [[nodiscard]] virtual std::optional<Instant> doneAt() const = 0;
    /// A word or two for a step that is not done.
    [[nodiscard]] virtual QString openState() const;
    [[nodiscard]] virtual StepAnswer answer() const = 0;
    [[nodiscard]] virtual Details details() const = 0;
    /// What follows `scoreline-cli`.
    [[nodiscard]] virtual QStringList commandWords() const = 0;
    [[nodiscard]] virtual bool isSettled() const { return true; }

    /// The desk has another pair of keys.
    virtual void restart() = 0;
    /// Brings the controls in line with the desk.
    virtual void showState() = 0;

protected:
    [[nodiscard]] MigrationDesk& desk() const { return m_desk; }
    [[nodiscard]] const indexes::MigrationStatus& status() const { return m_desk.status(); }
    [[nodiscard]] QVBoxLayout& content() const { return *m_content; }
    /// The old key and the new, as arguments.
    [[nodiscard]] QStringList bothKeys() const;
    /// The answer of a step that needs a filled new key, while there is none.
    [[nodiscard]] std::optional<StepAnswer> obstacle() const;

private:
    MigrationDesk& m_desk;
    QString m_title;
    QVBoxLayout* m_content;
};

/// A table for the members in which two keys differ.
ListTable* makePairTable(const QString& firstTitle, const QString& secondTitle);
void showPairs(ListTable& table, const std::optional<indexes::Comparison>& comparison,
               const QString& emptyText);
/// Adds the four counts.
void addCounts(Details& details, const indexes::Comparison& comparison, const QString& firstName,
               const QString& secondName);

} // namespace scoreline::views
