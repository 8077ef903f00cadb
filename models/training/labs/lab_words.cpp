#include "models/training/labs/lab_words.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"

namespace scoreline::training {

namespace {

constexpr qsizetype mostShownWordBytes = 120;

/// Where the next `${…}` starts, and where its closing brace is.
std::optional<std::pair<qsizetype, qsizetype>> nextPlaceholder(const QByteArray& text, qsizetype from)
{
    const qsizetype start = text.indexOf("${", from);
    const qsizetype end = start < 0 ? -1 : text.indexOf('}', start);
    return end < 0 ? std::nullopt : std::optional(std::pair(start, end));
}

Result<QByteArray> valueNamed(const QByteArray& name, const LabValues& saved, const Clock& clock,
                              LabTurn turn)
{
    if (name == "i") {
        return QByteArray::number(turn.number);
    }
    if (name == "now") {
        return clock.now(ScoreCodec(Unit::Plain)).map(scoreText);
    }
    if (const std::optional<Duration> offset = timeOffsetIn(name)) {
        const Duration time = (clock.runningTime() + *offset + turn.shift).time_since_epoch();
        return QByteArray::number(
            static_cast<qint64>(std::chrono::floor<std::chrono::milliseconds>(time).count()));
    }
    if (!saved.contains(name)) {
        return fail(ErrorKind::BadInput, tr("This needs a result that only Run gives."), tr("Run the step."));
    }
    return saved[name];
}

Words wordsIn(QByteArray text)
{
    for (const char separator : {',', '"'}) {
        text.replace(separator, ' ');
    }
    return text.simplified().toLower().split(' ');
}

} // namespace

Words placeholdersIn(const QByteArray& text)
{
    Words names;
    for (auto place = nextPlaceholder(text, 0); place; place = nextPlaceholder(text, place->second)) {
        names.append(text.mid(place->first + 2, place->second - place->first - 2));
    }
    return names;
}

std::optional<Duration> timeOffsetIn(const QByteArray& name)
{
    if (name == "time") {
        return Duration();
    }
    if (!name.startsWith("time+") && !name.startsWith("time-")) {
        return std::nullopt;
    }
    const int sign = name.startsWith("time-") ? -1 : 1;
    return valueOf(
        parseDuration(QString::fromUtf8(name.mid(5))).map([sign](Duration length) { return sign * length; }));
}

Result<QByteArray> fillIn(const QByteArray& text, const LabValues& saved, const Clock& clock, LabTurn turn)
{
    QByteArray filled;
    qsizetype done = 0;
    while (const auto place = nextPlaceholder(text, done)) {
        const auto [start, end] = *place;
        const Result<QByteArray> value = valueNamed(text.mid(start + 2, end - start - 2), saved, clock, turn);
        if (!value) {
            return value;
        }
        filled += text.mid(done, start - done) + *value;
        done = end + 1;
        if (filled.size() > mostLabWordBytes) {
            return fail(ErrorKind::BadInput, tr("A value is over the limit of 64 KiB."));
        }
    }
    return filled + text.mid(done);
}

Result<Done> checkLabCommand(const Command& command, const Policy& policy)
{
    static const Words withoutKeys{"CLUSTER KEYSLOT", "PING", "TIME"};
    // These name a key, and then reach another key, database or server, or outlast the step.
    static const Words farReaching{"COPY", "MIGRATE", "MOVE", "RESTORE", "SORT", "SORT_RO", "WATCH"};
    const QByteArray name = command.name();
    const bool namesKeys = !command.keys().value_or(Words()).isEmpty();
    if (farReaching.contains(name) || (!namesKeys && !withoutKeys.contains(name))) {
        return fail(ErrorKind::OutOfScope, tr("A lab may not send %1.").arg(previewText(name)),
                    tr("It may send commands that name its own keys, and PING, TIME and CLUSTER KEYSLOT."));
    }
    for (const QByteArray& key : command.keys().value_or(Words())) {
        if (name != "CLUSTER KEYSLOT" && !policy.covers(key)) {
            return fail(ErrorKind::OutOfScope, tr("%1 is not among the lab's keys.").arg(previewText(key)),
                        tr("They are %1.").arg(policy.scopeText()));
        }
    }
    return Done{};
}

bool runsLua(const Command& command)
{
    return command.name().startsWith("EVAL") || command.name().startsWith("FCALL");
}

QString lineOf(const Words& words)
{
    QStringList shown;
    for (const QByteArray& word : words) {
        shown.append(word.size() > mostShownWordBytes ? quotedArgument(word.left(30)) + u'…'
                                                      : quotedArgument(word));
    }
    return shown.join(u' ');
}

QByteArray flatText(const Reply& reply)
{
    if (reply.type != Reply::Type::Array) {
        return reply.isNil()
                   ? "nil"
                   : (reply.type == Reply::Type::Integer ? QByteArray::number(reply.integer) : reply.bytes);
    }
    Words items;
    for (const Reply& item : reply.items) {
        items.append(flatText(item));
    }
    return items.join(' ');
}

bool saysTheSame(const QByteArray& one, const QByteArray& other)
{
    const Words first = wordsIn(one);
    const Words second = wordsIn(other);
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](const QByteArray& a, const QByteArray& b) {
                          return a == b || (parseScore(a) && parseScore(a) == parseScore(b));
                      });
}

} // namespace scoreline::training
