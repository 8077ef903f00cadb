#include "models/training/labs/lab_file.h"

#include "models/base/store/json_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/training/labs/lab_step_file.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline::training {

namespace {

constexpr qsizetype maxSteps = 60;

void readPatterns(LabFields& fields, Lab& lab)
{
    for (const QJsonValue& entry : fields.list("patterns", maxLabListItems)) {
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
    parseState.format = fields.take("format").toInt();
    fields.require({"name", "title", "prefix", "steps"});
    lab.name = fields.identifier("name");
    lab.title = fields.line("title");
    lab.summary = fields.line("summary");
    lab.prefix = fields.line("prefix").toUtf8();
    if (!prefixForm.match(QString::fromUtf8(lab.prefix)).hasMatch()) {
        fields.report("prefix", tr("It must be 3 to 100 letters, digits, dots, hyphens, underscores and "
                                   "colons, start with a letter or digit, and end in a colon."));
    }
    const QStringList keys = fields.lines("keys", maxLabListItems);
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
    return readJsonFile<Lab>(path, {.version = 2, .read = readLab}).map([&](Lab lab) {
        lab.path = path;

        return lab;
    });
}

const QList<Lab>& builtInLabs()
{
    static const QList<Lab> labs = [] {
        QList<Lab> read;
        for (const QFileInfo& file : QDir(builtInLabFolder).entryInfoList(QDir::Files, QDir::Name)) {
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
    return {"timeline", "window",    "jobs",      "failures", "schedules", "workers",
            "sweep",    "reconcile", "migrate",   "history",  "look-back", "findings",
            "hot-keys", "capacity",  "checklist", "test",     "trace"};
}

} // namespace scoreline::training
