#include "models/keys/patterns/pattern.h"

#include "models/base/values/bytes.h"

#include <array>

namespace scoreline::inline keys {
namespace {

struct NameAndText {
    const char* name;
    const char* text;
};

constexpr std::array<NameAndText, 4> roleTable = {{
    {"window", QT_TRANSLATE_NOOP("scoreline", "Rate window")},
    {"queue", QT_TRANSLATE_NOOP("scoreline", "Job queue")},
    {"expiry", QT_TRANSLATE_NOOP("scoreline", "Expiration index")},
    {"index", QT_TRANSLATE_NOOP("scoreline", "Time index")},
}};

constexpr std::array<NameAndText, 5> algorithmTable = {{
    {"sliding-log", QT_TRANSLATE_NOOP("scoreline", "sliding log")},
    {"fixed-window", QT_TRANSLATE_NOOP("scoreline", "fixed window")},
    {"sliding-counter", QT_TRANSLATE_NOOP("scoreline", "sliding counter")},
    {"token-bucket", QT_TRANSLATE_NOOP("scoreline", "token bucket")},
    {"gcra", QT_TRANSLATE_NOOP("scoreline", "GCRA")},
}};

struct MeaningNames {
    const char* name;
    const char* heading;
    const char* text;
};

constexpr std::array<MeaningNames, 9> meaningTable = {{
    {"due", QT_TRANSLATE_NOOP("scoreline", "Due"), QT_TRANSLATE_NOOP("scoreline", "when it is due")},
    {"lease-deadline", QT_TRANSLATE_NOOP("scoreline", "Lease ends"),
     QT_TRANSLATE_NOOP("scoreline", "when its lease ends")},
    {"finished", QT_TRANSLATE_NOOP("scoreline", "Finished"),
     QT_TRANSLATE_NOOP("scoreline", "when it finished")},
    {"purge", QT_TRANSLATE_NOOP("scoreline", "Purged"),
     QT_TRANSLATE_NOOP("scoreline", "when it will be purged, not when it finished")},
    {"request", QT_TRANSLATE_NOOP("scoreline", "Requested"),
     QT_TRANSLATE_NOOP("scoreline", "when the request arrived")},
    {"delivered", QT_TRANSLATE_NOOP("scoreline", "Delivered"),
     QT_TRANSLATE_NOOP("scoreline", "when a worker took it, not when it is due")},
    {"expiry", QT_TRANSLATE_NOOP("scoreline", "Expires"),
     QT_TRANSLATE_NOOP("scoreline", "when it should expire")},
    {"recorded", QT_TRANSLATE_NOOP("scoreline", "Time"),
     QT_TRANSLATE_NOOP("scoreline", "when it was indexed")},
    {"priority", QT_TRANSLATE_NOOP("scoreline", "Priority"),
     QT_TRANSLATE_NOOP("scoreline", "a priority, not a time")},
}};

template <typename T>
void fill(std::optional<T>& field, const std::optional<T>& fallback)
{
    if (!field) {
        field = fallback;
    }
}

} // namespace

QList<Role> allRoles()
{
    return {Role::Window, Role::Queue, Role::Expiry, Role::Index};
}

QString roleName(Role role)
{
    return roleTable.at(static_cast<std::size_t>(role)).name;
}

QString roleText(Role role)
{
    return tr(roleTable.at(static_cast<std::size_t>(role)).text);
}

Result<Role> parseRole(const QString& name)
{
    for (const Role role : allRoles()) {
        if (name == roleName(role)) {
            return role;
        }
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a role.").arg(previewText(name.toUtf8())),
                tr("Use window, queue, expiry or index."));
}

QList<Meaning> allMeanings()
{
    QList<Meaning> meanings;
    for (std::size_t index = 0; index < meaningTable.size(); ++index) {
        meanings.append(static_cast<Meaning>(index));
    }
    return meanings;
}

QString meaningName(Meaning meaning)
{
    return meaningTable.at(static_cast<std::size_t>(meaning)).name;
}

QString meaningText(Meaning meaning)
{
    return tr(meaningTable.at(static_cast<std::size_t>(meaning)).text);
}

QString meaningHeading(Meaning meaning)
{
    return tr(meaningTable.at(static_cast<std::size_t>(meaning)).heading);
}

Result<Meaning> parseMeaning(const QString& name)
{
    QStringList names;
    for (const Meaning meaning : allMeanings()) {
        if (name == meaningName(meaning)) {
            return meaning;
        }
        names.append(meaningName(meaning));
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a score meaning.").arg(previewText(name.toUtf8())),
                tr("Use one of %1.").arg(names.join(", ")));
}

std::optional<Meaning> usualMeaningOf(Role role)
{
    constexpr std::array<std::optional<Meaning>, 4> byRole = {Meaning::Request, Meaning::Due, Meaning::Expiry,
                                                              std::nullopt};
    return byRole.at(static_cast<std::size_t>(role));
}

QList<Algorithm> allAlgorithms()
{
    return {Algorithm::SlidingLog, Algorithm::FixedWindow, Algorithm::SlidingCounter, Algorithm::TokenBucket,
            Algorithm::Gcra};
}

QString algorithmName(Algorithm algorithm)
{
    return algorithmTable.at(static_cast<std::size_t>(algorithm)).name;
}

QString algorithmText(Algorithm algorithm)
{
    return tr(algorithmTable.at(static_cast<std::size_t>(algorithm)).text);
}

Result<Algorithm> parseAlgorithm(const QString& name)
{
    const QStringList names = mapped(allAlgorithms(), algorithmName);
    if (const qsizetype index = names.indexOf(name); index >= 0) {
        return static_cast<Algorithm>(index);
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not an algorithm.").arg(previewText(name.toUtf8())),
                tr("Use one of %1.").arg(names.join(", ")));
}

bool hasBurst(Algorithm algorithm)
{
    return algorithm == Algorithm::TokenBucket || algorithm == Algorithm::Gcra;
}

void Pattern::fillFrom(const Pattern& other)
{
    fill(meaning, other.meaning);
    fill(allowsWrites, other.allowsWrites);
    fill(library, other.library);
    fill(role, other.role);
    fill(unit, other.unit);
    fill(limit, other.limit);
    fill(window, other.window);
    fill(burst, other.burst);
    fill(algorithm, other.algorithm);
    fill(tokensField, other.tokensField);
    fill(timeField, other.timeField);
    fill(refillsInSteps, other.refillsInSteps);
    fill(records, other.records);
    fill(maxMembers, other.maxMembers);
}

} // namespace scoreline::inline keys
