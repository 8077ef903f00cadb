#include "ui/commands/command_panel.h"

#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "ui/widgets/controls.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

namespace scoreline {
namespace {

enum Column { TimeColumn, TookColumn, CommandColumn };

constexpr int updateMs = 200;
constexpr int numberRole = Qt::UserRole;

QString lineOf(const LoggedCommand& entry)
{
    return commandSummary(entry.command) + (entry.failed ? "  ✕ " : "  → ") + entry.outcome;
}

QString lineOf(const LoggedBatch& batch)
{
    if (batch.commands.size() == 1) {
        return lineOf(batch.commands.first());
    }
    const qint64 failures =
        std::count_if(batch.commands.begin(), batch.commands.end(), std::mem_fn(&LoggedCommand::failed));
    const QString line =
        tr("%1 commands: %2 …")
            .arg(countText(batch.commands.size()), commandSummary(batch.commands.first().command));
    return failures > 0 ? line + tr("  ✕ %1 failed").arg(countText(failures)) : line;
}

} // namespace

CommandPanel::CommandPanel(CommandLog& log)
    : m_list(new QTreeWidget), m_totals(plainLabel({}, "muted")),
      m_showRefreshes(new QCheckBox(tr("Show refreshes"))), m_controls(new QWidget)
{
    setObjectName("commands");
    m_showRefreshes->setObjectName("showRefreshes");
    m_showRefreshes->setToolTip(tr("The reads that keep the pictures live"));
    m_list->setAccessibleName(tr("Commands sent"));
    m_list->setFont(face(Face::Code));
    m_list->setHeaderHidden(true);
    m_list->setColumnCount(3);
    m_list->setColumnWidth(TimeColumn, 160);
    m_list->setColumnWidth(TookColumn, 84);
    m_list->setIndentation(14);
    m_list->setUniformRowHeights(true);
    m_list->setMinimumHeight(18);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    QAction* copy =
        m_list->addAction(tr("Copy for redis-cli"), QKeySequence::Copy, this, &CommandPanel::copySelection);
    copy->setShortcutContext(Qt::WidgetShortcut);

    m_controls->setLayout(row({m_totals, m_showRefreshes}));
    m_controls->layout()->setSpacing(16);
    setLayout(row({m_list}));

    m_update.setSingleShot(true);
    m_update.callOnTimeout(this, &CommandPanel::showNewRows);
    connect(&log, &CommandLog::recorded, this, &CommandPanel::record);
    connect(m_showRefreshes, &QCheckBox::toggled, this, &CommandPanel::showAllRows);
    connect(m_list, &QTreeWidget::itemExpanded, this, &CommandPanel::addChildren);
}

QSize CommandPanel::sizeHint() const
{
    // One row in a low window, where the picture needs the room more; otherwise three.
    return {600, window()->height() < 720 ? 18 : 56};
}

void CommandPanel::record(const LoggedBatch& batch)
{
    const bool isRefresh = batch.origin == Origin::Routine;
    std::deque<Entry>& entries = isRefresh ? m_refreshes : m_byUser;
    entries.push_back({++m_batchCount, batch});
    if (entries.size() > (isRefresh ? mostRefreshBatches : mostUserBatches)) {
        entries.pop_front();
    }
    m_commandCount += batch.commands.size();
    m_refreshCount += isRefresh ? batch.commands.size() : 0;
    if (!m_update.isActive()) {
        m_update.start(updateMs);
    }
}

void CommandPanel::showNewRows()
{
    m_totals->setText(
        tr("%1 sent, %2 of them refreshes").arg(countText(m_commandCount), countText(m_refreshCount)));
    const QScrollBar* bar = m_list->verticalScrollBar();
    // The list holds still while the user reads further up.
    if (bar->value() < bar->maximum() - 1 && m_list->underMouse()) {
        return;
    }
    const QList<const Entry*> entries =
        entriesAfter(std::exchange(m_shownUpTo, m_batchCount), m_showRefreshes->isChecked());
    for (const Entry* entry : entries) {
        const LoggedBatch& batch = entry->batch;
        auto* item = new QTreeWidgetItem(
            m_list, {toDateTime(batch.sentAt).toString("HH:mm:ss.zzz ") + zoneText(batch.sentAt),
                     tr("%1 ms").arg(secondsOf(batch.took) * 1000, 0, 'f', 1), lineOf(batch)});
        item->setData(TimeColumn, numberRole, entry->number);
        item->setTextAlignment(TookColumn, Qt::Alignment(Qt::AlignRight | Qt::AlignVCenter));
        item->setChildIndicatorPolicy(batch.commands.size() > 1 ? QTreeWidgetItem::ShowIndicator
                                                                : QTreeWidgetItem::DontShowIndicator);
    }
    while (std::cmp_greater(m_list->topLevelItemCount(), mostUserBatches)) {
        delete m_list->takeTopLevelItem(0);
    }
    if (!entries.isEmpty()) {
        m_list->scrollToBottom();
    }
}

void CommandPanel::showAllRows()
{
    m_list->clear();
    m_shownUpTo = 0;
    showNewRows();
}

void CommandPanel::addChildren(QTreeWidgetItem* item)
{
    if (item->childCount() > 0) {
        return;
    }
    const LoggedBatch* batch = batchOf(item);
    if (batch == nullptr) {
        item->addChild(new QTreeWidgetItem({QString(), QString(), tr("Its commands are no longer kept.")}));
        return;
    }
    for (const LoggedCommand& entry : batch->commands) {
        item->addChild(new QTreeWidgetItem({QString(), QString(), lineOf(entry)}));
    }
}

void CommandPanel::copySelection()
{
    QStringList lines;
    for (QTreeWidgetItem* item : m_list->selectedItems()) {
        const QTreeWidgetItem* parent = item->parent();
        if (const LoggedBatch* batch = batchOf(parent != nullptr ? parent : item)) {
            for (const LoggedCommand& entry :
                 parent != nullptr ? batch->commands.mid(parent->indexOfChild(item), 1) : batch->commands) {
                lines.append(commandForRedisCli(entry.command));
            }
        }
    }
    QApplication::clipboard()->setText(lines.join(u'\n'));
}

QList<const CommandPanel::Entry*> CommandPanel::entriesAfter(qint64 number, bool withRefreshes) const
{
    QList<const Entry*> found;
    for (const std::deque<Entry>* entries : {&m_byUser, &m_refreshes}) {
        for (const Entry& entry : *entries) {
            if (entry.number > number && (withRefreshes || entries == &m_byUser)) {
                found.append(&entry);
            }
        }
    }
    std::sort(found.begin(), found.end(),
              [](const Entry* a, const Entry* b) { return a->number < b->number; });
    return found;
}

const LoggedBatch* CommandPanel::batchOf(const QTreeWidgetItem* item) const
{
    const qint64 number = item->data(TimeColumn, numberRole).toLongLong();
    const Entry* entry = entriesAfter(number - 1, true).value(0);
    return entry != nullptr && entry->number == number ? &entry->batch : nullptr;
}

} // namespace scoreline
