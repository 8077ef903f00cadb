#include "models/base/async/batch_work.h"

#include "models/base/async/waiting.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <QElapsedTimer>

#include <cmath>

namespace scoreline::inline base {
namespace {

using namespace std::chrono_literals;

constexpr Duration leastTimeForARate = 300ms;
/// Stop and a changed throttle are noticed this often.
constexpr std::chrono::milliseconds longestNap = 50ms;

Task<Done> obeyThrottle(Steering steering, qint64 handled, QElapsedTimer sinceBatchBegan)
{
    while (steering.mostPerSecond && !steering.stop.stop_requested()) {
        const qint64 limit = steering.mostPerSecond();
        const std::chrono::milliseconds owed(limit > 0 ? handled * 1000 / limit - sinceBatchBegan.elapsed()
                                                       : 0);
        if (owed <= 0ms) {
            break;
        }
        co_await sleepFor(std::min(owed, longestNap));
    }
    co_return Done{};
}

} // namespace

std::optional<double> Progress::perSecond() const
{
    if (done == 0 || elapsed < leastTimeForARate) {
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

std::optional<Error> Ending::problem() const
{
    if (interruption || !stopped) {
        return interruption;
    }
    return Error(ErrorKind::Stopped, tr("The work was stopped."), tr("Run it again to finish."));
}

Task<Ending> runBatches(std::optional<qint64> total, Steering steering, NextBatch next)
{
    Progress progress{.total = total};
    QElapsedTimer sinceStart;
    sinceStart.start();
    bool changedData = false;
    while (!steering.stop.stop_requested()) {
        QElapsedTimer sinceBatchBegan;
        sinceBatchBegan.start();
        const Result<Batch> outcome = co_await attempt(next());
        const Batch batch = outcome ? *outcome : Batch{.failure = outcome.error()};
        changedData = changedData || batch.changedData;
        progress.done += batch.handled;
        progress.elapsed = Duration(sinceStart.nsecsElapsed() / 1000);
        if (steering.onProgress) {
            steering.onProgress(progress);
        }
        if (batch.failure && !changedData) {
            co_return fail(*batch.failure);
        }
        if (batch.failure || batch.isLast) {
            co_return Ending{.interruption = batch.failure};
        }
        co_await obeyThrottle(steering, batch.handled, sinceBatchBegan);
    }
    co_return Ending{.stopped = true};
}

} // namespace scoreline::inline base
