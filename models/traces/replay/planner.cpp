// The part of planner.h that keeps track of keys, time and blocked clients.

#include "models/traces/replay/planner.h"

#include "models/server/redis/replayed_moment.h"
#include "models/traces/file/recording_reader.h"

#include <algorithm>

namespace scoreline::traces {

Planner::Planner(Trace& trace, bool hasExpireOptions) : m_trace(trace), m_hasExpireOptions(hasExpireOptions)
{
    // Redis serves blocked clients in order, so the first to send a command again was at the front.
    QList<EarlyWaiter> early = trace.footer.earlyWaiters;
    std::ranges::stable_sort(early, {}, &EarlyWaiter::until);
    for (const EarlyWaiter& waiter : std::as_const(early)) {
        const std::optional<Pop> pop = Pop::in(waiter.words);
        const auto isChosen = [&](const QByteArray& key) { return trace.header.choice.covers(key); };
        if (pop && std::ranges::all_of(pop->keys, isChosen) &&
            isChosen(pop->destination.value_or(pop->keys.first()))) {
            const Step step{.client = waiter.client,
                            .words = waiter.words,
                            .operation = Operation::Pop,
                            .isWrite = true,
                            .isAssumed = true};
            wait({*pop, step, waiter.until});
        }
    }
}

const Script& Planner::expireScript()
{
    static const Script script("trace/expire");
    return script;
}

int Planner::keyNumber(const QByteArray& name)
{
    if (const std::optional<int> number = m_trace.keyNamed(name)) {
        return *number;
    }
    m_trace.keys.append({.name = name});
    m_keys.emplace_back();
    return *m_trace.keyNumbers.insert(name, static_cast<int>(m_keys.size() - 1));
}

PlannedStep& Planner::addStep(Step step, PlannedStep::Kind kind)
{
    const bool isKnown = keyOf(step).isKnown;
    step.group = m_group;
    step.time = m_time;
    step.isKnown = isKnown;
    return m_batch.steps.emplace_back(
        PlannedStep{.kind = kind, .step = std::move(step), .isKeyKnown = isKnown});
}

bool Planner::needsSizes(const Event& event)
{
    const Operation operation =
        event.kind == Event::Kind::Command ? ruleOf(event.words.first()).operation : Operation::Other;
    return operation == Operation::Rename ||
           (operation == Operation::Pop && Pop::in(event.words).value_or(Pop()).keys.size() > 1);
}

void Planner::beginGroup(Instant time)
{
    expireUpTo(unixMilliseconds(time) - 1);
    m_time = m_groupTime = time;
    ++m_group;
}

void Planner::plan(Event event)
{
    m_time = event.time;
    for (const QByteArray& word : std::as_const(event.words)) {
        m_batch.bytes += word.size();
    }
    switch (event.kind) {
    case Event::Kind::Command:
        ++m_trace.commandCount;
        planCommand(std::move(event));
        break;
    case Event::Kind::Contents:
        planContents(event);
        break;
    case Event::Kind::Ttl:
        planTtl(event);
        break;
    case Event::Kind::Absent:
        if (const int key = keyNumber(event.words.first()); m_trace.keys[key].knownFrom.isEmpty()) {
            m_keys[static_cast<std::size_t>(key)].isKnown = true;
            m_trace.keys[key].knownFrom = {0};
        }
        break;
    case Event::Kind::Unread:
        // A key that has only grown too large to be checked stays known.
        if (const int key = keyNumber(event.words.first()); !m_keys[static_cast<std::size_t>(key)].isKnown) {
            m_trace.keys[key].whyUnread = event.words.value(2);
            m_trace.keys[key].type = KeyType::named(event.words.value(1));
        }
        break;
    case Event::Kind::Unblock:
        m_waiters.remove(event.client);
        break;
    case Event::Kind::Client:
        m_trace.clients.resize(std::max<qsizetype>(m_trace.clients.size(), event.client + 1));
        m_trace.clients[event.client] = {event.words.value(0).left(200), event.words.value(1).left(200)};
        break;
    }
}

void Planner::planContents(const Event& event)
{
    const KeyType* type = KeyType::named(event.words.value(1));
    const Step step{.key = keyNumber(event.words.first()), .words = event.words};
    const Words items = event.words.mid(2);
    Key& key = keyOf(step);
    if (type == nullptr || items.size() % type->wordsPerItem != 0 || (event.isPartial && key.isKnown)) {
        return;
    }
    PlannedStep& planned = addStep(step, PlannedStep::Kind::Contents);
    if (key.isKnown && reserveReply(key, std::nullopt)) {
        planned.before = m_batch.add(type->read(nameOf(step), 0));
    }
    const QList<Command> fill = type->fill(nameOf(step), items);
    planned.command = m_batch.add(Command("DEL", nameOf(step)));
    planned.commandCount += fill.size();
    m_batch.commands += fill;
    planned.isKeyKnown = key.isKnown = !event.isPartial;
    noteWrite(planned, type);
    if (!items.isEmpty()) {
        key.waiting.clear();
    }
}

void Planner::planTtl(const Event& event)
{
    const Step step{.key = keyNumber(event.words.first())};
    const qint64 ttl =
        std::min<qint64>(event.words.value(1).toLongLong(), std::numeric_limits<qint64>::max() / 2);
    // At -2 the key has expired since its contents were read.
    const qint64 deadline = unixMilliseconds(event.time) + std::max<qint64>(ttl, -1);
    PlannedStep& planned = addStep(step, PlannedStep::Kind::Hidden);
    planned.command =
        m_batch.add(ttl == -1 ? Command("PERSIST", nameOf(step))
                              : Command("PEXPIREAT", nameOf(step), ReplayedMoment::storedExpiry(deadline)));
    if (ttl != -1) {
        expectExpiry(step.key, deadline, true);
    }
}

void Planner::expectExpiry(int key, qint64 deadline, bool replacesEarlier)
{
    std::optional<qint64>& earlier = m_keys[static_cast<std::size_t>(key)].deadline;
    if (replacesEarlier && earlier) {
        m_deadlines.erase({*earlier, key});
    }
    earlier = replacesEarlier ? deadline : earlier;
    m_deadlines.insert({deadline, key});
}

void Planner::expireUpTo(qint64 milliseconds)
{
    while (!m_deadlines.empty() && m_deadlines.begin()->first <= milliseconds) {
        const auto [deadline, key] = m_deadlines.extract(m_deadlines.begin()).value();
        m_time = std::max(m_time, Instant(std::chrono::milliseconds(std::max<qint64>(deadline, 0) + 1)));
        ++m_group;
        planExpiry(key, deadline);
    }
}

void Planner::planExpiry(int key, qint64 deadline)
{
    PlannedStep& planned =
        addStep({.kind = Step::Kind::Expired, .key = key, .operation = Operation::Delete, .isWrite = true});
    planned.before = readMembers(planned);
    planned.command = m_batch.add(Command(expireScript(), {nameOf(planned.step)},
                                          {QByteArray::number(ReplayedMoment::storedTtlAfter(deadline))}));
}

void Planner::wait(const Waiter& waiter)
{
    m_waiters.insert(waiter.step.client, waiter);
    for (const QByteArray& name : waiter.pop.keys) {
        QList<std::pair<int, qint64>>& waiting = m_keys[static_cast<std::size_t>(keyNumber(name))].waiting;
        if (waiting.size() > 2 * m_waiters.size()) {
            waiting.removeIf([this](const std::pair<int, qint64>& entry) { return !isWaiting(entry); });
        }
        waiting.append({waiter.step.client, waiter.step.group});
    }
}

void Planner::serveOne()
{
    const int number = *m_readyKeys.begin();
    Key& key = m_keys[static_cast<std::size_t>(number)];
    while (!key.waiting.isEmpty() && !isWaiting(key.waiting.first())) {
        key.waiting.removeFirst();
    }
    // A client that waits for another type goes on waiting.
    const auto next = std::ranges::find_if(key.waiting, [&](const std::pair<int, qint64>& entry) {
        return isWaiting(entry) && ruleOf(m_waiters[entry.first].pop.name).type == key.type;
    });
    if (!key.isKnown || next == key.waiting.end()) {
        m_readyKeys.erase(number);
        return;
    }
    Waiter waiter = m_waiters.take(next->first);
    waiter.step.kind = Step::Kind::Served;
    waiter.step.key = number;
    waiter.step.waits = false;
    ++m_group;
    planOneKeyPop(waiter.step, waiter.pop);
}

bool Planner::isWaiting(const std::pair<int, qint64>& entry) const
{
    const auto waiter = m_waiters.constFind(entry.first);
    return waiter != m_waiters.constEnd() && waiter->step.group == entry.second && waiter->until > m_time;
}

void Planner::learn(PlannedStep& planned, const Replies& replies)
{
    Step& step = planned.step;
    Key& key = keyOf(step);
    step.sizeBefore = step.isKnown ? key.size : std::nullopt;
    const bool hasRun = planned.command != PlannedStep::none && replies[planned.command];
    if (planned.size != PlannedStep::none && replies[planned.size]) {
        const Reply& size = *replies[planned.size];
        bool isNumber = !planned.type->isString() || size.bytes.isEmpty();
        const qint64 value = isNumber ? size.integer : size.bytes.toLongLong(&isNumber);
        key.size = isNumber ? std::optional(value) : std::nullopt;
        key.type = size.integer > 0 || !size.bytes.isEmpty() ? planned.type : nullptr;
        m_trace.keys[step.key].type = key.type != nullptr ? key.type : m_trace.keys[step.key].type;
    } else if (hasRun && (step.operation == Operation::Delete || planned.dropsUnknown) &&
               planned.members.isEmpty() && replies[planned.command]->integer == 1) {
        key.size = 0;
        key.type = nullptr;
    }
    key.items = key.type != nullptr && key.type->isString() ? 1 : key.size.value_or(0);
    step.size = planned.isKeyKnown ? key.size : std::nullopt;
    if (planned.ttl != PlannedStep::none && replies[planned.ttl] && replies[planned.ttl]->integer >= 0) {
        expectExpiry(step.key, ReplayedMoment::deadlineOf(replies[planned.ttl]->integer), true);
    }
    // It found an item at once, or failed.
    if (const auto waiter = m_waiters.constFind(step.client);
        step.operation == Operation::Pop && planned.command != PlannedStep::none && !planned.dropsUnknown &&
        !step.waits && waiter != m_waiters.constEnd() && waiter->step.group == step.group) {
        m_waiters.erase(waiter);
    }
}

} // namespace scoreline::traces
