#include "ui/views/edits/unblock_dialog.h"

#include "models/base/values/bytes.h"
#include "models/limiters/subjects/quota_text.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QListWidget>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr int unblockListWidth = 560;
constexpr int maxUnblockRowsShown = 10;

QString choiceText(const UserLimit& limit)
{
    QString state = limit.blocks() ? tr("blocks") : tr("its rule is not known");
    if (!limit.isCertain) {
        state += ", " + (limit.isSameUser ? tr("may be no limiter") : tr("may be someone else"));
    }
    return tr("%1: %2 used; %3").arg(previewText(limit.facts.key, 60), usedText(*limit.quota), state);
}

} // namespace

void chooseLimitsToReset(QWidget* parent, const UserLimits& user,
                         const std::function<void(const QList<UserLimit>&)>& onChosen)
{
    const QList<UserLimit> candidates = user.mayBlock();
    auto* dialog = new FormDialog(parent, tr("Unblock %1 in which limiters?").arg(previewText(user.id, 60)),
                                  button("previewUnblock", tr("Preview…"), "primary"));
    auto* list = new QListWidget;
    setNames(list, "limitsToReset", tr("The limiters to reset"));
    for (const UserLimit& limit : candidates) {
        auto* item = new QListWidgetItem(choiceText(limit), list);
        item->setCheckState(limit.isCertain && limit.blocks() ? Qt::Checked : Qt::Unchecked);
    }
    list->setMinimumWidth(unblockListWidth);
    list->setFixedHeight(list->sizeHintForRow(0) * std::min(list->count(), maxUnblockRowsShown) + 24);
    dialog->addWidget(paragraphLabel(
        tr("Those that are known to block are ticked. Any of the others may block too."), "muted"));
    dialog->addWidget(list);
    const auto chosen = [list, candidates] {
        QList<UserLimit> ticked;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                ticked.append(candidates[row]);
            }
        }
        return ticked;
    };
    const auto updateButton = [dialog, chosen] { dialog->submitButton().setEnabled(!chosen().isEmpty()); };
    updateButton();
    QObject::connect(list, &QListWidget::itemChanged, dialog, updateButton);
    QObject::connect(dialog, &FormDialog::submitted, parent, [dialog, chosen, onChosen] {
        const QList<UserLimit> ticked = chosen();
        dialog->accept();
        onChosen(ticked);
    });
    dialog->open();
}

} // namespace scoreline::views
