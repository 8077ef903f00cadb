#pragma once

#include "models/base/error.h"
#include "models/traces/steps/step.h"

namespace scoreline::traces {

/// A step, or a change that is not shown as one, whose commands are in a batch for the private server.
struct PlannedStep {
    enum class Kind : quint8 {
        Step,
        Contents, ///< The key is filled with what the recorder read. `step.words` are the event's.
        Hidden,
    };
    static constexpr qsizetype none = -1;

    Kind kind = Kind::Step;
    Step step;
    /// The type that `size` measures.
    const KeyType* type = nullptr;
    /// Whether the key's contents are known afterwards.
    bool isKeyKnown = false;
    /// If this is empty, `before` and `after` are ranges with scores. Otherwise they are these members'
    /// scores.
    Words members;
    /// The command only makes the private server forget what is no longer known.
    bool dropsUnknown = false;

    // Places in the batch.
    qsizetype before = none;
    qsizetype command = none;
    qsizetype commandCount = 1;
    qsizetype after = none;
    qsizetype size = none;
    qsizetype ttl = none;
};

struct ReplayBatch {
    qsizetype add(Command command)
    {
        commands.append(std::move(command));
        return commands.size() - 1;
    }

    QList<Command> commands;
    std::vector<PlannedStep> steps;
    /// An upper estimate of what the commands and their replies take.
    qint64 bytes = 0;
    /// What comes next depends on these replies.
    bool isUrgent = false;
};

using Replies = QList<Result<Reply>>;

/// Fills in the step's reply and changes.
void readEffect(PlannedStep& planned, const Replies& replies);

} // namespace scoreline::traces
