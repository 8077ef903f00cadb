#include "ui/timeline/timeline_canvas.h"

#include "models/timeline/axis.h"
#include "ui/widgets/chip.h"
#include "ui/widgets/controls.h"

#include <QMouseEvent>

#include <cmath>

namespace scoreline {
namespace {

constexpr double leastColumnPixels = 3.4;
constexpr double readMargin = 0.04;
constexpr double keyZoom = 1.5;
constexpr double keyPan = 0.15;
constexpr double wheelZoomPerNotch = 1.3;
constexpr double wheelNotch = 120;
constexpr double markerGrip = 22;
constexpr double dragThreshold = 4;
constexpr double fastestFrameMs = 33;
constexpr double slowestFrameMs = 1000;
constexpr int focusTravelMs = 450;

} // namespace

TimelineCanvas::TimelineCanvas(Session& session, const QList<Lane*>& lanes) : m_session(session)
{
    setObjectName("canvas");
    setAccessibleName(tr("Timeline"));
    setAccessibleDescription(
        tr("W and S zoom, A and D pan, F fits all, N follows now, Escape clears the selection."));
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setLanes(lanes);
    m_scene.view = m_viewport.range();
    m_frameTimer.setSingleShot(true);
    m_frameTimer.callOnTimeout(this, &TimelineCanvas::advance);
    connect(&session.clock, &Clock::changed, this, [this] {
        // A now that is set by hand moves over the picture, not with it.
        if (m_session.clock.source() == Clock::Source::Hand) {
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
    const bool isLive = m_session.clock.source() != Clock::Source::Hand;
    setFollowing(isLive && m_scene.now && m_viewport.range().contains(*m_scene.now));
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

void TimelineCanvas::setFocusMark(const std::optional<FocusMark>& mark)
{
    if (m_drag == Drag::Grip || m_drag == Drag::Mark) {
        return;
    }
    const std::optional<FocusMark> before = std::exchange(m_scene.focus, mark);
    if (before && mark && before != mark && before->member.name == mark->member.name) {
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
    const int columns = static_cast<int>(m_scene.plot().width() * (1 + 2 * readMargin) / leastColumnPixels);
    return {key,     m_scene.codec,          {view.from - margin, view.to + margin},
            columns, DensityLane::mostMarks, lane.density()};
}

DensityRequest TimelineCanvas::overviewRequestFor(const QByteArray& key) const
{
    const int columns = static_cast<int>(m_scene.plot().width() / leastColumnPixels);
    return {key, m_scene.codec, fittedRange(), columns, 0, m_scene.overview.value_or(Density())};
}

ScoreRange TimelineCanvas::fittedRange() const
{
    const double usualWidth = m_scene.codec.isTime() ? 120 * m_scene.codec.unitsPerSecond() : 100;
    const double anchor = m_scene.now.value_or(0);
    ScoreRange content = m_extent.value_or(ScoreRange{anchor, anchor});
    // Now joins the picture when it is near enough not to squeeze the members into a corner.
    const double reach = std::max(2 * content.width(), usualWidth);
    if (m_scene.now && anchor > content.from - reach && anchor < content.to + reach) {
        // A running now would leave a narrow picture at once.
        const double room = m_scene.codec.isTime() ? usualWidth / 8 : 0;
        content = {std::min(content.from, anchor - room), std::max(content.to, anchor + room)};
    }
    Viewport fitted;
    fitted.fit(content, usualWidth);
    return fitted.range();
}

bool TimelineCanvas::event(QEvent* event)
{
    if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
        gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
        zoom(gesture->position().x(), std::exp(-gesture->value()));
        return true;
    }
    if (event->type() == QEvent::Leave) {
        m_scene.pointer.reset();
        update();
    } else if (event->type() == QEvent::Show) {
        advance();
    }
    return QWidget::event(event);
}

void TimelineCanvas::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    m_scene.hasKeyboardFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    m_scene.paint(painter);
    if (std::any_of(m_scene.lanes.begin(), m_scene.lanes.end(), std::mem_fn(&Lane::isAnimating))) {
        m_frameTimer.start(static_cast<int>(fastestFrameMs));
    }
}

void TimelineCanvas::resizeEvent(QResizeEvent* /*event*/)
{
    m_scene.size = size();
    moved();
}

void TimelineCanvas::wheelEvent(QWheelEvent* event)
{
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        m_viewport.pan(-turn.x() / wheelNotch * keyPan);
        moved();
    } else {
        zoom(event->position().x(), std::pow(wheelZoomPerNotch, -turn.y() / wheelNotch));
    }
}

void TimelineCanvas::mousePressEvent(QMouseEvent* event)
{
    m_pressPoint = m_lastPoint = event->position();
    m_pressScore = m_scene.scale().scoreAt(m_pressPoint.x());
    if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ControlModifier)) {
        m_drag = Drag::Pan;
    } else if (event->button() == Qt::LeftButton) {
        m_drag = dragAt(m_pressPoint);
    }
    if (m_drag == Drag::Minimap) {
        dragTo(m_pressPoint);
    }
}

void TimelineCanvas::mouseMoveEvent(QMouseEvent* event)
{
    m_scene.pointer = event->position();
    const bool hasLeftThePress = std::abs(event->position().x() - m_pressPoint.x()) > dragThreshold;
    if (m_drag == Drag::Click && hasLeftThePress) {
        m_drag = Drag::Select;
    } else if (m_drag == Drag::Grip && hasLeftThePress && m_scene.focus) {
        m_drag = Drag::Mark;
        m_dragged = m_scene.focus->member;
    }
    dragTo(event->position());
    const Drag meaning = m_drag == Drag::None ? dragAt(event->position()) : m_drag;
    const bool slides = meaning != Drag::None && meaning != Drag::Click && meaning != Drag::Select;
    setCursor(slides ? Qt::SizeHorCursor : Qt::ArrowCursor);
    update();
}

void TimelineCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    const Drag finished = std::exchange(m_drag, Drag::None);
    if (finished == Drag::Click) {
        click(event->position());
    } else if (finished == Drag::Select) {
        emit rangeSelected(m_scene.laneAt(m_pressPoint).value_or(0), m_scene.selection);
    } else if (finished == Drag::Mark && m_scene.focus) {
        emit focusMarkDragged(m_dragged, m_scene.focus->member.score);
    } else if (finished == Drag::Cutoff && m_scene.cutoff) {
        emit cutoffDragged(*m_scene.cutoff);
    }
}

