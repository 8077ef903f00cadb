#pragma once

#include "ui/kit/widgets/banner.h"

namespace scoreline::inline kit {

/// Replaces a view that has nothing to show: explains why, and offers up to two actions.
class StatePanel : public QWidget {
    Q_OBJECT

public:
    StatePanel();

    void showMessage(Tone tone, const QString& title, const QString& detail = {},
                     const QList<Action>& actions = {});
    /// The title is derived from the kind of error.
    void showMessage(const Error& error, const QList<Action>& actions = {});

private:
    QLabel* m_icon;
    QLabel* m_title;
    QLabel* m_detail;
    QList<QPushButton*> m_buttons;
    QList<Action> m_actions;
};

} // namespace scoreline::inline kit
