#include "tests/fuzz/recording_target.h"

#include "models/traces/file/recording_reader.h"
#include "models/traces/recorder/node_stream.h"
#include "models/traces/replay/planner.h"
#include "models/traces/steps/step_text.h"

#include <QBuffer>
#include <QtEndian>

namespace scoreline {

using namespace traces;

namespace {

const RecordingHeader& sampleHeader()
{
    static const RecordingHeader header{.choice = {.globs = {"k*"}, .patterns = {{.key = "k*", .limit = 5}}}};
    return header;
}

/// With a true checksum, or no change to the bytes would reach the parser behind it.
QByteArray blockOf(BlockKind kind, const QByteArray& bytes)
{
    const QByteArray zlib = qCompress(bytes).mid(4);
    QByteArray prefix(blockPrefixSize, '\0');
    prefix[0] = static_cast<char>(kind);
    qToLittleEndian(static_cast<quint32>(zlib.size()), &prefix[3]);
    return prefix + zlib;
}

/// An input that starts with a block's kind is that block's content. Any other is a whole file.
QByteArray recordingOf(const QByteArray& input)
{
    const auto kind = static_cast<BlockKind>(input.isEmpty() ? '\0' : input.front());
    if (kind != BlockKind::Header && kind != BlockKind::Events && kind != BlockKind::Footer) {
        return input;
    }
    const auto content = [&](BlockKind part, const QByteArray& usual) {
        return blockOf(part, part == kind ? input.mid(1) : usual);
    };
    return "scoreline-trace 1\n" + content(BlockKind::Header, sampleHeader().toCbor()) +
           (kind == BlockKind::Events ? content(kind, {}) : QByteArray()) +
           content(BlockKind::Footer, RecordingFooter{.ending = Ending::TimeLimit}.toCbor());
}

void checkIsHarmless(const Command& command, const KeyChoice& choice)
{
    static const Words ownReads{"ZMSCORE", "GETRANGE", "PTTL", "LRANGE", "HGETALL", "SMEMBERS"};
    const Words keys = command.keys().value_or(Words());
    const bool isKnown = command.script() == &Planner::expireScript() || ownReads.contains(command.name()) ||
                         ruleOf(command.name()).operation != Operation::Other;
    if (!isKnown || command.name().startsWith('B') || keys.isEmpty() ||
        !std::ranges::all_of(keys, [&](const QByteArray& key) { return choice.follows(key); })) {
        qFatal("A recording would run %s.", command.arguments().join(' ').toPercentEncoding(" ").constData());
    }
}

Result<Done> planRecording(const QByteArray& input)
{
    QBuffer file;
    file.setData(recordingOf(input));
    file.open(QIODevice::ReadOnly);
    return RecordingReader::open(file, "input").and_then([](RecordingReader reader) -> Result<Done> {
        Trace trace{reader.header(), reader.footer()};
        Planner planner(trace, true);
        while (const std::optional<Event> event = reader.next()) {
            planner.beginGroup(event->time);
            planner.plan(*event);
            do {
                ReplayBatch batch = std::exchange(planner.batch(), {});
                for (const Command& command : std::as_const(batch.commands)) {
                    checkIsHarmless(command, trace.header.choice);
                }
                const Replies replies(batch.commands.size(),
                                      Reply{.type = Reply::Type::Integer, .integer = 1});
                for (PlannedStep& planned : batch.steps) {
                    readEffect(planned, replies);
                    planner.learn(planned, replies);
                    static_cast<void>(commandText(planned.step) + effectText(trace, planned.step));
                }
            } while (planner.mayServe() && (planner.serveOne(), true));
        }
        return reader.footer().ending == Ending::Damaged ? fail(ErrorKind::BadInput, "Damaged.")
                                                         : Result<Done>(Done{});
    });
}

Result<Done> takeMonitorLines(const QByteArray& input)
{
    QBuffer file;
    file.open(QIODevice::ReadWrite);
    Capture capture(file, sampleHeader());
    capture.marker = "mark-";
    NodeStream stream(capture, 0);
    const qsizetype half = input.size() / 2;
    const bool isRefused = stream.take(input.first(half)) || stream.take(input.sliced(half));
    stream.finish();
    capture.footer.ending = Ending::TimeLimit;
    if (!capture.writer.finish(capture.footer) || !planRecording(file.data())) {
        qFatal("What was recorded does not read back.");
    }
    return isRefused ? fail(ErrorKind::BadInput, "Not MONITOR.") : Result<Done>(Done{});
}

const QList<QByteArray> sampleCommands{"BZPOPMIN k1 k2 0.5",
                                       "ZADD k1 NX 1 a 2 b",
                                       "ZRANGE k1 0 5 BYSCORE LIMIT 0 1",
                                       "ZREMRANGEBYRANK k1 0 1",
                                       "SET k3 v EX 10",
                                       "PEXPIRE k1 100",
                                       "RENAME k1 k2",
                                       "ZUNIONSTORE k1 1 k2",
                                       "BLMPOP 1 1 k4 LEFT COUNT 2",
                                       "LMOVE k4 k5 LEFT RIGHT",
                                       "DEL k1",
                                       "EVAL x 1 k1"};

} // namespace

ParserTarget recordingTarget()
{
    std::string events;
    Instant time;
    const auto add = [&](Event event) {
        event.time = Instant(1'800'000'000s) + 70ms * std::ssize(events);
        appendEvent(events, event, std::exchange(time, event.time));
    };
    add({.kind = Event::Kind::Contents, .words = {"k1", "zset", "a", "1"}});
    add({.kind = Event::Kind::Ttl, .words = {"k1", "50"}});
    for (const char* key : {"k2", "k3", "k4", "k5"}) {
        add({.kind = Event::Kind::Absent, .words = {key}});
    }
    for (const QByteArray& command : sampleCommands) {
        add({.words = command.split(' ')});
    }
    const QByteArray block = 'E' + QByteArray::fromStdString(events);
    const RecordingFooter footer{.ending = Ending::Stopped,
                                 .earlyWaiters = {{.words = {"BZPOPMIN", "k1", "0"}}}};
    return {"recording",
            {block, 'H' + sampleHeader().toCbor(), 'F' + footer.toCbor(), recordingOf(block)},
            planRecording};
}

ParserTarget monitorLineTarget()
{
    QByteArray lines;
    for (const QByteArray& command : QList<QByteArray>{"PING mark-scanned", "MULTI"} + sampleCommands +
                                         QList<QByteArray>{"EXEC", R"(GET k\x00\"\n)"}) {
        lines += "+1800000000.000001 [0 [::1]:5000] \"" + command.split(' ').join("\" \"") + "\"\r\n";
    }
    return {"monitor", {lines + "+1800000000.000002 [0 lua] \"zcard\" \"k1\"\r\n"}, takeMonitorLines};
}

} // namespace scoreline
