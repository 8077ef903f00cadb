#pragma once

#include <QObject>

namespace scoreline::inline kit {

/// Hides one part of a view while the view would otherwise scroll, so that its buttons and its notice stay
/// visible in a small window. Nothing else may show or hide that part.
class AutoHider : public QObject {
public:
    /// With less than `minViewHeight`, the part is hidden even if it would fit.
    AutoHider(QWidget& view, QWidget& part, int minViewHeight = 0);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget& m_view;
    QWidget& m_part;
    int m_minViewHeight;
};

} // namespace scoreline::inline kit
