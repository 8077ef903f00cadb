#pragma once

#include "models/keys/console/console.h"
#include "models/keys/console/range_query.h"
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
    [[nodiscard]] Console& console() { return m_console; }
    void setInput(const QString& lines);
    /// Adds lines to the transcript that do not come from a typed command.
    void print(Console::LineKind lineKind, const QString& text);
    /// Makes every command ask for its key, and not only those of a paste.
    void followEveryKey() { m_followsEveryKey = true; }
    [[nodiscard]] QSize sizeHint() const override;

signals:
    /// Emitted once per burst of writes.
    void wrote();
    /// The sorted set that a pasted command has used.
    void keyWanted(const QByteArray& key);
    /// The input has changed. nullopt unless it is a command on a range.
    void rangeTyped(const std::optional<scoreline::RangeQuery>& query);

private:
    void submit();
    void step();
    void followInput();
    void connectConsole();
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
    QPushButton* m_step;
    QWidget* m_controls;
    QTimer m_signalTimer;
    bool m_followsEveryKey = false;
    bool m_isRunningPaste = false;
    std::optional<QByteArray> m_usedKey;
};

} // namespace scoreline::panels
