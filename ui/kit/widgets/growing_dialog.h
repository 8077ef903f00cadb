#pragma once

#include <QDialog>

namespace scoreline::inline kit {

/// A dialog that grows when a message appears in it, and deletes itself when closed. Tab follows reading
/// order, and Enter presses the focused button.
class GrowingDialog : public QDialog {
    Q_OBJECT

public:
    GrowingDialog(QWidget* parent, const QString& title);

protected:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace scoreline::inline kit
