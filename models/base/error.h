#pragma once

#include "models/base/common.h"

#include <tl/expected.hpp>

#include <optional>

namespace scoreline::inline base {

enum class ErrorKind {
    BadInput,
    LoginRefused,
    CommandDenied,
    KeyDenied,
    ReadOnly,
    OutOfScope,
    WrongType,
    OutOfMemory,
    SafetyStop,     ///< Looks like a mistake; the user may force it.
    Conflict,       ///< Someone else changed it first, and nothing was written.
    ServerRefused,  ///< Any other error reply.
    Unreachable,    ///< No connection, and no write with an unknown outcome.
    UnknownOutcome, ///< A write was sent and its reply was lost.
    Storage,        ///< A local file or the keychain.
    Stopped,        ///< The user stopped the work partway.
};

/// Tells apart the errors of one kind that some caller handles differently.
enum class ErrorDetail {
    None,
    AmbiguousInput,   ///< It can be read in two ways.
    NoCurrentTime,    ///< The scores are plain numbers, and the clock is not set manually.
    WrongCredentials, ///< Redis itself refused the login, and not SSH or TLS.
    ReplyTooLarge,
    DatabaseLocked,
    DatabaseDamaged,
};

/// Code acts on `kind`, `detail` and `missingRule`. The cause and the remedy are never parsed.
struct Error {
    Error(ErrorKind errorKind, QString causeText, QString remedyText = {});

    /// Cause and remedy as one text.
    [[nodiscard]] QString message() const;
    /// True if the ACL or the scope denied access, so the answer is unknown and not "missing".
    [[nodiscard]] bool isDenied() const;

    /// The same error in other words, for adding context.
    [[nodiscard]] Error withCause(QString text) const;
    [[nodiscard]] Error withDetail(ErrorDetail newDetail) const;

    ErrorKind kind;
    ErrorDetail detail = ErrorDetail::None;
    QString cause;
    QString remedy;
    /// For CommandDenied, the command as an ACL rule names it: `memory|usage`. Empty if the server did not
    /// say, or lacks the command.
    QByteArray missingRule;
};

template <typename T>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

/// The result type of work that returns no value.
struct Done {};

Failure fail(ErrorKind kind, QString cause, QString remedy = {});
Failure fail(Error error);

/// Discards the error, for when its cause does not matter.
template <typename T>
std::optional<T> valueOf(const Result<T>& result)
{
    return result ? std::optional<T>(*result) : std::nullopt;
}

template <typename T>
Result<Done> withoutValue(const Result<T>& result)
{
    return result.map([](const T&) { return Done{}; });
}

} // namespace scoreline::inline base
