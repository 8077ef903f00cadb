#include "ui/shell/window/parting_dialogs.h"

#include "ui/kit/widgets/form_dialog.h"
#include "ui/shell/workspace/workspace.h"

#include <QPointer>

namespace scoreline::shell {
namespace {

struct Words {
    QString name;
    QString question;
    QString go;
    QString stopAndGo;
    QString releaseAndGo;
    QString stopReleaseAndGo;
    QString goWithoutReleasing;
};

Words wordsFor(Parting parting)
{
    if (parting == Parting::CloseWindow) {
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

QString whatIsAtStake(const Workspace& workspace)
{
    const KeyView* offering = workspace.viewWithPartingOffer();
    return (workspace.unfinishedWork() + u' ' + (offering != nullptr ? offering->partingOffer() : QString()))
        .trimmed();
}

void release(KeyView& view, FormDialog& dialog, const std::function<void()>& finish)
{
    dialog.notice().say(Tone::Calm, {}, tr("Releasing…"));
    view.acceptPartingOffer(dialog.notice(), [asking = QPointer(&dialog), finish](bool succeeded) {
        if (succeeded && asking && asking->isVisible()) {
            finish();
        }
    });
}

QPushButton* submitButton(const Words& words, bool stops, bool releases)
{
    if (!stops) {
        return button(words.name, words.releaseAndGo, "primary");
    }
    return button(words.name, releases ? words.stopReleaseAndGo : words.stopAndGo, "danger");
}

} // namespace

bool needsAskingBeforeParting(const Workspace& workspace)
{
    return !whatIsAtStake(workspace).isEmpty();
}

void askBeforeParting(Workspace& workspace, Parting parting, const std::function<void()>& go)
{
    const Words words = wordsFor(parting);
    KeyView* offering = workspace.viewWithPartingOffer();
    const bool stops = !workspace.unfinishedWork().isEmpty();
    QPushButton* submit = submitButton(words, stops, offering != nullptr);
    auto* dialog = new FormDialog(&workspace, words.question, submit);
    QLabel* stakes = paragraphLabel(whatIsAtStake(workspace));
    stakes->setObjectName("stakes");
    dialog->addWidget(stakes);
    const auto review = [&workspace, stakes, submit, words] {
        const QString text = whatIsAtStake(workspace);
        stakes->setText(text.isEmpty() ? tr("The work has ended.") : text);
        if (text.isEmpty()) {
            submit->setText(words.go);
        }
    };
    for (const KeyView* view : workspace.findChildren<KeyView*>()) {
        QObject::connect(view, &KeyView::workChanged, stakes, review, Qt::QueuedConnection);
    }

    const auto finish = [dialog, window = workspace.window(), go] {
        dialog->accept();
        // Queued, because the dialog goes with the workspace.
        QMetaObject::invokeMethod(window, go, Qt::QueuedConnection);
    };
    if (offering == nullptr) {
        QObject::connect(dialog, &FormDialog::submitted, dialog, finish);
    } else {
        QPushButton* anyway =
            button(words.name + "Anyway", stops ? words.stopAndGo : words.goWithoutReleasing);
        dialog->addAlternative(anyway);
        QObject::connect(anyway, &QPushButton::clicked, dialog, finish);
        QObject::connect(dialog, &FormDialog::submitted, offering,
                         [dialog, offering, finish] { release(*offering, *dialog, finish); });
    }
    dialog->open();
}

} // namespace scoreline::shell
