#include "ui/shell/workspace/no_view_panel.h"

#include "ui/kit/view/rules_dialog.h"

namespace scoreline::shell {

NoViewPanel::NoViewPanel(Session& session, const KeyCatalog& catalog, const OpenKey& key)
    : m_session(session), m_catalog(catalog), m_key(key)
{
}

void NoViewPanel::updateState()
{
    const std::optional<Error>& failure = m_session.client.failure();
    const Action tryAgain{tr("Try again"), [this] { emit retryWanted(); }};
    const Action edit{tr("Edit connection…"), [this] { emit editConnectionWanted(); }};
    if (failure) {
        showMessage(*failure, failure->kind == ErrorKind::Unreachable ? QList<Action>{tryAgain, edit}
                                                                      : QList<Action>{edit, tryAgain});
    } else if (m_key.problem() && m_key.problem()->isDenied() &&
               m_key.problem()->kind != ErrorKind::OutOfScope) {
        const Action rules{tr("ACL rules…"),
                           [this] { showMinimalRules(this, m_session.client, AccessLevel::Inspect); }};
        showMessage(*m_key.problem(), {tryAgain, rules});
    } else if (m_key.problem() && m_key.problem()->kind == ErrorKind::WrongType) {
        showMessage(*m_key.problem(),
                    {tryAgain, {tr("Describe it as a rate limiter…"), [this] { emit descriptionWanted(); }}});
    } else if (m_key.problem()) {
        showMessage(*m_key.problem(), m_key.problem()->kind == ErrorKind::OutOfScope
                                          ? QList<Action>{edit}
                                          : QList<Action>{tryAgain});
    } else if (m_session.client.state() != Client::State::Connected) {
        showMessage(Tone::Neutral, tr("Connecting to %1…").arg(m_session.client.endpoint().address()));
    } else if (m_key.facts() && m_key.facts()->limiter) {
        showMessage(Tone::Neutral, tr("This view needs a sorted set"),
                    tr("The open key is a rate limiter's, of another type."),
                    {{tr("Show the rate window"), [this] { emit viewWanted("window"); }}});
    } else if (m_key.facts() && !m_key.facts()->isSortedSet) {
        showMessage(Tone::Neutral, tr("This view needs a sorted set"),
                    tr("The open key holds a queue in another type. The queue's sorted sets are under \"All "
                       "sorted sets\"."),
                    {{tr("Show the jobs"), [this] { emit viewWanted("jobs"); }}});
    } else if (m_key.name() || m_catalog.isLoading()) {
        showMessage(Tone::Neutral, tr("Reading…"));
    } else if (m_catalog.entries().isEmpty() && !m_catalog.problem()) {
        const Policy& policy = m_session.client.policy();
        showMessage(Tone::Neutral,
                    policy.scope.isEmpty() ? tr("No sorted sets in this database")
                                           : tr("No sorted sets in %1").arg(policy.scopeText()),
                    tr("New ones appear automatically. To start a queue or a rate limiter, type its key name "
                       "on the left and press Enter."));
    } else {
        showMessage(Tone::Neutral, tr("Choose a sorted set"),
                    tr("Pick one on the left, or type its name there and press Enter."));
    }
}

} // namespace scoreline::shell
