#include "ui/views/edits/change_previewer.h"

#include "models/indexes/migration/backfill.h"
#include "ui/views/edits/change_dialog.h"

namespace scoreline::views {

namespace {

constexpr qsizetype scoresSampled = 100;

ScoreCodec codecFor(const ChangePlan& plan, const KeyFacts& facts)
{
    if (plan.key != facts.key) {
        return ScoreCodec(Unit::Plain);
    }
    QList<double> scores;
    for (const MemberEdit& edit : plan.edits.mid(0, scoresSampled)) {
        if (edit.after) {
            scores.append(*edit.after);
        }
    }
    return facts.codecWith(scores);
}

} // namespace

void ChangePreviewer::preview(Task<ChangePlan> planning, std::optional<ScoreCodec> codec)
{
    m_planning.start(std::move(planning), [this, codec](const Result<ChangePlan>& plan) {
        plan ? preview(*plan, {}, codec) : m_view.notice().showMessage(plan.error());
    });
}

void ChangePreviewer::preview(const ChangePlan& plan, const QStringList& notes,
                              std::optional<ScoreCodec> codec)
{
    m_view.notice().hide();
    auto* dialog = new ChangeDialog(&m_view, m_view.session(), m_view.context().journal, plan,
                                    codec.value_or(codecFor(plan, m_view.facts())), notes);
    connect(dialog, &ChangeDialog::changed, this,
            [this, key = plan.key, kind = plan.kind](const QString& summary, const ChangeReport& report) {
                showResult(summary, report);
                if (kind == RecordedChange::Kind::Backfill) {
                    m_forgettingBackfill.start(indexes::forgetBackfill(m_view.context().migrations, key),
                                               [this](const Result<Done>& saved) {
                                                   saved ? m_view.refresh()
                                                         : m_view.notice().showMessage(saved.error());
                                               });
                }
                emit ended(key, report.isComplete());
            });
    dialog->open();
}

void ChangePreviewer::undo(std::optional<qint64> id, std::optional<ScoreCodec> codec)
{
    if (!m_view.mayWrite()) {
        return;
    }
    m_finding.start(findChangeToUndo(m_view.context().journal, id),
                    [this, codec](const Result<RecordedChange>& change) {
                        if (!change) {
                            m_view.notice().showMessage(change.error());
                        } else if (change->kind == RecordedChange::Kind::Jobs) {
                            m_jobs.undo(change->id);
                        } else if (change->kind == RecordedChange::Kind::LimiterReset) {
                            m_resets.undo(change->id);
                        } else {
                            preview(planUndo(m_view.session(), m_view.context().journal, change->id), codec);
                        }
                    });
}

void ChangePreviewer::showResult(const QString& summary, const ChangeReport& report)
{
    const Action undoAction =
        report.undoId ? Action::undo([this, id = report.undoId] { undo(id); }) : Action();
    QString detail = report.text();
    if (!report.isComplete()) {
        detail += u' ' + (report.interruption ? report.interruption->message()
                                              : tr("It was stopped before it finished."));
    }
    Banner& notice = m_view.notice();
    notice.showMessage(report.isComplete() && report.counts.changed() > 0 ? Tone::Good : Tone::Warning,
                       summary + u':', detail, undoAction);
    // A focused text field would handle Ctrl+Z itself.
    if (notice.availableUndo() != nullptr &&
        qobject_cast<QLineEdit*>(m_view.window()->focusWidget()) != nullptr) {
        notice.availableUndo()->setFocus();
    }
    m_view.context().history.sampleSoon();
    m_view.refresh();
}

} // namespace scoreline::views
