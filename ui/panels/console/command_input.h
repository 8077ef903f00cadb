#pragma once

#include "models/keys/console/console.h"

#include <QPlainTextEdit>

namespace scoreline::panels {

/// The console's input, with history, completion and syntax hints. It grows with a paste.
class CommandInput : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CommandInput(Console& console);

    /// Puts the cursor at the end.
    void setLine(const QString& line);

signals:
    void entered();
    /// Ctrl+Enter.
    void stepWanted();
    /// What Tab found, as a line to show. Empty when it no longer applies.
    void choicesChanged(const QString& text);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void insertFromMimeData(const QMimeData* source) override;

private:
    void followText();
    void showHint();
    void fitHeight();
    bool recall(int step);
    void complete();
    void offer(const Suggestions& choices);
    void putWord(qsizetype start, const QString& word);

    Console& m_console;
    QString m_hint;
    /// How far back the history has been walked, and what was typed before that.
    qsizetype m_stepsBack = 0;
    QString m_draft;
    Suggestions m_choices;
    qsizetype m_chosen = -1;
    TaskSlot m_completing;
};

} // namespace scoreline::panels
