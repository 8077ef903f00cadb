#include "models/training/practice/script_server.h"

#include "models/base/store/locations.h"
#include "models/server/programs/server_process.h"
#include "models/training/practice/practice_users.h"

namespace scoreline::training {

using namespace limiters;

Task<TestReport> testScript(QByteArray source, QByteArray key, TestedRule rule, ProgressControl control,
                            TestWatcher watch)
{
    const PracticeUsers users;
    const QStringList limits{"save \"\"", "maxmemory 256mb"};
    ServerProcess server(limits + users.settings(), dataPath("practice"));
    co_await server.start();
    PatternStore patterns{QString()};
    const Policy writable{.readOnly = false};
    Session session(users.adminLogin(server.port()), writable, patterns);
    co_await session.client.open();
    const Result<TestReport> report =
        co_await attempt(testLimiter(limiterOfScript(session, source, rule), key, rule, control, watch));
    if (!report && report.error().kind == ErrorKind::UnknownOutcome) {
        co_return fail(ErrorKind::BadInput, tr("The script did not finish."),
                       tr("Redis does nothing else while a script runs. Look for an endless loop."));
    }
    co_return report;
}

} // namespace scoreline::training
