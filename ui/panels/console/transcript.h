#pragma once

#include "models/keys/console/console.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace scoreline::panels {

/// What was sent and what came back. The oldest lines go when it is full.
class Transcript : public QPlainTextEdit {
public:
    static constexpr int mostLines = 5000;
    static constexpr int mostCharacters = 1'000'000;

    Transcript();

    void add(Console::Voice voice, const QString& text);
    void scrollToEnd();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool isAtEnd() const;

    QSyntaxHighlighter* m_colours;
};

} // namespace scoreline::panels
