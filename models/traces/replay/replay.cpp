#include "models/traces/replay/replay.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/unit_guess.h"
#include "models/traces/replay/first_replay.h"

#include <QFileInfo>

namespace scoreline::traces {

Task<Done> saveRecording(std::shared_ptr<QFile> recording, QString path)
{
    const std::function<Result<Done>()> copy = [recording, path]() -> Result<Done> {
        constexpr qint64 bytesAtOnce = qint64{1024} * 1024;
        OutputFile output(path);
        Result<Done> outcome = output.open();
        for (recording->seek(0); outcome && !recording->atEnd();) {
            const QByteArray bytes = recording->read(bytesAtOnce);
            outcome = bytes.isEmpty()
                          ? fail(ErrorKind::Storage,
                                 tr("The recording cannot be read: %1.").arg(recording->errorString()))
                          : output.write(bytes);
        }
        return outcome.and_then([&](Done) { return output.commit(); });
    };
    // On one thread, because two copies would share the file's position.
    co_return co_await runInBackground(copy, jsonStoreThread());
}

Replay::Replay()
    : m_moment(std::make_shared<ReplayedMoment>(
          [this](const QByteArray& key) { return m_trace->isKnownAt(key, m_shown.position); }))
{
    connect(m_moment.get(), &ReplayedMoment::moveWanted, this, qOverload<Instant>(&Replay::moveTo));
}

Replay::~Replay()
{
    m_moment->close();
}

Task<std::shared_ptr<Replay>> Replay::open(QString path, ProgressControl control, Pattern options)
{
    const auto file = std::make_shared<QFile>(path);
    const QString name = displayText(path.toUtf8());
    if (QFileInfo::exists(path) && !QFileInfo(path).isFile()) {
        co_return fail(ErrorKind::BadInput, tr("%1 is not a regular file.").arg(name),
                       tr("Choose a file that was saved from a trace."));
    }
    if (!file->open(QIODevice::ReadOnly)) {
        co_return fail(ErrorKind::BadInput, tr("%1 cannot be read: %2.").arg(name, file->errorString()),
                       tr("Check the name."));
    }
    co_await RecordingReader::open(*file, name);
    const std::shared_ptr<Replay> replay = co_await open(file, control, options);
    replay->m_path = path;
    co_return replay;
}

Task<std::shared_ptr<Replay>> Replay::open(std::shared_ptr<QFile> file, ProgressControl control,
                                           Pattern options)
{
    RecordingReader reader = co_await RecordingReader::open(*file, tr("The recording"));
    const auto replay = std::make_shared<Replay>();
    replay->m_file = file;
    replay->m_patterns->setOptions(options);
    replay->m_patterns->setRecorded(reader.header().choice.patterns);
    co_await replay->m_server.start();
    replay->m_findings = co_await replayRecording(reader, replay->m_server, *replay->m_patterns,
                                                  *replay->m_trace, replay->m_log, control);
    replay->m_wanted = replay->m_shown = {replay->m_trace->steps.size(), replay->m_trace->footer.end};
    replay->m_moment->setNow(replay->m_shown.time);
    replay->m_session = std::make_unique<Session>(replay->login(), replay->policy(), *replay->m_patterns);
    co_return replay;
}

Task<Done> Replay::save(std::shared_ptr<Replay> replay, QString path)
{
    co_await saveRecording(replay->m_file, path);
    replay->m_path = path;
    co_return Done{};
}

void Replay::moveTo(qint64 position)
{
    position = std::clamp<qint64>(position, 0, m_trace->steps.size());
    setPlayhead({position, position == 0 ? m_trace->footer.start : m_trace->steps.row(position - 1).time});
}

void Replay::moveTo(Instant time)
{
    time = std::clamp(time, m_trace->footer.start, m_trace->footer.end);
    setPlayhead({m_trace->steps.countUpTo(time), time});
}

Result<Done> Replay::moveToMoment(const Moment& moment)
{
    const RecordingFooter& footer = m_trace->footer;
    std::optional<Instant> time;
    if (const auto* raw = std::get_if<RawScore>(&moment)) {
        time = ScoreCodec(unitBySize(raw->value)).instantOf(raw->value);
    } else {
        time = std::holds_alternative<Instant>(moment) ? std::get<Instant>(moment)
                                                       : footer.end + std::get<FromNow>(moment).offset;
    }
    // Times are often given in whole seconds.
    if (!time || *time <= footer.start - 1s || *time >= footer.end + 1s) {
        return fail(ErrorKind::BadInput, tr("That moment is not in the recording."),
                    tr("It runs from %1 to %2.").arg(isoText(footer.start), isoText(footer.end)));
    }
    moveTo(*time);
    return Done{};
}

void Replay::setPlayhead(Playhead playhead)
{
    if (std::exchange(m_wanted, playhead) == playhead) {
        return;
    }
    if (!m_moving.isBusy()) {
        m_moving.start(followPlayhead(), [this](const Result<Done>& outcome) {
            if (!outcome) {
                emit failed(outcome.error());
            }
            for (const Completion<Done>& waiter : std::exchange(m_waiting, {})) {
                waiter.resolve(outcome);
            }
        });
    }
    emit playheadMoved();
}

Task<Done> Replay::followPlayhead()
{
    while (m_shown != m_wanted) {
        const Playhead next = m_wanted;
        co_await m_log.moveTo(next.position);
        m_shown = next;
        m_moment->setNow(next.time);
        emit serverMoved();
    }
    co_return Done{};
}

Task<Done> Replay::waitForServer()
{
    if (!m_moving.isBusy()) {
        co_return Done{};
    }
    const Completion<Done> arrived = m_waiting.emplaceBack();
    co_return co_await arrived;
}

} // namespace scoreline::traces
