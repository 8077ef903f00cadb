#pragma once

#include "models/traces/recorder/recorder.h"
#include "models/traces/replay/replay.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace traces;

/// A recording that has read its starting state, and runs until finish().
class TestRecording {
public:
    TestRecording(const Login& login, RecordingOptions options, const Policy& policy = {});
    TestRecording(const Login& login, const QByteArray& glob)
        : TestRecording(login, {.choice = {.globs = {glob}}})
    {
    }

    [[nodiscard]] bool hasEnded() const { return m_file.has_value(); }
    std::shared_ptr<QFile> finish();
    std::shared_ptr<Replay> replay() { return must(Replay::open(finish())); }

private:
    TestSession m_session;
    std::stop_source m_stop;
    std::optional<Result<std::shared_ptr<QFile>>> m_file;
    TaskSlot m_recording;
};

/// "ZADD k 1 a → added a; now 1" for each step.
QStringList stepLines(const Trace& trace);

/// Redis 6.2 does not show CLIENT SETNAME, so a client that comes and goes during a recording has no name.
bool monitorShowsNames(TestServer& server);

/// Runs a program of tests/peers/racing.py to its end, while the event loop runs.
void runRacingProgram(const Login& login, const QString& name);

} // namespace scoreline
