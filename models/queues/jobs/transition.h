#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/safety.h"
#include "models/queues/jobs/transition_text.h"

// Calls the job scripts for the operations in this folder.

namespace scoreline::queues {

inline constexpr qint64 maxJobBatch = 1000;

/// A delay from now, or a point in time.
using DueTime = std::variant<Span, Moment>;

struct Transition {
    /// Whether the script recognises a resent call, by its token or call id.
    enum class Repeat { IsRecognised, Never };

    Transition(const QString& name, Repeat repeats, QString advice)
        : script("jobs/" + name, "jobs/queue", transitionReplyText), repeat(repeats),
          lostReplyAdvice(std::move(advice))
    {
    }

    /// The error to report when the call's outcome could not be checked.
    [[nodiscard]] Error unknownOutcome(const Error& loss) const;

    Script script;
    Repeat repeat;
    QString lostReplyAdvice;
};

struct TransitionReply {
    Reply reply;
    /// Set if the first reply was lost. `reply` may then describe the first call's effect.
    std::optional<Error> lostReplyError;
};

/// Prepends the unit and the current time to the arguments.
Task<TransitionReply> runTransition(const Transition& transition, Session& session, KeyFacts queue,
                                    QList<QByteArray> arguments, Force force);

/// Reconnects after a lost reply, retrying for about a second.
Task<Done> reconnect(Session& session);

Result<Done> checkJobCount(qint64 count, const QString& subject);

/// A score, or `+length`, so that a delay counts from the server's clock.
Result<QByteArray> dueArgument(const DueTime& due, const Clock& clock, ScoreCodec codec, Force force);

/// The length as a score. nullopt means 30 seconds, or 30 on a plain key.
Result<double> leaseLength(const std::optional<Span>& lease, ScoreCodec codec);

} // namespace scoreline::queues
