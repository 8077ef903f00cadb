#include "ui/kit/timeline/timeline_canvas.h"

#include "ui/kit/timeline/scene_text.h"
#include "ui/kit/widgets/accessible_chart.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/controls.h"

#include <cmath>

namespace scoreline::inline kit {
namespace {

constexpr double minColumnPixels = 3.4;
constexpr double readMargin = 0.04;
constexpr double fastestFrameMs = 33;
/// Longer than the interval between reads, so that the reads drive the frames of a slow-moving timeline.
constexpr double slowestFrameMs = 1200;
/// How far one frame moves the whole timeline when following, or only the now marker when not.
constexpr double followingStepPixels = 1.0 / 3;
constexpr double stillStepPixels = 8;
constexpr int focusTravelMs = 450;

} // namespace

TimelineCanvas::TimelineCanvas(Session& session, const QList<Lane*>& lanes) : m_session(session)
{
    setObjectName("canvas");
    presentAsChart(*this, [this] {
        return sceneText(m_scene) + u' ' +
               tr("W and S zoom, A and D pan, F fits all, N follows the current time, Escape clears the "
                  "selection.");
    });
    setAccessibleName(tr("Timeline"));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setLanes(lanes);
    m_scene.view = m_viewport.range();
    m_frameTimer.setSingleShot(true);
    m_frameTimer.callOnTimeout(this, &TimelineCanvas::advance);
    connect(&session.clock, &Clock::changed, this, [this] {
        // A manual clock moves the now marker, not the viewport.
        if (m_session.clock.source() == Clock::Source::Manual) {
            m_viewport.stopFollowing();
        }
        moved();
    });
    m_focusTravel.setStartValue(0.0);
    m_focusTravel.setEndValue(1.0);
    m_focusTravel.setDuration(focusTravelMs);
    m_focusTravel.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&m_focusTravel, &QVariantAnimation::valueChanged, this, [this](const QVariant& progress) {
        m_scene.focusProgress = progress.toDouble();
        update();
    });
}

void TimelineCanvas::setLanes(const QList<Lane*>& lanes)
{
    setMinimumHeight(104 + 18 * static_cast<int>(lanes.size()));
    m_scene.lanes = lanes;
    update();
}

void TimelineCanvas::reset(ScoreCodec codec)
{
    m_scene.codec = codec;
    m_scene.now = valueOf(m_session.clock.now(codec));
    m_scene.overview.reset();
    m_scene.selection.reset();
    m_scene.focus.reset();
    m_scene.cutoff.reset();
    m_keptFitted.reset();
}

void TimelineCanvas::showStatic(ScoreCodec codec, std::optional<ScoreRange> extent)
{
    reset(codec);
    setExtent(extent);
    fitAll();
    setFollowing(false);
}

void TimelineCanvas::showAroundNow(double before, double after)
{
    if (!m_scene.now) {
        fitAll();
        return;
    }
    m_viewport.show({*m_scene.now - before, *m_scene.now + after});
    setFollowing(true);
}

void TimelineCanvas::showRange(ScoreRange range)
{
    m_viewport.show(range);
    moved();
}

void TimelineCanvas::fitAll()
{
    m_viewport.show(fittedRange());
    const bool isLive = m_session.clock.source() != Clock::Source::Manual;
    setFollowing(isLive && m_scene.now && m_viewport.range().contains(*m_scene.now));
}

void TimelineCanvas::keepFitted()
{
    if (!m_keptFitted || m_keptFitted == m_viewport.range()) {
        m_viewport.show(fittedRange());
        m_keptFitted = m_viewport.range();
        setFollowing(false);
    }
}

void TimelineCanvas::setFollowing(bool following)
{
    if (following && m_scene.now) {
        m_viewport.follow(*m_scene.now);
    } else {
        m_viewport.stopFollowing();
    }
    moved();
}

void TimelineCanvas::reveal(double score)
{
    const ScoreRange view = m_viewport.range();
    if (std::isfinite(score) && !view.contains(score)) {
        showRange({score - view.width() / 2, score + view.width() / 2});
    }
}

void TimelineCanvas::setOverview(const Result<Density>& overview)
{
    if (overview) {
        m_scene.overview = *overview;
        update();
    }
}

void TimelineCanvas::setCutoff(std::optional<double> cutoff)
{
    m_scene.cutoff = cutoff;
    update();
}

void TimelineCanvas::setTypedRange(const std::optional<RangePreview>& preview)
{
    m_scene.typedRange = preview;
    update();
}

void TimelineCanvas::setFocusMark(const std::optional<FocusMark>& mark)
{
    if (m_drag == Drag::Grip || m_drag == Drag::Mark || mark == m_scene.focus) {
        return;
    }
    const std::optional<FocusMark> before = std::exchange(m_scene.focus, mark);
    if (before && mark && before->member.name == mark->member.name) {
        m_scene.focusOrigin = m_scene.placeOf(*before);
        m_scene.focusProgress = 0;
        m_focusTravel.stop();
        m_focusTravel.start();
    }
    update();
}

