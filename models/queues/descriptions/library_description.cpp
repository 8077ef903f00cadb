#include "models/queues/descriptions/library_description.h"

#include "models/base/store/json_file.h"
#include "models/base/values/bytes.h"

#include <QDir>
#include <QJsonArray>

namespace scoreline::queues {
namespace {

/// A member that is a whole job usually has its id in one of these fields.
const LibraryDescription& descriptionWithoutStates()
{
    static const LibraryDescription description{.fields = {{"id", {"uuid", "id"}}, {"payload", {""}}}};
    return description;
}

KeyTemplate templateIn(JsonFields& fields, const QString& name)
{
    return KeyTemplate(fields.bytes(name).value_or(QByteArray()));
}

QList<KeyTemplate> templatesIn(JsonFields& fields, const QString& name)
{
    return mapped(fields.bytesList(name), [](const QByteArray& text) { return KeyTemplate(text); });
}

std::optional<QRegularExpression> regexIn(JsonFields& fields, const QString& name)
{
    const QString text = fields.text(name);
    return text.isEmpty() ? std::nullopt : std::optional(QRegularExpression(text));
}

/// `names` are in the order of the enumeration.
template <typename Choice>
Choice choiceIn(JsonFields& fields, const QString& name, const QStringList& names)
{
    const qsizetype index = names.indexOf(fields.text(name));
    if (index < 0) {
        fields.report(name, tr("It must be one of %1.").arg(names.join(", ")));
    }
    return static_cast<Choice>(std::max<qsizetype>(index, 0));
}

RecordDescription readRecord(JsonFields fields)
{
    const RecordDescription record{
        choiceIn<RecordDescription::Kind>(fields, "type", {"", "member", "hash", "hash-field", "string"}),
        templateIn(fields, "key"),
        templateIn(fields, "field"),
        fields.bytesList("large_fields"),
        fields.bytes("root").value_or(QByteArray()),
        templateIn(fields, "payload_field")};
    fields.refuseOtherFields();
    return record;
}

StateDescription readState(JsonFields& fields, const RecordDescription& usualRecord)
{
    enum class Stage { Delayed, Waiting, Blocked, Active, Completed, Failed };
    const auto stage =
        choiceIn<Stage>(fields, "state", {"delayed", "waiting", "blocked", "active", "completed", "failed"});
    const QList<JobState> states{JobState::Scheduled, JobState::Scheduled, JobState::Scheduled,
                                 JobState::Claimed,   JobState::Done,      JobState::Dead};
    StateDescription state{.title = fields.text("title"),
                           .state = states[static_cast<qsizetype>(stage)],
                           .isReady = stage == Stage::Waiting,
                           .meaning = fields.parsed<Meaning>("meaning", parseMeaning),
                           .unit = fields.parsed<Unit>("unit", parseUnit).value_or(Unit::Milliseconds),
                           .record = fields.has("record") ? readRecord(fields.object("record")) : usualRecord,
                           .holdsOnlyRetries = fields.flag("retries"),
                           .isTrimmed = fields.flag("trimmed")};
    for (const QByteArray& name : fields.bytesList("actions")) {
        const qsizetype action =
            QByteArrayList{"retry", "run_now", "acknowledge", "claim", "remove"}.indexOf(name);
        action >= 0 ? state.actions.append(static_cast<JobAction>(action))
                    : fields.report("actions", tr("One is unknown."));
    }
    state.isSearched = fields.flag("searched", state.record.kind == RecordDescription::Kind::Member);
    for (JsonFields& key : fields.entries("keys", "key %1")) {
        state.keys.append(
            {templateIn(key, "key"),
             choiceIn<KeyKind>(key, "type", {"zset", "list-left", "list-right", "set", "hash", "stream"})});
        key.refuseOtherFields();
    }
    fields.refuseOtherFields();
    return state;
}

KeyCondition readCondition(JsonFields fields)
{
    const KeyCondition condition{templateIn(fields, "key"),       fields.text("type").toLatin1(),
                                 fields.text("field").toLatin1(), fields.flag("lists_queue"),
                                 regexIn(fields, "member"),       fields.text("record_field").toLatin1(),
                                 fields.flag("usual_prefix")};
    fields.refuseOtherFields();
    return condition;
}

void readRecognition(JsonFields& fields, LibraryDescription& description)
{
    description.usualPrefix = fields.text("prefix").toLatin1();
    description.key = templateIn(fields, "key");
    description.installationKey = templateIn(fields, "installation_key");
    description.foundBy = templatesIn(fields, "found_by");
    description.keyNamespace = templateIn(fields, "namespace");
    description.otherKeys = templatesIn(fields, "other_keys");
    description.internalQueues = regexIn(fields, "internal_queues");
    for (const QJsonValue& conditions : fields.list("recognised_by")) {
        description.recognisedBy.append(mapped(conditions.toArray(), [&](const QJsonValue& condition) {
            return readCondition(fields.nested("recognised_by", condition));
        }));
    }
    JsonFields registry = fields.object("registry");
    description.registry = {templateIn(registry, "key"), registry.bytes("name_after").value_or(QByteArray()),
                            registry.flag("proof")};
    registry.refuseOtherFields();
}

void readWorkers(JsonFields fields, LibraryDescription& description)
{
    if (fields.has("paused")) {
        description.paused = readCondition(fields.object("paused"));
    }
    description.sharesWorkers = fields.flag("shared");
    description.workerName = fields.text("name");
    description.workersKey = templateIn(fields, "key");
    description.workerCommand = fields.text("command").toLatin1();
    description.pollInterval = std::chrono::milliseconds(fields.count("poll_ms"));
    if (fields.has("tolerated_lateness_s")) {
        description.toleratedLateness = std::chrono::seconds(fields.count("tolerated_lateness_s"));
    }
    description.schedulerKey = templateIn(fields, "scheduler_key");
    description.schedulerChannel = templateIn(fields, "scheduler_channel");
    description.schedulerName = fields.text("scheduler_name");
    description.processedCounter = templateIn(fields, "processed_counter");
    description.failedCounter = templateIn(fields, "failed_counter");
    fields.refuseOtherFields();
}

LibraryDescription readDescription(JsonFields& fields)
{
    fields.require({"library", "title"});
    LibraryDescription description{.library = fields.text("library"), .title = fields.text("title")};
    readRecognition(fields, description);
    const RecordDescription record = readRecord(fields.object("record"));
    for (const QJsonValue& entry : fields.list("states")) {
        JsonFields state = fields.nested("states", entry);
        description.states.append(readState(state, record));
    }
    JsonFields paths = fields.object("fields");
    for (const QString& name : paths.names()) {
        description.fields.insert(name.toLatin1(), paths.text(name).toLatin1().split('|'));
    }
    if (description.states.isEmpty()) {
        description.fields = descriptionWithoutStates().fields;
    }
    description.idCounter = templateIn(fields, "id_counter");
    readWorkers(fields.object("workers"), description);
    const QList<QByteArray> actions = fields.bytesList("actions");
    description.canAddJobs = actions.contains("add");
    description.pausesAllQueues = actions.contains("pause_all");
    description.canPause = description.pausesAllQueues || actions.contains("pause");
    JsonFields remedies = fields.object("remedies");
    for (const QString& cause : remedies.names()) {
        description.remedies.insert(cause, remedies.text(cause));
    }
    JsonFields errors = fields.object("errors");
    for (const QString& part : errors.names()) {
        description.knownErrors.append({part.toUtf8(), errors.text(part)});
    }
    fields.refuseOtherFields();
    return description;
}

QList<LibraryDescription> readDescriptions(JsonFields& file)
{
    return mapped(file.list("queues"), [&](const QJsonValue& entry) {
        JsonFields fields = file.nested("queues", entry);
        return readDescription(fields);
    });
}

} // namespace

QString LibraryDescription::remedyFor(const QString& cause, const QueueAddress& queue) const
{
    return remedies.value(cause).replace("<queue>",
                                         queue.isInstallation() ? "NAME" : previewText(queue.name));
}

bool LibraryDescription::hasSharedKeys() const
{
    return !installationKey.isEmpty();
}

const QList<LibraryDescription>& libraryDescriptions()
{
    static const QList<LibraryDescription> all = [] {
        const JsonFormat<QList<LibraryDescription>> format{1, readDescriptions, nullptr};
        QList<LibraryDescription> found;
        for (const QFileInfo& file : QDir(":/resources/patterns").entryInfoList(QDir::Files, QDir::Name)) {
            const Result<QList<LibraryDescription>> read = readJsonFile(file.filePath(), format);
            if (!read) {
                qFatal("%s", qPrintable(read.error().message()));
            }
            found += *read;
        }
        return found;
    }();
    return all;
}

const LibraryDescription& descriptionOf(const QString& library)
{
    const QList<LibraryDescription>& all = libraryDescriptions();
    const auto found = std::ranges::find(all, library, &LibraryDescription::library);
    return found != all.end() ? *found : descriptionWithoutStates();
}

QString libraryTitleOf(const QString& library)
{
    const QString& title = descriptionOf(library).title;
    return title.isEmpty() ? displayText(library.toUtf8()) : title;
}

} // namespace scoreline::queues
