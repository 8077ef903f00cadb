#include "models/training/labs/lab_step_file.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_operation.h"

#include <QFileInfo>

namespace scoreline::training {

namespace {

constexpr qsizetype maxScriptLines = 200;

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
    action.savedAs = fields.identifier("as").toUtf8();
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

/// A check that is only a sign of a mistake is never shown, so it needs no label.
LabCheck readCheck(LabFields fields, bool isShown)
{
    LabCheck check{readProbe(fields),
                   fields.line("about"),
                   fields.value("is"),
                   fields.value("contains"),
                   fields.value("at_least"),
                   fields.value("at_most"),
                   fields.withKeysInCode(fields.line("advice")),
                   fields.remark("say"),
                   fields.parseState().format == 1};
    fields.refuseOtherFields();
    fields.require({fields.has("value") ? "value" : "read"});
    fields.require(fields.has("value") && isShown && !fields.has("say") ? QStringList{"about"}
                                                                        : QStringList());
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
    LabQuestion question{fields.withKeysInCode(fields.line("text")),
                         fields.lines("choices", 8),
                         fields.line("answer"),
                         readProbe(fields),
                         fields.flag("prediction"),
                         fields.flag("any_order") ? WordOrder::Any : WordOrder::Matters};
    if (const QJsonValue entry = fields.take("wrong"); !entry.isUndefined()) {
        LabFields wrong = fields.inner("\"wrong\"", entry);
        for (const QString& answer : wrong.names()) {
            question.wrongAnswers[answer] = wrong.remark(answer);
            if (!question.choices.isEmpty() && !question.choices.contains(answer)) {
                wrong.report(answer, tr("It is not among the choices."));
            }
        }
    }
    fields.refuseOtherFields();
    fields.require(question.probe.isEmpty() || !question.choices.isEmpty() ? QStringList{"text", "answer"}
                                                                           : QStringList{"text"});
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

LabProgram readProgram(LabFields fields)
{
    LabProgram program{QFileInfo(fields.line("file")).fileName(),
                       fields.lines("solution", maxScriptLines).join(u'\n')};
    fields.refuseOtherFields();
    fields.require({"file", "solution"});
    return program;
}

/// `location` takes an entry's number.
QList<LabAction> readActions(LabFields& fields, const QString& name, const QString& location)
{
    QList<LabAction> actions;
    for (const QJsonValue& entry : fields.list(name, maxLabListItems)) {
        const QJsonValue action = entry.isString() ? QJsonObject{{"send", entry}} : entry;
        actions.append(readAction(fields.inner(location.arg(actions.size() + 1), action)));
    }
    return actions;
}

QList<LabCheck> readChecks(LabFields& fields, const QString& name)
{
    QList<LabCheck> checks;
    for (const QJsonValue& entry : fields.list(name, maxLabListItems)) {
        checks.append(
            readCheck(fields.inner(tr("check %1").arg(checks.size() + 1), entry), name == "checks"));
    }
    return checks;
}

LabMistake readMistake(LabFields fields)
{
    LabMistake mistake{fields.value("sent").value_or(QByteArray()), readChecks(fields, "if"),
                       fields.remark("say"), fields.flag("restart")};
    fields.refuseOtherFields();
    fields.require({"say"});
    if (mistake.sent.isEmpty() && mistake.signs.isEmpty()) {
        fields.report({}, tr("Nothing says how to recognise it."), tr("Give sent, if or both."));
    }
    return mistake;
}

QStringList readParagraphs(LabFields& fields, const QString& name)
{
    return mapped(fields.lines(name, maxLabListItems),
                  [&](const QString& text) { return fields.withKeysInCode(text); });
}

} // namespace

LabStep readStep(LabFields fields, const LabScene& before)
{
    LabStep step{.title = fields.line("title"),
                 .paragraphs = readParagraphs(fields, "text"),
                 .hints = readParagraphs(fields, "hints"),
                 .scene = {.key = before.key, .view = before.view, .range = before.range}};
    if (const QJsonValue scene = fields.take("show"); !scene.isUndefined()) {
        step.scene = readScene(fields.inner("\"show\"", scene), step.scene);
    }
    if (const QJsonValue script = fields.take("script"); !script.isUndefined()) {
        step.script = readScript(fields.inner("\"script\"", script));
        fields.parseState().names.insert("script");
    }
    if (const QJsonValue program = fields.take("program"); !program.isUndefined()) {
        step.program = readProgram(fields.inner("\"program\"", program));
    }
    step.setup = readActions(fields, "setup", tr("setup action %1"));
    step.actions = readActions(fields, "do", tr("action %1"));
    const bool isStudentsTurn = fields.choice("by", {"student", "lab"}) == 0;
    // In format 1, the lab performs every step.
    step.isForStudent = isStudentsTurn && fields.parseState().format > 1 && !step.testsOwnCode();
    if (const QJsonValue question = fields.take("question"); !question.isUndefined()) {
        step.question = readQuestion(fields.inner("\"question\"", question));
    }
    step.checks = readChecks(fields, "checks");
    for (const QJsonValue& entry : fields.list("mistakes", maxLabListItems)) {
        step.mistakes.append(
            readMistake(fields.inner(tr("mistake %1").arg(step.mistakes.size() + 1), entry)));
    }
    step.lesson = fields.remark("lesson");
    fields.refuseOtherFields();
    fields.require(step.testsOwnCode() && fields.parseState().format > 1 ? QStringList{"title", "text", "do"}
                                                                         : QStringList{"title", "text"});
    return step;
}

} // namespace scoreline::training
