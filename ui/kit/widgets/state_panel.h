#pragma once

#include "ui/kit/widgets/banner.h"

namespace scoreline::inline kit {

/// Fills the place of a view that has nothing to show: says why, and offers the ways on.
class StatePanel : public QWidget {
    Q_OBJECT

public:
    StatePanel();

    void say(Tone tone, const QString& title, const QString& detail = {}, const QList<Action>& actions = {});
    /// The title says what kind of trouble it is.
    void say(const Error& error, const QList<Action>& actions = {});

private:
    QLabel* m_icon;
    QLabel* m_title;
    QLabel* m_detail;
    QList<QPushButton*> m_buttons;
    QList<Action> m_actions;
};

} // namespace scoreline::inline kit
