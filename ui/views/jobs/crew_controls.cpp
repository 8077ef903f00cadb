#include "ui/views/jobs/crew_controls.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/jobs/job_desk.h"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>

namespace scoreline::views {

using namespace queues;

namespace {

QString workersText(qsizetype count)
{
    return countText(count, tr("%1 practice worker"), tr("%1 practice workers"));
}

Result<CrewHabits> habitsFrom(const QString& jobTime, const QString& failures, const QString& lease,
                              ScoreCodec codec)
{
    const std::optional<double> percent = parseScore(QString(failures).remove(u'%').trimmed().toUtf8());
    return parseDuration(jobTime).and_then([&](Duration time) {
        return parseSpan(lease).and_then([&](const Span& length) {
            const CrewHabits habits{time, percent.value_or(-1) / 100, length};
            return leaseLength(length, codec)
                .and_then([&](double) { return habits.validate(); })
                .map([&](Done) { return habits; });
        });
    });
}

} // namespace

CrewControls::CrewControls(JobDesk& desk)
    : m_desk(desk), m_crew(desk.session()), m_chip(new Chip("workers")),
      m_crash(button("crash", tr("Crash one")))
{
    m_chip->setToolTip(tr("Practice workers pretend to do the jobs, and really claim them"));
    m_chip->setMenuBuilder([this](QMenu& menu) { fillMenu(menu); });
    m_crash->setToolTip(tr("A worker vanishes with its job. Watch the lease run out and the job return"));
    connect(m_crash, &QPushButton::clicked, this, [this] {
        m_desk.notice().say(Tone::Calm, tr("No worker holds a job."),
                            tr("The next that claims one will crash."));
        m_crew.crashOne();
    });
    connect(&m_crew, &PracticeCrew::sizeChanged, this, &CrewControls::showState);
    connect(&m_crew, &PracticeCrew::refused, this, [this](const Error& error) {
        m_desk.notice().say(Tone::Warning, tr("The practice workers have stopped."),
                            error.cause + u' ' +
                                tr("Jobs that they held can be recovered when their leases have run out."));
    });
    connect(&m_crew, &PracticeCrew::crashed, this, [this](const QString& worker, const QByteArray& job) {
        m_desk.notice().say(
            Tone::Warning, tr("%1 crashed while it held %2.").arg(worker, previewText(job, 60)),
            tr("Nobody renews that lease. Once it has run out, another worker recovers the job."));
        m_desk.choose(m_crew.queue().key, job);
    });
}

void CrewControls::showState()
{
    const bool isElsewhere = m_crew.size() > sizeHere();
    m_chip->setParts({{tr("Workers"), Ink::Muted},
                      {isElsewhere ? tr("%1 elsewhere").arg(m_crew.size()) : countText(m_crew.size()),
                       isElsewhere ? Ink::Warning : Ink::Text}},
                     m_crew.size() > 0 ? std::optional(Ink::Good) : std::nullopt);
    m_crash->setEnabled(sizeHere() > 0);
}

QWidget* CrewControls::chip() const
{
    return m_chip;
}

QWidget* CrewControls::crashButton() const
{
    return m_crash;
}

void CrewControls::fillMenu(QMenu& menu)
{
    const QString stop =
        m_crew.size() > sizeHere()
            ? tr("Stop those on %1").arg(withoutMnemonic(previewText(m_crew.queue().key, 60)))
            : tr("None");
    addChoiceAction(menu, stop, m_crew.size() == 0, [this] { m_crew.resize(0); });
    for (qsizetype size = 1; size <= PracticeCrew::mostWorkers; size *= 2) {
        addChoiceAction(menu, workersText(size), size == sizeHere(), [this, size] { askFor(size); });
    }
    menu.addSeparator();
    menu.addAction(tr("Speed and failures…"), this, &CrewControls::editHabits);
}

void CrewControls::askFor(qsizetype size)
{
    if (m_desk.context().connections.isPractice() || sizeHere() > 0) {
        start(size);
        return;
    }
    auto* dialog = new FormDialog(&m_desk, tr("Start %1 on a real server?").arg(workersText(size)),
                                  button("startWorkers", tr("Start them"), "danger"));
    dialog->addWidget(paragraphLabel(
        tr("They claim the due jobs of %1 on %2, and mark them done or failed without doing any work. Your "
           "own "
           "workers will never see a job that they complete.")
            .arg(previewText(m_desk.facts().key, 60), m_desk.session().client.endpoint().address())));
    connect(dialog, &FormDialog::submitted, this, [this, dialog, size] {
        dialog->accept();
        start(size);
    });
    dialog->open();
}

void CrewControls::start(qsizetype size)
{
    CrewHabits habits = m_crew.habits();
    if (!m_desk.facts().codec.lengthOf(habits.lease)) {
        habits.lease = m_desk.facts().codec.isTime() ? CrewHabits().lease : RawScore{10};
        m_crew.setHabits(habits);
    }
    m_desk.write(
        Role::Queue, m_desk.notice(),
        [this, size](const KeyFacts& queue, Force force) { return m_crew.start(queue, size, force); },
        [this, size, habits](Done) {
            m_desk.notice().say(
                Tone::Good, tr("%1 at work.").arg(workersText(size)),
                tr("A job takes about %1, and %2% of them fail.")
                    .arg(durationText(habits.jobTime), QString::number(habits.failureShare * 100)),
                {tr("Change…"), [this] { editHabits(); }});
        });
}

void CrewControls::editHabits()
{
    auto* dialog =
        new FormDialog(&m_desk, tr("Practice workers"), button("saveHabits", tr("Apply"), "primary"));
    const auto addField = [dialog](const char* name, const QString& label, const QString& value) {
        QLineEdit* field = lineEdit(name, label);
        field->setText(value);
        dialog->addField(label, field);
        return field;
    };
    const CrewHabits& habits = m_crew.habits();
    QLineEdit* jobTime = addField("jobTime", tr("A job takes about"), spanText(habits.jobTime));
    QLineEdit* failures =
        addField("failures", tr("Attempts that fail"), QString::number(habits.failureShare * 100) + u'%');
    QLineEdit* lease = addField("workerLease", tr("Lease"), spanText(habits.lease));
    connect(dialog, &FormDialog::submitted, this, [=, this] {
        const Result<CrewHabits> typed =
            habitsFrom(jobTime->text(), failures->text(), lease->text(), m_desk.facts().codec);
        if (!typed) {
            dialog->notice().say(typed.error());
            return;
        }
        m_crew.setHabits(*typed);
        m_desk.notice().hide();
        dialog->accept();
    });
    dialog->open();
}

qsizetype CrewControls::sizeHere() const
{
    return m_crew.queue().key == m_desk.facts().key ? m_crew.size() : 0;
}

} // namespace scoreline::views
