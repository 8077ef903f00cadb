#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/platform.h"
#include "models/core/time_parsing.h"
#include "models/core/time_text.h"
#include "models/history/sample_store.h"

#include <QJsonArray>
#include <QTimer>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

/// Keeps a steady pace, and lets Ctrl+C end a wait at once.
class Pacer {
public:
    explicit Pacer(Duration interval)
    {
        m_timer.setTimerType(Qt::PreciseTimer);
        m_timer.callOnTimeout([this] { m_wake.resolve(Done{}); });
        m_timer.start(std::chrono::ceil<std::chrono::milliseconds>(interval));
        onInterrupt(&m_timer, [this] {
            m_interrupted = true;
            m_wake.resolve(Done{});
        });
    }

    /// False once the user has asked to stop.
    Task<bool> nextRound()
    {
        m_wake = Completion<Done>();
        if (!m_interrupted) {
            co_await m_wake;
        }
        co_return !m_interrupted;
    }

private:
    QTimer m_timer;
    Completion<Done> m_wake;
    bool m_interrupted = false;
};

QString sampleLine(const QByteArray& key, const Sample& sample)
{
    const QString size =
        sample.bytes ? (sample.bytesAreEstimate() ? "~" : "") + byteSizeText(*sample.bytes) : tr("unknown");
    return tr("%1  %2 members  %3  %4\n")
        .arg(isoText(sample.time), countText(sample.members).rightJustified(11), size.rightJustified(10),
             previewText(key));
}

QJsonObject sampleJson(const QByteArray& key, const Sample& sample)
{
    QJsonObject entry{{"time", timeJson(sample.time)},
                      {"members", sample.members},
                      {"bytes", orNull(sample.bytes)},
                      {"bytes_estimated", sample.bytesAreEstimate()}};
    putBytes(entry, "key", key);
    return entry;
}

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
    if (!call.arguments.has("KEY")) {
        co_return fail(ErrorKind::BadInput, tr("KEY is required."), tr("Name at least one sorted set."));
    }
    co_await call.connect();
    const QList<QByteArray> keys = call.arguments.allBytes("KEY");
    SampleStore store(SampleStore::defaultPath(), call.session.client.endpoint().address());
    bool storeWorks = true;
    QJsonArray entries;
    Pacer pacer(interval);
    for (qint64 round = 1;; ++round) {
        const Result<QList<Sample>> taken = co_await attempt(takeSamples(call.session, keys, interval));
        if (!taken && round == 1) {
            co_return fail(taken.error());
        }
        if (!taken) {
            printProblem(tr("A sample was missed. %1").arg(taken.error().cause));
        }
        for (qsizetype index = 0; taken && index < keys.size(); ++index) {
            if (call.wantsJson()) {
                entries.append(sampleJson(keys[index], taken->at(index)));
            } else {
                print(sampleLine(keys[index], taken->at(index)));
            }
            const Result<Done> saved = co_await attempt(store.append(keys[index], taken->at(index)));
            if (std::exchange(storeWorks, saved.has_value()) && !saved) {
                printProblem(tr("Samples are not being saved. %1").arg(saved.error().message()));
            }
        }
        if (round == rounds) {
            break;
        }
        if (const bool goesOn = co_await pacer.nextRound(); !goesOn) {
            break;
        }
    }
    co_return Outcome{{{"samples", entries}}};
}

} // namespace

QList<CliCommand> historyCommands()
{
    return {{{"sample",
              tr("Measure members and memory, and add them to the history"),
              {{"KEY", {}, tr("One or more sorted sets"), Parameter::Kind::Repeated},
               {"--every", "D", tr("Repeat at this interval, until --count or Ctrl+C")},
               {"--count", "N", tr("How many rounds")}}},
             sample}};
}

} // namespace scoreline
