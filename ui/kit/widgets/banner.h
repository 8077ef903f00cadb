#pragma once

#include "models/base/error.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::inline kit {

struct Action {
    enum class Purpose { Other, Undo, Stop };

    /// The action that Ctrl+Z triggers.
    static Action undo(const std::function<void()>& run) { return {tr("Undo"), run, Purpose::Undo}; }
    /// Accompanies progress messages, of which only the first is announced to a screen reader.
    static Action stop(const std::function<void()>& run) { return {tr("Stop"), run, Purpose::Stop}; }

    QString label;
    std::function<void()> run;
    Purpose purpose = Purpose::Other;
};

/// A message on a tinted strip: a view's summary, or the result of an action. Text is never read as markup.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Kind {
        Answer, ///< Always visible.
        Notice, ///< Hidden until there is a message, and closable.
    };

    explicit Banner(Kind kind, QWidget* parent = nullptr);

    void showMessage(Tone tone, const QString& headline, const QString& detail = {},
                     const Action& action = {});
    void showMessage(const Error& error, const Action& action = {});
    /// Adds a second link, until the text changes.
    void addSecondAction(const Action& action);
    [[nodiscard]] QPushButton& actionButton() const { return *m_link; }
    /// nullptr unless the banner is visible and its action is an undo.
    [[nodiscard]] QPushButton* availableUndo() const;

signals:
    /// The text of a visible notice changed, other than by a progress update.
    void messageReplaced();

private:
    Kind m_kind;
    QLabel* m_label;
    QPushButton* m_link;
    QPushButton* m_secondLink;
    Action m_action;
    Action m_secondAction;
};

} // namespace scoreline::inline kit
