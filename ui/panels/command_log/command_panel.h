#pragma once

#include "models/server/redis/command_log.h"

#include <QTimer>
#include <QWidget>

#include <deque>

class QCheckBox;
class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace scoreline::panels {

/// Lists the commands sent, with their timing. A pipeline is one row that expands into its commands.
class CommandPanel : public QWidget {
    Q_OBJECT

public:
    /// Separate limits, so that refreshes do not push out the user's commands.
    static constexpr std::size_t maxUserBatches = 500;
    static constexpr std::size_t maxRefreshBatches = 200;
    /// For each kind of batch. Beyond it, the oldest batches are dropped.
    static constexpr qint64 maxKeptBytes = qint64{6} * 1024 * 1024;
    /// A batch's commands beyond this size are truncated to their summary line.
    static constexpr qint64 maxBatchBytes = qint64{2} * 1024 * 1024;

    explicit CommandPanel(CommandLog& log);

    /// They have no parent until the shell places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    [[nodiscard]] QSize sizeHint() const override;

private:
    struct KeptCommand {
        [[nodiscard]] QString summary() const;
        [[nodiscard]] QString line() const;

        /// nullopt if the command was truncated.
        std::optional<Command> whole;
        QString truncatedSummary;
        QString outcome;
        bool failed = false;
    };

    struct Entry {
        Entry(qint64 itsNumber, const LoggedBatch& batch);
        [[nodiscard]] QString summary() const;

        qint64 number;
        Instant sentAt;
        Duration took;
        QList<KeptCommand> commands;
        /// Built on arrival, because building all the rows of one update at once would delay a frame.
        QString line;
        /// Approximate memory use.
        qint64 bytes = 0;
    };

    void record(const LoggedBatch& batch);
    void showNewRows();
    void showAllRows();
    void addChildren(QTreeWidgetItem* item);
    void copySelection();
    [[nodiscard]] QList<const Entry*> entriesAfter(qint64 number, bool withRefreshes) const;
    [[nodiscard]] const Entry* batchOf(const QTreeWidgetItem* item) const;

    std::deque<Entry> m_byUser;
    std::deque<Entry> m_refreshes;
    qint64 m_batchCount = 0;
    qint64 m_shownUpTo = 0;
    qint64 m_commandCount = 0;
    qint64 m_refreshCount = 0;
    QTreeWidget* m_list;
    QLabel* m_totals;
    QCheckBox* m_showRefreshes;
    QWidget* m_controls;
    QTimer m_update;
};

} // namespace scoreline::panels
