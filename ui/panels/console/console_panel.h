#pragma once

#include "models/keys/console/console.h"
#include "ui/kit/widgets/banner.h"

#include <QWidget>

namespace scoreline::panels {

class CommandInput;
class Transcript;

/// The Console page of the bottom panel.
class ConsolePanel : public QWidget {
    Q_OBJECT

public:
    ConsolePanel(Session& session, const KeyCatalog& catalog, ScopeGuard guard);
    Q_DISABLE_COPY_MOVE(ConsolePanel)
    ~ConsolePanel() override;

    /// They have no parent until the bottom panel places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    /// Focuses the input, and puts the line there unless it is empty.
    void prepare(const QString& line);
    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// Emitted once per burst of writes.
    void wrote();

private:
    void submit();
    void showState();

    Console m_console;
    Transcript* m_transcript;
    Banner* m_question;
    Banner* m_problem;
    QLabel* m_choices;
    QLabel* m_prompt;
    CommandInput* m_input;
    QLabel* m_activity;
    QPushButton* m_confirm;
    QPushButton* m_decline;
    QPushButton* m_stop;
    QWidget* m_controls;
    QTimer m_signalTimer;
};

} // namespace scoreline::panels
