#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/limiters/subjects/limiter_reset.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/limiter/compare_pane.h"
#include "ui/views/limiter/limiter_view.h"
#include "ui/views/limiter/traffic_pane.h"

namespace scoreline::views {

using namespace limiters;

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

bool LimiterView::mayStartWork()
{
    if (const Result<Done> idle = runner().checkIdle(); !idle) {
        notice().showMessage(idle.error());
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
    if (context().source.isSandbox) {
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
            return runner().run<TrafficReport>(
                tr("Traffic to %1").arg(previewText(key.key, 60)),
                std::bind_front(&LimiterView::runTraffic, this, LimiterKey{key, rule}, plan, force));
        },
        [this, rule, name = previewText(facts().key, 60)](const TrafficReport& report) {
            const std::optional<Error>& cut = report.ending.interruption;
            const QString headline =
                report.ending.stopped ? tr("Stopped the traffic to %1:") : tr("Traffic to %1:");
            notice().showMessage(cut ? Tone::Warning : Tone::Neutral, headline.arg(name),
                                 cut ? report.text(rule) + u' ' + cut->message() : report.text(rule));
        });
}

Task<TrafficReport> LimiterView::runTraffic(LimiterKey sentTo, TrafficPlan plan, Force force,
                                            ProgressControl control)
{
    if (plan.boundary) {
        const Instant start =
            session().clock.runningTime() + waitBeforeTraffic(session().clock, sentTo.rule, plan);
        notice().showMessage(Tone::Neutral, tr("The traffic starts at %1,").arg(zonedTimeText(start)),
                             tr("just before a fixed window would reset."));
    }
    const DecisionWatcher watch = [this, sentTo](const LimiterDecision& decision) {
        noteDecision(sentTo, decision);
    };
    co_return co_await sendTraffic(session(), sentTo, plan, force, control, watch);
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
    runner().start(
        tr("The limiter comparison"),
        [&](const ProgressControl& control) {
            return compareLimiters(session(), facts().key, *m_trace.rule(), *plan, *skew, control);
        },
        [this](const Result<LimiterComparison>& comparison) {
            m_compare->present(valueOf(comparison));
            if (!comparison) {
                showWriteProblem(notice(), comparison.error());
            } else if (comparison->ending.interruption) {
                notice().showMessage(*comparison->ending.interruption);
            } else if (!m_compare->isVisible()) {
                notice().showMessage(Tone::Neutral, tr("The comparison has ended."), comparison->summary());
            }
        });
}

void LimiterView::reset()
{
    if (!mayWrite()) {
        return;
    }
    const QString stillBlocked = UserLimits{.limits = m_otherLimits}.longestBlock()
                                     ? tr("Another limiter blocks this user too. Unblock resets them all.")
                                     : QString();
    if (facts().limiter) {
        m_changes.resets().preview(planSubjectReset(session(), facts()), stillBlocked);
        return;
    }
    m_planningReset.start(
        planLimiterReset(session(), facts()), [this, stillBlocked](const Result<ChangePlan>& plan) {
            if (!plan) {
                notice().showMessage(plan.error());
            } else if (plan->counts.changed() == 0) {
                notice().showMessage(Tone::Neutral, tr("There is nothing to reset."),
                                     tr("The key has no requests."));
            } else {
                m_changes.preview(*plan, stillBlocked.isEmpty() ? QStringList() : QStringList{stillBlocked});
            }
        });
}

void LimiterView::unblock()
{
    if (mayWrite()) {
        m_changes.resets().unblock(userLimits());
    }
}

} // namespace scoreline::views
