#include "ui/views/limiter/traffic_pane.h"

#include "models/base/values/time_text.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

TrafficPane::TrafficPane()
    : m_form(new TrafficForm(TrafficClock::Real, TrafficShape::Bursty,
                             button("sendTraffic", tr("Send traffic"), "primary"))),
      m_description(statusLabel("trafficDescription", "muted"))
{
    QVBoxLayout* layout = paneLayout(this);
    addItems(*layout, {m_form, m_description, nullptr});
    connect(m_form, &TrafficForm::edited, this, &TrafficPane::describe);
}

void TrafficPane::targetChanged()
{
    m_form->setRule(target() ? std::optional(target()->rule) : std::nullopt);
}

void TrafficPane::describe()
{
    const Result<TrafficPlan> plan = m_form->plan();
    setTone(m_description, plan || !target() ? Tone::Neutral : Tone::Warning);
    if (!plan) {
        m_description->setText(plan.error().message());
        return;
    }
    QStringList words{trafficShapeDescription(plan->shape)};
    if (plan->boundary) {
        words.append(tr("Waiting for that reset can take up to %1.").arg(spanText(target()->rule.window)));
    }
    words.append(tr("The requests go through the limiter to this key, in real time, and use up its limit. "
                    "The same seed gives the same traffic."));
    m_description->setText(words.join(u' '));
}

} // namespace scoreline::views
