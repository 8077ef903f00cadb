#pragma once

#include "models/keys/facts/safety.h"

#include <functional>

class QWidget;

namespace scoreline::inline kit {

/// What a dialog asks before a write.
struct WriteQuestion {
    QString title;
    QString button;
    QList<std::pair<QString, QString>> facts;
    QStringList remarks;
    QStringList doubts;
    /// Then it is not coloured as a danger.
    bool onlyAdds = false;
};

/// With doubts, the user has to tick that they were read.
void ask(QWidget* parent, const WriteQuestion& question, const std::function<void(Force)>& onConfirmed);

} // namespace scoreline::inline kit
