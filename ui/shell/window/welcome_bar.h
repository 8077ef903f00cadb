#pragma once

#include <QFrame>

namespace scoreline::shell {

/// Says at the first start what the practice shop is, and offers the ways on. Each of them hides it.
class WelcomeBar : public QFrame {
    Q_OBJECT

public:
    explicit WelcomeBar(QWidget* parent);

signals:
    void labWanted();
    void connectionWanted();
    /// Any of the ways on was chosen.
    void answered();
};

} // namespace scoreline::shell
