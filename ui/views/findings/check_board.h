#pragma once

#include "models/health/doctor/finding.h"

#include <QFrame>
#include <QMap>

namespace scoreline::inline kit {
class Chip;
} // namespace scoreline::inline kit

namespace scoreline::views {

/// Every check at a glance: what it found, that it found nothing, that it saw only a sample, or that it could
/// not be made everywhere.
class CheckBoard : public QFrame {
    Q_OBJECT

public:
    CheckBoard();

    void present(const std::optional<health::Diagnosis>& diagnosis);

signals:
    void checkPicked(const QString& id);

private:
    QMap<QString, Chip*> m_chips;
};

} // namespace scoreline::views
