#include "models/limiters/subjects/sorted_set_counts.h"

#include "models/limiters/sliding_log/request_units.h"

namespace scoreline::limiters {
namespace {

using CountedSets = QList<std::optional<LimiterSubject>>;

/// The window in the rule's unit.
struct CountedWindow {
    /// ZCOUNT for a key in any unit.
    [[nodiscard]] Command countIn(ScoreCodec unit) const
    {
        return Command("ZCOUNT", "", exclusiveBound(convertScore(start, codec, unit)),
                       convertScore(end, codec, unit));
    }

    ScoreCodec codec;
    double start = -infiniteScore;
    double end = infiniteScore;
};

Command withKey(const Command& form, const QByteArray& key)
{
    QList<QByteArray> words = form.arguments();
    words[1] = key;
    return Command(std::move(words));
}

/// Each subject is assigned the unit in which it has the most requests.
Task<CountedSets> addOtherUnits(Session& session, CountedSets subjects, QList<qsizetype> unclear,
                                CountedWindow window, ScoreCodec tried)
{
    const QList<ScoreCodec> others = otherUnitsOf(tried, convertScore(window.end, window.codec, tried));
    QList<Command> reads;
    for (const ScoreCodec other : others) {
        const Command form = window.countIn(other);
        for (const qsizetype index : std::as_const(unclear)) {
            reads.append(withKey(form, subjects[index]->key));
        }
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(std::move(reads));
    for (qsizetype place = 0; place < replies.size(); ++place) {
        LimiterSubject& subject = *subjects[unclear[place % unclear.size()]];
        const Result<Reply>& count = replies[place];
        if (!count) {
            subject.used.reset();
            subject.isDenied = true;
        } else if (subject.used) {
            subject.codec = count->integer > subject.used ? others[place / unclear.size()] : subject.codec;
            *subject.used += count->integer;
        }
    }
    co_return subjects;
}

} // namespace

Task<CountedSets> countRequests(Session& session, QList<QByteArray> keys, KnownRule rule,
                                ScoreCodec ruleCodec, ScoreCodec likelyCodec)
{
    const bool hasRule = rule.limit && rule.window;
    CountedWindow window{ruleCodec};
    if (hasRule) {
        const LimiterRule whole = co_await LimiterRule::make(*rule.limit, *rule.window, ruleCodec);
        const double now = co_await session.clock.now(ruleCodec);
        window = {ruleCodec, now - whole.width, now + clockLagTolerance(session.clock, whole, ruleCodec)};
    }
    const Command form = window.countIn(likelyCodec);
    QList<Command> reads;
    reads.reserve(2 * keys.size());
    for (const QByteArray& key : std::as_const(keys)) {
        reads << withKey(form, key) << Command("ZCARD", key);
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(std::move(reads));
    CountedSets subjects(keys.size());
    QList<qsizetype> unclear;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const Result<Reply>& used = replies[2 * index];
        const Result<Reply>& size = replies[(2 * index) + 1];
        if (!used && used.error().kind == ErrorKind::WrongType) {
            continue;
        }
        if (!used && used.error().kind != ErrorKind::KeyDenied) {
            co_return fail(used.error());
        }
        if (used && (!size || size->integer != used->integer)) {
            unclear.append(index);
        }
        subjects[index] = {.key = keys[index],
                           .codec = likelyCodec,
                           .used = used ? std::optional(used->integer) : std::nullopt,
                           .isDenied = !used,
                           .items = size ? std::optional(size->integer) : std::nullopt};
    }
    subjects = co_await addOtherUnits(session, std::move(subjects), unclear, window, likelyCodec);
    for (std::optional<LimiterSubject>& subject : subjects) {
        if (hasRule && subject && subject->used) {
            subject->isThrottled = subject->used >= rule.limit;
        }
    }
    co_return subjects;
}

} // namespace scoreline::limiters
