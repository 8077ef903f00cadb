#pragma once

#include <QScrollArea>

class QLabel;

namespace scoreline::workspace {
class LabGuide;
} // namespace scoreline::workspace

namespace scoreline::inline kit {
class Banner;
} // namespace scoreline::inline kit

namespace scoreline::panels {

class LabText;

/// The built-in labs with the student's progress, and the way to a lab file.
class LabList : public QScrollArea {
    Q_OBJECT

public:
    explicit LabList(workspace::LabGuide& guide);

private:
    void showState();

    workspace::LabGuide& m_guide;
    LabText* m_news;
    QWidget* m_settle;
    /// For each built-in lab.
    QList<QLabel*> m_marks;
};

/// What a lab is about to do, and the student's yes to it.
class StartPage : public QScrollArea {
    Q_OBJECT

public:
    explicit StartPage(workspace::LabGuide& guide);

private:
    void showState();

    workspace::LabGuide& m_guide;
    LabText* m_text;
    LabText* m_keys;
    LabText* m_state;
    QWidget* m_start;
    QWidget* m_replace;
};

} // namespace scoreline::panels
