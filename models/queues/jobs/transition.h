#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/safety.h"

// How a job script is called. For the operations in this folder.

namespace scoreline::queues {

inline constexpr qint64 maxJobBatch = 1000;

/// A delay from now, or a moment.
using DueTime = std::variant<Span, Moment>;

struct Transition {
    /// Whether the script can tell its own earlier call, by a token or a mark.
    enum class Repeat { IsRecognised, Never };

    Transition(const QString& name, Repeat repeats, QString advice)
        : script("jobs/" + name, "jobs/queue"), repeat(repeats), ifReplyIsLost(std::move(advice))
    {
    }

    /// For when the server could not be asked what became of the call.
    [[nodiscard]] Error unknownOutcome(const Error& loss) const;

    Script script;
    Repeat repeat;
    QString ifReplyIsLost;
};

struct TransitionReply {
    Reply reply;
    /// The first reply was lost, so this one may describe that call's work.
    std::optional<Error> firstLoss;
};

/// Puts the unit and now in front of the arguments.
Task<TransitionReply> runTransition(const Transition& transition, Session& session, KeyFacts queue,
                                    QList<QByteArray> arguments, Force force);

/// Connects again after a lost reply, trying for a second or so.
Task<Done> reconnect(Session& session);

Result<Done> checkJobCount(qint64 count, const QString& subject);

/// A score, or `+length`, so that a delay counts from the server's clock.
Result<QByteArray> dueArgument(const DueTime& due, const Clock& clock, ScoreCodec codec, Force force);

/// As a score. Nothing stands for 30 seconds, or 30 on a plain key.
Result<double> leaseLength(const std::optional<Span>& lease, ScoreCodec codec);

} // namespace scoreline::queues
