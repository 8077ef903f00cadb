#include "models/training/labs/lab_file.h"

#include "models/base/store/json_file.h"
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

constexpr qsizetype maxSteps = 60;
constexpr qsizetype maxListItems = 30;
constexpr qsizetype maxScriptLines = 200;
constexpr const char* builtInFolder = ":/resources/labs/";

QString readName(LabFields& fields, const QString& field)
{
    static const QRegularExpression form("^[a-z][a-z0-9_-]{0,39}$");
    QString name = fields.line(field);
    if (fields.has(field) && !form.match(name).hasMatch()) {
        fields.report(field, tr("It must be at most 40 lowercase letters, digits, hyphens and underscores, "
                                "starting with a letter."));
    }
    return name;
}

QByteArray readBounded(LabFields& fields, const LabParameter& parameter)
{
    const QString text = fields.line(parameter.name);
    if (parameter.kind == LabParameter::Kind::Count) {
        if (text.toLongLong() < 1 || text.toLongLong() > parameter.maximum) {
            fields.report(parameter.name,
                          tr("It must be a whole number from 1 to %1.").arg(countText(parameter.maximum)));
        }
    } else if (const Result<Duration> length = parseDuration(text);
               !length || *length > std::chrono::seconds(parameter.maximum)) {
        fields.report(parameter.name, tr("It must be a duration such as 500ms, of at most %1 seconds.")
                                          .arg(countText(parameter.maximum)));
    }
    return text.toUtf8();
}

