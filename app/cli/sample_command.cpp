#include "app/cli/history_commands.h"
#include "app/cli/json_output.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/history/watcher.h"

#include <QElapsedTimer>

namespace scoreline::app {

using namespace history;

namespace {

/// The first round may be the only one, so it scans further: about a million keys.
constexpr int firstScanSteps = 1000;
constexpr int laterScanSteps = 10;
/// A round that takes less than this is never treated as a sign of a slow server.
constexpr Duration slowRound = 100ms;

QString sampleLine(const QByteArray& key, const Sample& sample)
{
    const QString size =
        sample.bytes ? (sample.bytesAreEstimate() ? "~" : "") + byteSizeText(*sample.bytes) : tr("unknown");
    return tr("%1  %2 members  %3  %4\n")
        .arg(isoText(sample.time), countText(sample.members).rightJustified(11), size.rightJustified(10),
             previewText(key));
}

/// One run of `sample`.
class Sampling {
public:
    Sampling(Invocation& call, Duration interval)
        : m_call(call), m_store(openHistory(call)), m_named(call.arguments.allBytes("KEY")),
          m_keys(call.session),
          m_sampler(call.session, {.measuresMemoryEachRound = !hasList(), .readsNewKeysInDetail = true}),
          m_interval(interval), m_pace(interval)
    {
    }

    Task<Done> takeRound(bool isFirst)
    {
        const QList<QByteArray> keys = co_await chooseKeys(isFirst);
        QElapsedTimer timer;
        timer.start();
        Round round = co_await m_sampler.takeRound(keys);
        // The first round does extra work, so its duration is ignored.
        const Duration took = isFirst ? 0ms : std::chrono::milliseconds(timer.elapsed());
        m_pace = took < slowRound ? m_interval : intervalAfter(took, m_interval);
        QStringList warnings = listWarnings(keys);
        for (const auto& [key, error] : std::as_const(round.problems)) {
            if (isFirst && m_named.contains(key)) {
                co_return fail(error);
            }
            warnings << tr("A sample of %1 was missed. %2").arg(previewText(key), error.cause);
        }
        if (isFirst && round.readings.isEmpty() && !round.problems.isEmpty()) {
            co_return fail(round.problems.first().second);
        }
        show(round);
        const Result<Done> saved = co_await attempt(m_store->record(round));
        if (!saved) {
            warnings << tr("Samples are not being saved. %1").arg(saved.error().message());
        }
        if (m_pace > m_interval) {
            warnings << tr("The server is replying slowly, so samples are taken less often.");
        }
        warn(warnings << m_store->takeNotice());
        co_return Done{};
    }

    void finish()
    {
        if (m_call.wantsJson()) {
            m_entries.finish();
        }
    }

    /// From the start of the last round to the start of the next.
    [[nodiscard]] Duration pace() const { return m_pace; }

private:
    [[nodiscard]] bool hasList() const
    {
        return m_call.arguments.has("--match") || m_call.arguments.has("--watched");
    }

    Task<QList<QByteArray>> chooseKeys(bool isFirst)
    {
        if (!hasList()) {
            co_return m_named;
        }
        QList<Watch> watches = watchesFrom(m_call.arguments);
        if (m_call.arguments.has("--watched")) {
            const QList<Watch> stored = co_await m_store->readWatches();
            watches += stored;
        }
        m_keys.setWatches(watches);
        co_await m_keys.scan(isFirst ? firstScanSteps : laterScanSteps);
        if (isFirst && m_keys.problem() && m_keys.keys().isEmpty()) {
            co_return fail(*m_keys.problem());
        }
        if (isFirst && m_keys.isScanning()) {
            printProblem(
                tr("The scan is not finished, so keys may be missing. It continues with each round."));
        }
        co_return m_keys.keys();
    }

    [[nodiscard]] QStringList listWarnings(const QList<QByteArray>& keys) const
    {
        QStringList warnings = m_keys.caveats();
        if (keys.isEmpty()) {
            warnings << tr("There is no sorted set to sample.");
        }
        return warnings;
    }

    void show(Round& round)
    {
        QString lines;
        for (Reading& reading : round.readings) {
            reading.sample.interval = m_pace;
            if (m_call.wantsJson()) {
                m_entries.add(periodJson(reading.key, Period(reading.sample)));
            } else {
                lines += sampleLine(reading.key, reading.sample);
            }
        }
        print(lines);
    }

    /// A warning that repeats in consecutive rounds is printed once.
    void warn(const QStringList& warnings)
    {
        for (const QString& warning : warnings) {
            if (!warning.isEmpty() && !m_warned.contains(warning)) {
                printProblem(warning);
            }
        }
        m_warned = warnings;
    }

    Invocation& m_call;
    std::unique_ptr<SampleStore> m_store;
    QList<QByteArray> m_named;
    WatchedKeys m_keys;
    Sampler m_sampler;
    Duration m_interval;
    Duration m_pace;
    JsonListPrinter m_entries{"samples"};
    QStringList m_warned;
};

Task<Outcome> sample(Invocation& call)
{
    const std::optional<Duration> every = co_await call.arguments.parsed("--every", parseDuration);
    const qint64 rounds =
        co_await call.arguments.number("--count", every ? std::numeric_limits<qint64>::max() : 1);
    const Duration interval = every.value_or(1s);
    if (rounds < 1 || interval < 10ms || interval > 24h) {
        co_return fail(ErrorKind::BadInput, tr("--count or --every is out of range."),
                       tr("Give a count of 1 or more, and an interval from 10ms to 24h."));
    }
    if (watchesFrom(call.arguments).isEmpty() && !call.arguments.has("--watched")) {
        co_return fail(ErrorKind::BadInput, tr("KEY is required."),
                       tr("Name at least one sorted set, or give --match or --watched."));
    }
    co_await call.connect();
    Sampling sampling(call, interval);
    const ProgressLine interruption;
    for (qint64 round = 1;; ++round) {
        QElapsedTimer sinceStart;
        sinceStart.start();
        const Result<Done> taken = co_await attempt(sampling.takeRound(round == 1));
        if (!taken && round == 1) {
            co_return fail(taken.error());
        }
        if (!taken) {
            printProblem(tr("A sample was missed. %1").arg(taken.error().cause));
        }
        if (round == rounds || isOutputIncomplete()) {
            break;
        }
        const Duration rest = sampling.pace() - std::chrono::milliseconds(sinceStart.elapsed());
        if (const bool proceeds = co_await waitUnlessStopped(rest, interruption.stopToken()); !proceeds) {
            break;
        }
    }
    sampling.finish();
    co_return Outcome{.outputIsData = true};
}

} // namespace

CliCommand sampleCommand()
{
    return {{"sample",
             tr("Measure sorted sets, and add the samples to their history"),
             {{"KEY", {}, tr("One or more sorted sets"), Parameter::Kind::Repeated},
              matchParameter(),
              {"--watched", {}, tr("Sample the keys on the watch list"), Parameter::Kind::Flag},
              {"--every", "D", tr("Repeat at this interval, until --count or Ctrl+C")},
              {"--count", "N", tr("Number of rounds")}}},
            sample};
}

} // namespace scoreline::app
