#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/limiters/limiter_reset.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/progress_row.h"
#include "ui/views/edits/change_dialog.h"
#include "ui/views/rate_window/compare_pane.h"
#include "ui/views/rate_window/limiter_view.h"
#include "ui/views/rate_window/traffic_pane.h"

namespace scoreline::views {

using namespace limiters;

QString LimiterView::unfinishedWork() const
{
    return m_work.isEmpty() ? QString() : tr("%1 is at %2.").arg(m_work, m_progress->progress().text());
}

void LimiterView::stopWork()
{
    m_progress->stop();
}

void LimiterView::send()
{
    // Use the values in the fields, even if the user is still editing them.
    if (!saveTypedRule()) {
        return;
    }
    const LimiterKey sentTo = *target();
    write(
        Role::Window, notice(),
        [this, rule = sentTo.rule](const KeyFacts& key, Force force) {
            return sendRequest(session(), key, rule, {}, force);
        },
        [this, sentTo](const LimiterDecision& decision) {
            if (sentTo.facts.key == facts().key) {
                notice().hide();
            }
            noteDecision(sentTo, decision);
            currentPane().refresh();
        });
}

void LimiterView::noteDecision(const LimiterKey& sentTo, const LimiterDecision& decision)
{
    if (sentTo.facts.key != facts().key || m_trace.rule() != sentTo.rule) {
        return;
    }
    m_decision = decision;
    if (!decision.allowed) {
        m_trace.addDenial(decision.usage.now);
    }
}

bool LimiterView::mayWrite()
{
    const Result<Done> writable = session().client.policy().checkWritable();
    if (!writable) {
        showWriteProblem(notice(), writable.error());
    }
    return writable.has_value();
}

bool LimiterView::mayStartWork()
{
    if (!m_work.isEmpty()) {
        notice().showMessage(Tone::Warning, tr("%1 is still running.").arg(m_work), tr("Stop it first."));
        return false;
    }
    return saveTypedRule() && mayWrite();
}

void LimiterView::askToSendTraffic()
{
    if (!mayStartWork()) {
        return;
    }
    const Result<TrafficPlan> plan = m_traffic->form().plan();
    if (!plan) {
        notice().showMessage(plan.error());
        return;
    }
    if (context().connections.isPractice()) {
        startTraffic(*plan);
        return;
    }
    auto* dialog =
        new FormDialog(this, tr("Send traffic to this key?"), button("confirmTraffic", tr("Send"), "danger"));
    dialog->addField(tr("Server"), paragraphLabel(session().client.endpoint().address()));
    dialog->addField(tr("Key"), paragraphLabel(previewText(facts().key)));
    dialog->addField(tr("Traffic"), paragraphLabel(plan->text()));
    dialog->addWidget(
        paragraphLabel(tr("Admitted requests use up this subject's limit, so its real requests may be denied "
                          "for up to %1 afterwards. Use Compare to test without changing this key.")
                           .arg(spanText(m_trace.rule()->window))));
    connect(dialog, &FormDialog::submitted, this, [this, dialog, chosen = *plan, key = facts().key] {
        dialog->accept();
        if (key == facts().key && m_trace.rule()) {
            startTraffic(chosen);
        }
    });
    dialog->open();
}

void LimiterView::startTraffic(const TrafficPlan& plan)
{
    const LimiterRule rule = *m_trace.rule();
    write(
        Role::Window, notice(),
        [this, rule, plan](const KeyFacts& key, Force force) {
            return runTraffic({key, rule}, plan, force);
        },
        [this, rule, name = previewText(facts().key, 60)](const TrafficReport& report) {
            const std::optional<Error>& cut = report.ending.interruption;
            const QString headline =
                report.ending.stopped ? tr("Stopped the traffic to %1:") : tr("Traffic to %1:");
            notice().showMessage(cut ? Tone::Warning : Tone::Neutral, headline.arg(name),
                                 cut ? report.text(rule) + u' ' + cut->message() : report.text(rule));
            emit workChanged();
        });
}

Task<TrafficReport> LimiterView::runTraffic(LimiterKey sentTo, TrafficPlan plan, Force force)
{
    // The user may confirm a safety stop after another operation has started.
    if (!m_work.isEmpty()) {
        co_return fail(ErrorKind::Conflict, tr("%1 is still running.").arg(m_work), tr("Stop it first."));
    }
    const ProgressControl control = beginWork(tr("Traffic to %1").arg(previewText(sentTo.facts.key, 60)));
    if (plan.boundary) {
        const Instant start =
            session().clock.runningTime() + waitBeforeTraffic(session().clock, sentTo.rule, plan);
        notice().showMessage(Tone::Neutral, tr("The traffic starts at %1,").arg(zonedTimeText(start)),
                             tr("just before a fixed window would reset."));
    }
    const DecisionWatcher watch = [this, sentTo](const LimiterDecision& decision) {
        noteDecision(sentTo, decision);
    };
    const Result<TrafficReport> report =
        co_await attempt(sendTraffic(session(), sentTo, plan, force, control, watch));
    if (!report) {
        // For the shell, which repeats the notice if the user is in another tab.
        notice().showMessage(report.error());
    }
    endWork();
    co_return report;
}

void LimiterView::compare()
{
    if (!mayStartWork()) {
        return;
    }
    const Result<TrafficPlan> plan = m_compare->form().plan();
    const Result<std::optional<Span>> skew = m_compare->skew();
    if (!plan || !skew) {
        notice().showMessage(plan ? skew.error() : plan.error());
        return;
    }
    const ProgressControl control = beginWork(tr("The limiter comparison"));
    m_comparing.start(compareLimiters(session(), facts().key, *m_trace.rule(), *plan, *skew, control),
                      [this](const Result<LimiterComparison>& comparison) {
                          m_compare->present(valueOf(comparison));
                          if (!comparison) {
                              showWriteProblem(notice(), comparison.error());
                          } else if (comparison->ending.interruption) {
                              notice().showMessage(*comparison->ending.interruption);
                          } else if (!m_compare->isVisible()) {
                              notice().showMessage(Tone::Neutral, tr("The comparison has ended."),
                                                   comparison->summary());
                          }
                          endWork();
                      });
}

ProgressControl LimiterView::beginWork(const QString& what)
{
    notice().hide();
    m_work = what;
    return m_progress->begin();
}

void LimiterView::endWork()
{
    m_work.clear();
    m_progress->end();
    emit workChanged();
}

void LimiterView::reset()
{
    if (mayWrite()) {
        preview(planLimiterReset(session(), facts()));
    }
}

void LimiterView::preview(Task<ChangePlan> planning)
{
    const auto showChange = [this](const QString& summary, const ChangeReport& report) {
        const auto undo = [this, id = report.undoId] {
            if (mayWrite()) {
                preview(planUndo(session(), context().journal, id));
            }
        };
        const std::optional<Error> problem = report.problem();
        notice().showMessage(problem || report.counts.changed() == 0 ? Tone::Warning : Tone::Good,
                             summary + u':',
                             problem ? report.text() + u' ' + problem->message() : report.text(),
                             report.undoId ? Action::undo(undo) : Action());
        // Clear the trace, because its requests were removed, not pruned.
        useRule(std::optional(m_trace.rule()));
        refresh();
        currentPane().refresh();
    };
    m_planning.start(std::move(planning), [this, showChange](const Result<ChangePlan>& plan) {
        if (!plan) {
            notice().showMessage(plan.error());
        } else if (!plan->undoes && plan->counts.changed() == 0) {
            notice().showMessage(Tone::Neutral, tr("There is nothing to reset."),
                                 tr("The key has no requests."));
        } else {
            notice().hide();
            auto* dialog = new ChangeDialog(this, session(), context().journal, *plan, facts().codec, {});
            connect(dialog, &ChangeDialog::changed, this, showChange);
            dialog->open();
        }
    });
}

} // namespace scoreline::views
