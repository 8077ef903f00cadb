#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;

namespace {

Outcome keysPreview(QJsonObject json, QString text, const QStringList& warnings)
{
    json["undoable"] = true;
    json["warnings"] = QJsonArray::fromStringList(warnings);
    for (const QString& warning : warnings) {
        text += tr("Warning: %1\n").arg(warning);
    }
    return {json, text + tr("This was a preview. Add --apply to make the change.\n")};
}

Outcome keysOutcome(const QString& summary, const ChangeCounts& counts, const KeyResetReport& report)
{
    Outcome outcome{changeJson(counts, report.undoId, true), summary + ": " + report.text};
    outcome.json["changed"] = report.keys > 0;
    if (report.undoId) {
        outcome.text += tr(" To undo it: undo %1 --apply").arg(*report.undoId);
    }
    outcome.text += u'\n';
    outcome.applyEnding(report);
    return outcome;
}

} // namespace

Task<Outcome> previewOrReset(Invocation& call, KeyResetPlan plan)
{
    Outcome outcome;
    if (call.arguments.has("--apply")) {
        UndoJournal journal = call.openJournal();
        ProgressLine progress;
        const ProgressControl control = progress.control();
        const KeyResetReport report =
            co_await runKeyReset(call.session, journal, plan, call.force(), control);
        outcome = keysOutcome(plan.summary, {.removed = report.keys}, report);
    } else {
        QString text = plan.summary + ": " + plan.effectText() + u'\n';
        for (const QByteArray& key : std::as_const(plan.keys)) {
            text += "  " + previewText(key) + u'\n';
        }
        outcome =
            keysPreview(changeJson({.removed = plan.keys.size()}, std::nullopt, false), text, plan.warnings);
    }
    outcome.json["keys"] = mappedTo<QJsonArray>(plan.keys, [](const QByteArray& key) {
        QJsonObject entry;
        putBytes(entry, "key", key);
        return entry;
    });
    co_return outcome;
}

Task<Outcome> undoKeyReset(Invocation& call, UndoJournal& journal, RecordedChange change)
{
    const KeyResetUndoPlan plan = co_await planKeyResetUndo(call.session, journal, change);
    const QString summary = tr("Undo \"%1\"").arg(change.summary);
    if (!call.arguments.has("--apply")) {
        Outcome preview =
            keysPreview(changeJson({.added = plan.keys, .skipped = plan.expired}, std::nullopt, false),
                        summary + ": " + plan.text() + u'\n', plan.warnings);
        preview.json["undoable"] = false;
        co_return preview;
    }
    const KeyResetReport report = co_await runKeyResetUndo(call.session, journal, plan, call.force());
    co_return keysOutcome(summary, {.added = report.keys, .skipped = report.skipped}, report);
}

} // namespace scoreline::app
