#include "models/limiters/testing/tested_limiter.h"

#include "models/base/store/text_encoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/time_text.h"
#include "models/server/redis/cursor_walk.h"

#include <QFileInfo>
#include <QTimer>

namespace scoreline::limiters {
namespace {

constexpr int testedKeysPerStep = 5000;
constexpr qsizetype maxTestedKeys = 1000;
constexpr int maxExitStatus = 255;
/// What `curl --fail` exits with on an HTTP error, such as 429.
constexpr int curlHttpError = 22;

Failure unexpectedExit(const Program& program, const ProgramExit& ended, int deniedStatus)
{
    QString remedy =
        tr("It must exit with 0 if the request is allowed, and with %1 if it is denied.").arg(deniedStatus);
    if (QFileInfo(program.path).fileName() == "curl" && ended.status == curlHttpError) {
        remedy = tr("That is how curl --fail reports a 429. Set the status for a denied request to 22.");
    }
    return fail(ErrorKind::BadInput, tr("The program ended with %1.").arg(ended.text()), remedy);
}

Task<LimiterAnswer> askProgram(Program program, int deniedStatus, QByteArray subject, QByteArray id,
                               std::stop_token stop)
{
    program.environment.insert("SCORELINE_KEY", displayText(subject));
    program.environment.insert("SCORELINE_REQUEST_ID", QString::fromLatin1(id));
    program.arguments.replaceInStrings(QString(subjectPlaceholder), displayText(subject));
    std::stop_source ending;
    const std::function<void()> end = [&ending] { ending.request_stop(); };
    const std::stop_callback onStop(stop, end);
    QTimer timeout;
    timeout.callOnTimeout(end);
    timeout.start(maxRequestTime);
    const Result<ProgramExit> ended = co_await attempt(runProgram(program, ending.get_token()));
    if (ending.stop_requested() && !stop.stop_requested()) {
        co_return fail(ErrorKind::BadInput,
                       tr("The program did not end within %1.").arg(durationText(maxRequestTime)),
                       tr("It must make one request and exit. Check that it closes its connection."));
    }
    co_await ended;
    if (ended->status != 0 && ended->status != deniedStatus) {
        co_return unexpectedExit(program, *ended, deniedStatus);
    }
    co_return LimiterAnswer{ended->status == 0, ended->lastError};
}

Task<LimiterAnswer> askScript(Session& session, Command call)
{
    const Result<Reply> reply = co_await attempt(session.client.callVerbatim(call));
    co_await reply;
    if (reply->isError()) {
        co_return fail(ErrorKind::BadInput, tr("The script failed: %1").arg(previewText(reply->bytes, 400)));
    }
    const Reply& verdict = reply->type == Reply::Type::Array ? reply->at(0) : *reply;
    const QByteArray value =
        verdict.type == Reply::Type::Integer ? QByteArray::number(verdict.integer) : verdict.bytes;
    if (!verdict.isNil() && value != "0" && value != "1") {
        co_return fail(ErrorKind::BadInput, tr("The script returned %1.").arg(quotedArgument(value.left(60))),
                       tr("It must return 1 to allow a request and 0 to deny it, alone or first in a list."));
    }
    co_return LimiterAnswer{value == "1"};
}

} // namespace

Result<TestedLimiter> limiterOfProgram(Session& session, const Program& program, const TestedRule& rule,
                                       qint64 deniedStatus)
{
    if (deniedStatus < 1 || deniedStatus > maxExitStatus) {
        return fail(ErrorKind::BadInput,
                    tr("%1 cannot be the exit status for a denied request.").arg(deniedStatus),
                    tr("Give a number from 1 to %1.").arg(maxExitStatus));
    }
    Program prepared = program;
    prepared.environment.insert("SCORELINE_LIMIT", QString::number(rule.limit));
    prepared.environment.insert("SCORELINE_WINDOW_MS", QString::number(rule.window / 1ms));
    prepared.onOutput = [](const QByteArray& /*ignored*/) {};
    return TestedLimiter{std::bind_front(askProgram, prepared, static_cast<int>(deniedStatus)), &session};
}

TestedLimiter limiterOfScript(Session& session, const QByteArray& source, const TestedRule& rule)
{
    return {
        [&session, source, rule](const QByteArray& subject, const QByteArray& id, const std::stop_token&) {
            return askScript(session, Command("EVAL", source, 1, subject, rule.limit, rule.window / 1ms, id));
        },
        &session};
}

Result<QByteArray> readScriptFile(const QString& path)
{
    return readTextFile(path, maxTestedScriptBytes)
        .and_then([&](const QByteArray& source) -> Result<QByteArray> {
            if (source.trimmed().isEmpty()) {
                return fail(ErrorKind::BadInput, tr("%1 is empty.").arg(displayText(path.toUtf8())),
                            tr("Give a Lua script that decides one request."));
            }
            return source;
        });
}

Task<QList<TestedKey>> findTestedKeys(Session& session, QByteArray part, std::stop_token stop)
{
    CursorWalk walk = CursorWalk::overKeys('*' + globForLiteral(part) + '*');
    QList<TestedKey> found;
    while (!walk.isFinished() && found.size() < maxTestedKeys) {
        if (stop.stop_requested()) {
            co_return fail(ErrorKind::Stopped, tr("The test was stopped."));
        }
        const Reply names = co_await walk.step(session.client, testedKeysPerStep);
        const QList<Command> reads =
            mapped(names.items, [](const Reply& name) { return Command("PTTL", name.bytes); });
        const QList<Reply> lifetimes = co_await session.client.callAll(reads);
        for (qsizetype index = 0; index < lifetimes.size(); ++index) {
            if (const qint64 ttl = lifetimes[index].integer; ttl >= -1) {
                found.append(
                    {names.at(index).bytes,
                     ttl >= 0 ? std::optional<Duration>(std::chrono::milliseconds(ttl)) : std::nullopt});
            }
        }
    }
    co_return found;
}

} // namespace scoreline::limiters
