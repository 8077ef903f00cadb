#pragma once

#include "models/server/redis/command_log.h"

#include <QTimer>
#include <QWidget>

#include <deque>
#include <optional>

class QCheckBox;
class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace scoreline::panels {

/// Lists what was sent, with its timing. A pipeline is one row that opens into its commands.
class CommandPanel : public QWidget {
    Q_OBJECT

public:
    /// Kept apart, so that refreshes do not push out what the user did.
    static constexpr std::size_t mostUserBatches = 500;
    static constexpr std::size_t mostRefreshBatches = 200;
    /// Of each kind. Beyond it, the oldest batches go.
    static constexpr qint64 mostKeptBytes = qint64{6} * 1024 * 1024;
    /// The commands of a batch that do not fit in this are cut to their line.
    static constexpr qint64 mostBatchBytes = qint64{2} * 1024 * 1024;

    explicit CommandPanel(CommandLog& log);

    /// They have no parent until the shell places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    [[nodiscard]] QSize sizeHint() const override;

private:
    struct KeptCommand {
        [[nodiscard]] QString summary() const;
        [[nodiscard]] QString line() const;

        /// Nothing if it was cut.
        std::optional<Command> whole;
        QString summaryIfCut;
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
        /// Made on arrival: for all the rows of one update at once, it would hold up a frame.
        QString line;
        /// About how much memory it holds.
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
