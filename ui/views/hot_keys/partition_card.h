#pragma once

#include "models/health/hot_keys/partition.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QLineEdit;

namespace scoreline::views {

class PartBars;

/// Asks for a way to split a key, and shows how its members would spread.
class PartitionCard : public QFrame {
    Q_OBJECT

public:
    PartitionCard();

    [[nodiscard]] Result<health::PartitionRule> rule() const;
    void showLoading();
    void showPartition(const Result<health::Partition>& partition);

signals:
    void ruleChanged();

private:
    void showField();

    QComboBox* m_by;
    QLabel* m_unit;
    /// One field per method, in the order of PartitionRule::By.
    QList<QLineEdit*> m_fields;
    QLabel* m_summary;
    PartBars* m_bars;
};

} // namespace scoreline::views
