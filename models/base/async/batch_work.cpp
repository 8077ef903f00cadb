#include "models/base/async/batch_work.h"

#include "models/base/async/waiting.h"
#include "models/base/platform/logging.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <QElapsedTimer>

#include <cmath>

namespace scoreline::inline base {
namespace {

constexpr Duration minTimeForRate = 300ms;
/// How often Stop and a changed throttle are checked.
constexpr std::chrono::milliseconds maxSleep = 50ms;

Task<Done> obeyThrottle(ProgressControl control, qint64 handled, QElapsedTimer sinceBatchBegan)
{
    while (control.maxPerSecond && !control.stop.stop_requested()) {
        const qint64 limit = control.maxPerSecond();
        const std::chrono::milliseconds owed(limit > 0 ? handled * 1000 / limit - sinceBatchBegan.elapsed()
                                                       : 0);
        if (owed <= 0ms) {
            break;
        }
        co_await sleepFor(std::min(owed, maxSleep));
    }
    co_return Done{};
}

} // namespace

std::optional<double> Progress::perSecond() const
{
    if (done == 0 || elapsed < minTimeForRate) {
        return std::nullopt;
    }
    return static_cast<double>(done) / secondsOf(elapsed);
}

std::optional<Duration> Progress::timeLeft() const
{
    const std::optional<double> rate = perSecond();
    if (!rate || !total || *total <= done) {
        return std::nullopt;
    }
    return std::chrono::seconds(std::llround(std::ceil(static_cast<double>(*total - done) / *rate)));
}

QString Progress::text() const
{
    QStringList parts{total ? tr("%1 of %2").arg(countText(done), countText(*total)) : countText(done)};
    if (const std::optional<double> rate = perSecond()) {
        parts.append(rateText(*rate));
    }
    if (const std::optional<Duration> left = timeLeft()) {
        parts.append(tr("%1 left").arg(durationText(*left)));
    }
    return parts.join(" · ");
}

std::optional<Error> BatchOutcome::problem() const
{
    if (interruption || !stopped) {
        return interruption;
    }
    return Error(ErrorKind::Stopped, tr("The work was stopped."), tr("Run it again to finish."));
}

Task<BatchOutcome> runBatches(std::optional<qint64> total, ProgressControl control, NextBatch next)
{
    Progress progress{.total = total};
    QElapsedTimer sinceStart;
    sinceStart.start();
    bool changedData = false;
    while (!control.stop.stop_requested()) {
        QElapsedTimer sinceBatchBegan;
        sinceBatchBegan.start();
        const Result<Batch> outcome = co_await attempt(next());
        const Batch batch = outcome ? *outcome : Batch{.failure = outcome.error()};
        changedData = changedData || batch.changedData;
        Q_ASSERT(batch.handled >= 0);
        progress.done += batch.handled;
        progress.elapsed = Duration(sinceStart.nsecsElapsed() / 1000);
        qCInfo(operationLog).noquote() << "batch done:" << progress.text();
        if (control.onProgress) {
            control.onProgress(progress);
        }
        if (batch.failure && !changedData) {
            co_return fail(*batch.failure);
        }
        if (batch.failure || batch.isLast) {
            co_return BatchOutcome{.interruption = batch.failure};
        }
        co_await obeyThrottle(control, batch.handled, sinceBatchBegan);
    }
    co_return BatchOutcome{.stopped = true};
}

} // namespace scoreline::inline base
