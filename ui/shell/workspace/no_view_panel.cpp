#include "ui/shell/workspace/no_view_panel.h"

#include "ui/kit/view/rules_dialog.h"

namespace scoreline::shell {

NoViewPanel::NoViewPanel(Session& session, const KeyCatalog& catalog, const OpenKey& key)
    : m_session(session), m_catalog(catalog), m_key(key)
{
}

void NoViewPanel::review()
{
    const std::optional<Error>& failure = m_session.client.failure();
    const Action tryAgain{tr("Try again"), [this] { emit retryWanted(); }};
    const Action edit{tr("Edit the connection…"), [this] { emit editConnectionWanted(); }};
    if (failure) {
        say(*failure, failure->kind == ErrorKind::Unreachable ? QList<Action>{tryAgain, edit}
                                                              : QList<Action>{edit, tryAgain});
    } else if (m_key.problem() && m_key.problem()->isForbidden() &&
               m_key.problem()->kind != ErrorKind::OutOfScope) {
        const Action rules{tr("Rules…"), [this] { showLeastRules(this, m_session.client, Use::Inspect); }};
        say(*m_key.problem(), {tryAgain, rules});
    } else if (m_key.problem()) {
        say(*m_key.problem(),
            m_key.problem()->kind == ErrorKind::OutOfScope ? QList<Action>{edit} : QList<Action>{tryAgain});
    } else if (m_session.client.state() != Client::State::Connected) {
        say(Tone::Calm, tr("Connecting to %1…").arg(m_session.client.endpoint().address()));
    } else if (m_key.name() || m_catalog.isLoading()) {
        say(Tone::Calm, tr("Reading…"));
    } else if (m_catalog.entries().isEmpty() && !m_catalog.problem()) {
        const Policy& policy = m_session.client.policy();
        say(Tone::Calm,
            policy.scope.isEmpty() ? tr("No sorted set in this database")
                                   : tr("No sorted set in %1").arg(policy.scopeText()),
            tr("New ones appear by themselves. To start a queue or a rate window, type its name on "
               "the left and press Enter."));
    } else {
        say(Tone::Calm, tr("Choose a sorted set"),
            tr("Pick one on the left, or type its name there and press Enter."));
    }
}

} // namespace scoreline::shell
