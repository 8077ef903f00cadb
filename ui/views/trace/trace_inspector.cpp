#include "ui/views/trace/trace_inspector.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/traces/steps/step_text.h"
#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::views {

using namespace traces;

namespace {

constexpr qint64 membersListed = 6;
constexpr qsizetype talliesListed = 8;

Details introduction()
{
    Details details(tr("What a trace finds"));
    for (const Fault fault : {Fault::LimiterRace, Fault::DoubleClaim, Fault::UnreadRangeDelete,
                              Fault::ClientClock, Fault::UnpairedWrite}) {
        details.paragraph("• " + faultTitle(fault));
    }
    return details.heading(tr("One member"))
        .paragraph(tr("To see who adds and removes a member, select it in the Timeline, and choose \"Who "
                      "changes it?\"."))
        .heading(tr("Needs"))
        .paragraph(tr("The ACL rule +monitor, and +client|list for the clients' names. Nothing is written to "
                      "the server."));
}

/// A label or a link cannot wrap.
QString shortName(const QByteArray& member)
{
    constexpr qsizetype maxLength = 11;
    const QString name = previewText(member);
    return name.size() > maxLength ? name.left(maxLength / 2) + u'…' + name.right(maxLength / 2 - 1) : name;
}

QString checkText(const Trace& trace)
{
    const qint64 differing = std::ranges::count_if(trace.keys, &TracedKey::differs);
    const qint64 checked = std::ranges::count_if(trace.keys, &TracedKey::wasChecked);
    const QString keys = countText(differing > 0 ? differing : checked, tr("%1 key"), tr("%1 keys"));
    if (checked == 0) {
        return {};
    }
    return differing > 0 ? tr("%1 ended differently from the real one.").arg(keys)
                         : tr("%1 ended just as on the real one.").arg(keys);
}

void addOrigin(Details& details, const Playback& playback, const QByteArray& member,
               const std::optional<Step>& writer)
{
    const Replay& replay = *playback.replay();
    const bool isNew = writer && writer->number == replay.position() - 1 && writer->time == replay.time();
    QString text = tr("before the recording");
    if (writer) {
        const QString client = replay.trace().clientTitle(writer->client);
        text = isNew ? tr("just written by %1").arg(client)
                     : tr("%1 ago, %2").arg(shortLengthText(replay.time() - writer->time), client);
    }
    const bool isFault =
        isNew && playback.occurrence() != nullptr && playback.occurrence()->steps.endsWith(writer->number);
    details.fact(shortName(member), text, isFault ? Tone::Danger : Tone::Neutral);
}

} // namespace

TraceInspector::TraceInspector(View& view)
    : QObject(&view), m_view(view), m_playback(*view.context().source.playback),
      m_reading(
          1h, [this] { return readSet(); },
          [this](const Result<std::optional<SetAtPlayhead>>& set) {
              m_set = set.value_or(std::nullopt);
              present();
          })
{
    connect(&m_playback, &Playback::replayChanged, this, [this] {
        m_set.reset();
        m_reading.restart();
    });
    for (const auto signal :
         {&Playback::keysChanged, &Playback::selectionChanged, &Playback::occurrenceChanged}) {
        connect(&m_playback, signal, this, [this] { m_reading.readSoon(); });
    }
    present();
}

void TraceInspector::setActive(bool isActive)
{
    m_reading.setActive(isActive);
}

Task<std::optional<TraceInspector::SetAtPlayhead>> TraceInspector::readSet()
{
    const std::shared_ptr<Replay> replay = m_playback.sharedReplay();
    const std::optional<int> key = m_playback.keyInFocus();
    if (!key) {
        co_return std::optional<SetAtPlayhead>();
    }
    co_await replay->waitForServer();
    const qint64 position = replay->position();
    const QByteArray name = replay->trace().keys[*key].name;
    const QList<Command> reads{Command("ZCARD", name), Command("ZRANGE", name, 0, membersListed - 1, "REV")};
    const QList<Reply> replies = co_await replay->session().client.callAll(reads);
    const std::function<Result<SetAtPlayhead>()> search = [trace = replay->sharedTrace(), key, replies,
                                                           position] {
        const Words members = mapped(replies.last().items, &Reply::bytes);
        const QHash<QByteArray, qint64> writes = lastWrites(*trace, *key, members, position);
        return SetAtPlayhead{*key, replies.first().integer, mapped(members, [&](const QByteArray& member) {
                                 return MemberOrigin{member,
                                                     writes.contains(member)
                                                         ? std::optional(trace->steps.at(writes[member]))
                                                         : std::nullopt};
                             })};
    };
    const SetAtPlayhead set = co_await runInBackground(search);
    co_return std::optional(set);
}