void readParameter(LabFields& fields, const LabParameter& parameter, LabAction& action)
{
    const QString& name = parameter.name;
    if (fields.take(name).isUndefined()) {
        fields.require(parameter.defaultValue ? QStringList() : QStringList{name});
        action.values[name] = parameter.defaultValue.value_or(QByteArray());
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
    QStringList names = mapped(labOperations(), &LabOperation::name);
    LabAction action{.operation = &labOperations().at(fields.choice("op", names))};
    if (action.operation->needsOwnServer && fields.parseState().lab.server != LabServerKind::Own) {
        fields.report("op", tr("%1 requires the lab to have its own server.").arg(action.operation->name),
                      tr("Give the lab \"server\": \"own\"."));
    }
    for (const LabParameter& parameter : action.operation->parameters) {
        readParameter(fields, parameter, action);
    }
    action.savedAs = readName(fields, "as").toUtf8();
    for (const QByteArray& result : action.savedAs.isEmpty() ? ByteStrings() : action.operation->results) {
        fields.parseState().names.insert(action.savedAs + '.' + result);
    }
    fields.refuseOtherFields();
    return action;
}

LabProbe readProbe(LabFields& fields)
{
    const QList<ByteStrings> reads = fields.commands("read");
    if (reads.size() > 1 || (!reads.isEmpty() && Command(reads.first()).isWrite())) {
        fields.report("read", tr("It must be a single read-only command."));
    }
    if (fields.has("read") && fields.has("value")) {
        fields.report("value", tr("It cannot be used together with \"read\"."));
    }
    return {reads.value(0), fields.value("value").value_or(QByteArray())};
}

LabCheck readCheck(LabFields fields)
{
    LabCheck check{readProbe(fields),        fields.line("about"),     fields.value("is"),
                   fields.value("contains"), fields.value("at_least"), fields.value("at_most"),
                   fields.line("advice")};
    fields.refuseOtherFields();
    fields.require(fields.has("value") ? QStringList{"value", "about"} : QStringList{"read"});
    if (!check.is && !check.contains && !check.atLeast && !check.atMost) {
        fields.report({}, tr("It has no expected value."), tr("Give is, contains, at_least or at_most."));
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
    LabQuestion question{fields.line("text"), fields.lines("choices", 8), fields.line("answer"),
                         readProbe(fields), fields.flag("prediction")};
    fields.refuseOtherFields();
    fields.require({"text", "answer"});
    if (!question.choices.isEmpty() && !question.choices.contains(question.answer)) {
        fields.report("answer", tr("It is not among the choices."));
    }
    return question;
}

LabScript readScript(LabFields fields)
{
    LabScript script{fields.lines("start", maxScriptLines).join(u'\n'),
                     fields.lines("solution", maxScriptLines).join(u'\n')};
    fields.refuseOtherFields();
    fields.require({"solution"});
    return script;
}

LabScene::Range readRange(LabFields& fields)
{
    const QStringList ends = fields.lines("range", 2);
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
    scene.now = parseScore(fields.line("now").toUtf8());
    scene.releasesClock = fields.line("now") == "clock";
    if (fields.has("now") && !scene.releasesClock && !std::isfinite(scene.now.value_or(infiniteScore))) {
        fields.report("now", tr("It must be a number, or \"clock\" for the running clock."));
    }
    if (const bool listensForExpiry = fields.flag("events"); fields.has("events")) {
        scene.listensForExpiry = listensForExpiry;
    }
    fields.refuseOtherFields();
    return scene;
}

LabStep readStep(LabFields fields, const LabScene& before)
{
    LabStep step{.title = fields.line("title"),
                 .paragraphs = fields.lines("text", maxListItems),
                 .hints = fields.lines("hints", maxListItems),
                 .scene = {.key = before.key, .view = before.view, .range = before.range}};
    if (const QJsonValue scene = fields.take("show"); !scene.isUndefined()) {
        step.scene = readScene(fields.inner("\"show\"", scene), step.scene);
    }
    if (const QJsonValue script = fields.take("script"); !script.isUndefined()) {
        step.script = readScript(fields.inner("\"script\"", script));
        fields.parseState().names.insert("script");
    }
    for (const QJsonValue& entry : fields.list("do", maxListItems)) {
        const QJsonValue action = entry.isString() ? QJsonObject{{"send", entry}} : entry;
        step.actions.append(readAction(fields.inner(tr("action %1").arg(step.actions.size() + 1), action)));
    }
    if (const QJsonValue question = fields.take("question"); !question.isUndefined()) {
        step.question = readQuestion(fields.inner("\"question\"", question));
    }
    for (const QJsonValue& entry : fields.list("checks", maxListItems)) {
        step.checks.append(readCheck(fields.inner(tr("check %1").arg(step.checks.size() + 1), entry)));
    }
    step.lesson = QString::fromUtf8(fields.value("lesson").value_or(QByteArray()));
    fields.refuseOtherFields();
    fields.require({"title", "text"});
    return step;
}

void readPatterns(LabFields& fields, Lab& lab)
{
    for (const QJsonValue& entry : fields.list("patterns", maxListItems)) {
        LabFields inner = fields.inner(tr("pattern %1").arg(lab.patterns.size() + 1), entry);
        QJsonObject object = entry.toObject();
        for (const char* name : {"key", "record", "record_hash"}) {
            const bool namesField = name == QByteArray("record") && inner.has("record_hash");
            if (inner.has(name) && !namesField) {
                object[name] = displayText(inner.key(name));
            }
        }
        lab.patterns.append(inner.checked({}, patternFromJson(object)).value_or(Pattern()));
    }
}

Lab readLab(JsonFields& file)
{
    static const QRegularExpression prefixForm("^[A-Za-z0-9][A-Za-z0-9_.:-]{1,98}:$");
    LabParseState parseState;
    LabFields fields(parseState, file);
    Lab& lab = parseState.lab;
    fields.take("format");
    fields.require({"name", "title", "prefix", "steps"});
    lab.name = readName(fields, "name");
    lab.title = fields.line("title");
    lab.summary = fields.line("summary");
    lab.prefix = fields.line("prefix").toUtf8();
    if (!prefixForm.match(QString::fromUtf8(lab.prefix)).hasMatch()) {
        fields.report("prefix", tr("It must be 3 to 100 letters, digits, dots, hyphens, underscores and "
                                   "colons, start with a letter or digit, and end in a colon."));
    }
    const QStringList keys = fields.lines("keys", maxListItems);
    for (const QString& glob : keys.isEmpty() ? QStringList{"*"} : keys) {
        lab.keys.append(lab.prefix + glob.mid(glob.startsWith(u'~') ? 1 : 0).toUtf8());
    }
    lab.server = static_cast<LabServerKind>(fields.choice("server", {"any", "own", "cluster"}));
    readPatterns(fields, lab);
    for (const QJsonValue& entry : fields.list("steps", maxSteps)) {
        const LabScene before = lab.steps.isEmpty() ? LabScene() : lab.steps.last().scene;
        lab.steps.append(readStep(fields.inner(tr("step %1").arg(lab.steps.size() + 1), entry), before));
    }
    fields.refuseOtherFields();
    // The client cannot see which keys a script touches. On the lab's own server, the ACL restricts them.
    if (parseState.usesLua && lab.server == LabServerKind::Any) {
        lab.server = LabServerKind::Own;
    }
    return lab;
}

} // namespace

Result<Lab> readLabFile(const QString& path)
{
    if (QFileInfo(path).size() > maxLabFileBytes) {
        return fail(
            ErrorKind::BadInput,
            tr("%1 is over the limit of %2.").arg(displayText(path.toUtf8()), byteSizeText(maxLabFileBytes)),
            tr("Check that it is a lab file."));
    }
    return readJsonFile<Lab>(path, {.version = 1, .read = readLab}).map([&](Lab lab) {
        lab.isBuiltIn = path.startsWith(builtInFolder);
        return lab;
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
    return {"timeline", "window",  "jobs",      "failures", "schedules", "workers",  "sweep",     "reconcile",
            "migrate",  "history", "look-back", "findings", "hot-keys",  "capacity", "checklist", "trace"};
}

} // namespace scoreline::training
