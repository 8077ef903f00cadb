#include "models/base/error.h"

#include <QCoreApplication>

namespace scoreline::inline base {

QString tr(const char* text)
{
    return QCoreApplication::translate("scoreline", text);
}

Error::Error(ErrorKind errorKind, QString causeText, QString remedyText)
    : kind(errorKind), cause(std::move(causeText)), remedy(std::move(remedyText))
{
}

QString Error::message() const
{
    return remedy.isEmpty() ? cause : cause + u' ' + remedy;
}

bool Error::isDenied() const
{
    return kind == ErrorKind::CommandDenied || kind == ErrorKind::KeyDenied || kind == ErrorKind::OutOfScope;
}

Error Error::withCause(QString text) const
{
    Error changed = *this;
    changed.cause = std::move(text);
    return changed;
}

Error Error::withDetail(ErrorDetail newDetail) const
{
    Error changed = *this;
    changed.detail = newDetail;
    return changed;
}

Failure fail(ErrorKind kind, QString cause, QString remedy)
{
    return Failure(Error(kind, std::move(cause), std::move(remedy)));
}

Failure fail(Error error)
{
    return Failure(std::move(error));
}

} // namespace scoreline::inline base
