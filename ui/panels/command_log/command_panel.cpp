#include "ui/panels/command_log/command_panel.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/stable_label.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeWidget>

#include <algorithm>

namespace scoreline::panels {
namespace {

enum Column { TimeColumn, TookColumn, CommandColumn };

constexpr int updateMs = 200;
constexpr int numberRole = Qt::UserRole;
/// What a byte array costs beyond its content.
constexpr qint64 argumentOverhead = 64;

qint64 memoryOf(const Command& command)
{
    qint64 bytes = 0;
    for (const QByteArray& argument : command.arguments()) {
        bytes += argument.size() + argumentOverhead;
    }
    return bytes;
}

} // namespace

QString CommandPanel::KeptCommand::summary() const
{
    return whole ? commandSummary(*whole) : truncatedSummary;
}

QString CommandPanel::KeptCommand::line() const
{
    // A prefix, so that a long line cannot push it out of view.
    return (whole ? QString() : tr("(truncated) ")) + summary() + (failed ? "  ✕ " : "  → ") + outcome;
}

CommandPanel::Entry::Entry(qint64 itsNumber, const LoggedBatch& batch)
    : number(itsNumber), sentAt(batch.sentAt), took(batch.took)
{
    commands.reserve(batch.commands.size());
    for (const LoggedCommand& logged : batch.commands) {
        KeptCommand kept{.outcome = logged.outcome, .failed = logged.failed};
        if (const qint64 size = memoryOf(logged.command); bytes + size <= maxBatchBytes) {
            kept.whole = logged.command;
            bytes += size;
        } else {
            kept.truncatedSummary = commandSummary(logged.command);
        }
        bytes += qint64{sizeof(KeptCommand)} + 2 * (kept.truncatedSummary.size() + kept.outcome.size());
        commands.append(kept);
    }
    line = summary();
    bytes += 2 * line.size();
}

QString CommandPanel::Entry::summary() const
{
    if (commands.size() == 1) {
        return commands.first().line();
    }
    const qint64 failures = std::ranges::count_if(commands, std::mem_fn(&KeptCommand::failed));
    const qint64 cut = std::ranges::count_if(commands, [](const KeptCommand& kept) { return !kept.whole; });
    const QString count =
        cut > 0 ? tr("%1 commands, %2 truncated").arg(countText(commands.size()), countText(cut))
                : tr("%1 commands").arg(countText(commands.size()));
    const QString text = tr("%1: %2 …").arg(count, commands.first().summary());
    return failures > 0 ? text + tr("  ✕ %1 failed").arg(countText(failures)) : text;
}

CommandPanel::CommandPanel(CommandLog& log)
    : m_list(new QTreeWidget), m_totals(plainLabel({}, "muted")),
      m_showRefreshes(new QCheckBox(tr("Show refreshes"))), m_controls(new QWidget)
{
    setObjectName("commands");
    m_totals->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_showRefreshes->setObjectName("showRefreshes");
    m_showRefreshes->setToolTip(tr("Include the background reads that keep the views up to date"));
    m_list->setAccessibleName(tr("Commands sent"));
    m_list->setFont(themeFont(Font::Code));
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
    // One row in a short window, where the view needs the room more; otherwise three.
    return {600, window()->height() < 720 ? 18 : 56};
}

void CommandPanel::record(const LoggedBatch& batch)
{
    const bool isRefresh = batch.origin != Origin::User;
    std::deque<Entry>& entries = isRefresh ? m_refreshes : m_byUser;
    entries.emplace_back(++m_batchCount, batch);
    qint64 bytes = 0;
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
    }
    while (entries.size() > (isRefresh ? maxRefreshBatches : maxUserBatches) ||
           (bytes > maxKeptBytes && entries.size() > 1)) {
        bytes -= entries.front().bytes;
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
    showCounter(
        *m_totals,
        tr("%1 sent, %2 of them refreshes").arg(countText(m_commandCount), countText(m_refreshCount)));
    const QScrollBar* bar = m_list->verticalScrollBar();
    // Do not update the list while the user reads further up.
    if (bar->value() < bar->maximum() - 1 && m_list->underMouse()) {
        return;
    }
    const QList<const Entry*> entries =
        entriesAfter(std::exchange(m_shownUpTo, m_batchCount), m_showRefreshes->isChecked());
    QList<QTreeWidgetItem*> rows;
    for (const Entry* entry : entries) {
        const Entry& batch = *entry;
        auto* item = rows.emplaceBack(
            new QTreeWidgetItem({toDateTime(batch.sentAt).toString("HH:mm:ss.zzz ") + zoneText(batch.sentAt),
                                 tr("%1 ms").arg(secondsOf(batch.took) * 1000, 0, 'f', 1), batch.line}));
        item->setData(TimeColumn, numberRole, entry->number);
        item->setTextAlignment(TookColumn, Qt::Alignment(Qt::AlignRight | Qt::AlignVCenter));
        item->setChildIndicatorPolicy(batch.commands.size() > 1 ? QTreeWidgetItem::ShowIndicator
                                                                : QTreeWidgetItem::DontShowIndicator);
    }
    m_list->addTopLevelItems(rows);
    if (const int surplus = m_list->topLevelItemCount() - int{maxUserBatches}; surplus > 0) {
        m_list->model()->removeRows(0, surplus);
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
    const Entry* batch = batchOf(item);
    if (batch == nullptr) {
        item->addChild(
            new QTreeWidgetItem({QString(), QString(), tr("These commands are no longer in the log.")}));
        return;
    }
    for (const KeptCommand& kept : batch->commands) {
        item->addChild(new QTreeWidgetItem({QString(), QString(), kept.line()}));
    }
}

void CommandPanel::copySelection()
{
    QStringList lines;
    for (QTreeWidgetItem* item : m_list->selectedItems()) {
        const QTreeWidgetItem* parent = item->parent();
        const Entry* batch = batchOf(parent != nullptr ? parent : item);
        if (batch == nullptr) {
            lines.append(tr("# These commands are no longer in the log."));
            continue;
        }
        for (const KeptCommand& kept :
             parent != nullptr ? batch->commands.mid(parent->indexOfChild(item), 1) : batch->commands) {
            // Never copy part of a command, which would write something else when pasted.
            lines.append(kept.whole
                             ? commandForRedisCli(*kept.whole)
                             : tr("# This command was omitted because it was too large to keep in the log."));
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

const CommandPanel::Entry* CommandPanel::batchOf(const QTreeWidgetItem* item) const
{
    const qint64 number = item->data(TimeColumn, numberRole).toLongLong();
    const Entry* entry = entriesAfter(number - 1, true).value(0);
    return entry != nullptr && entry->number == number ? entry : nullptr;
}

} // namespace scoreline::panels
