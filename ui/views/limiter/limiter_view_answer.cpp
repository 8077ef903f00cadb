// The part of limiter_view.h that fills the banner and the inspector.

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/limiters/subjects/user_search.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/limiter/limiter_text.h"
#include "ui/views/limiter/limiter_view.h"
#include "ui/views/limiter/rule_bar.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr qsizetype maxOtherLimitsListed = 4;

QString otherBlockText(const UserLimit& other)
{
    const QString name = previewText(other.limiter, 60);
    const double end = *other.quota->nextAllowed;
    const QString subject = previewText(other.subject, 40);
    return std::isinf(end) ? tr("%1 blocks %2, and never resets.").arg(name, subject)
                           : tr("%1 blocks %2 for another %3.")
                                 .arg(name, subject, other.quota->codec.lengthText(end - other.quota->now));
}

void addOtherLimits(Details& details, const UserLimits& others)
{
    details.heading(tr("Other limiters"));
    const QList<UserLimit> blocking = others.blocking();
    for (const UserLimit& other : blocking.mid(0, maxOtherLimitsListed)) {
        details.paragraph(otherBlockText(other), Tone::Warning);
    }
    const qsizetype undecided = others.undecided().size();
    const qsizetype allowing = others.limits.size() - blocking.size() - undecided;
    for (const auto& [label, count] :
         {std::pair(tr("Not blocking"), allowing), {tr("Not known"), undecided}}) {
        if (count > 0) {
            details.fact(label, countText(count));
        }
    }
}

} // namespace

UserLimits LimiterView::userLimits() const
{
    UserLimits user{userIdOf(session().patterns, facts()), m_otherLimits};
    if (m_trace.quota()) {
        user.limits.prepend(
            {.facts = ruledFacts(), .limiter = m_glob, .subject = user.id, .quota = *m_trace.quota()});
    }
    return user;
}

void LimiterView::showAnswer()
{
    setReady(m_unblock, !userLimits().mayBlock().isEmpty());
    if (const std::optional<PaneSummary> ofPane = currentPane().answer()) {
        banner().showMessage(ofPane->tone, ofPane->headline, ofPane->detail);
    } else if (!now()) {
        promptForManualClock();
    } else if (m_ruleProblem) {
        banner().showMessage(*m_ruleProblem);
    } else if (m_trace.quota()) {
        showQuota();
    }
}

void LimiterView::showQuota()
{
    const Quota& quota = *m_trace.quota();
    const QByteArray subject = facts().limiter ? facts().limiter->subject : subjectName(facts().key, m_glob);
    PaneSummary answer = quotaSummary(ruledFacts(), subject, quota, m_suggestedWindow);
    Action action;
    const std::optional<UserLimit> other = UserLimits{.limits = m_otherLimits}.longestBlock();
    if (other && other->allowedAt() > UserLimit{.quota = quota}.allowedAt()) {
        const QString own = quota.remaining() ? tr("This one has %1 used.").arg(usedText(quota))
                                              : tr("This one's rule is not known.");
        answer = {Tone::Warning,
                  quota.isThrottled() ? answer.headline
                                      : tr("%1 is blocked by another limiter.").arg(previewText(subject, 40)),
                  otherBlockText(*other) + (quota.isThrottled() ? QString() : u' ' + own)};
        action = {tr("Show all limits"), [this] { emit userWanted(userLimits().id); }};
    } else if (!quota.remaining() && quota.exists) {
        action = {tr("Enter the rule"), [this] { m_ruleBar->focusFirstGap(); }};
    }
    banner().showMessage(answer.tone, answer.headline, answer.detail, action);
}

void LimiterView::showDetails()
{
    if (const std::optional<Details> ofPane = currentPane().details()) {
        inspector().present(*ofPane);
        return;
    }
    const bool teaches = !facts().limiter && (m_decision || context().source.isSandbox);
    Details details(teaches ? tr("Last decision") : previewText(subjectOf(session().patterns, facts()), 40));
    if (teaches) {
        if (m_decision && target()) {
            addDecisionSteps(details, *m_decision, *target());
        } else {
            details.paragraph(
                tr("Send a request to see the limiter's steps: prune, count, decide, record and expire."));
        }
        details.heading(tr("All five steps run as one script"))
            .link("readScript", {tr("View window/admit.lua"), [this] {
                                     showSource(this, "window/admit.lua",
                                                QString::fromUtf8(admitScript().source()));
                                 }});
    }
    describeKeyIn(details);
    if (m_trace.quota()) {
        addQuotaFacts(details, ruledFacts(), *m_trace.quota());
    }
    if (facts().codec.isTime() && !context().source.isGuided) {
        addOtherLimits(details, {.limits = m_otherLimits});
        details.link("allLimits",
                     {tr("Find this user in all limiters"), [this] { emit userWanted(userLimits().id); }});
    }
    inspector().present(details);
}

} // namespace scoreline::views
