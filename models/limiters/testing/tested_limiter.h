#pragma once

#include "models/keys/session/session.h"
#include "models/limiters/testing/test_record.h"
#include "models/server/programs/program.h"

namespace scoreline::limiters {

inline constexpr qint64 maxTestedScriptBytes = 1024 * 1024;
inline constexpr std::chrono::seconds maxRequestTime{30};
/// In a program's arguments, this stands for the subject.
inline constexpr const char* subjectPlaceholder = "{{key}}";

struct LimiterAnswer {
    bool allowed = false;
    /// The last line that a program wrote to standard error.
    QString message;
};

/// The limiter under test.
struct TestedLimiter {
    std::function<Task<LimiterAnswer>(QByteArray subject, QByteArray requestId, std::stop_token)> request;
    /// Where its keys are looked for. It must outlive the test.
    Session* session = nullptr;
};

/// Runs the program once for each request. Status 0 means allowed, and `deniedStatus` denied.
Result<TestedLimiter> limiterOfProgram(Session& session, const Program& program, const TestedRule& rule,
                                       qint64 deniedStatus);

/// Calls the script as admit.lua is called: with the subject as its key, and the limit, the window in
/// milliseconds and the request's id. 1, or a list that starts with it, means allowed, and 0 or nil denied.
TestedLimiter limiterOfScript(Session& session, const QByteArray& source, const TestedRule& rule);

/// In any Unicode encoding.
Result<QByteArray> readScriptFile(const QString& path);

/// The keys whose names contain these bytes. Only reads.
Task<QList<TestedKey>> findTestedKeys(Session& session, QByteArray part, std::stop_token stop);

} // namespace scoreline::limiters
