// The part of planner.h that chooses the commands for each kind of recorded command.

#include "models/traces/file/recording_reader.h"
#include "models/traces/replay/planner.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

/// Within the limits of one reply.
constexpr qint64 maxItemsInReply = 400'000;
constexpr qint64 maxBytesInReply = qint64{128} * 1024 * 1024;
/// What an item takes in memory beside its bytes, with its score.
constexpr qint64 itemOverhead = 200;
/// Keeps the estimates from overflowing.
constexpr qint64 maxEstimate = 1'000'000'000;

/// EXPIRE with a time that has passed is how some clients delete a key.
CommandRule effectiveRule(const Words& words, Instant now)
{
    const CommandRule rule = ruleOf(words.first());
    const std::optional<ExpiryChange> expiry =
        rule.operation == Operation::Expire ? ExpiryChange::in(words, now) : std::nullopt;
    return expiry && !expiry->isConditional && expiry->deadline <= unixMilliseconds(now) ? ruleOf("DEL")
                                                                                         : rule;
}

} // namespace

bool Planner::reserveReply(const Key& key, std::optional<qint64> count)
{
    const qint64 items = std::min(key.items, count.value_or(key.items));
    const qint64 bytes = items * (key.longestItem + itemOverhead);
    const bool fits = items <= maxItemsInReply && bytes <= maxBytesInReply;
    m_batch.bytes += fits ? bytes : 0;
    return fits;
}

qsizetype Planner::readMembers(PlannedStep& planned)
{
    const Key& key = keyOf(planned.step);
    if (!key.maybeSortedSet) {
        return PlannedStep::none;
    }
    const bool fits = reserveReply(key, std::nullopt);
    planned.step.hasUnlistedChanges = planned.step.hasUnlistedChanges || !fits || !planned.step.isKnown;
    return fits ? m_batch.add(Command("ZRANGE", nameOf(planned.step), 0, -1, "WITHSCORES"))
                : PlannedStep::none;
}

/// Measures the key afterwards, and allows for what the command may have added.
void Planner::noteWrite(PlannedStep& planned, const KeyType* type)
{
    Key& key = keyOf(planned.step);
    const Words& words = planned.step.words;
    key.items =
        std::min(key.items + words.size() / 2 + (type->wordsPerItem == 1 ? words.size() : 0), maxEstimate);
    for (qsizetype index = 2; index < words.size(); ++index) {
        const qint64 length = words[index].size() + (words.first() == "APPEND" ? key.longestItem : 0);
        key.longestItem = std::min(std::max(key.longestItem, length), maxEstimate);
    }
    key.maybeSortedSet = key.maybeSortedSet || type->isSortedSet();
    planned.type = type;
    planned.size = m_batch.add(type->size(nameOf(planned.step)));
    if (!key.waiting.isEmpty() && !m_waiters.isEmpty() &&
        (planned.step.operation != Operation::Pop || planned.command == PlannedStep::none)) {
        m_readyKeys.insert(planned.step.key);
    }
}

void Planner::planCommand(Event event)
{
    const Words keys = keysOf(event);
    const CommandRule rule = effectiveRule(event.words, m_groupTime);
    const bool isWrite = Command(event.words).isWrite();
    Step step{.client = event.client,
              .key = keyNumber(keys.first()),
              .atomic = event.atomic,
              .script = event.script.left(200),
              .words = std::move(event.words),
              .isPartial = event.isPartial,
              .operation = rule.operation,
              .isWrite = isWrite};
    const std::optional<Pop> pop =
        rule.operation == Operation::Pop && !step.isPartial ? Pop::in(step.words) : std::nullopt;
    const bool isReplayed =
        !step.isPartial && rule.operation != Operation::Other &&
        (keys.size() == 1 || rule.operation == Operation::Store || rule.operation == Operation::Rename);
    if (!isWrite) {
        planRead(std::move(step), isReplayed);
    } else if (pop) {
        planPop(std::move(step), *pop);
    } else if (rule.operation == Operation::Delete && keys.size() == 1) {
        PlannedStep& planned = addStep(std::move(step));
        planned.before = readMembers(planned);
        planned.command = m_batch.add(Command("DEL", keys.first()));
        planned.isKeyKnown = keyOf(planned.step).isKnown = true;
    } else if (!isReplayed || rule.operation == Operation::Pop) {
        for (const QByteArray& key : keys) {
            step.key = keyNumber(key);
            planUnknown(step);
        }
    } else if (rule.operation == Operation::SetScores || rule.operation == Operation::RemoveMembers) {
        planNamedMembers(std::move(step));
    } else if (rule.operation == Operation::RemoveRange) {
        planRangeRemoval(std::move(step));
    } else if (rule.operation == Operation::Store || rule.operation == Operation::Rename) {
        planFromOtherKeys(step, keys);
    } else {
        planWrite(std::move(step));
    }
}

