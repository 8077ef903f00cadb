#pragma once

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace scoreline::inline kit {

/// An editor with line numbers and Lua's colouring. Tab moves the focus, as it does everywhere.
class LuaEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    LuaEditor();

    /// Marks that line, counted from 1, with the message after it. The next edit removes the mark.
    void showError(int line, const QString& message);
    /// 0 if none is marked.
    [[nodiscard]] int errorLine() const { return m_errorLine; }

signals:
    /// Ctrl+Enter.
    void submitted();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void paintLineNumbers();
    [[nodiscard]] QRectF areaOf(const QTextBlock& block) const;

    QWidget* m_numbers;
    QSyntaxHighlighter* m_colours;
    int m_errorLine = 0;
    QString m_error;
};

} // namespace scoreline::inline kit