void TimelineCanvas::select(ScoreRange range)
{
    m_scene.selection = range;
    m_viewport.fit(range, m_viewport.range().width());
    moved();
    emit rangeSelected(0, range);
}

void TimelineCanvas::clearSelection()
{
    m_scene.selection.reset();
    update();
    emit rangeSelected(0, std::nullopt);
}

DensityRequest TimelineCanvas::requestFor(const QByteArray& key, const DensityLane& lane) const
{
    const ScoreRange view = m_viewport.range();
    const double margin = view.width() * readMargin;
    const int columns = static_cast<int>(m_scene.plot().width() * (1 + 2 * readMargin) / minColumnPixels);
    return {key,     m_scene.codec,         {view.from - margin, view.to + margin},
            columns, DensityLane::maxMarks, lane.density()};
}

DensityRequest TimelineCanvas::overviewRequestFor(const QByteArray& key) const
{
    const int columns = static_cast<int>(m_scene.plot().width() / minColumnPixels);
    return {key, m_scene.codec, fittedRange(), columns, 0, m_scene.overview.value_or(Density())};
}

ScoreRange TimelineCanvas::fittedRange() const
{
    const double usualWidth = m_scene.codec.isTime() ? 120 * m_scene.codec.unitsPerSecond() : 100;
    const double anchor = m_scene.now.value_or(0);
    ScoreRange content = m_extent.value_or(ScoreRange{anchor, anchor});
    // Include the current time if it is near enough not to squeeze the members into a corner.
    const double reach = std::max(2 * content.width(), usualWidth);
    if (m_scene.now && anchor > content.from - reach && anchor < content.to + reach) {
        // Leave room, or the running clock would exit a narrow range at once.
        const double room = m_scene.codec.isTime() ? usualWidth / 8 : 0;
        content = {std::min(content.from, anchor - room), std::max(content.to, anchor + room)};
    }
    Viewport fitted;
    fitted.fit(content, usualWidth);
    return fitted.range();
}

void TimelineCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    m_scene.hasKeyboardFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    m_scene.paint(painter);
    if (std::ranges::any_of(m_scene.lanes, std::mem_fn(&Lane::isAnimating))) {
        m_frameTimer.start(static_cast<int>(fastestFrameMs));
    }
}

void TimelineCanvas::resizeEvent(QResizeEvent* /*event*/)
{
    // Only a change of width needs a new read.
    const bool isAsWide = std::exchange(m_scene.size, size()).width() == width();
    isAsWide ? advance() : moved();
}

void TimelineCanvas::advance()
{
    // Without a connection the timeline freezes, so that stale data does not look current.
    if (!m_session.client.failure()) {
        m_scene.now = valueOf(m_session.clock.now(m_scene.codec));
    }
    if (m_scene.now) {
        m_viewport.advance(*m_scene.now);
    }
    m_scene.view = m_viewport.range();
    update();
    if (isVisible() && m_scene.codec.isTime()) {
        const double msPerPixel =
            m_scene.view.width() / m_scene.codec.unitsPerSecond() * 1000 / m_scene.plot().width();
        const double step = isFollowing() ? followingStepPixels : stillStepPixels;
        const bool showsNow = m_scene.now && (m_scene.relativeAxis || m_scene.view.contains(*m_scene.now));
        const bool moves = (showsNow || isFollowing()) && !window()->isMinimized();
        m_frameTimer.start(static_cast<int>(
            moves ? std::clamp(msPerPixel * step, fastestFrameMs, slowestFrameMs) : slowestFrameMs));
    }
}

void TimelineCanvas::moved()
{
    advance();
    emit viewChanged();
}

QWidget* makeViewButtons(TimelineCanvas& canvas)
{
    QPushButton* fit = button("fit", TimelineCanvas::tr("Fit"));
    fit->setToolTip(TimelineCanvas::tr("Show the whole set (F)"));
    auto* follow = new Chip("follow");
    follow->setToolTip(TimelineCanvas::tr("Scroll the timeline with the current time (N)"));
    QObject::connect(fit, &QPushButton::clicked, &canvas, &TimelineCanvas::fitAll);
    QObject::connect(follow, &QPushButton::clicked, &canvas,
                     [&canvas] { canvas.setFollowing(!canvas.isFollowing()); });
    QObject::connect(&canvas, &TimelineCanvas::viewChanged, follow, [&canvas, follow] {
        follow->setEnabled(canvas.scene().now.has_value());
        follow->setParts(
            {{canvas.isFollowing() ? TimelineCanvas::tr("Following now") : TimelineCanvas::tr("Follow now")}},
            canvas.isFollowing() ? Colour::Good : Colour::Faint);
    });
    auto* holder = new QWidget;
    holder->setLayout(row({fit, follow}));
    return holder;
}

} // namespace scoreline::inline kit
