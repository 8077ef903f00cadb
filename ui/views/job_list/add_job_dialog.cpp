#include "ui/views/job_list/add_job_dialog.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/raw_json.h"
#include "models/base/values/time_parsing.h"

#include <QPlainTextEdit>
#include <QPointer>

namespace scoreline::views {

using namespace queues;

namespace {

/// What the library's job has as its name and as its payload.
std::pair<QString, QString> hintsFor(const QString& library)
{
    const QHash<QString, std::pair<QString, QString>> hints{
        {"bullmq", {tr("send-mail"), R"({"to": "ann@example.com"})"}},
        {"bull", {tr("optional"), R"({"to": "ann@example.com"})"}},
        {"bee-queue", {{}, R"({"to": "ann@example.com"})"}},
        {"sidekiq", {tr("its class: MailJob"), tr(R"(its arguments: [42, "ann"])")}},
        {"rq", {tr("its function: app.tasks.send"), tr(R"([42, "ann"], or {"args": […], "kwargs": {…}})")}},
        {"laravel",
         {tr("Handler@method, or empty for a whole job"),
          tr("the handler's data, or a whole job, as JSON")}}};
    return hints.value(library);
}

} // namespace

AddJobDialog::AddJobDialog(View& view, std::shared_ptr<JobSource> source, std::optional<JobDraft> original)
    : FormDialog(&view, original ? tr("Edit and add again") : tr("Add a job"),
                 button("submitJob", tr("Add job"), "primary")),
      m_view(view), m_source(std::move(source)), m_original(original.value_or(JobDraft())),
      m_name(lineEdit("jobName", tr("Name"), hintsFor(m_source->address().library).first)),
      m_payload(new QPlainTextEdit), m_id(lineEdit("jobId", tr("Id"), tr("a new one"))),
      m_delay(lineEdit("delay", tr("Delay"), tr("none, or 10s, 1h30m"))),
      m_attempts(lineEdit("attempts", tr("Attempts"),
                          original ? tr("as the original") : tr("the library's default")))
{
    const bool isJson = m_source->address().library != ownLibrary;
    setNames(m_payload, "payload", tr("Payload"));
    m_name->setText(QString::fromUtf8(m_original.name));
    m_attempts->setText(m_original.maxAttempts ? QString::number(*m_original.maxAttempts) : QString());
    m_payload->setPlainText(QString::fromUtf8(
        isJson ? indentedJson(m_original.payload).value_or(m_original.payload) : m_original.payload));
    m_payload->setPlaceholderText(hintsFor(m_source->address().library).second);
    m_payload->setFont(themeFont(Font::Code));
    m_payload->setTabChangesFocus(true);
    m_payload->setMinimumSize(440, 150);
    if (m_name->placeholderText().isEmpty()) {
        m_name->setParent(this);
        m_name->hide();
    } else {
        addField(tr("Name"), m_name);
    }
    addField(tr("Payload"), m_payload);
    addField(tr("Id"), m_id);
    addField(tr("Delay"), m_delay);
    addField(tr("Attempts"), m_attempts);
    if (original) {
        addWidget(paragraphLabel(
            tr("The original job stays as it is. The copy has no parent and no schedule."), "muted"));
    }
    connect(this, &FormDialog::submitted, this, [this] { submit(Force::No); });
}

Result<JobDraft> AddJobDialog::draft() const
{
    // toPlainText() would turn a no-break space into a space.
    JobDraft wanted{.id = unescapeBytes(m_id->text().trimmed().toUtf8()),
                    .name = m_name->text().trimmed().toUtf8(),
                    .payload =
                        m_payload->document()->toRawText().replace(QChar::ParagraphSeparator, u'\n').toUtf8(),
                    .options = m_original.options};
    if (const QString typed = m_delay->text().trimmed();
        !typed.isEmpty() && typed != "0" && typed != "none") {
        const Result<Duration> delay = parseDuration(typed);
        if (!delay) {
            return fail(delay.error());
        }
        wanted.delay = *delay;
    }
    if (m_attempts->text().trimmed().isEmpty()) {
        return wanted;
    }
    return parseInteger(m_attempts->text()).map([&](qint64 attempts) {
        wanted.maxAttempts = attempts;
        return wanted;
    });
}

void AddJobDialog::submit(Force force)
{
    const Result<JobDraft> wanted = draft();
    if (!wanted) {
        notice().showMessage(wanted.error());
    }
    if (!wanted || std::exchange(m_isAdding, true)) {
        return;
    }
    // The write goes on if the dialog is closed.
    m_view.newWriteSlot().start(
        addJob(m_view.session(), m_source, *wanted, force),
        [&view = m_view, open = QPointer(this)](const Result<AddedJob>& added) {
            view.refresh();
            if (open) {
                open->m_isAdding = false;
            }
            if (!added) {
                view.showWriteProblem(open ? open->notice() : view.notice(), added.error(),
                                      open ? [open] { open->submit(Force::Yes); } : std::function<void()>());
            } else if (!added->isAdded) {
                (open ? open->notice() : view.notice()).showMessage(Tone::Warning, added->text());
            } else {
                view.notice().showMessage(
                    Tone::Good, added->text(), {},
                    {tr("Show it"), [&view, job = *added] { emit view.jobWanted(job.queue, job.id); }});
                if (open) {
                    open->accept();
                }
            }
        });
}

} // namespace scoreline::views
