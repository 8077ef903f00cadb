#include "models/traces/steps/member_life.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/traces/steps/step_text.h"

#include <QSet>

#include <algorithm>
#include <map>

namespace scoreline::traces {
namespace {

constexpr qsizetype maxTalliesInDetail = 3;

/// Programs that connect anew for each command have no name, and a new port each time.
QString senderOf(const Trace& trace, int number)
{
    constexpr qsizetype manyClients = 20;
    const TracedClient client = trace.clients.value(number);
    if (number == noClient || (client.name.isEmpty() && trace.clients.size() < manyClients)) {
        return trace.clientTitle(number);
    }
    return previewText(
        client.name.isEmpty() ? client.address.left(client.address.lastIndexOf(':')) : client.name, 60);
}

QString howOf(const Step& step)
{
    const QString name = previewText(step.name(), 30);
    return step.atomic == Atomic::No ? name : tr("%1 in %2").arg(name, groupText(step));
}

} // namespace

QString tallyText(const MemberLife::Tally& tally, const QString& name)
{
    static const QList<const char*> sentences{
        QT_TR_NOOP("%1 added %2 %3"),           QT_TR_NOOP("%1 rescored %2 %3"),
        QT_TR_NOOP("%1 removed %2 %3"),         QT_TR_NOOP("%1 added or rescored %2 %3"),
        QT_TR_NOOP("%1 tried to remove %2 %3"), QT_TR_NOOP("%1 may have changed %2 %3")};
    const QString often = tally.count == 1 ? tr("once") : tr("%1 times").arg(countText(tally.count));
    const QString what = tr(sentences[static_cast<qsizetype>(tally.kind)]).arg(tally.client, name, often);
    return tally.command.isEmpty() ? tr("%1, when the key expired.").arg(what)
                                   : tr("%1, with %2.").arg(what, tally.command);
}

QString MemberLife::headline() const
{
    const QString name = previewText(member, 60);
    return tallies.isEmpty() ? tr("Nothing changed %1 during the recording.").arg(name)
                             : tallyText(tallies.first(), name);
}

QString MemberLife::detail() const
{
    return mappedTo<QStringList>(tallies.mid(1, maxTalliesInDetail),
                                 [](const Tally& tally) { return tallyText(tally, tr("it")); })
        .join(u' ');
}

MemberLife memberLife(const Trace& trace, std::optional<int> key, const QByteArray& member)
{
    using Kind = MemberChange::Kind;
    MemberLife life{member};
    const quint32 hash = StepRow::hashOf(member);
    std::map<std::tuple<QString, QString, Kind>, qint64> counts;
    // By key: true if the member is certainly there, and false if it is certainly not.
    QHash<int, bool> isPresent;
    for (qint32 number = 0; number < trace.steps.size(); ++number) {
        const StepRow& row = trace.steps.row(number);
        if (!row.mayChange(hash) || key.value_or(row.key) != row.key) {
            continue;
        }
        const Step step = trace.steps.at(number);
        const auto change = std::ranges::find(step.changes, member, &MemberChange::member);
        const bool isListed = change != step.changes.end();
        // A range of scores or names lists each member whose score is known.
        const bool wouldBeListed =
            step.operation == Operation::RemoveRange && !step.name().endsWith("RANK") && !step.isPartial;
        if (!isListed && (!step.hasUnlistedChanges || !isPresent.value(step.key, true) ||
                          (wouldBeListed && isPresent.contains(step.key)))) {
            continue;
        }
        const Kind kind = isListed ? change->kind : Kind::PerhapsChanged;
        if (kind == Kind::PerhapsChanged) {
            isPresent.remove(step.key);
        } else {
            isPresent[step.key] = !change->isRemoval();
        }
        life.steps.append(number);
        ++counts[{senderOf(trace, step.client), howOf(step), kind}];
    }
    for (const auto& [what, count] : counts) {
        life.tallies.append({std::get<0>(what), std::get<1>(what), std::get<2>(what), count});
    }
    std::ranges::stable_sort(life.tallies, {}, [](const MemberLife::Tally& tally) {
        return std::tuple(tally.kind != Kind::Removed, tally.kind != Kind::RemovedIfPresent,
                          tally.kind == Kind::PerhapsChanged, -tally.count);
    });
    return life;
}

QHash<QByteArray, qint64> lastWrites(const Trace& trace, int key, const Words& members, qint64 position)
{
    const QList<quint32> hashes = mapped(members, &StepRow::hashOf);
    QHash<QByteArray, qint64> found;
    for (qint64 number = position - 1; number >= 0 && found.size() < members.size(); --number) {
        const StepRow& row = trace.steps.row(number);
        if (row.key != key || row.look == StepRow::Look::Remove ||
            std::ranges::none_of(hashes, [&](quint32 hash) { return row.mayChange(hash); })) {
            continue;
        }
        const Step step = trace.steps.at(number);
        for (const MemberChange& change : step.changes) {
            if (members.contains(change.member) && !found.contains(change.member)) {
                found.insert(change.member, number);
            }
        }
    }
    return found;
}

} // namespace scoreline::traces
