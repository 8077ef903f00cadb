#pragma once

#include "models/limiters/testing/tested_limiter.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QStackedWidget;

namespace scoreline::views {

/// What to test, and against which rule. Nothing in it is saved.
class TestForm : public QWidget {
    Q_OBJECT

public:
    struct Choice {
        limiters::TestedRule rule;
        QByteArray key;
        /// Either a script's source or a program.
        QByteArray script;
        std::optional<Program> program;
        qint64 deniedStatus = 1;
    };

    TestForm();

    /// The kind of the open limiter, which holds until the user chooses one.
    void suggest(Algorithm algorithm);
    [[nodiscard]] Result<Choice> read() const;
    [[nodiscard]] QPushButton& startButton() const { return *m_start; }
    [[nodiscard]] bool isForProgram() const;

signals:
    void submitted();
    void kindChanged();
    void failed(const scoreline::Error& error);

private:
    QWidget* makeScriptPage();
    QWidget* makeProgramPage();
    [[nodiscard]] Result<limiters::TestedRule> readRule() const;

    QComboBox* m_kind;
    QLineEdit* m_limit;
    QLineEdit* m_window;
    QLineEdit* m_burst;
    QComboBox* m_algorithm;
    QPushButton* m_start;
    QStackedWidget* m_pages;
    QPlainTextEdit* m_script;
    QLineEdit* m_command;
    QLineEdit* m_key;
    QLineEdit* m_deniedStatus;
    bool m_isAlgorithmChosen = false;
};

} // namespace scoreline::views
