#include "ui/shell/workspace/stale_data_banner.h"

#include "models/base/values/time_text.h"
#include "ui/kit/widgets/accessible_notice.h"

namespace scoreline::shell {

StaleDataBanner::StaleDataBanner(Session& session, const OpenKey& key, const health::Overview& overview)
    : Banner(Kind::Answer), m_session(session), m_key(key), m_overview(overview)
{
    setObjectName("caveat");
    presentAsNotice(*this);
    connect(&session.clock, &Clock::changed, this, &StaleDataBanner::updateState);
    m_ageTimer.callOnTimeout(this, &StaleDataBanner::updateState);
}

void StaleDataBanner::setAboutKey(bool isAboutKey)
{
    m_isAboutKey = isAboutKey;
    updateState();
}

std::optional<Duration> StaleDataBanner::ageOfData() const
{
    if (m_isAboutKey) {
        return m_key.facts() ? std::optional<Duration>(localNow() - m_key.readAt()) : std::nullopt;
    }
    return m_overview.checkup().diagnosis()
               ? std::optional<Duration>(m_session.clock.runningTime() - m_overview.readAt())
               : std::nullopt;
}

void StaleDataBanner::updateState()
{
    // In a cluster, the open key's node may be the only one that is down.
    const std::optional<Error>& failure =
        m_session.client.failure() || !m_isAboutKey ? m_session.client.failure() : m_key.problem();
    const ScoreCodec codec = m_key.facts() ? m_key.facts()->codec : ScoreCodec(Unit::Plain);
    Clock& clock = m_session.clock;
    m_ageTimer.stop();
    if (const std::optional<Duration> exactAge = ageOfData(); failure && exactAge) {
        const auto age = std::chrono::ceil<std::chrono::seconds>(*exactAge);
        const QString headline = m_session.client.state() == Client::State::Connected
                                     ? tr("Cannot read this key: the data shown is %1 old.")
                                     : tr("Disconnected: the data shown is %1 old.");
        showMessage(Tone::Danger, headline.arg(durationText(age)), failure->message(),
                    failure->kind == ErrorKind::Unreachable
                        ? Action{tr("Retry now"), [this] { emit retryWanted(); }}
                        : Action{tr("Edit connection…"), [this] { emit editConnectionWanted(); }});
        m_ageTimer.start(std::chrono::seconds(1));
    } else if (codec.isTime() && clock.isSetByUser() && unitBySize(*clock.now(codec)) == Unit::Plain) {
        const QString onThisKey = codec.pointText(*clock.now(codec));
        showMessage(Tone::Warning, tr("The clock is set manually to %1.").arg(clock.manualTimeDisplayText()),
                    onThisKey != clock.manualTimeDisplayText()
                        ? tr("For this key, that means %1.").arg(onThisKey)
                        : QString(),
                    {tr("Use real time"), [&clock] { clock.release(); }});
    } else {
        hide();
    }
}

} // namespace scoreline::shell
