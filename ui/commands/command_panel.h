#pragma once

#include "models/redis/command_log.h"

#include <QTimer>
#include <QWidget>

#include <deque>

class QCheckBox;
class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace scoreline {

/// Lists what was sent, with its timing. A pipeline is one row that opens into its commands.
class CommandPanel : public QWidget {
    Q_OBJECT

public:
    /// Kept apart, so that refreshes do not push out what the user did.
    static constexpr std::size_t mostUserBatches = 500;
    static constexpr std::size_t mostRefreshBatches = 200;

    explicit CommandPanel(CommandLog& log);

    /// They have no parent until the shell places them.
    [[nodiscard]] QWidget* controls() const { return m_controls; }
    [[nodiscard]] QSize sizeHint() const override;

private:
    struct Entry {
        qint64 number = 0;
        LoggedBatch batch;
    };

    void record(const LoggedBatch& batch);
    void showNewRows();
    void showAllRows();
    void addChildren(QTreeWidgetItem* item);
    void copySelection();
    [[nodiscard]] QList<const Entry*> entriesAfter(qint64 number, bool withRefreshes) const;
    [[nodiscard]] const LoggedBatch* batchOf(const QTreeWidgetItem* item) const;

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

} // namespace scoreline
