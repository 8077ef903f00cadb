#include "app/cli/findings_output.h"

#include "app/cli/output.h"

#include <QFile>

namespace scoreline::app {

using namespace health;
using namespace history;

Task<std::shared_ptr<SampleStore>> existingStore(Session& session)
{
    const QString path = SampleStore::defaultPath();
    std::shared_ptr<SampleStore> store;
    if (QFile::exists(path)) {
        store = std::make_shared<SampleStore>(path, session.client.endpoint().address());
        co_await store->identifyServer(session);
    }
    co_return store;
}

QJsonArray factsJson(const QList<Fact>& facts)
{
    return mappedTo<QJsonArray>(facts, [](const Fact& fact) {
        return QJsonObject{{"label", fact.label}, {"value", fact.text}};
    });
}

QJsonArray findingsJson(const QList<Finding>& findings)
{
    QJsonArray entries;
    for (const Finding& finding : findings) {
        QJsonObject entry{{"id", finding.id},
                          {"title", findingTitle(finding.id)},
                          {"cause", finding.kind()},
                          {"severity", severityName(finding.severity)},
                          {"message", finding.message},
                          {"remedy", finding.remedy},
                          {"evidence", factsJson(finding.evidence)},
                          {"view", finding.view}};
        putBytes(entry, "key", finding.key);
        entries.append(entry);
    }
    return entries;
}

QString findingText(const Finding& finding, const QString& about)
{
    QString text = QStringLiteral("\n%1  %2  %3\n  %4\n")
                       .arg(severityName(finding.severity), findingLabel(finding), about, finding.message);
    for (const Fact& fact : finding.evidence) {
        text += QStringLiteral("    %1: %2\n").arg(fact.label, fact.text);
    }
    return text + "  " + finding.remedy + u'\n';
}

QJsonObject queueCountsJson(const std::optional<queues::QueueStatus>& status)
{
    const queues::QueueStatus counts = status.value_or(queues::QueueStatus());
    const auto milliseconds = [](std::optional<Duration> time) {
        return time ? QJsonValue(
                          static_cast<qint64>(std::chrono::floor<std::chrono::milliseconds>(*time).count()))
                    : QJsonValue();
    };
    return {{"waiting", orNull(counts.waiting)},
            {"delayed", orNull(counts.delayed)},
            {"active", orNull(counts.active)},
            {"failed", orNull(counts.failed)},
            {"oldest_wait_ms", milliseconds(counts.oldestWait)},
            {"workers", orNull(counts.workers)},
            {"paused", orNull(counts.isPaused)},
            {"empty_in_ms", milliseconds(counts.trend ? counts.trend->emptyIn : std::nullopt)},
            {"bytes", orNull(counts.bytes)}};
}

Task<OtherDatabases> readOtherDatabases(Session& session)
{
    const Result<QList<DatabaseSize>> sizes = co_await attempt(readDatabaseSizes(session));
    if (!sizes) {
        co_return OtherDatabases();
    }
    const int database = session.client.endpoint().database;
    QList<DatabaseSize> others = *sizes;
    others.removeIf([database](const DatabaseSize& size) { return size.database == database; });
    const QJsonArray entries = mappedTo<QJsonArray>(others, [](const DatabaseSize& size) {
        return QJsonObject{{"database", size.database}, {"keys", size.keys}};
    });
    if (others.isEmpty()) {
        co_return OtherDatabases{entries};
    }
    const int largest = std::ranges::max(others, {}, &DatabaseSize::keys).database;
    co_return OtherDatabases{
        entries, tr("%1 Use -n %2 to look there.\n").arg(otherDatabasesText(*sizes, database)).arg(largest)};
}

} // namespace scoreline::app
