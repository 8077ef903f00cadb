#include "ui/views/history/watch_control.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/history/watcher.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QMenu>

namespace scoreline::views {

using namespace history;

namespace {

constexpr qsizetype maxWatchesInAMenu = 30;

/// A glob for the key's prefix up to its last colon, or for its whole name if it has no colon.
QByteArray globAround(const QByteArray& key)
{
    const qsizetype colon = key.lastIndexOf(':');
    return globForLiteral(colon < 0 ? key : key.left(colon + 1)) + '*';
}

} // namespace

WatchControl::WatchControl(KeyHistory& history, Banner& notice)
    : QObject(&notice), m_history(history), m_notice(notice)
{
}

void WatchControl::setWatched(const Watch& watch, bool watched)
{
    m_changing.start(m_history.watcher().setWatched(watch, watched), [this](const Result<Done>& changed) {
        if (!changed) {
            m_notice.showMessage(changed.error());
        }
    });
}

QWidget* WatchControl::makeChip()
{
    auto* chip = new Chip("watch");
    chip->setMenuBuilder([this](QMenu& menu) { fillMenu(menu); });
    const auto relabel = [this, chip] {
        const bool isWatched = m_history.watcher().covers(m_history.key());
        chip->setParts({{isWatched ? tr("Watched") : tr("Watch")}}, isWatched ? Colour::Good : Colour::Faint);
    };
    connect(&m_history, &KeyHistory::changed, chip, relabel);
    connect(&m_history.watcher(), &Watcher::changed, chip, relabel);
    relabel();
    return chip;
}

void WatchControl::fillMenu(QMenu& menu)
{
    const Watch own{m_history.key(), false};
    const Watch around{globAround(own.text), true};
    const auto named = [](const QString& form, const Watch& watch) {
        return withoutMnemonic(form.arg(previewText(watch.text, 60)));
    };
    QList<Watch> watches = m_history.watcher().watches();
    if (!watches.contains(own)) {
        menu.addAction(tr("Watch this key"), this, [this, own] { setWatched(own, true); });
    }
    if (!watches.contains(around)) {
        menu.addAction(named(tr("Watch %1"), around), this, [this, around] { setWatched(around, true); });
    }
    menu.addAction(tr("Watch another pattern…"), this, [this, around] { askForGlob(around.text); });
    menu.addSeparator();
    std::stable_partition(watches.begin(), watches.end(),
                          [&](const Watch& watch) { return watch.covers(own.text); });
    for (const Watch& watch : watches.mid(0, maxWatchesInAMenu)) {
        menu.addAction(watch == own ? tr("Unwatch this key") : named(tr("Unwatch %1"), watch), this,
                       [this, watch] { setWatched(watch, false); });
    }
    if (watches.size() > maxWatchesInAMenu) {
        menu.addAction(tr("and %1 more").arg(countText(watches.size() - maxWatchesInAMenu)))
            ->setEnabled(false);
    }
}

void WatchControl::askForGlob(const QByteArray& suggestion)
{
    auto* dialog =
        new FormDialog(&m_notice, tr("Watch a pattern"), button("confirmWatch", tr("Watch"), "primary"));
    QLineEdit* glob = lineEdit("watchGlob", tr("Keys that match"));
    glob->setText(displayText(suggestion));
    dialog->addField(tr("Keys that match"), glob);
    dialog->addWidget(
        paragraphLabel(tr("* matches any text. New matching keys are added automatically, up to %1 in total.")
                           .arg(countText(maxWatchedKeys)),
                       "muted"));
    connect(dialog, &FormDialog::submitted, this, [this, dialog, glob] {
        if (glob->text().isEmpty()) {
            dialog->notice().showMessage(Tone::Warning, tr("The pattern is empty."),
                                         tr("Type one, such as shop:*."));
            return;
        }
        setWatched({unescapeBytes(glob->text().toUtf8()), true}, true);
        dialog->accept();
    });
    dialog->open();
}

} // namespace scoreline::views
