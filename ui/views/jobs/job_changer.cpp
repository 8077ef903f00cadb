#include "ui/views/jobs/job_changer.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/jobs/jobs_view_base.h"

namespace scoreline::views {

using namespace queues;

namespace {

using Kind = JobChange::Kind;

constexpr qsizetype namedIds = 5;
constexpr std::array kinds{Kind::Promote, Kind::Uncancel, Kind::Retry, Kind::Reschedule, Kind::Cancel};

QString buttonName(Kind kind)
{
    return QStringList{"promote", "reschedule", "cancelJob", "retry", "uncancel"}.at(static_cast<int>(kind));
}

/// A duration counts from now. Anything else is parsed as a time or a raw score.
Result<DueTime> parseDueTime(const QString& text)
{
    if (const Result<Duration> delay = parseDuration(text);
        delay || delay.error().detail == ErrorDetail::AmbiguousInput) {
        return delay.map([](Duration length) { return DueTime(Span(length)); });
    }
    return parseMoment(text).map([](const Moment& moment) { return DueTime(moment); });
}

QString listText(const QList<QByteArray>& ids)
{
    const QStringList names =
        mapped(ids.mid(0, namedIds), [](const QByteArray& id) { return previewText(id, 40); });
    const qsizetype more = ids.size() - names.size();
    return more > 0 ? tr("%1 and %2 more").arg(names.join(", "), countText(more)) : names.join(", ");
}

} // namespace

JobChanger::JobChanger(JobsViewBase& view) : m_view(view)
{
    for (const Kind kind : kinds) {
        view.guard().protectInInspector({buttonName(kind)}, AclAction::ChangeJobs);
    }
}

void JobChanger::addActionsTo(Details& details, const Job& job, std::optional<double> now)
{
    const bool isPast = now && job.time <= now;
    for (const Kind kind : kinds) {
        const JobChange change{kind};
        const bool isPointless = (kind == Kind::Promote && isPast) ||
                                 (kind == Kind::Reschedule && job.state == JobState::Claimed && !isPast);
        // Undo reverses a cancellation, but cannot restore a worker's claim.
        const bool asks = kind == Kind::Reschedule || job.state == JobState::Claimed;
        if (change.appliesTo(job.state) && !isPointless) {
            details.button(buttonName(kind),
                           {change.title() + (asks ? "…" : ""), [this, change, asks, id = job.id] {
                                asks ? confirm(change.kind, {id}) : apply(change, {id});
                            }});
        }
    }
}

void JobChanger::addActionsTo(Details& details, const JobSelection& selection)
{
    for (const Kind kind : kinds) {
        if (const JobChange change{kind}; change.appliesTo(selection.state) && selection.count > 0) {
            details.button(buttonName(kind),
                           {change.title() + "…", [this, kind, selection] { begin(kind, selection); }});
        }
    }
}

void JobChanger::begin(Kind kind, const JobSelection& selection)
{
    if (!selection.ids.isEmpty()) {
        confirm(kind, selection.ids);
        return;
    }
    // The preview selects the jobs by id, so a job that enters the range later is not affected.
    m_preparing.start(readJobIds(m_view.session(), m_view.facts(), selection.state, selection.range),
                      [this, kind, queue = m_view.facts().key](const Result<QList<QByteArray>>& ids) {
                          if (!ids) {
                              m_view.notice().showMessage(ids.error());
                          } else if (ids->isEmpty()) {
                              m_view.notice().showMessage(Tone::Neutral,
                                                          tr("That range no longer has any jobs."));
                          } else if (queue == m_view.facts().key) {
                              confirm(kind, *ids);
                          }
                      });
}

void JobChanger::confirm(Kind kind, const QList<QByteArray>& ids)
{
    const JobChange change{kind};
    const QString jobs = jobsText(ids.size());
    const QString title =
        QStringList{tr("Run %1 now?"), tr("Reschedule %1?"), tr("Cancel %1?"), tr("Retry %1?")}.at(
            static_cast<int>(kind));
    const QString label = kind == Kind::Cancel ? tr("Remove from queue") : change.title();
    auto* dialog =
        new FormDialog(&m_view, title.arg(jobs),
                       button("confirmChange", label, kind == Kind::Cancel ? "danger" : "primary"));
    QLineEdit* due = nullptr;
    if (kind == Kind::Reschedule) {
        due = lineEdit("due", tr("Due"),
                       m_view.facts().codec.isTime() ? tr("10m, now or 2026-12-20T09:00Z") : tr("a score"));
        dialog->addField(tr("Delay or due time"), due);
    }
    dialog->addWidget(paragraphLabel(listText(ids)));
    dialog->addWidget(paragraphLabel(change.effect(), "muted"));
    if (kind == Kind::Cancel) {
        dialog->addWidget(paragraphLabel(tr("The queue keeps as many cancelled jobs for Undo as it keeps "
                                            "dead jobs (10,000 by default). Any beyond that are deleted."),
                                         "muted"));
        dialog->cancelButton().setText(tr("Keep in queue"));
    }
    connect(dialog, &FormDialog::submitted, this, [this, dialog, due, change, ids] {
        const Result<DueTime> time = due != nullptr ? parseDueTime(due->text()) : change.due;
        const Result<QByteArray> fits = time.and_then([this](const DueTime& typed) {
            return dueArgument(typed, m_view.session().clock, m_view.facts().codec, Force::Yes);
        });
        if (!fits) {
            dialog->notice().showMessage(fits.error());
            return;
        }
        dialog->accept();
        apply({change.kind, *time}, ids);
    });
    dialog->open();
}

void JobChanger::apply(const JobChange& change, const QList<QByteArray>& ids)
{
    m_view.write(
        Role::Queue, m_view.notice(),
        [&view = m_view, change, ids](const KeyFacts& queue, Force force) {
            if (ids.size() == 1) {
                return changeManyJobs(view.session(), queue, change, ids, force);
            }
            return view.runner().run<JobChangeReport>(
                tr("The change to the jobs of %1").arg(previewText(queue.key, 60)),
                [&view, queue, change, ids, force](const ProgressControl& control) {
                    return changeManyJobs(view.session(), queue, change, ids, force, control);
                });
        },
        [this, queue = m_view.facts().key](const JobChangeReport& report) { showReport(queue, report); });
}

void JobChanger::showReport(const QByteArray& queue, const JobChangeReport& report)
{
    if (report.changed.isEmpty() && report.ending.isComplete()) {
        m_view.notice().showMessage(Tone::Warning, report.text());
        return;
    }
    const auto undo = [this, queue, ids = report.changed] {
        if (queue == m_view.facts().key) {
            apply({Kind::Uncancel}, ids);
        }
    };
    m_view.report(report.text(), report.ending, report.kind == Kind::Cancel ? Action::undo(undo) : Action());
    m_view.choose(queue, report.changed.size() == 1 ? std::optional(report.changed.first()) : std::nullopt);
}

} // namespace scoreline::views
