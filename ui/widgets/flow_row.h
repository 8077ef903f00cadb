#pragma once

#include <QWidget>

class QBoxLayout;

namespace scoreline {

/// Two groups of controls at the two ends of a row. In a narrow window the second moves to a row below.
class FlowRow : public QWidget {
public:
    FlowRow(const QList<QWidget*>& first, const QList<QWidget*>& second);

    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QBoxLayout* m_layout;
    QBoxLayout* m_first;
    QBoxLayout* m_second;
};

} // namespace scoreline
