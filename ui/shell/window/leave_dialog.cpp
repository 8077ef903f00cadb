#include "ui/shell/window/leave_dialog.h"

#include "ui/kit/widgets/form_dialog.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QPointer>

namespace scoreline::shell {
namespace {

struct DialogText {
    QString name;
    QString question;
    QString go;
    QString stopAndGo;
    QString releaseAndGo;
    QString stopReleaseAndGo;
    QString goWithoutReleasing;
};

DialogText textFor(LeaveKind kind)
{
    if (kind == LeaveKind::CloseWindow) {
        return {"quit",
                tr("Close this window now?"),
                tr("Close"),
                tr("Stop and close"),
                tr("Release and close"),
                tr("Stop, release and close"),
                tr("Close without releasing")};
    }
    return {"leave",
            tr("Leave this connection now?"),
            tr("Leave"),
            tr("Stop and leave"),
            tr("Release and leave"),
            tr("Stop, release and leave"),
            tr("Leave without releasing")};
}

QString warningText(const WorkspaceWidget& workspace, LeaveKind kind)
{
    const View* offering = workspace.viewWithCleanupOffer();
    QStringList sentences{workspace.unfinishedWork(),
                          offering != nullptr ? offering->cleanupOffer() : QString()};
    if (kind != LeaveKind::ShowRecording && workspace.hasUnsavedRecording()) {
        sentences << tr(
            "Your last recording is not saved, and will be lost. To keep it, press Save in the Trace tab.");
    }
    return sentences.join(u' ').simplified();
}

void release(View& view, FormDialog& dialog, const std::function<void()>& finish)
{
    dialog.notice().showMessage(Tone::Neutral, {}, tr("Releasing…"));
    view.acceptCleanupOffer(dialog.notice(), [asking = QPointer(&dialog), finish](bool succeeded) {
        if (succeeded && asking && asking->isVisible()) {
            finish();
        }
    });
}

QPushButton* submitButton(const DialogText& labels, bool stops, bool releases)
{
    if (!stops) {
        return releases ? button(labels.name, labels.releaseAndGo, "primary")
                        : button(labels.name, labels.go, "danger");
    }
    return button(labels.name, releases ? labels.stopReleaseAndGo : labels.stopAndGo, "danger");
}

} // namespace

bool needsLeaveConfirmation(const WorkspaceWidget& workspace, LeaveKind kind)
{
    return !warningText(workspace, kind).isEmpty();
}

void confirmLeaving(WorkspaceWidget& workspace, LeaveKind kind, const std::function<void()>& go)
{
    const DialogText labels = textFor(kind);
    View* offering = workspace.viewWithCleanupOffer();
    const bool stops = !workspace.unfinishedWork().isEmpty();
    QPushButton* submit = submitButton(labels, stops, offering != nullptr);
    auto* dialog = new FormDialog(&workspace, labels.question, submit);
    QLabel* warningLabel = paragraphLabel(warningText(workspace, kind));
    warningLabel->setObjectName("stakes");
    dialog->addWidget(warningLabel);
    const auto updateState = [&workspace, warningLabel, submit, labels, kind] {
        const QString text = warningText(workspace, kind);
        warningLabel->setText(text.isEmpty() ? tr("The operation has ended.") : text);
        if (text.isEmpty()) {
            submit->setText(labels.go);
        }
    };
    QObject::connect(&workspace, &WorkspaceWidget::workChanged, warningLabel, updateState,
                     Qt::QueuedConnection);

    const auto finish = [dialog, window = workspace.window(), go] {
        dialog->accept();
        // Queued, because the dialog is deleted along with the workspace.
        QMetaObject::invokeMethod(window, go, Qt::QueuedConnection);
    };
    if (offering == nullptr) {
        QObject::connect(dialog, &FormDialog::submitted, dialog, finish);
    } else {
        QPushButton* anyway =
            button(labels.name + "Anyway", stops ? labels.stopAndGo : labels.goWithoutReleasing);
        dialog->addAlternative(anyway);
        QObject::connect(anyway, &QPushButton::clicked, dialog, finish);
        QObject::connect(dialog, &FormDialog::submitted, offering,
                         [dialog, offering, finish] { release(*offering, *dialog, finish); });
    }
    dialog->open();
}

} // namespace scoreline::shell
