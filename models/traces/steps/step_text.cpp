#include "models/traces/steps/step_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

using Change = MemberChange::Kind;

constexpr qsizetype maxMembersNamed = 2;
constexpr qsizetype maxMemberLength = 40;
constexpr qsizetype maxWordShown = 200;

/// "a", "a, b", or "5 members"
QString namesText(const Words& names, qint64 count)
{
    if (count > maxMembersNamed || names.size() < count) {
        return membersText(count);
    }
    return mappedTo<QStringList>(names,
                                 [](const QByteArray& name) {
                                     return name.isEmpty() ? quotedArgument(name)
                                                           : previewText(name, maxMemberLength);
                                 })
        .join(", ");
}

/// Takes the members' names as %1.
QString verbOf(Change kind)
{
    static const QList<const char*> verbs{QT_TR_NOOP("added %1"),
                                          QT_TR_NOOP("rescored %1"),
                                          QT_TR_NOOP("removed %1"),
                                          QT_TR_NOOP("added or rescored %1"),
                                          QT_TR_NOOP("removed %1 if present"),
                                          QT_TR_NOOP("may have changed %1")};
    return tr(verbs[static_cast<qsizetype>(kind)]);
}

QString changesText(const Step& step)
{
    // A long name that the command shows anyway would push the new size out of sight.
    constexpr qsizetype maxRepeatedLength = 24;
    const QList<MemberChange>& changes = step.changes;
    if (changes.size() == 1 && changes[0].member.size() > maxRepeatedLength &&
        step.words.contains(changes[0].member)) {
        return verbOf(changes[0].kind).arg(tr("it"));
    }
    QMap<Change, Words> byKind;
    for (const MemberChange& change : changes) {
        byKind[change.kind].append(change.member);
    }
    QStringList parts;
    for (auto names = byKind.cbegin(); names != byKind.cend(); ++names) {
        parts.append(verbOf(names.key()).arg(namesText(*names, names->size())));
    }
    return parts.join(", ");
}

QString readText(const Step& step)
{
    if (step.operation == Operation::ReadRange && step.count) {
        return tr("read %1").arg(
            *step.count == 0 ? tr("nothing") : namesText(mapped(step.found, &Member::name), *step.count));
    }
    if (step.text) {
        return tr("read %1").arg(previewText(*step.text, maxMemberLength));
    }
    return tr("read %1").arg(step.count ? countText(*step.count) : tr("nothing"));
}

QString otherWriteText(const Step& step)
{
    if (step.waits) {
        return tr("found nothing, and waits");
    }
    if (step.operation == Operation::Expire && step.count == 1) {
        return step.ttl ? tr("expires in %1").arg(durationText(std::chrono::milliseconds(*step.ttl)))
                        : tr("TTL removed");
    }
    if (step.operation == Operation::Delete && step.count == 1) {
        return tr("deleted the key");
    }
    if (step.operation == Operation::Pop && step.text) {
        return tr("took %1").arg(previewText(*step.text, maxMemberLength));
    }
    const bool listsChanges =
        step.operation != Operation::Write && step.operation != Operation::Rename && !step.hasUnlistedChanges;
    static const Words countingChanges{"LREM",   "HDEL",   "SREM",   "SADD",     "SETNX",
                                       "HSETNX", "LPUSHX", "RPUSHX", "RENAMENX", "COPY"};
    const bool didNothing = step.count == 0 && countingChanges.contains(step.name());
    return (listsChanges || didNothing) && step.size == step.sizeBefore ? tr("no change") : tr("wrote");
}

QString sizeText(const Step& step)
{
    const KeyType* type = ruleOf(step.name()).type;
    if (type == nullptr || type->isSortedSet() || type->isString()) {
        return tr("now %1").arg(countText(*step.size));
    }
    return type->name == "hash" ? countText(*step.size, tr("now %1 field"), tr("now %1 fields"))
                                : countText(*step.size, tr("now %1 item"), tr("now %1 items"));
}