void Planner::planRead(Step step, bool isReplayed)
{
    PlannedStep& planned = addStep(std::move(step));
    Step& read = planned.step;
    const std::optional<RangeRead> range =
        read.operation == Operation::ReadRange ? std::optional(RangeRead::in(read.words)) : std::nullopt;
    const qint64 replyItems = read.name() == "GET" ? 1 : 0;
    read.isKnown =
        read.isKnown && isReplayed && reserveReply(keyOf(read), range ? range->maxCount : replyItems);
    if (read.isKnown) {
        planned.command = m_batch.add(range ? range->command : Command(read.words));
    }
}

void Planner::planNamedMembers(Step step)
{
    PlannedStep& planned = addStep(std::move(step));
    const Words& words = planned.step.words;
    const NamedMembers named = NamedMembers::in(words);
    const Command scores(Words{"ZMSCORE", words[1]} + named.members);
    const bool removes = planned.step.operation == Operation::RemoveMembers;
    planned.members = named.members;
    planned.dropsUnknown = !planned.step.isKnown && !removes && !named.isUnconditional;
    planned.before = m_batch.add(scores);
    planned.command =
        m_batch.add(Command(planned.dropsUnknown ? Words{"ZREM", words[1]} + named.members : words));
    if (!removes && (!named.isUnconditional || words.size() != 4)) {
        planned.after = m_batch.add(scores);
    }
    noteWrite(planned, KeyType::named("zset"));
}

void Planner::planRangeRemoval(Step step)
{
    const RangeRead range = RangeRead::in(step.words);
    if (!keyOf(step).isKnown && range.by != RangeRead::By::Score) {
        planUnknown(std::move(step));
        return;
    }
    PlannedStep& planned = addStep(std::move(step));
    // Each member is removed once, so these replies do not add up.
    const qint64 bytesBefore = m_batch.bytes;
    const bool fits = reserveReply(keyOf(planned.step), range.maxCount);
    m_batch.bytes = bytesBefore;
    planned.step.hasUnlistedChanges = !fits || !planned.step.isKnown;
    planned.before = fits ? m_batch.add(range.command) : PlannedStep::none;
    planned.command = m_batch.add(Command(planned.step.words));
    noteWrite(planned, KeyType::named("zset"));
}

void Planner::planPop(Step step, const Pop& pop)
{
    step.waits = pop.blocks && step.atomic == Atomic::No;
    step.group = m_group;
    if (step.waits) {
        wait({pop, step});
    }
    for (qsizetype index = 0; index < pop.keys.size(); ++index) {
        step.key = keyNumber(pop.keys[index]);
        if (!keyOf(step).isKnown && index + 1 < pop.keys.size()) {
            // It may have taken from this key, or from any after it.
            for (const QByteArray& key : pop.keys.mid(index)) {
                step.key = keyNumber(key);
                planUnknown(step);
            }
            return;
        }
        if (pop.keys.size() == 1 || !keyOf(step).isKnown || keyOf(step).type != nullptr) {
            planOneKeyPop(step, pop);
            return;
        }
    }
    step.key = keyNumber(pop.keys.first());
    planOneKeyPop(step, pop);
}

void Planner::planOneKeyPop(Step step, const Pop& pop)
{
    const int source = step.key;
    const int destination = pop.destination ? keyNumber(*pop.destination) : source;
    Step arrival = step;
    arrival.key = destination;
    arrival.waits = false;
    const KeyType* type = ruleOf(pop.name).type;
    const qint64 count = pop.destination ? 1 : std::max<qint64>(pop.afterKey.value(0).toLongLong(), 1);
    const bool isKnown = keyOf(step).isKnown && reserveReply(keyOf(step), count);
    if (isKnown) {
        PlannedStep& planned = addStep(std::move(step));
        planned.command = m_batch.add(pop.from(nameOf(planned.step)));
        noteWrite(planned, type);
    } else {
        planUnknown(std::move(step));
    }
    if (destination != source && isKnown && keyOf(arrival).isKnown) {
        keyOf(arrival).longestItem =
            std::max(keyOf(arrival).longestItem, m_keys[static_cast<std::size_t>(source)].longestItem);
        noteWrite(addStep(std::move(arrival)), type);
    } else if (destination != source) {
        planUnknown(std::move(arrival));
    }
}

