#pragma once

#include "models/keys/facts/safety.h"

class QWidget;

namespace scoreline::inline kit {

/// The content of the confirmation dialog for a write.
struct WriteConfirmation {
    QString title;
    QString button;
    QList<std::pair<QString, QString>> facts;
    QStringList remarks;
    QStringList warnings;
    /// If true, the button is not styled as dangerous.
    bool onlyAdds = false;
};

/// If there are safety warnings, the user must tick a box to acknowledge them.
void confirmWrite(QWidget* parent, const WriteConfirmation& question,
                  const std::function<void(Force)>& onConfirmed);

} // namespace scoreline::inline kit
