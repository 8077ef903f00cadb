#include "app/options/man_page.h"

#include "app/options/address_options.h"
#include "app/options/exit_status.h"

namespace scoreline::app {
namespace {

using Kind = Parameter::Kind;

QString escaped(const QString& text)
{
    // At the start of a line, these two characters would begin a roff request.
    QString roff = text.startsWith(u'.') || text.startsWith(u'\'') ? "\\&" : "";
    for (const char32_t character : text.toUcs4()) {
        if (character == U'\\') {
            roff += "\\e";
        } else if (character == U'-') {
            roff += "\\-";
        } else if (character == U'\'') {
            roff += "\\(aq";
        } else if (character > U'~') {
            roff += QString::asprintf("\\[u%04X]", static_cast<unsigned>(character));
        } else {
            roff += QChar(static_cast<char16_t>(character));
        }
    }
    return roff;
}

QString bold(const QString& text)
{
    return "\\fB" + escaped(text) + "\\fR";
}

QString italic(const QString& text)
{
    return "\\fI" + escaped(text) + "\\fR";
}

QString section(const QString& title)
{
    return ".SH " + escaped(title) + u'\n';
}

QString sentence(const QString& text)
{
    return escaped(text.endsWith(u'.') ? text : text + u'.') + u'\n';
}

QString entry(const QString& term, const QString& meaning)
{
    return ".TP\n" + term + u'\n' + sentence(meaning);
}

bool isOption(const Parameter& parameter)
{
    return parameter.name.startsWith(u'-');
}

QString termOf(const Parameter& parameter)
{
    if (!isOption(parameter)) {
        return italic(parameter.name) + (parameter.kind == Kind::Repeated ? "..." : "");
    }
    return bold(parameter.name) + (parameter.valueName.isEmpty() ? "" : "\\ " + italic(parameter.valueName));
}

QString usageOf(const QList<Parameter>& parameters)
{
    QString usage;
    for (const Parameter& parameter : parameters) {
        usage +=
            parameter.kind == Kind::Required ? u' ' + termOf(parameter) : " [" + termOf(parameter) + u']';
    }
    return usage;
}

QString entriesOf(const QList<Parameter>& parameters)
{
    QString roff;
    for (const Parameter& parameter : parameters) {
        roff += entry(termOf(parameter), parameter.help);
    }
    return roff;
}

QString introduction(const Syntax& program, bool hasCommands)
{
    QList<Parameter> positionals = program.parameters;
    positionals.removeIf(isOption);
    const QString purpose = program.summary.section(u'.', 0, 0);
    QString roff =
        section(tr("NAME")) + escaped(program.name + " - " + purpose.left(1).toLower() + purpose.mid(1));
    roff += u'\n' + section(tr("SYNOPSIS")) + bold(program.name) + " [" + italic(tr("OPTION")) + "...]";
    roff += usageOf(positionals) + (hasCommands ? u' ' + italic(tr("COMMAND")) + " ..." : "") + u'\n';
    roff += section(tr("DESCRIPTION")) + sentence(program.summary) + ".PP\n";
    return roff + sentence(hasCommands
                               ? tr("Inspecting a key never writes, and never reads a large set whole. "
                                    "Options may come before or after the command")
                               : tr("It draws sorted sets as timelines, rate limiters and job queues. A "
                                    "connection that is given by its address starts read-only"));
}

QString commandSection(const QList<Syntax>& commands)
{
    QString roff = commands.isEmpty() ? QString() : section(tr("COMMANDS"));
    for (const Syntax& command : commands) {
        roff += entry(bold(command.name) + usageOf(command.parameters), command.summary);
        if (!command.parameters.isEmpty()) {
            roff += ".RS\n" + entriesOf(command.parameters) + ".RE\n";
        }
    }
    return roff;
}

QString valueSection()
{
    return section(tr("VALUES")) +
           entry(italic("T"), tr("A date such as 2026-12-20T09:00Z or 20 Dec 2026, in local time if it has "
                                 "no zone; today; yesterday; now; now-5m; or a raw score")) +
           entry(italic("D"), tr("A duration such as 500ms, 1h30m or 2 days; or a number without a unit, if "
                                 "the scores are plain numbers"));
}

QString environmentSection()
{
    QString roff = section(tr("ENVIRONMENT"));
    for (const Secret secret : allSecrets) {
        roff += entry(bold(variableOf(secret)), tr("The %1").arg(secretName(secret)));
    }
    roff += entry(bold("VALKEYCLI_AUTH"), tr("The password, if REDISCLI_AUTH is not set"));
    roff += entry(bold("SSL_CERT_FILE") + ", " + bold("SSL_CERT_DIR"),
                  tr("CA certificates to trust in addition to the system's"));
    return roff + entry(bold("SCORELINE_SERVER"), tr("The server program to start as the practice server"));
}

QString exitStatusSection()
{
    const QList<std::pair<ExitStatus, QString>> meanings{
        {ExitStatus::Done, tr("Done")},
        {ExitStatus::AnswerIsNo, tr("The answer is no: a request was denied, a token is stale, an edit met a "
                                    "conflict, doctor found something, or a lab's check failed")},
        {ExitStatus::BadInput, tr("Bad usage or input. Nothing was written")},
        {ExitStatus::Refused, tr("Refused by the server, the connection's mode or scope, or a safety stop")},
        {ExitStatus::NoConnection, tr("No connection, and no write with an unknown outcome")},
        {ExitStatus::OutcomeUnknown, tr("A write's outcome is unknown. The message says how to find out")},
        {ExitStatus::StoppedPartway, tr("Stopped partway. Running it again finishes the work")}};
    QString roff = section(tr("EXIT STATUS"));
    for (const auto& [status, meaning] : meanings) {
        roff += entry(bold(QString::number(static_cast<int>(status))), meaning);
    }
    return roff;
}

QString fileSection()
{
    return section(tr("FILES")) +
           entry(italic("$XDG_CONFIG_HOME/scoreline"),
                 tr("Profiles, patterns, plans and the window's settings")) +
           entry(italic("$XDG_DATA_HOME/scoreline"), tr("History, the undo journal, archives and labs")) +
           entry(italic("PREFIX/share/scoreline/lua"), tr("The Lua scripts, each ready for EVAL")) +
           entry(italic("PREFIX/share/doc/scoreline/README.md"), tr("The start of the full manual"));
}

} // namespace

QString manPage(const Syntax& program, const QList<Syntax>& commands)
{
    const bool hasCommands = !commands.isEmpty();
    // Without hyphenation, because a broken option could not be copied or searched for.
    QString roff = ".TH " + escaped(program.name.toUpper()) + " 1 \"\" \"Scoreline " SCORELINE_VERSION "\"\n";
    roff += ".nh\n.ad l\n" + introduction(program, hasCommands);
    roff += section(tr("OPTIONS")) + entriesOf(program.parameters);
    roff += entry(bold("--help"), tr("Show the help")) + entry(bold("--version"), tr("Show the version"));
    roff += commandSection(commands) + valueSection() + environmentSection();
    roff += (hasCommands ? exitStatusSection() : QString()) + fileSection();
    return roff + section(tr("SEE ALSO")) + bold(hasCommands ? "scoreline" : "scoreline-cli") + "(1), " +
           bold("redis-cli") + "(1)\n";
}

} // namespace scoreline::app
