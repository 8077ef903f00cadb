#include "models/limiters/rule_hints.h"

#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"

#include <QRegularExpression>

namespace scoreline::limiters {
namespace {

using namespace std::chrono_literals;

QString libraryOf(const KeyFacts& facts)
{
    return facts.pattern.library ? facts.pattern.library->name : QString();
}

/// Windows are round, and clocks differ a little.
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

QByteArray suggestSubjectGlob(const QByteArray& key)
{
    static const QRegularExpression purpose("^(rate[-_]?)?(limit(s|er)?|throttle|window|requests|hits)$",
                                            QRegularExpression::CaseInsensitiveOption);
    QList<QByteArray> parts = key.split(':');
    if (parts.size() < 2) {
        return globForLiteral(key);
    }
    const bool endsInPurpose =
        parts.size() > 2 && purpose.match(QString::fromLatin1(parts.last())).hasMatch();
    for (QByteArray& part : parts) {
        part = globForLiteral(part);
    }
    parts[parts.size() - (endsInPurpose ? 2 : 1)] = "*";
    return parts.join(':');
}

QByteArray subjectGlobOf(const PatternBook& patterns, const KeyFacts& facts)
{
    const QList<Pattern> choices =
        QList<Pattern>{patterns.latestChoiceFor(facts.key)} + patterns.choicesForATeam();
    for (const Pattern& listed : choices) {
        const Pattern choice = patterns.choiceFor(listed.key);
        if (choice.limit && choice.limit == facts.pattern.limit && choice.window == facts.pattern.window &&
            globMatches(choice.key, facts.key)) {
            return choice.key;
        }
    }
    return suggestSubjectGlob(facts.key);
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
    const QList<Result<Reply>> replies = co_await session.sizes.lookEach(reads);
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

QString otherUnitsNote(const WindowStatus& status, ScoreCodec codec)
{
    if (status.inOtherUnits == 0) {
        return {};
    }
    return tr("Requests in another unit than %1: %2. A limiter sees only those in its own.")
        .arg(unitWords(codec.unit()), countText(status.inOtherUnits));
}

QStringList limiterNotes(const RuledKey& target, qint64 used)
{
    const QString library = libraryOf(target.facts);
    QStringList notes;
    if (recordsDenials(target.facts)) {
        notes.append(
            tr("%1 records denied requests too, so each retry before the next slot moves it further away.")
                .arg(library));
    } else if (used > target.rule.limit) {
        notes.append(
            tr("The window holds %1 more than the limit. Either the limit is higher, or the limiter "
               "records denials or races. If it records denials, each retry moves the next slot away.")
                .arg(countText(used - target.rule.limit)));
    }
    if (trimsToLimit(target.facts)) {
        notes.append(
            tr("It keeps only as many requests as its limit, so more may have come than are counted."));
    }
    return notes;
}

} // namespace scoreline::limiters
