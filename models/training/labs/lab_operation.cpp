#include "models/training/labs/lab_operation.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/training/labs/lab_run.h"

#include <set>

namespace scoreline::training {

namespace {

/// Describes the condition that each client of `requests` tests. Empty for an action without bounds.
QString decisionLine(const LabAction& action)
{
    QStringList bounds;
    for (const auto& [name, words] :
         {std::pair("at_least", tr("at least %1")), std::pair("at_most", tr("at most %1"))}) {
        if (!action.values[name].isEmpty()) {
            bounds.append(words.arg(previewText(action.values[name])));
        }
    }
    const QString reply = action.values["reply"].isEmpty()
                              ? tr("the last reply")
                              : tr("reply %1").arg(previewText(action.values["reply"]));
    return bounds.isEmpty()
               ? QString()
               : tr("# The request is admitted if %1 is %2").arg(reply, bounds.join(tr(" and ")));
}

} // namespace

Session& LabCall::session() const
{
    return run.session();
}

Result<QByteArray> LabCall::text(const char* name, LabIteration iteration) const
{
    return expandPlaceholders(action.values[name], run.values(), session().clock, iteration);
}

std::chrono::milliseconds LabCall::length(const char* name) const
{
    return std::chrono::ceil<std::chrono::milliseconds>(
        parseDuration(QString::fromUtf8(action.values[name])).value_or(Duration()));
}

Result<QList<Command>> LabCall::commands(const char* name, LabIteration iteration) const
{
    QList<Command> filled;
    for (const ByteStrings& words : action.commands[name]) {
        const Result<Command> command = run.commandFrom(words, iteration);
        if (!command) {
            return fail(command.error());
        }
        filled.append(*command);
    }
    return filled;
}

Task<KeyFacts> LabCall::facts(const char* name) const
{
    const QByteArray key = co_await text(name);
    co_return co_await describeKey(session(), key);
}

void LabCall::addOutput(const QString& line) const
{
    emit run.outputAdded(line);
}

void LabCall::saveResult(const char* result, const QByteArray& value) const
{
    if (!action.savedAs.isEmpty()) {
        run.save(action.savedAs + '.' + result, value.left(maxLabWordBytes));
    }
}

const QList<LabOperation>& labOperations()
{
    static const QList<LabOperation> operations = trafficOperations() + queueOperations() +
                                                  indexOperations() + serverOperations() +
                                                  programOperations();
    return operations;
}

bool isPlainCommands(const LabAction& action)
{
    return action.operation == &labOperations().first() && action.values["repeat"] == "1";
}

ByteStrings keysNamedIn(const LabStep& step)
{
    QList<ByteStrings> commands = mapped(step.checks, [](const LabCheck& check) { return check.probe.read; });
    for (const LabAction& action : step.actions) {
        commands += action.commands["send"];
    }
    commands.removeAll(ByteStrings());
    ByteStrings keys{step.scene.key};
    for (const ByteStrings& words : std::as_const(commands)) {
        keys += Command(words).keys().value_or(ByteStrings());
    }
    keys.removeIf([](const QByteArray& key) { return key.isEmpty() || !placeholdersIn(key).isEmpty(); });
    const std::set<QByteArray> distinct(keys.begin(), keys.end());
    return {distinct.begin(), distinct.end()};
}

QStringList describeAction(const LabAction& action)
{
    QString description = action.operation->description;
    QStringList lines;
    for (const LabParameter& parameter : action.operation->parameters) {
        description.replace(u'%' + parameter.name + u'%', previewText(action.values[parameter.name]));
        const QList<ByteStrings> commands = action.commands[parameter.name];
        if (parameter.name == "then" && !decisionLine(action).isEmpty()) {
            lines.append(decisionLine(action) + (commands.isEmpty() ? "" : ":"));
        } else if (parameter.name == "then" && !commands.isEmpty()) {
            lines.append(action.commands.contains("ask") ? tr("# and then:") : tr("# and then, once:"));
        }
        for (const ByteStrings& words : commands) {
            lines.append(commandLineText(words));
        }
    }
    if (!action.values["transaction"].isEmpty()) {
        lines.insert(action.commands["ask"].size(), "EXEC");
        lines.prepend("MULTI");
    }
    description.replace("%how%", action.values["together"].isEmpty() ? tr("in turn") : tr("at once"));
    return mapped(isPlainCommands(action) ? lines : QStringList{"# " + description} + lines,
                  withPlaceholdersInWords);
}

} // namespace scoreline::training
