#pragma once

#include "models/keys/console/console.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace scoreline::panels {

/// Commands and their replies. The oldest lines are dropped when it is full.
class Transcript : public QPlainTextEdit {
public:
    static constexpr int maxLines = 5000;
    static constexpr int maxCharacters = 1'000'000;

    Transcript();

    void add(Console::LineKind lineKind, const QString& text);
    void scrollToEnd();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool isAtEnd() const;

    QSyntaxHighlighter* m_colours;
};

} // namespace scoreline::panels
