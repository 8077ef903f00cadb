#include "ui/kit/timeline/density_changes.h"

namespace scoreline::inline kit {
namespace {

constexpr double fadeMs = 260;
constexpr double pulseMs = 700;

QList<Member> onlyIn(const Density& one, const Density& other)
{
    QList<Member> members = one.marks;
    members.removeIf([&](const Member& member) {
        return !other.range.contains(member.score) || other.marks.contains(member);
    });
    return members;
}

} // namespace

DensityChanges DensityChanges::between(const Density& before, const Density& after)
{
    DensityChanges changes;
    changes.age.start();
    const QList<qint64>& counts = after.histogram.counts;
    if (before.turn == 0 || after.turn == 0) {
        return changes;
    }
    if (before.histogram.counts.isEmpty() != counts.isEmpty()) {
        changes.outgoing = before;
    } else if (counts.isEmpty()) {
        changes.arrived = onlyIn(after, before);
        changes.departed = onlyIn(before, after);
    } else if (before.step == after.step && std::abs(after.firstColumn - before.firstColumn) < maxBins) {
        const auto shift = static_cast<qsizetype>(after.firstColumn - before.firstColumn);
        for (qsizetype column = 0; column < counts.size(); ++column) {
            if (const qint64 earlier = before.histogram.counts.value(column + shift, counts[column]);
                earlier != counts[column]) {
                changes.columns.append({{after.histogram.edges[column], after.histogram.edges[column + 1]},
                                        earlier,
                                        counts[column]});
            }
        }
    }
    return changes;
}

bool DensityChanges::isEmpty() const
{
    return arrived.isEmpty() && departed.isEmpty() && columns.isEmpty() && !outgoing;
}

double DensityChanges::strength() const
{
    return isEmpty() ? 0
                     : std::max(1 - static_cast<double>(age.elapsed()) / (outgoing ? fadeMs : pulseMs), 0.0);
}

} // namespace scoreline::inline kit
