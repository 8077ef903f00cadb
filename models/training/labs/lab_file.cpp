#include "models/training/labs/lab_file.h"

#include "models/base/store/json_file.h"
#include "models/base/store/repeated_field.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/training/labs/lab_fields.h"
#include "models/training/labs/lab_operation.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline::training {

namespace {

constexpr int labFormat = 1;
constexpr qsizetype mostSteps = 60;
constexpr qsizetype mostInAList = 30;
constexpr qsizetype mostScriptLines = 200;
constexpr const char* builtInFolder = ":/resources/labs/";

QString readName(LabFields& fields, const QString& field)
{
    static const QRegularExpression form("^[a-z][a-z0-9_-]{0,39}$");
    QString name = fields.text(field);
    if (fields.has(field) && !form.match(name).hasMatch()) {
        fields.report(field, tr("It must be at most 40 small letters, digits and hyphens."));
    }
    return name;
}

QByteArray readBounded(LabFields& fields, const LabParameter& parameter)
{
    const QString text = fields.text(parameter.name);
    if (parameter.kind == LabParameter::Kind::Count) {
        if (text.toLongLong() < 1 || text.toLongLong() > parameter.most) {
            fields.report(parameter.name,
                          tr("It must be a whole number from 1 to %1.").arg(countText(parameter.most)));
        }
    } else if (const Result<Duration> length = parseDuration(text);
               !length || *length > std::chrono::seconds(parameter.most)) {
        fields.report(
            parameter.name,
            tr("It must be a duration such as 500ms, of at most %1 seconds.").arg(countText(parameter.most)));
    }
    return text.toUtf8();
}

void readParameter(LabFields& fields, const LabParameter& parameter, LabAction& action)
{
    const QString& name = parameter.name;
    if (fields.take(name).isUndefined()) {
        fields.require(parameter.fallback ? QStringList() : QStringList{name});
        action.values[name] = parameter.fallback.value_or(QByteArray());
        return;
    }
    switch (parameter.kind) {
    case LabParameter::Kind::Key:
        action.values[name] = fields.key(name);
        break;
    case LabParameter::Kind::Text:
        action.values[name] = *fields.value(name);
        break;
    case LabParameter::Kind::Flag:
        action.values[name] = fields.flag(name) ? "true" : "";
        break;
    case LabParameter::Kind::Choice:
        action.values[name] = parameter.choices[fields.choice(name, parameter.choices)].toUtf8();
        break;
    case LabParameter::Kind::Count:
    case LabParameter::Kind::Length:
        action.values[name] = readBounded(fields, parameter);
        break;
    case LabParameter::Kind::Commands:
    case LabParameter::Kind::AnyCommands:
        fields.require({name});
        action.commands[name] = fields.commands(name, parameter.kind == LabParameter::Kind::Commands);
        break;
    }
}

LabAction readAction(LabFields fields)
{
    QStringList names;
    for (const LabOperation& operation : labOperations()) {
        names.append(operation.name);
    }
    LabAction action{.operation = &labOperations().at(fields.choice("op", names))};
    if (action.operation->needsOwnServer && fields.reading().lab.server != LabServerKind::Own) {
        fields.report("op", tr("%1 needs a server of the lab's own.").arg(action.operation->name),
                      tr("Give the lab \"server\": \"own\"."));
    }
    for (const LabParameter& parameter : action.operation->parameters) {
        readParameter(fields, parameter, action);
    }
    action.savedAs = readName(fields, "as").toUtf8();
    for (const QByteArray& result : action.savedAs.isEmpty() ? Words() : action.operation->results) {
        fields.reading().names.insert(action.savedAs + '.' + result);
    }
    fields.finish();
    return action;
}

LabProbe readProbe(LabFields& fields)
{
    const QList<Words> reads = fields.commands("read");
    if (reads.size() > 1 || (!reads.isEmpty() && Command(reads.first()).isWrite())) {
        fields.report("read", tr("It must be one command that only reads."));
    }
    if (fields.has("read") && fields.has("value")) {
        fields.report("value", tr("It cannot go with \"read\"."));
    }
    return {reads.value(0), fields.value("value").value_or(QByteArray())};
}

LabCheck readCheck(LabFields fields)
{
    LabCheck check{readProbe(fields),        fields.text("about"),     fields.value("is"),
                   fields.value("contains"), fields.value("at_least"), fields.value("at_most"),
                   fields.text("advice")};
    fields.finish();
    fields.require(fields.has("value") ? QStringList{"value", "about"} : QStringList{"read"});
    if (!check.is && !check.contains && !check.atLeast && !check.atMost) {
        fields.report({}, tr("It expects nothing."), tr("Give is, contains, at_least or at_most."));
    }
    for (const auto& [name, bound] :
         {std::pair("at_least", check.atLeast), std::pair("at_most", check.atMost)}) {
        if (bound && !parseScore(*bound) && placeholdersIn(*bound).isEmpty()) {
            fields.report(name, tr("It must be a number."));
        }
    }
    return check;
}

LabQuestion readQuestion(LabFields fields)
{
    LabQuestion question{fields.text("text"), fields.texts("choices", 8), fields.text("answer"),
                         readProbe(fields), fields.flag("prediction")};
    fields.finish();
    fields.require({"text", "answer"});
    if (!question.choices.isEmpty() && !question.choices.contains(question.answer)) {
        fields.report("answer", tr("It is not among the choices."));
    }
    return question;
}

LabScript readScript(LabFields fields)
{
    LabScript script{fields.texts("start", mostScriptLines).join(u'\n'),
                     fields.texts("solution", mostScriptLines).join(u'\n')};
    fields.finish();
    fields.require({"solution"});
    return script;
}

LabScene::Range readRange(LabFields& fields)
{
    const QStringList ends = fields.texts("range", 2);
    const ScoreRange scores{parseScore(ends.value(0).toUtf8()).value_or(infiniteScore),
                            parseScore(ends.value(1).toUtf8()).value_or(infiniteScore)};
    const Duration reach = ends.size() == 1 ? parseDuration(ends.first()).value_or(Duration()) : Duration();
    if (reach > Duration()) {
        return reach;
    }
    if (!std::isfinite(scores.width()) || scores.width() <= 0) {
        fields.report("range", tr("It must be two scores such as [0, 100], or a duration such as \"15s\"."));
    }
    return scores;
}

LabScene readScene(LabFields fields, LabScene scene)
{
    if (const QByteArray key = fields.key("key"); !key.isEmpty()) {
        scene = {.key = key, .view = labViewNames().first()};
    }
    if (const qsizetype view = fields.choice("view", labViewNames()); fields.has("view")) {
        scene.view = labViewNames()[view];
    }
    if (!fields.take("range").isUndefined()) {
        scene.range = readRange(fields);
    }
    scene.now = parseScore(fields.text("now").toUtf8());
    scene.releasesClock = fields.text("now") == "clock";
    if (fields.has("now") && !scene.releasesClock && !std::isfinite(scene.now.value_or(infiniteScore))) {
        fields.report("now", tr("It must be a number, or \"clock\" for the running clock."));
    }
    if (const bool listens = fields.flag("events"); fields.has("events")) {
        scene.listens = listens;
    }
    fields.finish();
    return scene;
}

LabStep readStep(LabFields fields, const LabScene& before)
{
    LabStep step{.title = fields.text("title"),
                 .paragraphs = fields.texts("text", mostInAList),
                 .hints = fields.texts("hints", mostInAList),
                 .scene = {.key = before.key, .view = before.view, .range = before.range}};
    if (const QJsonValue scene = fields.take("show"); !scene.isUndefined()) {
        step.scene = readScene(fields.inside("\"show\"", scene), step.scene);
    }
    if (const QJsonValue script = fields.take("script"); !script.isUndefined()) {
        step.script = readScript(fields.inside("\"script\"", script));
        fields.reading().names.insert("script");
    }
    for (const QJsonValue& entry : fields.list("do", mostInAList)) {
        const QJsonValue action = entry.isString() ? QJsonObject{{"send", entry}} : entry;
        step.actions.append(readAction(fields.inside(tr("action %1").arg(step.actions.size() + 1), action)));
    }
    if (const QJsonValue question = fields.take("question"); !question.isUndefined()) {
        step.question = readQuestion(fields.inside("\"question\"", question));
    }
    for (const QJsonValue& entry : fields.list("checks", mostInAList)) {
        step.checks.append(readCheck(fields.inside(tr("check %1").arg(step.checks.size() + 1), entry)));
    }
    step.lesson = QString::fromUtf8(fields.value("lesson").value_or(QByteArray()));
    fields.finish();
    fields.require({"title", "text"});
    return step;
}

void readPatterns(LabFields& fields, Lab& lab)
{
    for (const QJsonValue& entry : fields.list("patterns", mostInAList)) {
        LabFields inner = fields.inside(tr("pattern %1").arg(lab.patterns.size() + 1), entry);
        QJsonObject object = entry.toObject();
        for (const char* name : {"key", "record", "record_hash"}) {
            const bool namesField = name == QByteArray("record") && inner.has("record_hash");
            if (inner.has(name) && !namesField) {
                object[name] = displayText(inner.key(name));
            }
        }
        const Result<Pattern> pattern = patternFromJson(object);
        if (!pattern) {
            inner.report({}, pattern.error().cause, pattern.error().remedy);
        }
        lab.patterns.append(pattern.value_or(Pattern()));
    }
}

void readLab(LabFields fields)
{
    static const QRegularExpression prefixForm("^[A-Za-z0-9][A-Za-z0-9_.:-]{1,98}:$");
    Lab& lab = fields.reading().lab;
    fields.take("format");
    fields.require({"name", "title", "prefix", "steps"});
    lab.name = readName(fields, "name");
    lab.title = fields.text("title");
    lab.summary = fields.text("summary");
    lab.prefix = fields.text("prefix").toUtf8();
    if (!prefixForm.match(QString::fromUtf8(lab.prefix)).hasMatch()) {
        fields.report(
            "prefix",
            tr("It must be 3 to 100 letters, digits, dots, hyphens and colons, and end in a colon."));
    }
    const QStringList keys = fields.texts("keys", mostInAList);
    for (const QString& glob : keys.isEmpty() ? QStringList{"*"} : keys) {
        lab.keys.append(lab.prefix + glob.mid(glob.startsWith(u'~') ? 1 : 0).toUtf8());
    }
    lab.server = static_cast<LabServerKind>(fields.choice("server", {"any", "own", "cluster"}));
    readPatterns(fields, lab);
    for (const QJsonValue& entry : fields.list("steps", mostSteps)) {
        const LabScene before = lab.steps.isEmpty() ? LabScene() : lab.steps.last().scene;
        lab.steps.append(readStep(fields.inside(tr("step %1").arg(lab.steps.size() + 1), entry), before));
    }
    fields.finish();
    // The client cannot see which keys a script touches. On a server of the lab's own, the ACL can.
    if (fields.reading().holdsLua && lab.server == LabServerKind::Any) {
        lab.server = LabServerKind::Own;
    }
}

} // namespace

