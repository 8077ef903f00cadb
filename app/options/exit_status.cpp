#include "app/options/exit_status.h"

#include <QCoreApplication>

#include <cerrno>
#include <cstdio>

namespace scoreline::app {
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

void printOutput(const QByteArray& bytes)
{
    if (isOutputIncomplete()) {
        return;
    }
    const auto size = static_cast<std::size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0) {
        const QString reason = qt_error_string(errno);
        printProblem(tr("Standard output could not be written: %1. Any changes that the command made remain.")
                         .arg(reason));
    }
}

bool isOutputIncomplete()
{
    return std::ferror(stdout) != 0;
}

int finalStatus(ExitStatus status)
{
    const bool isAnswer = status == ExitStatus::Done || status == ExitStatus::AnswerIsNo;
    return static_cast<int>(isAnswer && isOutputIncomplete() ? classify(ErrorKind::Storage).first : status);
}

void printProblem(const QString& text)
{
    std::fputs((QCoreApplication::applicationName() + ": " + text + u'\n').toUtf8().constData(), stderr);
}

} // namespace scoreline::app
