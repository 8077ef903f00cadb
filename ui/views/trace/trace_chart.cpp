#include "ui/views/trace/trace_chart.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/traces/steps/step_text.h"

#include <algorithm>

namespace scoreline::views {

using namespace traces;

namespace {

constexpr double laneTitleWidth = 128;
constexpr double narrowestView = 400;
constexpr qint64 neighbours = 6;
constexpr double gapsInView = 12;
/// Zoomed out or in further than this, the steps around the playhead cannot be read.
constexpr double toleratedZoom = 8;

QString fittedTitle(const QString& text, Font font)
{
    return QFontMetricsF(themeFont(font)).elidedText(text, Qt::ElideMiddle, laneTitleWidth - 16);
}

} // namespace

TraceChart::TraceChart(Playback& playback)
    : TimelineCanvas(playback.replay()->session(), {}), m_playback(playback), m_replay(*playback.replay()),
      m_stepsDone(playback.stepsDone())
{
    setAccessibleName(tr("Each client's commands, and the key's size"));
    showMinimap(false);
    setTitleWidth(laneTitleWidth);
    setLanes({&m_sizeLane});
    const ScoreRange whole{axisValueOf(m_replay.trace().footer.start),
                           axisValueOf(m_replay.trace().footer.end)};
    showStatic(ScoreCodec(Unit::Microseconds), whole);
    showRange({whole.from - whole.width() / 40, whole.to + whole.width() / 12 + narrowestView});

    connect(this, &TimelineCanvas::viewChanged, this, &TraceChart::redraw);
    connect(&playback, &Playback::selectionChanged, this, &TraceChart::redraw);
    connect(&playback, &Playback::occurrenceChanged, this, &TraceChart::showOccurrence);
    connect(&playback, &Playback::moved, this, &TraceChart::followPlayhead);
    connect(this, &TimelineCanvas::memberPicked, this, [this](qsizetype /*lane*/, const Member& picked) {
        m_playback.setPlaying(false);
        if (picked.name.isEmpty()) {
            m_replay.moveTo(scene().codec.instantOf(picked.score).value_or(m_replay.time()));
        } else {
            // The step is in sight, so it is no reason to zoom.
            m_stepsDone = m_playback.steps().countBefore(picked.name.toLongLong() + 1);
            m_replay.moveTo(picked.name.toLongLong() + 1);
        }
    });
    connect(this, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                if (range) {
                    clearSelection();
                    showRange({range->from, std::max(range->to, range->from + narrowestView)});
                }
            });
    showOccurrence();
    followPlayhead();
}

void TraceChart::showOccurrence()
{
    const Occurrence* occurrence = m_playback.occurrence();
    m_marks.proof = occurrence != nullptr ? occurrence->steps : QList<qint64>();
    m_marks.proofSpan.reset();
    if (occurrence != nullptr) {
        const StepStore& steps = m_replay.trace().steps;
        const ScoreRange span{axisValueOf(steps.row(occurrence->steps.first()).time),
                              axisValueOf(steps.row(occurrence->steps.last()).time)};
        const double width = std::max(span.width(), narrowestView / 4);
        m_marks.proofSpan = span;
        showRange({span.from - 0.9 * width, span.from + 1.9 * width});
    }
    update();
}

void TraceChart::followPlayhead()
{
    m_marks.position = m_replay.position();
    setNowLabel(preciseTimeText(m_replay.time()));
    const qint64 distance =
        std::abs(m_playback.stepsDone() - std::exchange(m_stepsDone, m_playback.stepsDone()));
    const bool isAtStep =
        m_marks.position > 0 && m_replay.trace().steps.row(m_marks.position - 1).time == m_replay.time();
    if (distance == 1 && isAtStep) {
        zoomToStep();
    }
    reveal(axisValueOf(m_replay.time()));
    if (m_playback.keyInFocus() != m_sizeKey) {
        redraw();
    }
    update();
}

