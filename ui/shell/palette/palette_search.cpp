#include "ui/shell/palette/palette_search.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/views/view_registry.h"

namespace scoreline::shell {

using namespace views;

namespace {

constexpr qsizetype maxKeysOffered = 30;
/// Opening a key changes nothing, so this many keys rank above partly matched commands.
constexpr qsizetype leadingKeys = 5;

/// Better matches come first.
enum class MatchRank { Whole, Start, Inside, InHint, None };

MatchRank matchRank(QLatin1String key, const QList<QByteArray>& words)
{
    const bool containsAll = std::ranges::all_of(words, [key](const QByteArray& word) {
        return key.contains(QLatin1String(word), Qt::CaseInsensitive);
    });
    if (!containsAll) {
        return MatchRank::None;
    }
    const QLatin1String word(words.last());
    const QLatin1String ending = key.sliced(key.lastIndexOf(u':') + 1);
    if (key == word || ending.compare(word, Qt::CaseInsensitive) == 0) {
        return MatchRank::Whole;
    }
    return ending.startsWith(word, Qt::CaseInsensitive) ? MatchRank::Start : MatchRank::Inside;
}

bool hasWordStarting(const QString& text, const QString& start)
{
    return QString(u' ' + text).contains(u' ' + start, Qt::CaseInsensitive);
}

MatchRank matchRank(const PaletteEntry& command, const QString& typed)
{
    const QString name = QString(command.label).remove(u'…');
    if (name.startsWith(typed, Qt::CaseInsensitive)) {
        return name.size() == typed.size() ? MatchRank::Whole : MatchRank::Start;
    }
    const QStringList words = typed.split(u' ');
    const auto containsAll = [&words](const QString& text) {
        return std::ranges::all_of(words, [&](const QString& word) { return hasWordStarting(text, word); });
    };
    if (containsAll(name)) {
        return MatchRank::Inside;
    }
    return containsAll(name + u' ' + command.hint) ? MatchRank::InHint : MatchRank::None;
}

/// The best matches, and among those the shortest names.
QList<QByteArray> closestKeys(const KeyCatalog& catalog, const QList<QByteArray>& words)
{
    QList<std::tuple<MatchRank, qsizetype, QByteArray>> found;
    for (auto key = catalog.entries().keyBegin(); key != catalog.entries().keyEnd(); ++key) {
        if (const MatchRank rank = matchRank(QLatin1String(*key), words); rank != MatchRank::None) {
            found.emplaceBack(rank, key->size(), *key);
        }
    }
    const qsizetype offered = std::min(found.size(), maxKeysOffered);
    std::partial_sort(found.begin(), found.begin() + offered, found.end());
    QList<QByteArray> keys;
    for (qsizetype place = 0; place < offered; ++place) {
        keys.append(std::get<QByteArray>(found[place]));
    }
    return keys;
}

PaletteEntry keyInView(const QByteArray& key, const ViewKind& view, const KeyOpener& open)
{
    return {.label = tr("%1 in %2").arg(previewText(key), view.title),
            .hint = view.question,
            .run = [open, key, name = view.name] { open(key, name); }};
}

/// For "orders reconcile" or "orders orphans".
QList<PaletteEntry> keysInNamedViews(const KeyCatalog& catalog, QList<QByteArray> words,
                                     const KeyOpener& open)
{
    const QString last = QString::fromUtf8(words.takeLast());
    const QList<QByteArray> keys = words.isEmpty() ? words : closestKeys(catalog, words);
    QList<PaletteEntry> entries;
    for (const bool isByTitle : {true, false}) {
        for (const ViewKind& view : viewKinds()) {
            if (view.hasTab() && hasWordStarting(view.title, last) == isByTitle &&
                hasWordStarting(view.title + u' ' + view.question, last)) {
                std::transform(keys.begin(), keys.end(), std::back_inserter(entries),
                               [&](const QByteArray& key) { return keyInView(key, view, open); });
            }
        }
    }
    return entries.mid(0, maxKeysOffered);
}

PaletteEntry listedKey(const KeyCatalog& catalog, const QByteArray& key, const KeyOpener& open)
{
    const std::optional<qint64> members = catalog.entries().value(key).members;
    return {.label = previewText(key),
            .hint = members ? tr("sorted set, size %1").arg(countText(*members)) : tr("sorted set"),
            .run = [open, key] { open(key, {}); }};
}

QList<PaletteEntry> commandsWithRank(MatchRank rank, QList<PaletteEntry> commands, const QString& typed)
{
    commands.removeIf(
        [&](const PaletteEntry& command) { return matchRank(command, typed.simplified()) != rank; });
    return commands;
}

} // namespace

QList<PaletteEntry> searchPalette(const PaletteSources& sources, const QString& typed)
{
    const QByteArray name = unescapeBytes(typed.toUtf8());
    QList<QByteArray> words = name.split(' ');
    words.removeAll(QByteArray());
    if (words.isEmpty()) {
        return sources.commands;
    }
    const auto commands = [&](MatchRank rank) { return commandsWithRank(rank, sources.commands, typed); };
    const QList<PaletteEntry> looser =
        commands(MatchRank::Start) + commands(MatchRank::Inside) + commands(MatchRank::InHint);
    if (sources.catalog == nullptr) {
        return commands(MatchRank::Whole) + looser;
    }

    const KeyCatalog& catalog = *sources.catalog;
    const QList<QByteArray> keys = closestKeys(catalog, words);
    QList<PaletteEntry> others = sources.queues;
    others.removeIf([&](const PaletteEntry& queue) {
        return matchRank(QLatin1String(queue.label.toUtf8()), words) == MatchRank::None;
    });
    others = others.mid(0, maxKeysOffered);
    for (const QByteArray& key : keys) {
        if (key != name) {
            others.append(listedKey(catalog, key, sources.open));
        }
    }
    others += keysInNamedViews(catalog, words, sources.open);
    QList<PaletteEntry> found =
        commands(MatchRank::Whole) + others.mid(0, leadingKeys) + looser + others.mid(leadingKeys);
    if (keys.size() == 1) {
        for (const ViewKind& view : viewKinds()) {
            if (view.hasTab()) {
                found.append(keyInView(keys.first(), view, sources.open));
            }
        }
    }
    const qsizetype matches = found.size();
    if (catalog.entries().contains(name)) {
        found.prepend(listedKey(catalog, name, sources.open));
    } else {
        found.append({.label = previewText(name),
                      .hint = tr("open a key with this name"),
                      .run = [open = sources.open, name] { open(name, {}); },
                      // Several words are more likely a command that is not available.
                      .runsImmediately = words.size() > 1});
    }
    if (sources.searchJobs) {
        // A text with a colon is more likely a key's name.
        found.insert(!name.contains(':') && !catalog.entries().contains(name) ? matches : found.size(),
                     {.label = tr("Search all jobs for “%1”").arg(typed.trimmed()),
                      .hint = tr("in ids, names, payloads and errors"),
                      .run = [search = sources.searchJobs, typed] { search(typed); }});
    }
    if (sources.findUser && words.size() == 1) {
        found.append({.label = tr("Find the rate limits of “%1”").arg(typed.trimmed()),
                      .hint = tr("a user's id or address"),
                      .run = [find = sources.findUser, typed] { find(typed); }});
    }
    return found;
}

} // namespace scoreline::shell
