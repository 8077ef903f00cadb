#include "models/queues/jobs/queue_settings.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/queues/common/job.h"
#include "models/queues/jobs/transition.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr double maxKept = 10'000'000;
constexpr double maxBackoff = 365.0 * 24 * 3600;

Task<QStringList> warningsAboutRetention(Session& session, KeyFacts queue, SettingValues values)
{
    const SettingValues before = co_await readQueueSettings(session, queue);
    QStringList warnings;
    for (const JobState state : {JobState::Done, JobState::Dead}) {
        const QByteArray name = "keep_" + jobStateName(state).toUtf8();
        const Reply listed =
            co_await session.client.call(Command("ZCARD", laneKey(QueueKeys(queue.key), state)));
        const qint64 excess = listed.integer - qRound64(values.value(name, before[name]));
        if (values.value(name, before[name]) < before[name] && excess > 0) {
            warnings.append(tr("The oldest %1 of the %2 jobs would be deleted as more jobs finish.")
                                .arg(countText(excess), jobStateName(state)));
        }
    }
    co_return warnings;
}

} // namespace

QString QueueSetting::text(double value) const
{
    return isDuration ? spanText(Duration(std::llround(value * 1e6))) : QString::fromLatin1(scoreText(value));
}

Result<double> QueueSetting::parse(const QString& typed) const
{
    const Result<double> value =
        isDuration ? parseDuration(typed).map(secondsOf)
                   : parseInteger(typed).map([](qint64 count) { return static_cast<double>(count); });
    if (!value && value.error().detail == ErrorDetail::AmbiguousInput) {
        return fail(ErrorKind::BadInput, label + ": " + value.error().cause, value.error().remedy);
    }
    if (!value || *value < minimum || *value > maximum) {
        return fail(ErrorKind::BadInput,
                    tr("%1: \"%2\" is not valid.").arg(label, previewText(typed.toUtf8(), 40)),
                    isDuration ? tr("Use a duration of up to a year, such as 5s.")
                               : tr("Use a whole number from %1 to %2.")
                                     .arg(countText(qRound64(minimum)), countText(qRound64(maximum))));
    }
    return *value;
}

QList<QueueSetting> queueSettings()
{
    return {{"keep_done", tr("Done jobs kept"), 10'000, false, 0, maxKept},
            {"keep_dead", tr("Dead jobs kept"), 10'000, false, 0, maxKept},
            {"keep_story", tr("History events per job"), 20, false, 1, maxJobBatch},
            {"max_attempts", tr("Attempts for a new job"), 5, false, 1, maxJobBatch},
            {"backoff_seconds", tr("First backoff"), 5, true, 0, maxBackoff},
            {"backoff_max_seconds", tr("Longest backoff"), 3600, true, 0, maxBackoff}};
}

Task<SettingValues> readQueueSettings(Session& session, KeyFacts queue)
{
    const Reply meta = co_await session.client.call(QueueKeys(queue.key).readMeta());
    SettingValues values;
    for (const QueueSetting& setting : queueSettings()) {
        values[setting.name] = meta.field(setting.name).score().value_or(setting.fallback);
    }
    co_return values;
}

Task<Done> configureQueue(Session& session, KeyFacts queue, SettingValues values, Force force)
{
    static const Transition configure("configure", Transition::Repeat::Never, tr("Read the settings again."));
    co_await checkWriteAs(Role::Queue, session, queue, force);
    const QStringList warnings = co_await warningsAboutRetention(session, queue, values);
    co_await stopOnWarnings(warnings, force);
    QList<QByteArray> arguments;
    for (auto entry = values.cbegin(); entry != values.cend(); ++entry) {
        arguments << entry.key() << scoreText(entry.value());
    }
    co_await runTransition(configure, session, queue, arguments, force);
    co_return Done{};
}

} // namespace scoreline::queues
