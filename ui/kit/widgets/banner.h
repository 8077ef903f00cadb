#pragma once

#include "models/base/error.h"
#include "ui/kit/widgets/controls.h"

#include <functional>

namespace scoreline::inline kit {

struct Action {
    enum class Purpose { Other, Undo, Stop };

    /// What Ctrl+Z presses.
    static Action undo(const std::function<void()>& run) { return {tr("Undo"), run, Purpose::Undo}; }
    /// Beside running figures, of which only the first are announced to a screen reader.
    static Action stop(const std::function<void()>& run) { return {tr("Stop"), run, Purpose::Stop}; }

    QString label;
    std::function<void()> run;
    Purpose purpose = Purpose::Other;
};

/// A sentence on a tinted strip: a view's answer, or the result of an action. All text is shown as typed.
class Banner : public QFrame {
    Q_OBJECT

public:
    enum class Kind {
        Answer, ///< Always there.
        Notice, ///< Hidden until there is news, and closable.
    };

    explicit Banner(Kind kind, QWidget* parent = nullptr);

    void say(Tone tone, const QString& headline, const QString& detail = {}, const Action& action = {});
    void say(const Error& error, const Action& action = {});
    /// Null unless the banner is in sight, and its action undoes.
    [[nodiscard]] QPushButton* offeredUndo() const;

signals:
    /// A notice in sight now says something else, which is more than its next running figure.
    void newsReplaced();

private:
    Kind m_kind;
    QLabel* m_label;
    QPushButton* m_link;
    Action m_action;
};

} // namespace scoreline::inline kit