Result<Lab> readLabFile(const QString& path)
{
    if (QFileInfo(path).size() > mostLabFileBytes) {
        return fail(
            ErrorKind::BadInput,
            tr("%1 is over the limit of %2.").arg(displayText(path.toUtf8()), byteSizeText(mostLabFileBytes)),
            tr("Check that it is a lab file."));
    }
    return readJsonFile(path, labFormat).and_then([&](const QJsonObject& content) {
        return refuseRepeatedFields(path).and_then([&](Done) -> Result<Lab> {
            LabReading reading;
            reading.lab.isBuiltIn = path.startsWith(builtInFolder);
            readLab(LabFields(reading, {}, content));
            if (reading.fault) {
                return faultInFile(path, reading.fault->place, reading.fault->error);
            }
            return reading.lab;
        });
    });
}

const QList<Lab>& builtInLabs()
{
    static const QList<Lab> labs = [] {
        QList<Lab> read;
        for (const QFileInfo& file : QDir(builtInFolder).entryInfoList(QDir::Files, QDir::Name)) {
            const Result<Lab> lab = readLabFile(file.filePath());
            if (!lab) {
                qFatal("%s", qPrintable(lab.error().message()));
            }
            read.append(*lab);
        }
        return read;
    }();
    return labs;
}

Result<Lab> findLab(const QString& name)
{
    if (name.endsWith(".json", Qt::CaseInsensitive)) {
        return readLabFile(name);
    }
    QStringList names;
    for (const Lab& lab : builtInLabs()) {
        if (lab.name == name) {
            return lab;
        }
        names.append(lab.name);
    }
    return fail(ErrorKind::BadInput, tr("There is no lab \"%1\".").arg(previewText(name.toUtf8())),
                tr("Give a .json file, or one of: %1.").arg(names.join(", ")));
}

QStringList labViewNames()
{
    return {"timeline", "window",    "jobs",     "sweep",    "reconcile", "migrate",
            "history",  "look-back", "findings", "hot-keys", "capacity",  "checklist"};
}

} // namespace scoreline::training