void TraceInspector::present()
{
    if (m_playback.replay() == nullptr) {
        m_view.inspector().present(introduction());
        return;
    }
    const TraceFinding* finding = m_playback.finding();
    const QString ofFault = finding != nullptr ? faultTitle(finding->fault) : tr("Trace");
    Details details(m_playback.member() ? previewText(*m_playback.member(), 60) : ofFault);
    if (const std::optional<MemberLife>& life = m_playback.life()) {
        details.heading(tr("Its life in this recording"));
        for (const MemberLife::Tally& tally : life->tallies.mid(0, talliesListed)) {
            details.paragraph(tallyText(tally, tr("it")));
        }
        if (life->tallies.isEmpty()) {
            details.paragraph(life->headline());
        }
    }
    addFault(details);
    addSet(details);
    addRecording(details);
    m_view.inspector().present(details);
}

void TraceInspector::addFault(Details& details) const
{
    const Replay& replay = *m_playback.replay();
    const TraceFinding* finding = m_playback.finding();
    if (finding != nullptr) {
        details.heading(tr("What happened"))
            .paragraph(finding->explanation(replay.trace(), *m_playback.occurrence()))
            .heading(tr("Fix"))
            .paragraph(faultCure(finding->fault));
        if (const QString script = cureScript(finding->fault); !script.isEmpty()) {
            details.link("showCure", {tr("Show such a script"), [this, script] {
                                          showSource(&m_view, tr("The same, atomically"), script);
                                      }});
        }
        if (const QString lab = labAbout(finding->fault); !m_view.context().source.isGuided) {
            details.link("openLab", {tr("Open the lab"), [this, lab] { emit m_view.labWanted(lab); }});
        }
    }
    std::optional<Fault> listed;
    for (qsizetype index = 0; index < replay.findings().size(); ++index) {
        const TraceFinding& other = replay.findings()[index];
        if (other.fault != listed && (finding == nullptr || other.fault != finding->fault)) {
            if (!std::exchange(listed, other.fault)) {
                details.heading(finding != nullptr ? tr("Also found") : tr("Found"));
            }
            details.paragraph(faultTitle(other.fault))
                .link(faultId(other.fault),
                      {tr("Show it"), [this, index] { m_playback.showFinding(index); }});
        }
    }
}

void TraceInspector::addSet(Details& details) const
{
    const Trace& trace = m_playback.replay()->trace();
    if (m_set && (trace.keys[m_set->key].type == nullptr || trace.keys[m_set->key].type->isSortedSet())) {
        details.heading(m_playback.key() ? tr("The set at this moment")
                                         : previewText(trace.keys[m_set->key].name, 40));
        for (const MemberOrigin& origin : m_set->members) {
            addOrigin(details, m_playback, origin.member, origin.writer);
        }
        if (m_set->size == 0 || m_set->size > membersListed) {
            details.paragraph(m_set->size == 0
                                  ? tr("It is empty.")
                                  : tr("These have the highest scores of %1.").arg(membersText(m_set->size)));
        }
    }
    const Step step = m_playback.stepsDone() > 0
                          ? trace.steps.at(m_playback.steps().numberAt(m_playback.stepsDone() - 1))
                          : Step();
    const QByteArray member = step.changes.isEmpty() ? step.found.value(0).name : step.changes.first().member;
    if (!member.isEmpty() && !m_playback.member()) {
        details.link("followMember", {tr("Follow %1").arg(shortName(member)),
                                      [this, member] { m_playback.select(m_playback.key(), member); }});
    }
}

void TraceInspector::addRecording(Details& details) const
{
    const Trace& trace = m_playback.replay()->trace();
    details.heading(tr("Recording"))
        .fact(tr("Keys"), trace.header.choice.text())
        .fact(tr("Server"), previewText(trace.header.server.toUtf8(), 80))
        .fact(tr("Began"), dateTimeText(trace.footer.start).chopped(4) + u' ' + zoneText(trace.footer.start))
        .fact(tr("Length"), trace.isComplete() ? tr("%1, complete").arg(durationText(trace.length()))
                                               : durationText(trace.length()))
        .paragraph(tr("MONITOR shows no replies, so the commands were run again on a private server.") +
                   u' ' + checkText(trace));
    for (const QString& note : trace.notes()) {
        details.paragraph(note, Tone::Warning);
    }
}

} // namespace scoreline::views
