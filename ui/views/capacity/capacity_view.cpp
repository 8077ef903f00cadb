#include "ui/views/capacity/capacity_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/simulation_note.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/views/capacity/forecast_chart.h"
#include "ui/views/capacity/plan_card.h"

#include <cmath>

namespace scoreline::views {

using namespace history;
using namespace health;

namespace {

QByteArray globOfPlan(const QByteArray& key, const QList<GlobPlan>& plans, const PatternStore& patterns)
{
    const auto found =
        std::ranges::find_if(plans, [&](const GlobPlan& entry) { return globMatches(entry.glob, key); });
    return found != plans.end() ? found->glob : patterns.latestChoiceFor(key).key;
}

Tone toneOf(const Forecast& forecast, const std::optional<ServerMemory>& memory)
{
    if (forecast.verdict == Forecast::Verdict::OverPlan || (memory && memory->isFull())) {
        return Tone::Danger;
    }
    return forecast.untilPlan || forecast.untilMaxmemory ? Tone::Warning : Tone::Neutral;
}

void describeTrend(Details& details, const std::optional<Growth>& growth)
{
    details.heading(tr("Trend")).fact(tr("Members"), growth ? trendText(*growth) : tr("not known yet"));
    details.paragraph(tr("Counts show only net growth: a key that gains and loses a million looks idle."));
}

void describeServer(Details& details, const CapacityReading& reading)
{
    details.heading(tr("Server memory"));
    if (!reading.memory) {
        details.fact(tr("maxmemory"), reading.isInfoDenied ? tr("unknown: needs +info") : tr("unknown"));
        return;
    }
    const ServerMemory& memory = *reading.memory;
    details.fact(tr("Used"), byteSizeText(memory.used))
        .fact(tr("maxmemory"), memory.maximum > 0 ? byteSizeText(memory.maximum) : tr("no limit"));
    if (memory.maximum > 0) {
        details.fact(tr("When full"), memory.policy);
    }
}

} // namespace

CapacityView::CapacityView(ViewContext& context)
    : KeyView(context), m_planStore(PlanStore::defaultPath()), m_chart(new ForecastChart),
      m_card(new PlanCard),
      m_outageLength(lineEdit("outage", tr("How long cleanup stops"), spanText(Duration(defaultOutage)))),
      m_outageAnswer(statusLabel("outageAnswer")), m_poller(
                                                       5s, [this] { return read(); },
                                                       [this](const Result<CapacityReading>& reading) {
                                                           if (!reading) {
                                                               showReadProblem(reading.error());
                                                               return;
                                                           }
                                                           m_reading = *reading;
                                                           m_isInfoDenied = reading->isInfoDenied;
                                                           describe();
                                                       })
{
    addPoller(m_poller);
    m_outageLength->setText(m_outageLength->placeholderText());
    m_outageLength->setFixedWidth(72);
    QFrame* outage = surface("card");
    QLabel* question = plainLabel(tr("If cleanup stops for"));
    question->setFont(themeFont(Font::Strong));
    outage->setLayout(column({row({question, m_outageLength, nullptr}), m_outageAnswer}, 4, {12, 8, 12, 10}));

    auto* page = new QWidget;
    page->setLayout(column({{m_chart, 1}, outage, m_card}, 10));
    QScrollArea* scroller = scrollArea(page);
    scroller->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    scroller->viewport()->setAutoFillBackground(false);
    page->setAutoFillBackground(false);
    addItems(content(), {&notice(), {scroller, 1}});
    addItems(content(), simulationNote(context));

    connect(m_outageLength, &QLineEdit::textEdited, this, &CapacityView::describe);
    connect(m_card, &PlanCard::figureEdited, this, &CapacityView::editFigure);
    connect(m_card, &PlanCard::globEdited, this, &CapacityView::movePlan);
    connect(m_card, &PlanCard::loadWanted, this, [this] { chooseFile(false); });
    connect(m_card, &PlanCard::saveWanted, this, [this] { chooseFile(true); });
    connect(&context.history, &KeyHistory::changed, this, &CapacityView::describe);
    connect(&m_planStore, &PlanStore::changed, this, [this] {
        if (std::exchange(m_awaitsPlans, false)) {
            m_card->startOver(facts().key, globOfPlan(facts().key, m_planStore.plans(), session().patterns));
        }
        describe();
    });
    connect(&m_planStore, &PlanStore::fileFailed, this, [this](const QString& message) {
        m_awaitsPlans = false;
        notice().showMessage(Tone::Warning, tr("Changes to the plan last until you leave this connection."),
                             message);
    });
}

CapacityView::~CapacityView()
{
    // A field that loses focus during destruction would report an edit.
    m_card->disconnect(this);
}

bool CapacityView::isSettled() const
{
    return KeyView::isSettled() && !m_planStore.isBusy();
}

void CapacityView::keyOpened()
{
    m_reading.reset();
    m_replyBytes.reset();
    m_isInfoDenied = false;
    m_chart->clear();
    m_outageAnswer->clear();
    inspector().present(Details(tr("Capacity")));
    m_card->startOver(facts().key, globOfPlan(facts().key, m_planStore.plans(), session().patterns));
    m_awaitsPlans = true;
    m_planStore.load();
}

void CapacityView::factsUpdated(const KeyFacts& before)
{
    if (before.pattern != facts().pattern || before.role != facts().role) {
        m_poller.readSoon();
    }
}

Task<CapacityReading> CapacityView::read()
{
    // The open key's own samples have no reply size.
    const Result<QList<Sample>> watched =
        co_await attempt(context().history.store().read(facts().key, session().clock.runningTime() - 1min));
    for (const Sample& sample : watched.value_or(QList<Sample>())) {
        m_replyBytes = std::max(m_replyBytes, sample.replyBytes);
    }
    co_return co_await readCapacity(session(), facts(), !m_isInfoDenied);
}

Plan CapacityView::plan() const
{
    return planFor(facts().key, session().patterns.lookUp(facts().key), m_planStore.plans());
}

void CapacityView::store(const QByteArray& glob, Figure figure, std::optional<double> value)
{
    m_awaitsPlans = false;
    if (figure != Figure::MaxMembers) {
        m_planStore.set(glob, figure, value);
        return;
    }
    // The maximum goes into the key's pattern, where the other views' charts find it.
    if (planFor(facts().key, {}, m_planStore.plans()).contains(figure)) {
        m_planStore.set(glob, figure, std::nullopt);
    }
    const Result<Done> saved = session().patterns.choose(glob, [value](Pattern& pattern) {
        pattern.maxMembers = value ? std::optional<qint64>(std::llround(*value)) : std::nullopt;
    });
    if (!saved) {
        notice().showMessage(Tone::Warning, tr("This setting lasts until you quit."),
                             saved.error().message());
    }
}

void CapacityView::editFigure(Figure figure, std::optional<double> value)
{
    store(m_card->glob(), figure, value);
    if (plan().value(figure) != value.value_or(0)) {
        m_card->notice().showMessage(
            Tone::Warning, tr("%1 is set by another pattern that matches this key.").arg(figureTitle(figure)),
            tr("Change it there."));
    }
    describe();
}

void CapacityView::movePlan(const QByteArray& from)
{
    const Plan figures = plan();
    for (const auto [figure, value] : figures.asKeyValueRange()) {
        // Keep a broader plan for its other keys. Clear a narrower one, which would override the new one.
        if (globMatches(m_card->glob(), from)) {
            store(from, figure, std::nullopt);
        }
        store(m_card->glob(), figure, value);
    }
    describe();
}

void CapacityView::chooseFile(bool saves)
{
    const QString filter = tr("Plans (*.json);;All files (*)");
    if (saves) {
        chooseFileToSave(this, {tr("Save the plans for a team"), filter, "plans.json"},
                         [this](const QString& path) { savePlans(path); });
    } else {
        chooseFileToOpen(this, {tr("Load a team's plans"), filter},
                         [this](const QString& path) { loadPlans(path); });
    }
}

void CapacityView::loadPlans(const QString& path)
{
    m_fileWork.start(m_planStore.importFile(path), [this](const Result<qsizetype>& count) {
        if (!count) {
            notice().showMessage(count.error());
            return;
        }
        m_card->startOver(facts().key, globOfPlan(facts().key, m_planStore.plans(), session().patterns));
        notice().showMessage(Tone::Good,
                             countText(*count, tr("%1 plan was loaded."), tr("%1 plans were loaded.")));
        describe();
    });
}

void CapacityView::savePlans(const QString& path)
{
    m_fileWork.start(m_planStore.saveAs(path, session().patterns), [this, path](const Result<Done>& saved) {
        if (!saved) {
            notice().showMessage(saved.error());
            return;
        }
        notice().showMessage(Tone::Good, tr("The plans were saved to %1.").arg(displayText(path.toUtf8())),
                             tr("Pass the file to scoreline-cli capacity, doctor or report with --plans."));
    });
}

void CapacityView::describe()
{
    if (!isVisible() || context().key.name() != facts().key) {
        return;
    }
    m_card->showPlan(plan());
    if (!m_reading || !context().history.latest()) {
        return;
    }
    QList<Sample> samples = context().history.samples();
    samples.last().replyBytes = m_replyBytes;
    const Assessment assessment = assess(plan(), samples, *m_reading, context().history.marks());
    banner().showMessage(toneOf(assessment.forecast, m_reading->memory), assessment.forecast.headline,
                         assessment.forecast.detail);
    const std::optional<Mark> sweep = context().history.lastMark(Mark::sweep);
    m_chart->plot(samples, assessment, sweep ? std::optional(sweep->time) : std::nullopt);
    m_card->showMeasured(assessment.measured);
    Details details(tr("Capacity"));
    describeOutage(assessment, details);
    describeTrend(details, assessment.forecast.growth);
    describeServer(details, *m_reading);
    describeKeyIn(details);
    inspector().present(details);
}

void CapacityView::describeOutage(const Assessment& assessment, Details& details)
{
    const QString typed = m_outageLength->text().trimmed();
    const Result<Duration> length = typed.isEmpty() ? Duration(defaultOutage) : parseOutage(typed);
    const Result<Outage> outage = length.and_then([&](Duration time) { return outageOf(assessment, time); });
    if (!outage) {
        m_outageAnswer->setText(outage.error().message());
        setTone(m_outageAnswer, length ? Tone::Neutral : Tone::Danger);
        return;
    }
    m_outageAnswer->setText(outage->text);
    const bool isTrouble =
        outage->exceedsPlan || outage->exceedsMaxmemory.value_or(false) || !outage->catchUp;
    setTone(m_outageAnswer, isTrouble ? Tone::Warning : Tone::Neutral);
    details.heading(tr("Outage estimate is based on"));
    for (const OutageInput& input : outage->inputs) {
        details.fact(input.title, input.text());
    }
}

} // namespace scoreline::views
