#include "ui/views/checklist/checklist_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/plan_store.h"
#include "models/health/report/report_file.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/checklist/concern_card.h"

#include <QScrollBar>

namespace scoreline::views {

using namespace indexes;
using namespace health;

namespace {

constexpr std::chrono::milliseconds typingPause = 400ms;

} // namespace

ChecklistView::ChecklistView(ViewContext& context)
    : KeyView(context), m_saveButtons{button("saveHtml", tr("Save as HTML…"), "primary"),
                                      button("saveMarkdown", tr("Save as Markdown…"))},
      m_status(plainLabel({}, "muted")), m_scroller(new QScrollArea),
      m_poller(
          1min, [this] { return measure(); }, [this](const Result<KeyReport>& report) { take(report); })
{
    QPushButton* again = button("measureAgain", tr("Measure again"));
    m_status->setObjectName("answerStatus");
    addItems(content(), {new FlowLayout({m_saveButtons[0], m_saveButtons[1], again, nullptr, m_status}),
                         &notice(),
                         {makeCards(), 1}});
    addPoller(m_poller);
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &ChecklistView::saveAnswers);
    connect(&context.reconciliations, &Reconciliations::changed, this, [this] { m_poller.readSoon(); });
    connect(again, &QPushButton::clicked, this, [this] { m_poller.restart(); });
    connect(m_saveButtons[0], &QPushButton::clicked, this, [this] { chooseFile("html"); });
    connect(m_saveButtons[1], &QPushButton::clicked, this, [this] { chooseFile("md"); });
}

ChecklistView::~ChecklistView()
{
    saveAnswers();
}

bool ChecklistView::isSettled() const
{
    return KeyView::isSettled() && !m_loading.isBusy();
}

QWidget* ChecklistView::makeCards()
{
    auto* page = new QWidget;
    QVBoxLayout* layout = column({}, 10, {0, 0, 4, 0});
    page->setLayout(layout);
    for (const Concern& concern : blankConcerns()) {
        auto* card = new ConcernCard(layout->count() + 1, concern, this->context().views);
        m_cards.insert(concern.id, card);
        layout->addWidget(card);
        connect(card, &ConcernCard::viewWanted, this, &KeyView::viewWanted);
        connect(card, &ConcernCard::answerEdited, this, [this, card, id = concern.id] {
            m_unsaved[m_key].insert(id, card->answer());
            m_status->setText(tr("Saving…"));
            m_pause.start(typingPause);
            describe();
        });
    }
    layout->addStretch(1);
    m_scroller->setWidgetResizable(true);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    m_scroller->setWidget(page);
    return m_scroller;
}

void ChecklistView::goToOpenQuestion()
{
    for (const Concern& concern : blankConcerns()) {
        if (ConcernCard* card = m_cards[concern.id]; card->answer().trimmed().isEmpty()) {
            card->setFocus();
            m_scroller->verticalScrollBar()->setValue(card->y());
            m_scroller->ensureWidgetVisible(card->focusProxy());
            return;
        }
    }
}

void ChecklistView::keyOpened()
{
    saveAnswers();
    m_key = facts().key;
    m_report.reset();
    m_status->clear();
    for (const Concern& concern : blankConcerns()) {
        m_cards[concern.id]->present(concern);
        m_cards[concern.id]->setAnswer(std::nullopt);
    }
    loadAnswers();
    describe();
}

void ChecklistView::factsUpdated(const KeyFacts& before)
{
    if (before.pattern != facts().pattern) {
        m_poller.readSoon();
    }
}

Task<KeyReport> ChecklistView::measure()
{
    // The Capacity view and the findings report a plan file that cannot be read.
    const Result<QList<GlobPlan>> plans = co_await attempt(PlanStore::readSaved());
    const LocalData known{&context().history.store(), plans.value_or(QList<GlobPlan>()),
                          &context().reconciliations};
    co_return co_await gatherReport(session(), facts().key, known, facts().queue);
}

void ChecklistView::take(const Result<KeyReport>& report)
{
    if (!report) {
        showReadProblem(report.error());
        return;
    }
    m_report = *report;
    for (const Concern& concern : report->concerns) {
        m_cards[concern.id]->present(concern);
    }
    describe();
}

