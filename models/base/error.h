#pragma once

#include <QString>
#include <tl/expected.hpp>

#include <optional>

namespace scoreline::inline base {

/// Translates user-facing text outside a QObject.
QString tr(const char* text);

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

struct Error {
    Error(ErrorKind errorKind, QString causeText, QString remedyText = {});

    /// Cause and remedy as one text.
    [[nodiscard]] QString message() const;
    /// True if the ACL or the scope denied access, so the answer is unknown and not "missing".
    [[nodiscard]] bool isDenied() const;

    ErrorKind kind;
    QString cause;
    QString remedy;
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

} // namespace scoreline::inline base