void TimelineCanvas::keyPressEvent(QKeyEvent* event)
{
    const auto isAnyOf = [&](std::initializer_list<Qt::Key> keys) {
        return std::find(keys.begin(), keys.end(), event->key()) != keys.end();
    };
    const double middle =
        isFollowing() && m_scene.now ? m_scene.scale().xOf(*m_scene.now) : m_scene.plot().center().x();
    const double about = m_scene.pointer ? m_scene.pointer->x() : middle;
    if (isAnyOf({Qt::Key_W, Qt::Key_Up, Qt::Key_Plus})) {
        zoom(about, 1 / keyZoom);
    } else if (isAnyOf({Qt::Key_S, Qt::Key_Down, Qt::Key_Minus})) {
        zoom(about, keyZoom);
    } else if (isAnyOf({Qt::Key_A, Qt::Key_Left, Qt::Key_D, Qt::Key_Right})) {
        m_viewport.pan(isAnyOf({Qt::Key_A, Qt::Key_Left}) ? -keyPan : keyPan);
        moved();
    } else if (event->key() == Qt::Key_F) {
        fitAll();
    } else if (event->key() == Qt::Key_N) {
        setFollowing(true);
    } else if (event->key() == Qt::Key_Escape) {
        clearSelection();
    } else {
        QWidget::keyPressEvent(event);
    }
}