void TraceChart::zoomToStep()
{
    const StepSelection& steps = m_playback.steps();
    const auto rowAt = [&](qint64 index) -> const StepRow& {
        return m_replay.trace().steps.row(steps.numberAt(index));
    };
    const qint64 done = m_playback.stepsDone();
    QList<double> gaps;
    for (qint64 index = std::max<qint64>(done - neighbours, 1);
         index < std::min(done + neighbours, steps.size()); ++index) {
        if (rowAt(index).startsGroup || m_playback.member()) {
            gaps.append(axisValueOf(rowAt(index).time) - axisValueOf(rowAt(index - 1).time));
        }
    }
    if (gaps.isEmpty()) {
        return;
    }
    std::ranges::sort(gaps);
    const double width = std::max(gapsInView * gaps[(gaps.size() - 1) / 2], narrowestView);
    const double now = axisValueOf(m_replay.time());
    const double zoom = scene().view.width() / width;
    if (zoom > toleratedZoom || (zoom < 1 / toleratedZoom && !scene().view.contains(now))) {
        showRange({now - width / 2, now + width / 2});
    }
}

/// One picture is worked out at a time, so that a drag does not queue up hundreds.
void TraceChart::redraw()
{
    m_isOutdated = m_drawing.isBusy();
    if (m_isOutdated) {
        return;
    }
    m_sizeKey = m_playback.keyInFocus();
    const TracePicture::Request request{m_playback.steps(), scene().view,
                                        static_cast<int>(scene().plot().width()), m_sizeKey,
                                        mapped(m_marks.proof, [this](qint64 step) -> int {
                                            return m_replay.trace().steps.row(step).client;
                                        })};
    const std::function<Result<TracePicture>()> draw = [trace = m_replay.sharedTrace(), request] {
        return pictureOf(*trace, request);
    };
    m_drawing.start(runInBackground(draw), [this, key = m_sizeKey](const Result<TracePicture>& picture) {
        present(*picture, key);
        if (m_isOutdated) {
            redraw();
        }
    });
}

void TraceChart::present(const TracePicture& picture, std::optional<int> sizeKey)
{
    const Trace& trace = m_replay.trace();
    QList<Lane*> lanes;
    for (const TracePicture::ClientLane& shown : picture.lanes) {
        CommandLane& lane = lanes.size() < std::ssize(m_commandLanes)
                                ? m_commandLanes[static_cast<std::size_t>(lanes.size())]
                                : m_commandLanes.emplace_back(m_marks);
        const TracedClient client = trace.clients.value(shown.clients.first());
        const bool isOne = shown.clients.size() == 1;
        lane.setTitle(isOne ? fittedTitle(trace.clientTitle(shown.clients.first()), Font::SmallStrong)
                            : tr("%1 other clients").arg(countText(shown.clients.size())));
        lane.setSubtitle(isOne && !client.name.isEmpty()
                             ? fittedTitle(displayText(client.address), Font::Small)
                             : QString());
        lane.present(shown, picture.range);
        lanes.append(&lane);
    }
    const TracedKey key = trace.keys.value(sizeKey.value_or(-1));
    const std::optional<qint64> limit = m_replay.patterns()->lookUp(key.name).limit;
    const QString ofOtherType = key.type != nullptr && key.type->isString() ? tr("Value") : tr("Items");
    m_sizeLane.setTitle(key.type == nullptr || key.type->isSortedSet() ? tr("Members") : ofOtherType);
    const QString ofKey = m_playback.key() ? QString() : fittedTitle(previewText(key.name), Font::Small);
    m_sizeLane.setSubtitle(limit && m_playback.key() ? tr("limit %1").arg(countText(*limit)) : ofKey);
    m_sizeLane.present(picture.sizes, limit);
    const int height = minimumHeight();
    setLanes(lanes << &m_sizeLane);
    setMinimumHeight(height);
}

} // namespace scoreline::views
