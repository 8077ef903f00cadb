#include "models/traces/steps/trace.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/server/redis/policy.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

/// "shop:a", or "shop:a and 2 other keys". Empty if no key has the property.
template <typename Test>
QString keysWhere(const QList<TracedKey>& keys, Test test)
{
    const auto first = std::ranges::find_if(keys, test);
    if (first == keys.end()) {
        return {};
    }
    const qint64 others = std::ranges::count_if(keys, test) - 1;
    const QString name = previewText(first->name, 60);
    return others == 0
               ? name
               : tr("%1 and %2").arg(name, countText(others, tr("%1 other key"), tr("%1 other keys")));
}

QString endingText(const Trace& trace)
{
    const QString length = durationText(trace.length());
    switch (trace.footer.ending) {
    case Ending::TimeLimit:
        break;
    case Ending::Stopped:
        return tr("The recording was stopped after %1.").arg(length);
    case Ending::SizeLimit:
        return tr("The recording reached its size limit after %1.").arg(length);
    case Ending::FellBehind:
        return tr("The recording ended after %1, because the commands came faster than it could take them.")
            .arg(length);
    case Ending::ConnectionLost:
        return tr("The recording ended after %1, because the connection was lost.").arg(length);
    case Ending::Damaged:
        return trace.commandCount == 0
                   ? tr("The file is damaged or cut short before its first command.")
                   : tr("The file is damaged or cut short. Its first %1 are whole, and are shown.")
                         .arg(countText(trace.commandCount, tr("%1 command"), tr("%1 commands")));
    }
    return {};
}

} // namespace

QString TracedClient::title() const
{
    if (name.isEmpty()) {
        return previewText(address, 60);
    }
    return previewText(isNameShared ? name + address.mid(address.lastIndexOf(':')) : name, 60);
}

bool TracedKey::isKnownAt(qint64 position) const
{
    return (std::ranges::upper_bound(knownFrom, position) - knownFrom.begin()) % 2 == 1;
}

std::optional<int> Trace::keyNamed(const QByteArray& name) const
{
    const auto found = keyNumbers.constFind(name);
    return found != keyNumbers.constEnd() ? std::optional(*found) : std::nullopt;
}

bool Trace::isKnownAt(const QByteArray& key, qint64 position) const
{
    if (const std::optional<int> number = keyNamed(key)) {
        return keys[*number].isKnownAt(position);
    }
    return footer.listsAllKeys && header.choice.covers(key) && Policy{.scope = header.scope}.covers(key);
}

QString Trace::clientTitle(int client) const
{
    return client == noClient ? tr("Redis") : clients.value(client).title();
}

bool Trace::isComplete() const
{
    return footer.ending == Ending::TimeLimit && footer.deniedKeys == 0 &&
           std::ranges::none_of(keys, [](const TracedKey& key) {
               return key.differs || key.whyUnread == "too-large" || key.whyUnread == "denied";
           });
}

QString Trace::summary() const
{
    if (commandCount == 0 && (footer.ending == Ending::Damaged || footer.deniedKeys > 0)) {
        return tr("The recording of %1 has no command to show.").arg(header.choice.text());
    }
    if (commandCount == 0) {
        return tr("No client used %1 in %2.").arg(header.choice.text(), durationText(length()));
    }
    return tr("%1 from %2 in %3, on %4.")
        .arg(countText(commandCount, tr("%1 command"), tr("%1 commands")),
             countText(clients.size(), tr("%1 client"), tr("%1 clients")), durationText(length()),
             header.choice.text());
}

QStringList Trace::notes() const
{
    QStringList notes{endingText(*this)};
    const auto note = [&](const QString& text, const auto& test) {
        if (const QString names = keysWhere(keys, test); !names.isEmpty()) {
            notes.append(text.arg(names));
        }
    };
    note(tr("The replay of %1 differs from what the server held at the end, so its effects are uncertain. "
            "MONITOR "
            "does not show evictions, or a blocked client that disconnects."),
         &TracedKey::differs);
    note(tr("The starting state of %1 was too large to record. The commands are all there, but sizes and "
            "replies "
            "are unknown."),
         [](const TracedKey& key) { return key.whyUnread == "too-large"; });
    note(tr("This user may not read %1, so the starting state is unknown."),
         [](const TracedKey& key) { return key.whyUnread == "denied"; });
    if (footer.deniedKeys > 0) {
        notes.append(countText(footer.deniedKeys,
                               tr("%1 key was left out, because this user may not read it."),
                               tr("%1 keys were left out, because this user may not read them.")));
    }
    if (!header.hasValues) {
        notes.append(tr("Values were left out, so only sorted sets are replayed."));
    } else if (unknownWrites > 0) {
        notes.append(countText(unknownWrites, tr("The effect of %1 write is unknown."),
                               tr("The effect of %1 writes is unknown.")) +
                     u' ' +
                     tr("Either the key's contents were not known then, or the command cannot be replayed."));
    }
    if (!footer.listsAllKeys && !header.choice.globs.isEmpty()) {
        notes.append(tr("Keys that no client used may be missing."));
    }
    if (std::ranges::any_of(clients,
                            [](const TracedClient& client) { return client.address.startsWith("unix:"); })) {
        notes.append(tr("MONITOR cannot tell apart the clients of a Unix socket, so they count as one."));
    }
    if (commandCount == 0 &&
        std::ranges::any_of(header.choice.keys, [](const QByteArray& key) { return key.contains('*'); })) {
        notes.append(tr("A * in a key's name was taken literally. Give a glob with --match."));
    }
    if (!header.hasClientNames) {
        notes.append(tr("Clients' names need the ACL rule +client|list."));
    }
    notes.removeAll(QString());
    return notes;
}

} // namespace scoreline::traces
