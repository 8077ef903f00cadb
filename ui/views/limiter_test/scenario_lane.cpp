#include "ui/views/limiter_test/scenario_lane.h"

#include "models/base/values/number_text.h"
#include "ui/views/limiter/limiter_marks.h"

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr qsizetype maxRoundsDrawn = 3;
constexpr double answerHeight = 17;
constexpr double answerGap = 3;

bool isWrongAnswer(const TestRequest& request)
{
    return request.isWronglyAllowed() || request.isWronglyDenied();
}

bool hasWrongAnswer(const ScenarioRun& run)
{
    return std::ranges::any_of(run.requests, isWrongAnswer);
}

QString countSuffix(qint64 count)
{
    return count > 1 ? u' ' + compactCountText(count) : QString();
}

/// Drawn, because the glyphs for a tick and a cross differ too much between fonts.
void paintAnswer(QPainter& painter, const QRectF& box, Expected answer, qint64 count, Colour ink)
{
    const QPointF centre(count > 1 ? box.left() + 9 : box.center().x(), box.center().y());
    if (answer == Expected::Denied) {
        drawCross(painter, centre, ink);
    } else if (answer == Expected::Allowed) {
        painter.setPen(QPen(themeColour(ink), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(
            QPolygonF{centre + QPointF(-3.5, 0), centre + QPointF(-1, 3), centre + QPointF(3.5, -3)});
    } else {
        drawLabel(painter, centre, Qt::AlignHCenter, "?", ink, Font::SmallStrong);
    }
    drawLabel(painter, centre + QPointF(4, 0), Qt::AlignLeft, countSuffix(count), ink, Font::SmallStrong);
}

} // namespace

ScenarioLane::ScenarioLane(Scenario scenario) : Lane(scenarioTitle(scenario), 1), m_scenario(scenario) {}

void ScenarioLane::present(const TestReport& report)
{
    m_runs = report.record.runs;
    m_runs.removeIf(
        [this](const ScenarioRun& run) { return run.scenario != m_scenario || run.requests.isEmpty(); });
    m_startedAt = report.record.startedAt;
    m_width = report.record.rule.width();
    const bool isFaulty = std::ranges::any_of(report.checks, [this](const TestCheck& check) {
        return check.outcome == TestCheck::Outcome::Failed && check.scenario == m_scenario;
    });
    setSubtitle(isFaulty            ? tr("▲ fault")
                : m_runs.size() > 1 ? tr("%1 rounds").arg(m_runs.size())
                                    : QString());
    if (m_scenario != Scenario::Race) {
        return;
    }
    for (qsizetype index = m_runs.size() - 1; index >= 0 && m_runs.size() > maxRoundsDrawn; --index) {
        if (!hasWrongAnswer(m_runs[index])) {
            m_runs.removeAt(index);
        }
    }
    m_runs = m_runs.mid(0, maxRoundsDrawn);
    // The requests of a race have no order, so equal answers are drawn together.
    for (ScenarioRun& run : m_runs) {
        const double start = std::ranges::min(run.requests, {}, &TestRequest::start).start;
        std::ranges::sort(run.requests, {}, [](const TestRequest& request) {
            return std::tuple(!request.allowed, request.expected != Expected::Allowed, request.expected);
        });
        for (TestRequest& request : run.requests) {
            request.start = request.end = start;
        }
    }
}

QList<ScenarioLane::Mark> ScenarioLane::placeMarks(const LaneFrame& frame) const
{
    QList<Mark> marks;
    double freeFrom = -infiniteScore;
    for (const ScenarioRun& run : m_runs) {
        const qsizetype firstOfRun = marks.size();
        for (const TestRequest& request : run.requests) {
            const double left =
                frame.scale.xOf(m_startedAt + std::midpoint(request.start, request.end)) - answerHeight / 2;
            const bool joins = marks.size() > firstOfRun && left < freeFrom &&
                               marks.last().first.allowed == request.allowed &&
                               marks.last().first.expected == request.expected;
            if (!joins) {
                marks.append(
                    {request, 0, {std::max(left, freeFrom), frame.area.center().y() + 1, 0, answerHeight}});
            }
            Mark& mark = marks.last();
            ++mark.count;
            mark.box.setWidth(answerHeight + (mark.count > 1
                                                  ? labelWidth(countSuffix(mark.count), Font::SmallStrong) + 1
                                                  : 0));
            freeFrom = mark.box.right() + answerGap;
        }
        freeFrom += 3 * answerGap;
    }
    return marks;
}

void ScenarioLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    if (m_width > 0) {
        paintResets(painter, frame, m_width);
    }
    const QList<Mark> marks = placeMarks(frame);
    for (const Mark& mark : marks) {
        const bool isWrong = isWrongAnswer(mark.first);
        const QRectF expected = mark.box.translated(0, -answerHeight - 2);
        painter.setPen(QPen(themeColour(isWrong ? Colour::Danger : Colour::Border), 1));
        painter.setBrush(themeColour(Colour::Panel));
        painter.drawRoundedRect(expected.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
        paintAnswer(painter, expected, mark.first.expected, mark.count, Colour::Muted);
        painter.setPen(Qt::NoPen);
        painter.setBrush(themeColour(isWrong              ? Colour::Danger
                                     : mark.first.allowed ? Colour::Accent
                                                          : Colour::Muted));
        painter.drawRoundedRect(mark.box, 5, 5);
        paintAnswer(painter, mark.box, mark.first.allowed ? Expected::Allowed : Expected::Denied, mark.count,
                    Colour::Panel);
    }
    if (!marks.isEmpty() && marks.first().box.left() - 8 - labelWidth(tr("happened")) > frame.area.left()) {
        const QPointF place(marks.first().box.left() - 8, marks.first().box.center().y());
        drawLabel(painter, place - QPointF(0, answerHeight + 2), Qt::AlignRight, tr("expected"),
                  Colour::Muted);
        drawLabel(painter, place, Qt::AlignRight, tr("happened"), Colour::Muted);
    }
}

std::optional<Pick> ScenarioLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (const Mark& mark : placeMarks(frame)) {
        if (mark.box.adjusted(0, -answerHeight - 2, 0, 0).contains(point)) {
            const QStringList expected{tr("either answer is right"), tr("expected: allowed"),
                                       tr("expected: denied")};
            return Pick{.description = (mark.first.allowed ? tr("%1 allowed · %2") : tr("%1 denied · %2"))
                                           .arg(countText(mark.count),
                                                expected.at(static_cast<qsizetype>(mark.first.expected)))};
        }
    }
    return std::nullopt;
}

} // namespace scoreline::views
