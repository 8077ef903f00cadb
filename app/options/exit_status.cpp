#include "app/options/exit_status.h"

#include <QCoreApplication>

#include <cstdio>

namespace scoreline {
namespace {

std::pair<ExitStatus, const char*> classify(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::BadInput:
        return {ExitStatus::BadInput, "bad-input"};
    case ErrorKind::Storage:
        return {ExitStatus::BadInput, "storage"};
    case ErrorKind::LoginRefused:
        return {ExitStatus::Refused, "login"};
    case ErrorKind::CommandDenied:
    case ErrorKind::KeyDenied:
        return {ExitStatus::Refused, "acl"};
    case ErrorKind::ReadOnly:
        return {ExitStatus::Refused, "read-only"};
    case ErrorKind::OutOfScope:
        return {ExitStatus::Refused, "out-of-scope"};
    case ErrorKind::WrongType:
        return {ExitStatus::Refused, "wrong-type"};
    case ErrorKind::OutOfMemory:
        return {ExitStatus::Refused, "out-of-memory"};
    case ErrorKind::SafetyStop:
        return {ExitStatus::Refused, "safety-stop"};
    case ErrorKind::Conflict:
        return {ExitStatus::AnswerIsNo, "conflict"};
    case ErrorKind::ServerRefused:
        return {ExitStatus::Refused, "refused"};
    case ErrorKind::Unreachable:
        return {ExitStatus::NoConnection, "connection"};
    case ErrorKind::Stopped:
        return {ExitStatus::StoppedPartway, "stopped"};
    case ErrorKind::UnknownOutcome:
        break;
    }
    return {ExitStatus::OutcomeUnknown, "unknown-outcome"};
}

} // namespace

ExitStatus exitStatusOf(const Error& error)
{
    return classify(error.kind).first;
}

ExitStatus exitStatusPartway(const Error& error)
{
    return error.kind == ErrorKind::UnknownOutcome ? ExitStatus::OutcomeUnknown : ExitStatus::StoppedPartway;
}

QString kindName(const Error& error)
{
    return classify(error.kind).second;
}

void printProblem(const QString& text)
{
    std::fputs((QCoreApplication::applicationName() + ": " + text + u'\n').toUtf8().constData(), stderr);
}

} // namespace scoreline
