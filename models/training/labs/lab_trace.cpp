#include "models/training/labs/lab_trace.h"

#include "models/base/async/task_slot.h"
#include "models/traces/recorder/recorder.h"

namespace scoreline::training {

using namespace traces;

Task<std::shared_ptr<Replay>> performWithTrace(LabRun& run, qsizetype step, StudentWork work)
{
    const std::unique_ptr<Session> session = run.session().openAnother();
    const Completion<Done> started;
    const Completion<std::shared_ptr<QFile>> ended;
    const RecordingOptions options{.choice = {.globs = run.lab().keys},
                                   .onStarted = [started] { started.resolve(Done{}); }};
    std::stop_source stop;
    TaskSlot recording;
    recording.start(
        record(*session, options, {.stop = stop.get_token()}),
        [started, ended](const Result<std::shared_ptr<QFile>>& file) {
            ended.resolve(file);
            started.resolve(withoutValue(file));
        },
        Origin::Routine);
    co_await co_await started;
    co_await run.perform(step, work);
    stop.request_stop();
    const std::shared_ptr<QFile> file = co_await co_await ended;
    const ProgressControl unwatched;
    co_return co_await Replay::open(file, unwatched, session->patterns.options());
}

} // namespace scoreline::training
