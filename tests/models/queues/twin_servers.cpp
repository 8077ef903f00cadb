#include "tests/models/queues/twin_servers.h"

#include "models/base/decoding/decoding.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace scoreline {
namespace {

QString distanceText(const QString& unit, double milliseconds)
{
    const double minutes = (milliseconds - static_cast<double>(QDateTime::currentMSecsSinceEpoch())) / 60'000;
    return std::abs(minutes) < 1e6 ? QString("<%1 %2>").arg(unit).arg(std::lround(minutes / 10)) : QString();
}

QString withoutTimes(const QString& text)
{
    static const QRegularExpression time(R"(\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d\.\d+e\+\d+|\b\d{10,16}(\.\d+)?\b)");
    QString result;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : time.globalMatch(text)) {
        const double number = match.captured().toDouble();
        const QDateTime date = QDateTime::fromString(match.captured(), Qt::ISODateWithMs);
        const QString distance = date.isValid()
                                     ? distanceText("date " + QString::number(match.capturedLength()),
                                                    static_cast<double>(date.toMSecsSinceEpoch()))
                                     : distanceText("s", number * 1000) + distanceText("ms", number) +
                                           distanceText("ms×4096", number / 4096);
        result +=
            text.mid(end, match.capturedStart() - end) + (distance.isEmpty() ? match.captured() : distance);
        end = match.capturedEnd();
    }
    return result + text.mid(end);
}

QString comparableValue(const QByteArray& value)
{
    const bool isCompressed = value.startsWith("x\x9c");
    const QByteArray text = isCompressed ? decode(value).content : value;
    const QJsonDocument json = QJsonDocument::fromJson(text);
    return QString::fromLatin1(json.isNull() ? text : json.toJson(QJsonDocument::Compact));
}

QStringList wordsOf(const Reply& reply)
{
    return mapped(reply.items, [](const Reply& item) { return comparableValue(item.bytes); });
}

QStringList pairsOf(const Reply& reply)
{
    const QStringList words = wordsOf(reply);
    QStringList pairs;
    for (qsizetype index = 0; index < words.size(); index += 2) {
        pairs << words[index] + " = " + words[index + 1];
    }
    return pairs;
}

QStringList withPositions(QStringList lines)
{
    for (qsizetype index = 0; index < lines.size(); ++index) {
        lines[index].prepend(QString::number(index) + ": ");
    }
    return lines;
}

QStringList linesOfKey(TestServer& server, const QByteArray& key)
{
    const QByteArray type = server.run("TYPE", key).bytes;
    if (type == "hash") {
        QStringList fields = pairsOf(server.run("HGETALL", key));
        // To RQ an empty field is a missing one, and each version writes others.
        fields.removeIf(
            [&key](const QString& field) { return key.startsWith("rq:job:") && field.endsWith(" = "); });
        return fields;
    }
    if (type == "zset") {
        return pairsOf(server.run("ZRANGE", key, 0, -1, "WITHSCORES"));
    }
    if (type == "list") {
        return withPositions(wordsOf(server.run("LRANGE", key, 0, -1)));
    }
    if (type == "stream") {
        QStringList entries = mapped(server.run("XRANGE", key, "-", "+").items,
                                     [](const Reply& entry) { return pairsOf(entry.at(1)).join(", "); });
        // BullMQ removes children in the order of a set, which differs from server to server.
        const auto removals = std::ranges::stable_partition(
            entries, [](const QString& entry) { return !entry.contains("= removed"); });
        std::ranges::sort(removals);
        return withPositions(entries);
    }
    return type == "set" ? wordsOf(server.run("SMEMBERS", key)) : QStringList{server.run("GET", key).bytes};
}

} // namespace

QStringList comparableContent(TestServer& server, const Names& randomIds)
{
    // Laravel gives each job a second random id.
    static const QRegularExpression secondId(R"("id":"\w{32}")");
    QStringList lines;
    const Reply keys = server.run("KEYS", "*");
    for (const Reply& key : keys.items) {
        const qint64 lifetime = server.run("TTL", key.bytes).integer;
        // These are the traces of workers, which expire during a test.
        if (lifetime >= 0 && lifetime < 120) {
            continue;
        }
        for (const QString& item : linesOfKey(server, key.bytes)) {
            QString line = key.bytes + (lifetime < 0 ? " → " : " (expires) → ") + item;
            for (const QByteArray& id : randomIds) {
                line.replace(id, "ID");
            }
            lines << withoutTimes(line.remove(secondId));
        }
    }
    lines.sort();
    return lines;
}

QString differences(const QStringList& ours, const QStringList& theirs)
{
    QStringList onlyOurs;
    QStringList onlyTheirs;
    std::ranges::set_difference(ours, theirs, std::back_inserter(onlyOurs));
    std::ranges::set_difference(theirs, ours, std::back_inserter(onlyTheirs));
    return (mapped(onlyOurs, [](const QString& line) { return QString("\nours:   " + line); }) +
            mapped(onlyTheirs, [](const QString& line) { return QString("\ntheirs: " + line); }))
        .join(QString());
}

void TwinServers::split()
{
    theirPeer.reset();
    theirs.run("FLUSHALL");
    const QMap<QByteArray, QByteArray> dumps = everythingIn(ours);
    for (const auto [key, dump] : dumps.asKeyValueRange()) {
        if (const qint64 lifetime = ours.run("PTTL", key).integer; lifetime != -2) {
            theirs.run("RESTORE", key, std::max<qint64>(lifetime, 0), dump);
        }
    }
    theirPeer = std::make_unique<LibraryPeer>(theirs, library);
}

QString TwinServers::differences()
{
    const auto linesOf = [this](TestServer& server) {
        QStringList lines = comparableContent(server, randomIds);
        lines.removeIf(
            [this](const QString& line) { return !ignoredText.isEmpty() && line.contains(ignoredText); });
        return lines;
    };
    const QString text = scoreline::differences(linesOf(ours), linesOf(theirs));
    // QCOMPARE shows only the start.
    if (!text.isEmpty()) {
        qWarning().noquote() << text;
    }
    return text;
}

} // namespace scoreline
