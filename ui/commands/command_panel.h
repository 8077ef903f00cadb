#pragma once

#include "models/redis/command_log.h"

#include <QFrame>
#include <QTimer>

#include <deque>

class QCheckBox;
class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace scoreline {

/// Lists what was sent, with its timing. A pipeline is one row that opens into its commands.
class CommandPanel : public QFrame {
    Q_OBJECT

public:
    /// Kept apart, so that refreshes do not push out what the user did.
    static constexpr std::size_t mostUserBatches = 500;
    static constexpr std::size_t mostRefreshBatches = 200;

    explicit CommandPanel(CommandLog& log);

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
    QTimer m_update;
};

} // namespace scoreline
