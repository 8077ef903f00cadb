#include "ui/views/jobs/enqueue_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "ui/views/jobs/jobs_view_base.h"

#include <QPlainTextEdit>

namespace scoreline::views {

using namespace queues;

namespace {

/// An empty field or a 0 gives nullopt, whatever the key's unit.
Result<std::optional<Span>> lengthIn(const QLineEdit& field)
{
    const QString text = field.text().trimmed();
    if (text.isEmpty() || text == "0") {
        return std::optional<Span>();
    }
    return parseSpan(text).map([](const Span& span) { return std::optional(span); });
}

} // namespace

EnqueueDialog::EnqueueDialog(JobsViewBase& view)
    : FormDialog(&view, tr("Enqueue"), button("submitJob", tr("Enqueue"), "primary")), m_view(view),
      m_id(lineEdit("jobId", tr("Id"))),
      m_delay(lineEdit("delay", tr("Delay"),
                       view.facts().codec.isTime() ? tr("0s, 10s, 1h30m") : tr("a number"))),
      m_payload(new QPlainTextEdit),
      m_attempts(lineEdit("attempts", tr("Attempts"), tr("the queue's setting (5 by default)"))),
      m_idempotencyKey(
          lineEdit("idempotencyKey", tr("Idempotency key"), tr("optional: prevents duplicate jobs"))),
      m_count(lineEdit("count", tr("Number of jobs"))),
      m_spread(lineEdit("spread", tr("Spread over"), tr("optional: spreads the due times evenly"))),
      m_preview(statusLabel("seriesPreview", "muted"))
{
    m_id->setText("job:" + QString::fromLatin1(randomHex(3)));
    m_id->selectAll();
    m_delay->setText(view.facts().codec.isTime() ? "10s" : "10");
    m_count->setText("1");
    setNames(m_payload, "payload", tr("Payload"));
    m_payload->setFont(themeFont(Font::Code));
    m_payload->setTabChangesFocus(true);
    m_payload->setMaximumHeight(90);

    addField(tr("Id"), m_id);
    addField(tr("Delay"), m_delay);
    addField(tr("Payload"), m_payload);
    addField(tr("Attempts"), m_attempts);
    addField(tr("Idempotency key"), m_idempotencyKey);
    addField(tr("Number of jobs"), m_count);
    addField(tr("Spread over"), m_spread);
    addWidget(m_preview);

    for (const QLineEdit* field : {m_id, m_delay, m_idempotencyKey, m_attempts, m_count, m_spread}) {
        connect(field, &QLineEdit::textChanged, this, &EnqueueDialog::showPreview);
    }
    connect(this, &FormDialog::submitted, this, &EnqueueDialog::submit);
    showPreview();
}

Result<JobSeries> EnqueueDialog::series() const
{
    // toPlainText() would turn a no-break space into a space.
    const QString payload = m_payload->document()->toRawText().replace(QChar::ParagraphSeparator, u'\n');
    const Result<qint64> count = parseInteger(m_count->text());
    if (!count) {
        return fail(count.error());
    }
    JobSeries wanted{.model = {.id = unescapeBytes(m_id->text().toUtf8()),
                               .payload = payload.toUtf8(),
                               .idempotencyKey = unescapeBytes(m_idempotencyKey->text().toUtf8())},
                     .count = *count};
    if (!m_attempts->text().trimmed().isEmpty()) {
        const Result<qint64> attempts = parseInteger(m_attempts->text());
        if (!attempts) {
            return fail(attempts.error());
        }
        wanted.model.maxAttempts = *attempts;
    }
    return lengthIn(*m_delay).and_then([&](const std::optional<Span>& delay) {
        wanted.model.due = delay ? DueTime(*delay) : wanted.model.due;
        return lengthIn(*m_spread).map([&](const std::optional<Span>& spread) {
            wanted.spread = spread;
            return wanted;
        });
    });
}

Result<SeriesPlan> EnqueueDialog::plan(const JobSeries& series) const
{
    return planSeries(series, m_view.session().clock, m_view.facts().codec, Force::No);
}

void EnqueueDialog::showPreview()
{
    const bool isMany = parseInteger(m_count->text()).value_or(0) > 1;
    const Result<SeriesPlan> planned =
        series().and_then([this](const JobSeries& wanted) { return plan(wanted); });
    m_spread->setEnabled(isMany);
    m_preview->setText(isMany && planned ? planned->text(m_view.facts().codec)
                                         : tr("When you add several jobs, {n} in the id, the idempotency key "
                                              "or the payload is replaced by each job's number."));
}

void EnqueueDialog::submit()
{
    const Result<JobSeries> wanted = series();
    if (wanted && wanted->count == 1) {
        enqueueOne(wanted->model);
        return;
    }
    const Result<SeriesPlan> planned = wanted.and_then([this](const JobSeries& many) { return plan(many); });
    planned ? enqueueMany(*planned) : notice().showMessage(planned.error());
}

void EnqueueDialog::enqueueOne(const NewJob& job)
{
    m_view.write(
        Role::Queue, notice(),
        [&view = m_view, job](const KeyFacts& queue, Force force) {
            return enqueueJobs(view.session(), queue, {job}, force);
        },
        [&view = m_view, open = QPointer(this), queue = m_view.facts()](const QList<Enqueued>& outcomes) {
            const Enqueued& outcome = outcomes.first();
            const QString name = previewText(outcome.id, 60);
            view.choose(queue.key, outcome.id);
            if (!outcome.due) {
                (open ? open->notice() : view.notice())
                    .showMessage(Tone::Warning, tr("Nothing was added."),
                                 tr("The queue already has this job, as %1.").arg(name));
                return;
            }
            view.notice().showMessage(Tone::Good, tr("Enqueued %1.").arg(name),
                                      tr("It is due at %1.").arg(queue.codec.pointText(*outcome.due)));
            if (open) {
                open->accept();
            }
        });
}

void EnqueueDialog::enqueueMany(const SeriesPlan& plan)
{
    m_view.write(
        Role::Queue, notice(),
        [&view = m_view, open = QPointer(this), plan](const KeyFacts& queue, Force force) {
            // The form stays open, with its input, until the first batch succeeds.
            return view.runner().run<SeriesReport>(
                tr("Enqueuing to %1").arg(previewText(queue.key, 60)),
                [&view, open, queue, plan, force](ProgressControl control) {
                    control.onProgress = [open, show = control.onProgress](const Progress& progress) {
                        show(progress);
                        if (open && progress.done > 0) {
                            open->accept();
                        }
                    };
                    return enqueueSeries(view.session(), queue, plan, force, control);
                });
        },
        [&view = m_view](const SeriesReport& report) { view.report(report.text(), report.ending); });
}

} // namespace scoreline::views
