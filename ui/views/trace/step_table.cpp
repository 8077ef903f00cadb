#include "ui/views/trace/step_table.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/traces/steps/step_text.h"

namespace scoreline::views {

using namespace traces;

namespace {

constexpr int maxClientWidth = 130;

enum StepColumn : quint8 { TimeColumn, ClientColumn, GroupColumn };

/// The first of a group names it, and the others continue it.
QString groupCell(const Step& step, const std::optional<Step>& before)
{
    if (step.atomic == Atomic::No) {
        return {};
    }
    return before && before->group == step.group ? QStringLiteral("  ⋮")
                                                 : groupText(step).section(u' ', 0, 0);
}

} // namespace

StepTable::StepTable(Playback& playback)
    : RowTable("steps", tr("Commands and their effects"),
               {{{}, 128}, {tr("Client"), 120}, {tr("Atomic"), 76}, {tr("Command")}, {tr("Effect")}}),
      m_playback(playback)
{
    setEmptyText(tr("No commands."));
    connect(this, &RowTable::pageWanted, this, &StepTable::showPage);
    connect(this, &RowTable::rowPicked, this, [this](const QByteArray& id) {
        m_playback.setPlaying(false);
        m_playback.replay()->moveTo(id.toLongLong() + 1);
    });
    for (const auto signal : {&Playback::moved, &Playback::selectionChanged, &Playback::occurrenceChanged,
                              &Playback::replayChanged}) {
        connect(&playback, signal, this, &StepTable::followPlayhead);
    }
    followPlayhead();
}

void StepTable::resizeEvent(QResizeEvent* /*event*/)
{
    // Queued, because the rows are laid out after this frame.
    QMetaObject::invokeMethod(this, &StepTable::followPlayhead, Qt::QueuedConnection);
}

void StepTable::showPage()
{
    if (m_playback.replay() == nullptr) {
        return;
    }
    const Trace& trace = m_playback.replay()->trace();
    const StepSelection& steps = m_playback.steps();
    const QList<qint64> proof =
        m_playback.occurrence() != nullptr ? m_playback.occurrence()->steps : QList<qint64>();
    QList<TableRow> rows;
    std::optional<Step> before;
    for (qint64 index = firstRow(); index < std::min(firstRow() + pageSize(), steps.size()); ++index) {
        const Step step = trace.steps.at(steps.numberAt(index));
        const Colour plain = step.isKnown ? Colour::Text : Colour::Muted;
        const QString effect =
            m_playback.member() ? effectOnMember(trace, step, *m_playback.member()) : effectText(trace, step);
        const QString command = step.words.isEmpty() && !m_playback.key()
                                    ? previewText(trace.keys[step.key].name)
                                    : commandText(step, !m_playback.key());
        rows.append(
            {QByteArray::number(step.number),
             {{preciseTimeText(step.time)},
              {fontMetrics().elidedText(trace.clientTitle(step.client), Qt::ElideMiddle, maxClientWidth)},
              {groupCell(step, before), Colour::Muted},
              {command, Colour::Text, Font::Code},
              {effect, proof.endsWith(step.number) ? Colour::Danger : plain,
               proof.contains(step.number) ? Font::Strong : Font::Body}}});
        before = step;
    }
    setColumnTitle(TimeColumn, withZone(tr("Time")));
    setColumnShown(GroupColumn, trace.hasGroups);
    setPage(rows, steps.size());
}

void StepTable::followPlayhead()
{
    showPage();
    const qint64 current = m_playback.stepsDone() - 1;
    const Occurrence* occurrence = m_playback.occurrence();
    const bool completesFault =
        occurrence != nullptr && occurrence->steps.endsWith(m_playback.replay()->position() - 1);
    if (current < firstRow() || current >= firstRow() + pageSize() || completesFault) {
        // What led up to a step says more than what came after it.
        scrollToRow(std::max<qint64>(
            current == firstRow() - 1 && !completesFault ? current : current - pageSize() + 1, 0));
        showPage();
    }
    select(current >= 0 ? std::optional(QByteArray::number(m_playback.steps().numberAt(current)))
                        : std::nullopt);
}

} // namespace scoreline::views