void ChecklistView::loadAnswers()
{
    m_loading.start(context().answers.read(m_key), [this](const Result<Answers>& stored) {
        Answers known = stored.value_or(Answers());
        known.insert(m_unsaved.value(m_key));
        for (auto card = m_cards.cbegin(); card != m_cards.cend(); ++card) {
            card.value()->setAnswer(known.value(card.key()));
        }
        if (!stored) {
            notice().showMessage(Tone::Warning, tr("Your earlier answers cannot be read."),
                                 stored.error().message());
        }
        describe();
    });
}

void ChecklistView::saveAnswers()
{
    m_pause.stop();
    const Answers typed = m_unsaved.value(m_key);
    if (typed.isEmpty()) {
        return;
    }
    m_answerSaves.remove_if([](const TaskSlot& slot) { return !slot.isBusy(); });
    m_answerSaves.emplace_back().start(
        context().answers.write(m_key, typed), [this, key = m_key, typed](const Result<Done>& kept) {
            if (!kept) {
                m_status->setText(tr("Not saved"));
                notice().showMessage(Tone::Warning,
                                     tr("Your answers for %1 were not saved, and last only until you quit.")
                                         .arg(previewText(key, 60)),
                                     kept.error().message());
            } else if (m_unsaved.value(key) == typed) {
                m_unsaved.remove(key);
                m_status->setText(context().source.isTemporary ? tr("Kept until you leave this connection")
                                                               : tr("Answers saved"));
            }
        });
}

Answers ChecklistView::answers() const
{
    Answers all;
    for (auto card = m_cards.begin(); card != m_cards.end(); ++card) {
        all.insert(card.key(), card.value()->answer());
    }
    return all;
}

void ChecklistView::describe()
{
    for (QPushButton* save : std::as_const(m_saveButtons)) {
        save->setEnabled(m_report && !m_loading.isBusy());
    }
    Details details(tr("Before production"));
    if (m_report) {
        const Answers given = answers();
        const std::optional<Severity> worst = m_report->worst();
        banner().showMessage(worst ? toneOf(*worst) : Tone::Neutral, m_report->headline(),
                             m_report->progressText(given));
        for (const Concern& concern : std::as_const(m_report->concerns)) {
            const QString state = given.value(concern.id).trimmed().isEmpty() ? tr("open") : tr("answered");
            QStringList titles;
            Severity highest = Severity::Note;
            for (const Finding& finding : concern.findings) {
                titles.append(findingTitle(finding.id));
                highest = std::max(highest, finding.severity);
            }
            details.fact(concern.title, titles.isEmpty() ? state : state + " · " + titles.join(", "),
                         toneOf(highest));
        }
        if (std::ranges::any_of(given, [](const QString& answer) { return answer.trimmed().isEmpty(); })) {
            details.link("nextQuestion", {tr("First open question"), [this] { goToOpenQuestion(); }});
        }
        details.heading(tr("Evidence"))
            .paragraph(tr("Measured at %1. Nothing was written to Redis.")
                           .arg(zonedTimeText(m_report->evidence.key.runningTime)));
    }
    details.heading(tr("The saved file"))
        .paragraph(tr("It contains the evidence and your answers, plus charts in the HTML version. A finding "
                      "may quote a member. The connection's password is never included."));
    inspector().present(details);
}

void ChecklistView::chooseFile(const QString& ending)
{
    chooseFileToSave(
        this,
        {tr("Save the checklist"), ending == "md" ? tr("Markdown (*.md)") : tr("Web page (*.html)"),
         fileNameFor("checklist", m_key, ending)},
        [this, report = *m_report, given = answers()](const QString& path) {
            m_saving.start(saveReport(report, given, path), [this, path](const Result<Done>& saved) {
                saved ? notice().showMessage(Tone::Good, tr("The checklist was saved."),
                                             displayText(path.toUtf8()))
                      : notice().showMessage(saved.error());
            });
        });
}

} // namespace scoreline::views
