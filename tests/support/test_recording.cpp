#include "tests/support/test_recording.h"

#include "models/traces/steps/step_text.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

namespace scoreline {

TestRecording::TestRecording(const Login& login, RecordingOptions options, const Policy& policy)
    : m_session(login, policy)
{
    const auto hasStarted = std::make_shared<bool>(false);
    options.length = options.length == usualRecordingTime ? Duration(10min) : options.length;
    options.onStarted = [hasStarted] { *hasStarted = true; };
    m_recording.start(record(*m_session, options, {.stop = m_stop.get_token()}),
                      [this](const Result<std::shared_ptr<QFile>>& file) { m_file = file; });
    waitOrAbort("the recording to start", [&] { return *hasStarted || m_file; });
}

std::shared_ptr<QFile> TestRecording::finish()
{
    m_stop.request_stop();
    waitOrAbort("the recording to end", [&] { return hasEnded(); });
    return must(*m_file);
}

QStringList stepLines(const Trace& trace)
{
    QStringList lines;
    for (qint64 number = 0; number < trace.steps.size(); ++number) {
        const Step step = trace.steps.at(number);
        lines.append((commandText(step) + " → " + effectText(trace, step)).trimmed());
    }
    return lines;
}

bool monitorShowsNames(TestServer& server)
{
    return !server.run("INFO", "server").bytes.contains("redis_version:6.");
}

void runRacingProgram(const Login& login, const QString& name)
{
    QProcess program;
    program.setProcessChannelMode(QProcess::ForwardedChannels);
    QProcessEnvironment environment = peerEnvironment();
    environment.insert("REDISCLI_AUTH", QString::fromUtf8(login.password));
    program.setProcessEnvironment(environment);
    program.start(systemPython(), {sourcePath("tests/peers/racing.py"), QString::number(login.endpoint.port),
                                   login.endpoint.user, name});
    program.waitForStarted();
    waitOrAbort("the racing program", [&] { return program.state() == QProcess::NotRunning; });
    if (program.exitCode() != 0) {
        qFatal("The program %s failed.", qPrintable(name));
    }
}

} // namespace scoreline
