#include "models/traces/replay/planned_step.h"

#include <QHash>

namespace scoreline::traces {
namespace {

using Change = MemberChange::Kind;

constexpr qsizetype maxTextKept = 100;

const Reply& replyAt(const Replies& replies, qsizetype place)
{
    static const Reply nil;
    return place != PlannedStep::none && replies[place] ? *replies[place] : nil;
}

QList<Member> membersIn(const Reply& reply, bool hasScores)
{
    return hasScores ? membersOf(reply)
                     : mapped(reply.items, [](const Reply& name) { return Member{name.bytes}; });
}

bool hasScores(const Step& step)
{
    return (step.operation != Operation::ReadRange && step.operation != Operation::RemoveRange) ||
           RangeRead::in(step.words).by != RangeRead::By::Lex;
}

/// A member that the private server has is known, even in a set whose other members are not.
std::optional<MemberChange> changeOf(const PlannedStep& planned, const QByteArray& member,
                                     std::optional<double> before, std::optional<double> after)
{
    const bool isKnown = planned.step.isKnown || before;
    if (planned.dropsUnknown) {
        return MemberChange{Change::PerhapsChanged, member};
    }
    if (planned.step.operation == Operation::RemoveMembers) {
        return before || !isKnown
                   ? std::optional(MemberChange{before ? Change::Removed : Change::RemovedIfPresent, member,
                                                before.value_or(0)})
                   : std::nullopt;
    }
    if (!after || before == after) {
        return std::nullopt;
    }
    const Change ifNew = isKnown ? Change::Added : Change::Set;
    return MemberChange{before ? Change::Rescored : ifNew, member, *after};
}

QList<MemberChange> differences(const QList<Member>& before, const QList<Member>& after)
{
    QHash<QByteArray, double> later;
    for (const Member& member : after) {
        later.insert(member.name, member.score);
    }
    QList<MemberChange> changes;
    for (const Member& member : before) {
        if (const auto found = later.constFind(member.name); found == later.constEnd()) {
            changes.append({Change::Removed, member.name, member.score});
        } else if (const double score = later.take(member.name); score != member.score) {
            changes.append({Change::Rescored, member.name, score});
        }
    }
    for (const Member& member : after) {
        if (later.contains(member.name)) {
            changes.append({Change::Added, member.name, member.score});
        }
    }
    return changes;
}

void readChanges(PlannedStep& planned, const Replies& replies)
{
    Step& step = planned.step;
    const Reply& before = replyAt(replies, planned.before);
    const Reply& after = replyAt(replies, planned.after);
    for (qsizetype index = 0; index < planned.members.size(); ++index) {
        // A single member whose ZADD has no condition is not read back.
        const std::optional<double> score =
            planned.after == PlannedStep::none ? parseScore(step.words.value(2)) : after.at(index).score();
        if (const std::optional<MemberChange> change =
                changeOf(planned, planned.members[index], before.at(index).score(), score)) {
            step.changes.append(*change);
        }
    }
    if (planned.members.isEmpty() && (before.size() > 0 || after.size() > 0)) {
        step.changes = differences(membersIn(before, hasScores(step)), membersOf(after));
    }
}

} // namespace

void readEffect(PlannedStep& planned, const Replies& replies)
{
    Step& step = planned.step;
    if (planned.command != PlannedStep::none && !replies[planned.command]) {
        step.failure =
            replies[planned.command].error().kind == ErrorKind::WrongType ? "WRONGTYPE" : "invalid arguments";
        step.waits = false;
        return;
    }
    readChanges(planned, replies);
    const Reply& reply = replyAt(replies, planned.command);
    if (!step.isKnown) {
        return;
    }
    if (step.operation == Operation::ReadRange) {
        step.found = membersIn(reply, hasScores(step));
        step.count = step.found.size();
    } else if (step.operation == Operation::Pop && planned.type->isSortedSet()) {
        step.changes = differences(membersOf(reply), {});
        step.count = step.changes.size();
    } else if (reply.type == Reply::Type::Integer) {
        step.count = reply.integer;
    } else if (reply.type == Reply::Type::Bytes || reply.size() > 0) {
        step.text = (reply.size() > 0 ? reply.at(0) : reply).bytes.left(maxTextKept);
    }
    step.waits = step.waits && !step.text && step.changes.isEmpty();
}

} // namespace scoreline::traces
