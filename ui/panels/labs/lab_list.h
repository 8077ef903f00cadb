#pragma once

#include "models/workspace/lab_guide.h"

#include <QScrollArea>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace scoreline::panels {

class LabText;

/// The labs on offer, and how far the student is in each.
class LabList : public QScrollArea {
    Q_OBJECT

public:
    explicit LabList(workspace::LabGuide& guide);

    /// Shown in place of the status, until that changes.
    void showNews(const QString& text);

private:
    void listLabs();
    void addLabs(QVBoxLayout& layout, const QList<training::Lab>& labs);
    void showProgress();
    void showStatus();

    workspace::LabGuide& m_guide;
    LabText* m_status;
    QPushButton* m_removeLeftovers;
    /// Holds the labs of the instructor's folder.
    QWidget* m_own = nullptr;
    QVBoxLayout* m_ownPlace;
    /// By Lab::id().
    QHash<QString, QLabel*> m_progressLabels;
    QString m_news;
};

} // namespace scoreline::panels