QString plainEffectText(const Step& step)
{
    if (!step.failure.isEmpty()) {
        return tr("failed: %1").arg(displayText(step.failure));
    }
    if (!step.isWrite) {
        return step.isKnown ? readText(step) : tr("read; the reply is unknown");
    }
    QStringList parts{changesText(step)};
    if (step.hasUnlistedChanges && !step.changes.isEmpty()) {
        parts[0] = tr("%1, and perhaps others").arg(parts[0]);
    }
    if (step.kind == Step::Kind::Expired) {
        parts.prepend(tr("the key expired"));
    } else if (step.kind == Step::Kind::Served) {
        parts.prepend(step.isAssumed ? tr("assumed to be waiting from before the recording")
                                     : tr("served after waiting"));
    }
    if (!step.isKnown) {
        parts.append(step.changes.isEmpty() ? tr("unknown") : tr("the size is unknown"));
    } else if (step.changes.isEmpty() && step.kind != Step::Kind::Expired) {
        parts.append(otherWriteText(step));
    }
    if (step.size && step.size != step.sizeBefore && step.operation != Operation::Delete) {
        parts.append(sizeText(step));
    }
    parts.removeAll(QString());
    return parts.join("; ");
}

QString withDoubt(const Trace& trace, const Step& step, const QString& text)
{
    // MONITOR does not show a disconnect, so only a later command proves that the client was still there.
    if (step.kind == Step::Kind::Served && trace.clients.value(step.client).lastStep <= step.number &&
        !trace.keys[step.key].differs) {
        return tr("%1 (unless it had disconnected)").arg(text);
    }
    return step.isKnown && trace.keys[step.key].differs ? tr("uncertain: %1").arg(text) : text;
}

} // namespace

QString commandText(const Step& step, bool withKey)
{
    QStringList words;
    bool isCut = step.isPartial && step.operation != Operation::Delete;
    const bool hasOneKey =
        !withKey &&
        (step.isPartial || (!step.words.isEmpty() && Command(step.words).keys() == step.words.mid(1, 1)));
    for (qsizetype index = 0; index < step.words.size(); ++index) {
        if (index != 1 || !hasOneKey) {
            words.append(quotedArgument(step.words[index].left(maxWordShown)));
            isCut = isCut || step.words[index].size() > maxWordShown;
        }
    }
    return words.join(u' ') + (isCut ? " …" : "");
}

QString effectText(const Trace& trace, const Step& step)
{
    // Such a command has a step for each key that it changes.
    const bool hasOtherKeys = step.isWrite && !step.isPartial && !step.words.isEmpty() &&
                              Command(step.words).keys().value_or(Words()).size() > 1;
    const QString place =
        hasOtherKeys ? previewText(trace.keys[step.key].name, maxMemberLength) + ": " : QString();
    return withDoubt(trace, step, place + plainEffectText(step));
}

QString effectOnMember(const Trace& trace, const Step& step, const QByteArray& member)
{
    const auto change = std::ranges::find(step.changes, member, &MemberChange::member);
    QString text = verbOf(change != step.changes.end() ? change->kind : Change::PerhapsChanged).arg(tr("it"));
    if (change != step.changes.end() && !change->isRemoval() && change->kind != Change::PerhapsChanged) {
        text = tr("%1, with score %2").arg(text, QString::fromLatin1(scoreText(change->score)));
    } else if (step.kind == Step::Kind::Expired) {
        text = tr("%1 with the expired key").arg(text);
    } else if (step.changes.size() > 1) {
        text =
            tr("%1, and %2").arg(text, countText(step.changes.size() - 1, tr("%1 other"), tr("%1 others")));
    }
    return withDoubt(trace, step, text);
}

QString shortText(const Step& step)
{
    if (step.kind == Step::Kind::Expired) {
        return tr("expired");
    }
    const QString name = previewText(step.name(), 30);
    if (!step.changes.isEmpty()) {
        return name + u' ' + namesText({step.changes.first().member}, step.changes.size());
    }
    if (!step.isKnown || !step.failure.isEmpty() || step.operation == Operation::Expire || step.waits) {
        return name;
    }
    if (step.operation == Operation::ReadRange && step.count == 1) {
        return name + " → " + previewText(step.found.value(0).name, maxMemberLength);
    }
    if (step.text) {
        return name + " → " + previewText(*step.text, maxMemberLength);
    }
    return step.count ? name + " → " + countText(*step.count) : name;
}

QString groupText(const Step& step)
{
    return step.atomic == Atomic::Transaction ? QStringLiteral("MULTI") : previewText(step.script, 60);
}

QString shortLengthText(Duration length)
{
    return length < 1ms ? tr("%1 µs").arg(length.count()) : durationText(length);
}

QString preciseTimeText(Instant time)
{
    const Duration fraction = time - std::chrono::floor<std::chrono::seconds>(time);
    return timeOfDayText(time) + u'.' + QString::number(fraction.count()).rightJustified(6, u'0');
}

} // namespace scoreline::traces
