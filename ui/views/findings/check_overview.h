#pragma once

#include "models/health/doctor/finding.h"
#include "ui/kit/widgets/chip.h"

#include <QFrame>
#include <QMap>

namespace scoreline::views {

/// Every check's status at a glance: has findings, passed, only sampled, or could not run on every key.
class CheckOverview : public QFrame {
    Q_OBJECT

public:
    CheckOverview();

    void present(const std::optional<health::Diagnosis>& diagnosis);

signals:
    void checkPicked(const QString& id);

private:
    QMap<QString, Chip*> m_chips;
};

} // namespace scoreline::views
