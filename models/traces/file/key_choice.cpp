#include "models/traces/file/key_choice.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qsizetype maxNamesInText = 3;

bool matchesAny(const QList<QByteArray>& globs, const QByteArray& key)
{
    return std::ranges::any_of(globs, [&](const QByteArray& glob) { return globMatches(glob, key); });
}

void addPattern(KeyChoice& choice, const QByteArray& glob, Pattern pattern)
{
    if (pattern.records) {
        const QByteArray& record = pattern.records->recordPattern();
        const qsizetype star = record.indexOf('*');
        const QByteArray records = pattern.records->hash() ? globForLiteral(*pattern.records->hash())
                                                           : globForLiteral(record.left(star)) + '*' +
                                                                 globForLiteral(record.mid(star + 1));
        if (!choice.recordGlobs.contains(records)) {
            choice.recordGlobs.append(records);
        }
    }
    pattern.key = glob;
    pattern.library.reset();
    pattern.server.reset();
    pattern.serverFingerprint.clear();
    if (pattern != Pattern{.key = glob} && !choice.patterns.contains(pattern)) {
        choice.patterns.append(pattern);
    }
}

} // namespace

void KeyChoice::addKey(const QByteArray& key, const Pattern& pattern)
{
    if (!keys.contains(key)) {
        keys.append(key);
        addPattern(*this, globForLiteral(key), pattern);
    }
}

void KeyChoice::addGlob(const QByteArray& glob, const Pattern& pattern)
{
    if (!globs.contains(glob)) {
        globs.append(glob);
        addPattern(*this, glob, pattern);
    }
}

void KeyChoice::addPatterns(const QList<Pattern>& declared)
{
    for (const Pattern& pattern : declared.mid(0, maxChoices - patterns.size())) {
        addPattern(*this, pattern.key, pattern);
    }
}

bool KeyChoice::covers(const QByteArray& key) const
{
    return keys.contains(key) || matchesAny(globs, key);
}

bool KeyChoice::follows(const QByteArray& key) const
{
    return covers(key) || matchesAny(recordGlobs, key);
}

QString KeyChoice::text() const
{
    const QList<QByteArray> all = keys + globs + recordGlobs;
    QStringList names =
        mapped(all.mid(0, maxNamesInText), [](const QByteArray& name) { return previewText(name, 60); });
    if (all.size() > maxNamesInText) {
        names.append(tr("%1 more").arg(countText(all.size() - maxNamesInText)));
    }
    const QString last = names.isEmpty() ? QString() : names.takeLast();
    return names.isEmpty() ? last : tr("%1 and %2").arg(names.join(", "), last);
}

} // namespace scoreline::traces
