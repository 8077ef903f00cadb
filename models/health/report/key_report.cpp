#include "models/health/report/key_report.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/queues/job_source_factory.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr int histogramBins = 96;

/// DRYRUN executes nothing. ACL GETUSER would show more, but its reply includes the password hashes.
Task<QList<std::pair<QString, Result<bool>>>> readPermissionChecks(Session& session, QByteArray key)
{
    const QByteArray user = session.client.endpoint().userName().toUtf8();
    const QStringList labels{tr("May delete this key"), tr("May read unrelated keys"), tr("May run FLUSHALL"),
                             tr("May run CONFIG SET")};
    QList<Command> questions{Command("ACL", "DRYRUN", user, "UNLINK", key),
                             Command("ACL", "DRYRUN", user, "ZCARD", "\x01unrelated"),
                             Command("ACL", "DRYRUN", user, "FLUSHALL"),
                             Command("ACL", "DRYRUN", user, "CONFIG", "SET", "maxmemory", 0)};
    for (Command& question : questions) {
        question = question.routedBy(key);
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(questions);
    QList<std::pair<QString, Result<bool>>> permissionChecks;
    for (qsizetype index = 0; index < replies.size(); ++index) {
        permissionChecks.append(
            {labels[index], replies[index].map([](const Reply& reply) { return reply.bytes == "OK"; })});
    }
    co_return permissionChecks;
}

Task<Histogram> readScoreHistogram(Session& session, KeyFacts facts)
{
    if (!facts.extent) {
        co_return fail(ErrorKind::BadInput, tr("There is no score to draw."));
    }
    const ScoreRange range = *facts.extent;
    co_return co_await readHistogram(session, facts.key, range, range.width() > 0 ? histogramBins : 1);
}

} // namespace

QString KeyReport::headline() const
{
    const KeyFacts& facts = evidence.key.facts;
    if (facts.members == 0 && !evidence.queue) {
        return tr("This key does not exist, so there is little to measure.");
    }
    if (facts.isTooLargeToSample) {
        return tr("This key is too large to sample, so its members were not checked.");
    }
    qint64 troubled = 0;
    qint64 sampled = 0;
    qint64 unchecked = 0;
    for (const Concern& concern : concerns) {
        troubled += concern.findings.isEmpty() ? 0 : 1;
        sampled += concern.sampled.size();
        unchecked += concern.unchecked.size();
    }
    const QString found = troubled == 0 ? tr("The automatic checks found no problems.")
                                        : countText(troubled, tr("%1 of the nine concerns has findings."),
                                                    tr("%1 of the nine concerns have findings."));
    const QString skipped =
        countText(unchecked, tr("%1 check could not run."), tr("%1 checks could not run."));
    return found + (sampled > 0 ? u' ' + sampledChecksText(sampled) : QString()) +
           (unchecked > 0 ? u' ' + skipped : QString());
}

QString KeyReport::progressText(const Answers& answers) const
{
    const auto answered = std::ranges::count_if(
        concerns, [&](const Concern& concern) { return !answers.value(concern.id).trimmed().isEmpty(); });
    return countText(answered, tr("%1 of the nine questions is answered."),
                     tr("%1 of the nine questions are answered."));
}

QString KeyReport::originText() const
{
    const QString text = tr("Measured on %1 (%2) as %3, at %4.")
                             .arg(evidence.endpoint.address(), evidence.identity.text(),
                                  evidence.endpoint.userName(), isoText(evidence.key.runningTime));
    return manualTime.isEmpty() ? text
                                : text + u' ' + tr("The clock was set manually to %1.").arg(manualTime);
}

std::optional<Severity> KeyReport::worst() const
{
    std::optional<Severity> severity;
    for (const Concern& concern : concerns) {
        for (const Finding& finding : concern.findings) {
            severity = std::max(severity.value_or(Severity::Note), finding.severity);
        }
    }
    return severity;
}

Task<KeyReport> gatherReport(Session& session, QByteArray key, LocalData known,
                             std::optional<QueueAddress> queue)
{
    const QList<QByteArray> keys{key};
    const bool isSortedSet = !queue || queues::factsOfQueue(*queue).isSortedSet;
    QList<Result<KeyEvidence>> gathered;
    if (isSortedSet) {
        gathered = co_await gatherEvidence(session, keys, known);
    } else {
        gathered.append(
            KeyEvidence{.facts = queues::factsOfQueue(*queue), .runningTime = session.clock.runningTime()});
    }
    KeyReport report{.manualTime = session.clock.manualTimeText()};
    ReportEvidence& evidence = report.evidence;
    evidence.key = co_await gathered.first();
    if (const KeyFacts facts = queue ? queues::factsOfQueue(*queue) : evidence.key.facts;
        queues::queueOf(session, facts)) {
        const std::unique_ptr<queues::JobSource> source = queues::jobSourceFor(session, facts);
        const Result<queues::QueueStatus> status = co_await attempt(queues::readSettledStatus(*source));
        evidence.queue = {source->address(), status};
        evidence.key.isInCheckedQueue = true;
    }
    if (known.store != nullptr) {
        evidence.history = co_await attempt(known.store->read(key, localNow() - sampleRetention));
        evidence.marks = (co_await attempt(known.store->readMarks(key))).value_or(QList<Mark>());
    }
    evidence.server = co_await readServerEvidence(session, key);
    const Result<QList<Sample>> sizes = co_await attempt(takeSamples(session, keys, Duration()));
    evidence.size = sizes.map([](const QList<Sample>& samples) { return samples.first(); });
    evidence.memoryUnknownReason = session.permissions.memoryUnknownReason();
    CapacityReading reading = co_await readCapacity(session, evidence.key.facts, false);
    reading.memory = valueOf(evidence.server.memory());
    const Sample counted{.time = evidence.key.runningTime, .members = evidence.key.facts.members};
    evidence.assessment =
        assess(evidence.key.plan,
               evidence.history.value_or(QList<Sample>()) + QList<Sample>{evidence.size.value_or(counted)},
               reading, evidence.marks);
    report.histogram = co_await attempt(readScoreHistogram(session, evidence.key.facts));
    evidence.permissionChecks = co_await readPermissionChecks(session, key);
    evidence.identity = session.client.server();
    evidence.node = session.client.nodeOf(key);
    evidence.clockLead = session.clock.serverOffset();
    evidence.endpoint = session.client.endpoint();
    evidence.hasPassword = !session.client.login().password.isEmpty();
    evidence.policy = session.client.policy();
    report.concerns = concernsOf(evidence);
    co_return report;
}

} // namespace scoreline::health
