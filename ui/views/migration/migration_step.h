#pragma once

#include "ui/kit/widgets/list_table.h"
#include "ui/views/migration/migration_controller.h"

namespace scoreline::views {

struct StepMessage {
    Tone tone = Tone::Neutral;
    QString headline;
    QString detail;
};

/// One step of the Migrate tab: its controls and table, and its text for the banner and the inspector.
class MigrationStep : public QWidget {
public:
    MigrationStep(MigrationController& controller, QString title);

    [[nodiscard]] const QString& title() const { return m_title; }
    /// When the step was done, if it is.
    [[nodiscard]] virtual std::optional<Instant> doneAt() const = 0;
    /// A short status for a step that is not done.
    [[nodiscard]] virtual QString pendingLabel() const;
    [[nodiscard]] virtual StepMessage message() const = 0;
    [[nodiscard]] virtual Details details() const = 0;
    /// The arguments after `scoreline-cli`.
    [[nodiscard]] virtual QStringList commandArguments() const = 0;
    [[nodiscard]] virtual bool isSettled() const { return true; }

    /// Called when the controller has a different pair of keys.
    virtual void restart() = 0;
    /// Called when something else has written.
    virtual void forgetReads() {}
    /// Updates the controls from the controller's state.
    virtual void showState() = 0;

protected:
    [[nodiscard]] MigrationController& controller() const { return m_controller; }
    [[nodiscard]] const indexes::MigrationStatus& status() const { return m_controller.status(); }
    [[nodiscard]] QVBoxLayout& content() const { return *m_content; }
    /// The old key and the new key, as command-line arguments.
    [[nodiscard]] QStringList bothKeys() const;
    /// The message for a step that needs a filled new key, while there is none.
    [[nodiscard]] std::optional<StepMessage> blockingMessage() const;

private:
    MigrationController& m_controller;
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
