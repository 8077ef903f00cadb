#pragma once

#include <QDialog>

namespace scoreline {

/// A dialog that grows when a message appears in it, and deletes itself when it is closed. Tab goes in
/// reading order.
class GrowingDialog : public QDialog {
    Q_OBJECT

public:
    GrowingDialog(QWidget* parent, const QString& title);

protected:
    bool event(QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
};

} // namespace scoreline