TimelineCanvas::Drag TimelineCanvas::dragAt(QPointF point) const
{
    if (m_scene.minimapArea().contains(point)) {
        return Drag::Minimap;
    }
    const bool hasGrip =
        m_focusMarkMoves && m_scene.focus && m_scene.view.contains(m_scene.focus->member.score);
    if (hasGrip && QLineF(point, m_scene.placeOf(*m_scene.focus)).length() < markerGrip / 2) {
        return Drag::Grip;
    }
    if (point.y() >= m_scene.plot().top()) {
        return m_scene.plot().contains(point) ? Drag::Click : Drag::None;
    }
    const auto grips = [&](std::optional<double> marker) {
        return marker && std::abs(m_scene.scale().xOf(*marker) - point.x()) < markerGrip;
    };
    if (grips(m_scene.cutoff)) {
        return Drag::Cutoff;
    }
    return !m_scene.codec.isTime() && grips(m_scene.now) ? Drag::Now : Drag::Pan;
}

double TimelineCanvas::roundScoreAt(double x) const
{
    const double step = roundStep(m_scene.view.width() / m_scene.plot().width(), m_scene.codec);
    const double steps = std::round(m_scene.scale().scoreAt(x) / step);
    return step < 1 ? steps / std::round(1 / step) : steps * step;
}

void TimelineCanvas::dragTo(QPointF point)
{
    const ScoreRange view = m_viewport.range();
    const double score = m_scene.scale().scoreAt(point.x());
    if (m_drag == Drag::Select) {
        m_scene.selection = ScoreRange{std::min(m_pressScore, score), std::max(m_pressScore, score)};
    } else if (m_drag == Drag::Pan) {
        m_viewport.pan((m_lastPoint.x() - point.x()) / m_scene.plot().width());
        moved();
    } else if (m_drag == Drag::Minimap) {
        const double centre = m_scene.minimapScale().scoreAt(point.x());
        showRange({centre - view.width() / 2, centre + view.width() / 2});
    } else if (m_drag == Drag::Mark && m_scene.focus) {
        m_scene.focus->member.score = roundScoreAt(point.x());
    } else if (m_drag == Drag::Cutoff) {
        m_scene.cutoff = roundScoreAt(point.x());
    } else if (m_drag == Drag::Now) {
        static_cast<void>(m_session.clock.setByHand(RawScore{roundScoreAt(point.x())}));
    }
    m_lastPoint = point;
}

void TimelineCanvas::click(QPointF point)
{
    const std::optional<qsizetype> lane = m_scene.laneAt(point);
    const std::optional<Pick> pick =
        lane ? m_scene.lanes[*lane]->pickAt(point, m_scene.frameOf(*lane)) : std::nullopt;
    if (!pick) {
        clearSelection();
    } else if (pick->member) {
        emit memberPicked(*lane, *pick->member);
    } else {
        m_scene.selection = pick->range;
        emit rangeSelected(*lane, pick->range);
    }
    update();
}

void TimelineCanvas::zoom(double x, double factor)
{
    m_viewport.zoom(m_scene.scale().scoreAt(std::max(x, m_scene.plot().left())), factor, m_scene.now);
    moved();
}

void TimelineCanvas::advance()
{
    // Without a connection the picture stands still, so that old data does not pass for new.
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
        m_frameTimer.start(static_cast<int>(std::clamp(msPerPixel / 3, fastestFrameMs, slowestFrameMs)));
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
    follow->setToolTip(TimelineCanvas::tr("Move the picture along with now (N)"));
    QObject::connect(fit, &QPushButton::clicked, &canvas, &TimelineCanvas::fitAll);
    QObject::connect(follow, &QPushButton::clicked, &canvas,
                     [&canvas] { canvas.setFollowing(!canvas.isFollowing()); });
    QObject::connect(&canvas, &TimelineCanvas::viewChanged, follow, [&canvas, follow] {
        const bool hasNow = canvas.scene().now.has_value();
        follow->setEnabled(hasNow);
        follow->setParts(
            {{canvas.isFollowing() ? TimelineCanvas::tr("Following now") : TimelineCanvas::tr("Follow now"),
              hasNow ? Ink::Text : Ink::Faint}},
            canvas.isFollowing() ? Ink::Good : Ink::Faint);
    });
    auto* holder = new QWidget;
    holder->setLayout(row({fit, follow}));
    return holder;
}

} // namespace scoreline
