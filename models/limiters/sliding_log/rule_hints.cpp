#include "models/limiters/sliding_log/rule_hints.h"

#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"

#include <QRegularExpression>

namespace scoreline::limiters {
namespace {

QString libraryOf(const KeyFacts& facts)
{
    return facts.pattern.library ? facts.pattern.library->name : QString();
}

/// Window lengths are usually round numbers, and clocks differ slightly.
Duration roundedWindow(Duration measured)
{
    for (const Duration grain :
         {Duration(1h), Duration(1min), Duration(1s), Duration(100ms), Duration(10ms)}) {
        const Duration nearest = (measured + grain / 2) / grain * grain;
        if (nearest >= grain &&
            std::chrono::abs(nearest - measured) <= std::min<Duration>(grain / 4, 1500ms)) {
            return nearest;
        }
    }
    return measured > 2s ? Duration(std::chrono::round<std::chrono::seconds>(measured))
                         : Duration(std::chrono::ceil<std::chrono::milliseconds>(measured));
}

} // namespace

bool namesLimiterPurpose(const QByteArray& part)
{
    static const QRegularExpression purpose("^(rate[-_]?)?(limit(s|er)?|throttle|window|requests|hits)$",
                                            QRegularExpression::CaseInsensitiveOption);
    return purpose.match(QString::fromLatin1(part)).hasMatch();
}

QByteArray suggestSubjectGlob(const QByteArray& key)
{
    QList<QByteArray> parts = key.split(':');
    if (parts.size() < 2) {
        return globForLiteral(key);
    }
    const bool endsInPurpose = parts.size() > 2 && namesLimiterPurpose(parts.last());
    for (QByteArray& part : parts) {
        part = globForLiteral(part);
    }
    parts[parts.size() - (endsInPurpose ? 2 : 1)] = "*";
    return parts.join(':');
}

QByteArray subjectGlobOf(const PatternStore& patterns, const KeyFacts& facts)
{
    const QList<Pattern> choices =
        QList<Pattern>{patterns.latestChoiceFor(facts.key)} + patterns.choicesForTeamFile();
    for (const Pattern& listed : choices) {
        const Pattern choice = patterns.choiceFor(listed.key);
        if (choice.limit && choice.limit == facts.pattern.limit && choice.window == facts.pattern.window &&
            globMatches(choice.key, facts.key)) {
            return choice.key;
        }
    }
    return facts.limiter ? facts.limiter->layout.format.glob() : suggestSubjectGlob(facts.key);
}

QByteArray subjectName(const QByteArray& key, const QByteArray& glob)
{
    const QByteArray before = glob.left(glob.indexOf('*'));
    const QByteArray after = glob.mid(glob.lastIndexOf('*') + 1);
    if (glob.contains('*') && key.size() > before.size() + after.size() && key.startsWith(before) &&
        key.endsWith(after)) {
        const qsizetype start = before.lastIndexOf(':') + 1;
        return key.mid(start, key.size() - start - after.size());
    }
    return key.endsWith(':') ? key : key.mid(key.lastIndexOf(':') + 1);
}

Task<std::optional<Duration>> suggestWindow(Session& session, KeyFacts facts)
{
    std::optional<Duration> window;
    if (!facts.codec.isTime()) {
        co_return window;
    }
    const QList<Command> reads{Command("PTTL", facts.key),
                               Command("ZRANGE", facts.key, -1, -1, "WITHSCORES")};
    const QList<Result<Reply>> replies = co_await session.sizes.readEach(reads);
    if (replies[0] && replies[0]->integer > 0 && replies[1]) {
        const Instant now = session.clock.runningTime();
        const Instant newest = facts.timeOf(replies[1]->at(1).score().value_or(0)).value_or(now);
        window = roundedWindow(std::chrono::milliseconds(replies[0]->integer) +
                               std::max(now - newest, Duration()));
    }
    co_return window;
}

bool recordsDenials(const KeyFacts& facts)
{
    return libraryOf(facts) == "rolling-rate-limiter" || trimsToLimit(facts);
}

bool trimsToLimit(const KeyFacts& facts)
{
    return libraryOf(facts) == "ratelimiter";
}

QString otherUnitsNote(const LimiterStatus& status, ScoreCodec codec)
{
    if (status.inOtherUnits == 0) {
        return {};
    }
    return tr("Requests with timestamps that are not in %1: %2. A limiter counts only requests in its own "
              "unit.")
        .arg(unitText(codec.unit()), countText(status.inOtherUnits));
}

QStringList limiterNotes(const LimiterKey& target, qint64 used)
{
    const QString library = libraryOf(target.facts);
    QStringList notes;
    if (recordsDenials(target.facts)) {
        notes.append(
            tr("%1 also records denied requests, so each retry before the next slot delays that slot.")
                .arg(library));
    } else if (used > target.rule.limit) {
        notes.append(tr("The window holds %1 more than the limit. Either the real limit is higher, or the "
                        "limiter records denied requests or has a race condition. If it records denied "
                        "requests, each retry delays the next slot.")
                         .arg(countText(used - target.rule.limit)));
    }
    if (trimsToLimit(target.facts)) {
        notes.append(
            tr("It keeps only as many requests as its limit, so more may have arrived than are counted."));
    }
    return notes;
}

} // namespace scoreline::limiters
