#include "models/training/labs/lab_values.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"

namespace scoreline::training {

namespace {

constexpr qsizetype maxShownWordBytes = 120;

/// Where the next `${…}` starts, and where its closing brace is.
std::optional<std::pair<qsizetype, qsizetype>> nextPlaceholder(const QByteArray& text, qsizetype from)
{
    const qsizetype start = text.indexOf("${", from);
    const qsizetype end = start < 0 ? -1 : text.indexOf('}', start);
    return end < 0 ? std::nullopt : std::optional(std::pair(start, end));
}

Result<QByteArray> valueNamed(const QByteArray& name, const LabValues& saved, const Clock& clock,
                              LabIteration iteration)
{
    if (name == "i") {
        return QByteArray::number(iteration.number);
    }
    if (name == "now") {
        return clock.now(ScoreCodec(Unit::Plain)).map(scoreText);
    }
    if (const std::optional<Duration> offset = timeOffsetIn(name)) {
        const Duration time = (clock.runningTime() + *offset + iteration.shift).time_since_epoch();
        return QByteArray::number(
            static_cast<qint64>(std::chrono::floor<std::chrono::milliseconds>(time).count()));
    }
    if (!saved.contains(name)) {
        return fail(ErrorKind::BadInput, tr("This check needs a result from running the step."),
                    tr("Press Run first."));
    }
    return saved[name];
}

} // namespace

ByteStrings placeholdersIn(const QByteArray& text)
{
    ByteStrings names;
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

Result<QByteArray> expandPlaceholders(const QByteArray& text, const LabValues& saved, const Clock& clock,
                                      LabIteration iteration)
{
    QByteArray filled;
    qsizetype done = 0;
    while (const auto place = nextPlaceholder(text, done)) {
        const auto [start, end] = *place;
        const Result<QByteArray> value =
            valueNamed(text.mid(start + 2, end - start - 2), saved, clock, iteration);
        if (!value) {
            return value;
        }
        filled += text.mid(done, start - done) + *value;
        done = end + 1;
        if (filled.size() > maxLabWordBytes) {
            return fail(ErrorKind::BadInput, tr("A value is over the limit of 64 KiB."));
        }
    }
    return filled + text.mid(done);
}

QString withPlaceholdersInWords(QString text)
{
    const QHash<QString, QString> known{{"i", tr("n")}, {"time", tr("now")}, {"script", tr("your script")}};
    for (const QByteArray& placeholder : placeholdersIn(text.toUtf8())) {
        const QString name = QString::fromUtf8(placeholder);
        QString words = known.value(name, QString(name).replace(u'.', u' '));
        if (name != "time" && timeOffsetIn(placeholder)) {
            words = (name.startsWith("time-") ? tr("%1 ago") : tr("in %1")).arg(name.mid(5));
        }
        text.replace("${" + name + u'}', u'<' + words + u'>');
    }
    return text;
}

Result<Done> checkLabCommand(const Command& command, const Policy& policy)
{
    static const ByteStrings withoutKeys{"CLUSTER KEYSLOT", "PING", "TIME"};
    // These name a key, but also reach another key, database or server, or outlast the step.
    static const ByteStrings blockedCommands{"COPY", "MIGRATE", "MOVE", "RESTORE",
                                             "SORT", "SORT_RO", "WATCH"};
    const QByteArray name = command.name();
    const bool namesKeys = !command.keys().value_or(ByteStrings()).isEmpty();
    if (blockedCommands.contains(name) || (!namesKeys && !withoutKeys.contains(name))) {
        return fail(ErrorKind::OutOfScope, tr("A lab is not allowed to send %1.").arg(previewText(name)),
                    tr("It can send commands that name its own keys, and PING, TIME and CLUSTER KEYSLOT."));
    }
    for (const QByteArray& key : command.keys().value_or(ByteStrings())) {
        if (name != "CLUSTER KEYSLOT" && !policy.covers(key)) {
            return fail(ErrorKind::OutOfScope, tr("%1 is not among the lab's keys.").arg(previewText(key)),
                        tr("The lab's keys are %1.").arg(policy.scopeText()));
        }
    }
    return Done{};
}

bool runsLua(const Command& command)
{
    return command.name().startsWith("EVAL") || command.name().startsWith("FCALL");
}

QString commandLineText(const ByteStrings& words)
{
    QStringList shown;
    for (const QByteArray& word : words) {
        shown.append(word.size() > maxShownWordBytes ? quotedArgument(word.left(30)) + u'…'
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
    ByteStrings items;
    for (const Reply& item : reply.items) {
        items.append(flatText(item));
    }
    return items.join(' ');
}

} // namespace scoreline::training
