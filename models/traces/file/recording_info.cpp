#include "models/traces/file/recording_info.h"

#include "models/keys/patterns/pattern_file.h"

#include <QCborArray>
#include <QCborMap>

namespace scoreline::traces {
namespace {

QCborArray cborOf(const QList<QByteArray>& list)
{
    return mappedTo<QCborArray>(list, [](const QByteArray& bytes) { return QCborValue(bytes); });
}

QList<QByteArray> bytesIn(const QCborValue& list)
{
    QList<QByteArray> all;
    for (const QCborValue item : list.toArray()) {
        all.append(item.toByteArray());
    }
    return all;
}

qint64 microsecondsOf(Instant time)
{
    return time.time_since_epoch().count();
}

Instant timeIn(const QCborValue& value)
{
    return Instant(Duration(value.toInteger(-1)));
}

} // namespace

bool isPlausible(Instant time)
{
    return time >= Instant() && time < std::chrono::sys_days(std::chrono::year(9999) / 1 / 1);
}

QString endingName(Ending ending)
{
    static const QStringList names{"time-limit",  "stopped",         "size-limit",
                                   "fell-behind", "connection-lost", "damaged"};
    return names[static_cast<qsizetype>(ending)];
}

QByteArray RecordingHeader::toCbor() const
{
    const QCborArray patterns = mappedTo<QCborArray>(choice.patterns, [](const Pattern& pattern) {
        return QCborMap::fromJsonObject(patternToJson(pattern));
    });
    const QCborMap map{{"server", server},
                       {"product", product},
                       {"keys", cborOf(choice.keys)},
                       {"globs", cborOf(choice.globs)},
                       {"record_globs", cborOf(choice.recordGlobs)},
                       {"patterns", patterns},
                       {"scope", cborOf(scope)},
                       {"has_values", hasValues},
                       {"has_client_names", hasClientNames}};
    return map.toCborValue().toCbor();
}

std::optional<RecordingHeader> RecordingHeader::fromCbor(const QByteArray& bytes)
{
    const QCborValue map = QCborValue::fromCbor(bytes);
    RecordingHeader header{
        .server = map["server"].toString(),
        .product = map["product"].toString(),
        .choice = {bytesIn(map["keys"]), bytesIn(map["globs"]), bytesIn(map["record_globs"])},
        .scope = bytesIn(map["scope"]),
        .hasValues = map["has_values"].toBool(),
        .hasClientNames = map["has_client_names"].toBool()};
    KeyChoice& choice = header.choice;
    const QCborArray patterns = map["patterns"].toArray();
    if (choice.isEmpty() || std::max({choice.keys.size(), choice.globs.size(), header.scope.size(),
                                      choice.recordGlobs.size() / 2, patterns.size() / 2}) > maxChoices) {
        return std::nullopt;
    }
    for (const QCborValue entry : patterns) {
        const Result<Pattern> pattern = patternFromJson(entry.toMap().toJsonObject());
        // A library's pattern can hold a regular expression.
        if (!pattern || pattern->library) {
            return std::nullopt;
        }
        choice.patterns.append(*pattern);
    }
    return header;
}

QByteArray RecordingFooter::toCbor() const
{
    const QCborArray waiters = mappedTo<QCborArray>(earlyWaiters, [](const EarlyWaiter& waiter) {
        return QCborMap{{"client", waiter.client},
                        {"until", microsecondsOf(waiter.until)},
                        {"words", cborOf(waiter.words)}};
    });
    const QCborMap map{{"ending", static_cast<int>(ending)}, {"start", microsecondsOf(start)},
                       {"end", microsecondsOf(end)},         {"lists_all_keys", listsAllKeys},
                       {"denied_keys", deniedKeys},          {"early_waiters", waiters}};
    return map.toCborValue().toCbor();
}

std::optional<RecordingFooter> RecordingFooter::fromCbor(const QByteArray& bytes)
{
    const QCborValue map = QCborValue::fromCbor(bytes);
    const qint64 ending = map["ending"].toInteger(-1);
    RecordingFooter footer{.start = timeIn(map["start"]),
                           .end = timeIn(map["end"]),
                           .listsAllKeys = map["lists_all_keys"].toBool(),
                           .deniedKeys = map["denied_keys"].toInteger()};
    if (ending < 0 || ending >= static_cast<int>(Ending::Damaged) || !isPlausible(footer.start) ||
        !isPlausible(footer.end) || footer.end < footer.start) {
        return std::nullopt;
    }
    footer.ending = static_cast<Ending>(ending);
    for (const QCborValue entry : map["early_waiters"].toArray()) {
        const qint64 client = entry["client"].toInteger(-1);
        const Words words = bytesIn(entry["words"]);
        if (client < 0 || client >= maxClients || words.isEmpty()) {
            return std::nullopt;
        }
        footer.earlyWaiters.append({static_cast<int>(client), timeIn(entry["until"]), words});
    }
    return footer;
}

} // namespace scoreline::traces
