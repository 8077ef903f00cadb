#include "ui/views/jobs/practice_worker_controls.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/jobs/jobs_view_base.h"

#include <QMenu>

namespace scoreline::views {

using namespace queues;

namespace {

QString workersText(qsizetype count)
{
    return countText(count, tr("%1 practice worker"), tr("%1 practice workers"));
}

Result<PracticeWorkerOptions> optionsFrom(const QString& jobTime, const QString& failures,
                                          const QString& lease, ScoreCodec codec)
{
    const std::optional<double> percent = parseScore(QString(failures).remove(u'%').trimmed().toUtf8());
    return parseDuration(jobTime).and_then([&](Duration time) {
        return parseSpan(lease).and_then([&](const Span& length) {
            const PracticeWorkerOptions options{time, percent.value_or(-1) / 100, length};
            return leaseLength(length, codec)
                .and_then([&](double) { return options.validate(); })
                .map([&](Done) { return options; });
        });
    });
}

} // namespace

PracticeWorkerControls::PracticeWorkerControls(JobsViewBase& view)
    : m_view(view), m_practiceWorkers(view.session()), m_chip(new Chip("workers")),
      m_crash(button("crash", tr("Crash one")))
{
    if (view.context().source.isGuided) {
        // A lab's text says what will happen.
        PracticeWorkerOptions reliable;
        reliable.failureShare = 0;
        m_practiceWorkers.setOptions(reliable);
    }
    m_chip->setToolTip(tr("Practice workers really claim the jobs, but only simulate the work"));
    view.guard().protect({m_chip}, {AclAction::ChangeJobs});
    m_chip->setMenuBuilder([this](QMenu& menu) { fillMenu(menu); });
    m_crash->setToolTip(
        tr("Crash a worker in the middle of a job, then watch its lease expire and the job return"));
    connect(m_crash, &QPushButton::clicked, this, [this] {
        m_view.notice().showMessage(Tone::Neutral, tr("No worker is running a job."),
                                    tr("The next worker to claim one will crash."));
        m_practiceWorkers.crashOne();
    });
    connect(&m_practiceWorkers, &PracticeWorkers::sizeChanged, this, &PracticeWorkerControls::showState);
    connect(&m_practiceWorkers, &PracticeWorkers::failed, this, [this](const Error& error) {
        m_view.notice().showMessage(Tone::Warning, tr("The practice workers have stopped."),
                                    error.cause + u' ' +
                                        tr("Their jobs can be recovered after the leases expire."));
    });
    connect(&m_practiceWorkers, &PracticeWorkers::crashed, this,
            [this](const QString& worker, const QByteArray& job) {
                m_view.notice().showMessage(
                    Tone::Warning, tr("%1 crashed while running %2.").arg(worker, previewText(job, 60)),
                    tr("Its lease is no longer renewed. After it expires, another worker recovers the job."));
                m_view.choose(m_practiceWorkers.queue().key, job);
            });
}

void PracticeWorkerControls::showState()
{
    const bool isElsewhere = m_practiceWorkers.size() > sizeHere();
    m_chip->setParts({{tr("Workers"), Colour::Muted},
                      {isElsewhere ? tr("%1 elsewhere").arg(m_practiceWorkers.size())
                                   : countText(m_practiceWorkers.size()),
                       isElsewhere ? Colour::Warning : Colour::Text}},
                     m_practiceWorkers.size() > 0 ? std::optional(Colour::Good) : std::nullopt);
    m_crash->setEnabled(sizeHere() > 0);
}

void PracticeWorkerControls::fillMenu(QMenu& menu)
{
    const QString stop = m_practiceWorkers.size() > sizeHere()
                             ? tr("Stop the workers on %1")
                                   .arg(withoutMnemonic(previewText(m_practiceWorkers.queue().key, 60)))
                             : tr("None");
    addChoiceAction(menu, stop, m_practiceWorkers.size() == 0, [this] { m_practiceWorkers.resize(0); });
    for (qsizetype size = 1; size <= PracticeWorkers::maxWorkers; size += size < 4 ? 1 : size) {
        addChoiceAction(menu, workersText(size), size == sizeHere(), [this, size] { askFor(size); });
    }
    menu.addSeparator();
    menu.addAction(tr("Speed and failures…"), this, &PracticeWorkerControls::editOptions);
}

void PracticeWorkerControls::askFor(qsizetype size)
{
    if (m_view.context().source.isSandbox || sizeHere() > 0) {
        start(size);
        return;
    }
    auto* dialog = new FormDialog(&m_view, tr("Start %1 on a real server?").arg(workersText(size)),
                                  button("startWorkers", tr("Start workers"), "danger"));
    dialog->addWidget(paragraphLabel(
        tr("They claim the due jobs of %1 on %2, and mark them done or failed without doing any work. Your "
           "own "
           "workers will never see a job that they complete.")
            .arg(previewText(m_view.facts().key, 60), m_view.session().client.endpoint().address())));
    connect(dialog, &FormDialog::submitted, this, [this, dialog, size] {
        dialog->accept();
        start(size);
    });
    dialog->open();
}

void PracticeWorkerControls::start(qsizetype size)
{
    PracticeWorkerOptions options = m_practiceWorkers.options();
    if (!m_view.facts().codec.lengthOf(options.lease)) {
        options.lease = m_view.facts().codec.isTime() ? PracticeWorkerOptions().lease : RawScore{10};
        m_practiceWorkers.setOptions(options);
    }
    m_view.write(
        Role::Queue, m_view.notice(),
        [this, size](const KeyFacts& queue, Force force) {
            return m_practiceWorkers.start(queue, size, force);
        },
        [this, size, options](Done) {
            m_view.notice().showMessage(
                Tone::Good, tr("%1 running.").arg(workersText(size)),
                tr("Each job takes about %1, and %2% of attempts fail.")
                    .arg(durationText(options.jobTime), QString::number(options.failureShare * 100)),
                {tr("Change…"), [this] { editOptions(); }});
        });
}

void PracticeWorkerControls::editOptions()
{
    auto* dialog =
        new FormDialog(&m_view, tr("Practice workers"), button("saveHabits", tr("Apply"), "primary"));
    const auto addField = [dialog](const char* name, const QString& label, const QString& value) {
        QLineEdit* field = lineEdit(name, label);
        field->setText(value);
        dialog->addField(label, field);
        return field;
    };
    const PracticeWorkerOptions& options = m_practiceWorkers.options();
    QLineEdit* jobTime = addField("jobTime", tr("Average job time"), spanText(options.jobTime));
    QLineEdit* failures =
        addField("failures", tr("Failure rate"), QString::number(options.failureShare * 100) + u'%');
    QLineEdit* lease = addField("workerLease", tr("Lease"), spanText(options.lease));
    connect(dialog, &FormDialog::submitted, this, [=, this] {
        const Result<PracticeWorkerOptions> typed =
            optionsFrom(jobTime->text(), failures->text(), lease->text(), m_view.facts().codec);
        if (!typed) {
            dialog->notice().showMessage(typed.error());
            return;
        }
        m_practiceWorkers.setOptions(*typed);
        m_view.notice().hide();
        dialog->accept();
    });
    dialog->open();
}

qsizetype PracticeWorkerControls::sizeHere() const
{
    return m_practiceWorkers.queue().key == m_view.facts().key ? m_practiceWorkers.size() : 0;
}

} // namespace scoreline::views
