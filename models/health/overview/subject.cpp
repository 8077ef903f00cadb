#include "models/health/overview/subject.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/doctor/stored_limiters.h"
#include "models/history/sample_store.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/server/redis/info_fields.h"

#include <QLocale>

#include <bit>

namespace scoreline::health {

using namespace queues;

namespace {

constexpr Duration minTimeToEmptyShown = 10s;

/// Forecasts are rough, so they get one unit.
QString roughDurationText(Duration duration)
{
    if (duration >= 2h) {
        return durationText(std::chrono::round<std::chrono::hours>(duration));
    }
    return duration >= 90s ? durationText(std::chrono::round<std::chrono::minutes>(duration))
                           : durationText(std::chrono::round<std::chrono::seconds>(duration / 10) * 10);
}

QString timeToEmptyText(const QueueStatus& status)
{
    return status.trend && status.trend->emptyIn >= minTimeToEmptyShown
               ? roughDurationText(*status.trend->emptyIn)
               : QString();
}

void sayNoProblemsFound(Subject& subject)
{
    subject.label = tr("No problems found");
    subject.summary = tr("The automatic checks found no problems.");
}

void describeHealthyQueue(Subject& subject, const QueueStatus& status)
{
    const qint64 waiting = status.waiting.value_or(0);
    subject.summary = waiting == 0 ? tr("No job is waiting.")
                                   : countText(waiting, tr("%1 job is waiting."), tr("%1 jobs are waiting."));
    subject.label = waiting == 0 && status.active.value_or(0) == 0 ? tr("Idle") : tr("Healthy");
    if (!status.waiting) {
        sayNoProblemsFound(subject);
    }
    if (const QString time = timeToEmptyText(status); !time.isEmpty()) {
        subject.label = tr("Empty in about %1").arg(time);
        subject.summary += u' ' + forecastText(status);
    }
    if (!status.unknowns.isEmpty() || !status.now) {
        subject.status = SubjectStatus::Unknown;
        subject.label = tr("Cannot tell");
        const QString unknown = status.now
                                    ? status.unknowns.first()
                                    : tr("Its scores are plain numbers, so nothing is due without a clock.");
        subject.summary = status.waiting ? subject.summary + u' ' + unknown : unknown;
    }
}

void describeHealthyKeys(Subject& subject)
{
    const KeyGroup& group = subject.keys;
    sayNoProblemsFound(subject);
    if (group.denial) {
        subject.label = tr("Cannot tell");
        subject.summary = group.denial->message();
    } else if (group.isSampled()) {
        subject.label = tr("No problems in %1 of its keys").arg(countText(group.keysChecked));
        subject.summary = tr("No problems in a sample of %1 of about %2 keys.")
                              .arg(countText(group.keysChecked), countText(group.keyCount));
    } else if (group.orphansSample) {
        subject.label = tr("No orphans in a sample of %1").arg(countText(group.orphansSample->checked));
        subject.summary = group.orphansSample->text();
    }
    if (group.denial || group.isSampled() || group.orphansSample) {
        subject.status = SubjectStatus::Unknown;
    }
    subject.summary = (group.description + u' ' + subject.summary).trimmed();
}

void applyFindings(Subject& subject)
{
    if (subject.findings.isEmpty()) {
        return;
    }
    std::ranges::stable_sort(subject.findings, std::greater(), &Finding::severity);
    const Finding& worst = subject.findings.first();
    subject.status = statusOf(worst.severity);
    subject.label = findingTitle(worst.kind());
    subject.summary = worst.message;
    const double growth = subject.counts && subject.counts->trend ? subject.counts->trend->perSecond : 0;
    if (worst.cause == "backlog" && growth > 0) {
        subject.label = tr("Growing by %1").arg(rateText(growth));
    } else if (worst.cause == "failing" && worst.severity == Severity::Note) {
        subject.label = tr("Some failures");
    }
}

/// Drops the problems that one of the installation's queues reports as its own. Returns false if its queues
/// say everything that it would.
bool keepOwnPart(QueueReading& installation, const QList<QueueReading>& all)
{
    if (!installation.status || !*installation.status) {
        return installation.status.has_value();
    }
    QueueStatus& status = **installation.status;
    qint64 unaccounted = status.delayed.value_or(0) + status.failed.value_or(0);
    bool hasQueues = false;
    bool areCountsKnown = true;
    for (const QueueReading& queue : all) {
        if (queue.address.isInstallation() || queue.address.installation() != installation.address) {
            continue;
        }
        hasQueues = true;
        const QueueStatus own = queue.status.value_or(QueueStatus()).value_or(QueueStatus());
        unaccounted -= own.delayed.value_or(0) + own.failed.value_or(0);
        areCountsKnown = areCountsKnown && own.active;
        status.problems.removeIf([&](const QueueProblem& problem) {
            return std::ranges::any_of(own.problems, [&](const QueueProblem& other) {
                return problem.isOverdue ? other.isOverdue
                                         : other.cause == problem.cause && other.key == problem.key;
            });
        });
    }
    return !hasQueues || !status.problems.isEmpty() || unaccounted > 0 || !areCountsKnown;
}

qint64 sizeOf(const Subject& subject)
{
    if (!subject.counts) {
        return subject.keys.members;
    }
    const bool isFailing = std::ranges::count(subject.findings, "failing", &Finding::cause) > 0;
    return std::max(subject.counts->waiting.value_or(0), isFailing ? subject.counts->failed.value_or(0) : 0);
}

/// Healthy subjects keep their places as their counts change.
bool comesBefore(const Subject& one, const Subject& other)
{
    const auto order = [](const Subject& subject) {
        const bool isProblem = subject.status >= SubjectStatus::Warning;
        return std::tuple(-static_cast<int>(subject.status), subject.kind,
                          isProblem ? -static_cast<int>(std::bit_width(static_cast<quint64>(sizeOf(subject))))
                                    : 0,
                          subject.title, subject.id);
    };
    return order(one) < order(other);
}

} // namespace

QString kindName(SubjectKind kind)
{
    return QStringList{"queue", "limiter", "index", "set"}.at(static_cast<qsizetype>(kind));
}

QString statusName(SubjectStatus status)
{
    return QStringList{"ok", "unknown", "note", "warning", "critical"}.at(static_cast<qsizetype>(status));
}

SubjectStatus statusOf(Severity severity)
{
    return static_cast<SubjectStatus>(static_cast<int>(SubjectStatus::Note) + static_cast<int>(severity));
}

QByteArray Subject::seriesName() const
{
    return queue ? history::seriesNameOf(*queue) : keys.seriesName();
}

QString DatabaseStatus::contentsText() const
{
    const auto count = [this](SubjectKind kind) {
        return std::ranges::count(subjects, kind, &Subject::kind);
    };
    QStringList parts;
    const auto add = [&](SubjectKind kind, const QString& one, const QString& many) {
        if (count(kind) > 0) {
            parts << countText(count(kind), one, many);
        }
    };
    add(SubjectKind::Queue, tr("%1 queue"), tr("%1 queues"));
    add(SubjectKind::Limiter, tr("%1 rate limit"), tr("%1 rate limits"));
    add(SubjectKind::Index, tr("%1 index"), tr("%1 indexes"));
    add(SubjectKind::Set, parts.isEmpty() ? tr("%1 sorted set") : tr("%1 other set"),
        parts.isEmpty() ? tr("%1 sorted sets") : tr("%1 other sets"));
    return parts.isEmpty() ? tr("No queue or sorted set")
                           : QLocale(QLocale::English, QLocale::UnitedKingdom).createSeparatedList(parts);
}

QList<Finding> DatabaseStatus::problems() const
{
    QList<Finding> all;
    for (const Subject& subject : subjects) {
        QSet<QString> kinds;
        for (const Finding& finding : subject.findings) {
            if (!kinds.contains(finding.kind())) {
                kinds.insert(finding.kind());
                all.append(finding);
            }
        }
    }
    std::ranges::copy_if(diagnosis.findings, std::back_inserter(all),
                         [](const Finding& finding) { return finding.subject.isEmpty(); });
    all.removeIf([](const Finding& finding) { return finding.severity == Severity::Note; });
    std::ranges::stable_sort(all, std::greater(), &Finding::severity);
    return all;
}

Subject subjectOf(const QueueReading& queue)
{
    const QueueAddress& address = queue.address;
    Subject subject{.id = subjectIdOf(address),
                    .kind = SubjectKind::Queue,
                    .name = nameOf(address),
                    .title = previewText(nameOf(address)),
                    .key = keyOf(address),
                    .library = address.library,
                    .status = SubjectStatus::Unknown,
                    .label = tr("Checking…"),
                    .summary = tr("Checking…"),
                    .queue = address};
    if (queue.status && !*queue.status) {
        subject.label = tr("Cannot tell");
        subject.summary = queue.status->error().message();
    } else if (queue.status) {
        subject.counts = **queue.status;
        subject.status = SubjectStatus::Ok;
        describeHealthyQueue(subject, *subject.counts);
        subject.findings = mapped(subject.counts->problems,
                                  [&](const QueueProblem& problem) { return findingOf(address, problem); });
        applyFindings(subject);
    }
    return subject;
}

Subject subjectOf(const KeyFacts& limiter)
{
    const LimiterLayout& layout = limiter.limiter->layout;
    const QByteArray name = layout.format.glob();
    const QByteArray id = limiterGroupId(layout.type(), name);
    return {
        .id = id,
        .kind = SubjectKind::Limiter,
        .name = name,
        .title = previewText(name),
        .key = limiter.key,
        .status = SubjectStatus::Unknown,
        .summary = tr("The overview does not list %1 at the moment, so it is not being sampled. A limiter is "
                      "listed while it has keys, if it has a limiter's name or a saved rule.")
                       .arg(previewText(name)),
        .keys = {
            .id = id, .kind = SubjectKind::Limiter, .name = name, .key = limiter.key, .example = limiter}};
}

DatabaseStatus databaseStatusOf(const KeyDiagnosis& keys, const QList<QueueReading>& queues)
{
    DatabaseStatus database{.diagnosis = keys.diagnosis};
    QHash<QByteArray, QList<Finding>> keyFindings;
    for (const Finding& finding : keys.diagnosis.findings) {
        keyFindings[finding.subject].append(finding);
    }
    QHash<QByteArray, int> nameCounts;
    for (QueueReading queue : queues) {
        if (!queue.address.isInstallation() || keepOwnPart(queue, queues) ||
            keyFindings.contains(subjectIdOf(queue.address))) {
            addQueueFindings(database.diagnosis, queue);
            database.subjects.append(subjectOf(queue));
            ++nameCounts[database.subjects.last().name];
        }
    }
    for (const KeyGroup& group : keys.groups) {
        if (!group.isInternal || keyFindings.contains(group.id)) {
            database.subjects.append({.id = group.id,
                                      .kind = group.kind,
                                      .name = group.name,
                                      .title = previewText(group.name),
                                      .key = group.key,
                                      .library = group.library,
                                      .keys = group});
            describeHealthyKeys(database.subjects.last());
        }
    }
    for (Subject& subject : database.subjects) {
        subject.findings += keyFindings.value(subject.id);
        applyFindings(subject);
        if (keys.isOfRecording && subject.status == SubjectStatus::Ok) {
            subject.status = SubjectStatus::Unknown;
            subject.label = tr("See its trace");
            subject.summary = tr("Its contents at the playhead show no problem. Its trace names any races.");
        }
        if (subject.queue && nameCounts[subject.name] > 1) {
            subject.title = qualifiedNameOf(*subject.queue);
        }
    }
    std::ranges::sort(database.subjects, comesBefore);
    std::ranges::stable_sort(database.diagnosis.findings, {}, [](const Finding& finding) {
        return std::pair(finding.subject.isEmpty(), finding.subject.isEmpty() ? QByteArray() : finding.key);
    });
    return database;
}

QString forecastText(const QueueStatus& status)
{
    const QString time = timeToEmptyText(status);
    return time.isEmpty() ? time : tr("At this rate the queue is empty in about %1.").arg(time);
}

Task<QList<DatabaseSize>> readDatabaseSizes(Session& session)
{
    QList<DatabaseSize> sizes;
    if (session.client.server().isCluster) {
        co_return sizes;
    }
    const Reply info = co_await session.permissions.read(Command("INFO", "keyspace"));
    const InfoFields fields = infoFieldsOf(info.bytes);
    for (const auto [name, value] : fields.asKeyValueRange()) {
        if (name.startsWith("db") && value.startsWith("keys=")) {
            sizes.append({name.sliced(2).toInt(),
                          value.split(',').first().sliced(value.indexOf('=') + 1).toLongLong()});
        }
    }
    std::ranges::sort(sizes, {}, &DatabaseSize::database);
    co_return sizes;
}

QString otherDatabasesText(const QList<DatabaseSize>& sizes, int database)
{
    QStringList sentences;
    for (const DatabaseSize& size : sizes) {
        if (size.database != database) {
            sentences << tr("Database %1 holds %2.")
                             .arg(size.database)
                             .arg(countText(size.keys, tr("%1 key"), tr("%1 keys")));
        }
    }
    if (!sentences.isEmpty() && sentences.size() == sizes.size()) {
        sentences.prepend(tr("Database %1 is empty.").arg(database));
    }
    return sentences.join(u' ');
}

} // namespace scoreline::health