void Planner::planWrite(Step step)
{
    const std::optional<ExpiryChange> expiry = ExpiryChange::in(step.words, m_groupTime);
    const bool isExpire = step.operation == Operation::Expire;
    if ((!isExpire &&
         (!keyOf(step).isKnown || !reserveReply(keyOf(step), step.name().startsWith("GET") ? 1 : 0))) ||
        (isExpire && step.words.size() > 3 && !m_hasExpireOptions)) {
        planUnknown(std::move(step));
        return;
    }
    PlannedStep& planned = addStep(std::move(step));
    const KeyType* type = ruleOf(planned.step.name()).type;
    // SET replaces a key of any type.
    const bool mayReplace = !isExpire && type->isString() && keyOf(planned.step).maybeSortedSet;
    planned.before = mayReplace ? readMembers(planned) : PlannedStep::none;
    planned.command = m_batch.add(expiry ? expiry->command : Command(planned.step.words));
    planned.after = mayReplace ? readMembers(planned) : PlannedStep::none;
    if (!isExpire) {
        noteWrite(planned, type);
    }
    if (expiry) {
        const qint64 now = unixMilliseconds(m_groupTime);
        planned.step.ttl = std::max<qint64>(expiry->deadline - now, 0);
        // A TTL that is already over deletes the key at once.
        expiry->deadline <= now ? planExpiry(planned.step.key, now)
                                : expectExpiry(planned.step.key, expiry->deadline, !expiry->isConditional);
    }
}

/// ZUNIONSTORE and the like write their first key. RENAME and COPY write their second.
void Planner::planFromOtherKeys(const Step& step, const Words& keys)
{
    const bool renames = step.operation == Operation::Rename;
    QList<Step> written{step};
    written[0].key = keyNumber(keys.value(renames ? 1 : 0, keys.first()));
    if (step.name().startsWith("RENAME") && written[0].key != step.key) {
        written.append(step);
    }
    Key sources{.isKnown = true};
    for (const QByteArray& name : keys) {
        const Key& key = m_keys[static_cast<std::size_t>(keyNumber(name))];
        sources.isKnown = sources.isKnown && key.isKnown;
        sources.items = std::min(sources.items + key.items, maxEstimate);
        sources.longestItem = std::max(sources.longestItem, key.longestItem);
    }
    if (!sources.isKnown) {
        std::ranges::for_each(written, [this](const Step& each) { planUnknown(each); });
        return;
    }
    const KeyType* type = renames && keyOf(step).type != nullptr ? keyOf(step).type : KeyType::named("zset");
    const std::size_t first = m_batch.steps.size();
    for (const Step& each : std::as_const(written)) {
        PlannedStep& planned = addStep(each);
        planned.before = readMembers(planned);
    }
    m_batch.steps[first].command = m_batch.add(Command(step.words));
    for (std::size_t index = first; index < m_batch.steps.size(); ++index) {
        PlannedStep& planned = m_batch.steps[index];
        keyOf(planned.step).items = sources.items;
        keyOf(planned.step).longestItem = sources.longestItem;
        noteWrite(planned, type);
        planned.after = readMembers(planned);
        planned.ttl = m_batch.add(Command("PTTL", nameOf(planned.step)));
    }
    m_batch.isUrgent = renames;
}

void Planner::planUnknown(Step step)
{
    Key& key = keyOf(step);
    key.isKnown = false;
    PlannedStep& planned = addStep(std::move(step));
    const KeyType* type = ruleOf(planned.step.name()).type;
    const KeyType* recorded = m_trace.keys.at(planned.step.key).type;
    planned.step.hasUnlistedChanges =
        type != nullptr ? type->isSortedSet()
                        : key.maybeSortedSet || (recorded != nullptr && recorded->isSortedSet());
    planned.step.waits = false;
    planned.dropsUnknown = true;
    planned.command = m_batch.add(Command("DEL", nameOf(planned.step)));
}

} // namespace scoreline::traces
