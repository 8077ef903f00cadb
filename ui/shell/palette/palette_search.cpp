#include "ui/shell/palette/palette_search.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/catalog/key_catalog.h"
#include "ui/views/view_registry.h"

namespace scoreline::shell {

using namespace views;

namespace {

constexpr qsizetype mostKeysOffered = 30;
/// Opening a key changes nothing, so this many go before the commands whose name was typed in part.
constexpr qsizetype leadingKeys = 5;

/// Better fits come first.
enum class Fit { Whole, Start, Inside, InHint, None };

Fit fitOf(QLatin1String key, const QList<QByteArray>& words)
{
    const bool holdsAll = std::all_of(words.begin(), words.end(), [key](const QByteArray& word) {
        return key.contains(QLatin1String(word), Qt::CaseInsensitive);
    });
    if (!holdsAll) {
        return Fit::None;
    }
    const QLatin1String word(words.last());
    const QLatin1String ending = key.sliced(key.lastIndexOf(u':') + 1);
    if (key == word || ending.compare(word, Qt::CaseInsensitive) == 0) {
        return Fit::Whole;
    }
    return ending.startsWith(word, Qt::CaseInsensitive) ? Fit::Start : Fit::Inside;
}

bool hasWordStarting(const QString& text, const QString& start)
{
    return QString(u' ' + text).contains(u' ' + start, Qt::CaseInsensitive);
}

Fit fitOf(const PaletteEntry& command, const QString& typed)
{
    const QString name = QString(command.label).remove(u'…');
    if (name.startsWith(typed, Qt::CaseInsensitive)) {
        return name.size() == typed.size() ? Fit::Whole : Fit::Start;
    }
    const QStringList words = typed.split(u' ');
    const auto holdsAll = [&words](const QString& text) {
        return std::all_of(words.begin(), words.end(),
                           [&](const QString& word) { return hasWordStarting(text, word); });
    };
    if (holdsAll(name)) {
        return Fit::Inside;
    }
    return holdsAll(name + u' ' + command.hint) ? Fit::InHint : Fit::None;
}

/// The best fits, and among those the shortest names.
QList<QByteArray> closestKeys(const KeyCatalog& catalog, const QList<QByteArray>& words)
{
    QList<std::tuple<Fit, qsizetype, QByteArray>> found;
    for (auto key = catalog.entries().keyBegin(); key != catalog.entries().keyEnd(); ++key) {
        if (const Fit fit = fitOf(QLatin1String(*key), words); fit != Fit::None) {
            found.emplaceBack(fit, key->size(), *key);
        }
    }
    const qsizetype offered = std::min(found.size(), mostKeysOffered);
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
            if (hasWordStarting(view.title, last) == isByTitle &&
                hasWordStarting(view.title + u' ' + view.question, last)) {
                std::transform(keys.begin(), keys.end(), std::back_inserter(entries),
                               [&](const QByteArray& key) { return keyInView(key, view, open); });
            }
        }
    }
    return entries.mid(0, mostKeysOffered);
}

PaletteEntry listedKey(const KeyCatalog& catalog, const QByteArray& key, const KeyOpener& open)
{
    const std::optional<qint64> members = catalog.entries().value(key).members;
    return {.label = previewText(key),
            .hint = members ? tr("sorted set of %1").arg(countText(*members)) : tr("sorted set"),
            .run = [open, key] { open(key, {}); }};
}

QList<PaletteEntry> commandsThatFit(Fit fit, QList<PaletteEntry> commands, const QString& typed)
{
    commands.removeIf([&](const PaletteEntry& command) { return fitOf(command, typed.simplified()) != fit; });
    return commands;
}

} // namespace

QList<PaletteEntry> searchPalette(const PaletteStock& stock, const QString& typed)
{
    const QByteArray name = unescapeBytes(typed.toUtf8());
    QList<QByteArray> words = name.split(' ');
    words.removeAll(QByteArray());
    if (words.isEmpty()) {
        return stock.commands;
    }
    const auto commands = [&](Fit fit) { return commandsThatFit(fit, stock.commands, typed); };
    const QList<PaletteEntry> looser = commands(Fit::Start) + commands(Fit::Inside) + commands(Fit::InHint);
    if (stock.catalog == nullptr) {
        return commands(Fit::Whole) + looser;
    }

    const KeyCatalog& catalog = *stock.catalog;
    const QList<QByteArray> keys = closestKeys(catalog, words);
    QList<PaletteEntry> others;
    for (const QByteArray& key : keys) {
        if (key != name) {
            others.append(listedKey(catalog, key, stock.open));
        }
    }
    others += keysInNamedViews(catalog, words, stock.open);
    QList<PaletteEntry> found =
        commands(Fit::Whole) + others.mid(0, leadingKeys) + looser + others.mid(leadingKeys);
    if (keys.size() == 1) {
        for (const ViewKind& view : viewKinds()) {
            found.append(keyInView(keys.first(), view, stock.open));
        }
    }
    if (catalog.entries().contains(name)) {
        found.prepend(listedKey(catalog, name, stock.open));
    } else {
        found.append({.label = previewText(name),
                      .hint = tr("open a key of this name"),
                      .run = [open = stock.open, name] { open(name, {}); },
                      // Several words are more likely a command that is not on offer.
                      .actsAtOnce = words.size() > 1});
    }
    return found;
}

} // namespace scoreline::shell
