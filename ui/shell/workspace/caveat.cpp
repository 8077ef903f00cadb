#include "ui/shell/workspace/caveat.h"

#include "models/base/values/time_text.h"
#include "ui/kit/widgets/accessible_notice.h"

namespace scoreline::shell {

Caveat::Caveat(Session& session, const OpenKey& key) : Banner(Kind::Answer), m_session(session), m_key(key)
{
    setObjectName("caveat");
    presentAsNotice(*this);
    connect(&session.clock, &Clock::changed, this, &Caveat::review);
    m_ageTimer.callOnTimeout(this, &Caveat::review);
}

void Caveat::review()
{
    // In a cluster, the open key's node may be down alone.
    const std::optional<Error>& failure =
        m_session.client.failure() ? m_session.client.failure() : m_key.problem();
    const ScoreCodec codec = m_key.facts() ? m_key.facts()->codec : ScoreCodec(Unit::Plain);
    Clock& clock = m_session.clock;
    m_ageTimer.stop();
    if (failure && m_key.facts()) {
        const auto age = std::chrono::ceil<std::chrono::seconds>(localNow() - m_key.readAt());
        const QString headline = m_session.client.state() == Client::State::Connected
                                     ? tr("Not served: this picture is %1 old.")
                                     : tr("Disconnected: this picture is %1 old.");
        say(Tone::Danger, headline.arg(durationText(age)), failure->message(),
            failure->kind == ErrorKind::Unreachable
                ? Action{tr("Try now"), [this] { emit retryWanted(); }}
                : Action{tr("Edit the connection…"), [this] { emit editConnectionWanted(); }});
        m_ageTimer.start(std::chrono::seconds(1));
    } else if (codec.isTime() && clock.source() == Clock::Source::Hand &&
               unitBySize(*clock.now(codec)) == Unit::Plain) {
        const QString onThisKey = codec.pointText(*clock.now(codec));
        say(Tone::Warning, tr("Now is set by hand to %1.").arg(clock.shownHandSetting()),
            onThisKey != clock.shownHandSetting() ? tr("On this key that is %1.").arg(onThisKey) : QString(),
            {tr("Use the running clock"), [&clock] { clock.release(); }});
    } else {
        hide();
    }
}

} // namespace scoreline::shell
