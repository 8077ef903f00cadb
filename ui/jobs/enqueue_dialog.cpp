#include "ui/jobs/enqueue_dialog.h"

#include "models/core/bytes.h"
#include "models/core/time_parsing.h"

#include <QPlainTextEdit>

namespace scoreline {

EnqueueDialog::EnqueueDialog(QWidget* parent, ScoreCodec codec)
    : FormDialog(parent, tr("Enqueue a job"), button("submitJob", tr("Enqueue"), "primary")),
      m_id(lineEdit("jobId", tr("Id"))),
      m_delay(lineEdit("delay", tr("Delay"), codec.isTime() ? tr("0s, 10s, 1h30m") : tr("a number"))),
      m_payload(new QPlainTextEdit),
      m_attempts(lineEdit("attempts", tr("Attempts"), tr("5, unless the queue says otherwise"))),
      m_idempotencyKey(lineEdit("idempotencyKey", tr("Idempotency key"),
                                tr("optional: a second job with it adds nothing")))
{
    m_id->setText("job:" + QString::fromLatin1(randomHex(3)));
    m_id->selectAll();
    m_delay->setText(codec.isTime() ? "10s" : "10");
    m_payload->setObjectName("payload");
    m_payload->setAccessibleName(tr("Payload"));
    m_payload->setFont(face(Face::Code));
    m_payload->setTabChangesFocus(true);
    m_payload->setMaximumHeight(110);
    addField(tr("Id"), m_id);
    addField(tr("Delay"), m_delay);
    addField(tr("Payload"), m_payload);
    addField(tr("Attempts"), m_attempts);
    addField(tr("Idempotency key"), m_idempotencyKey);
}

Result<NewJob> EnqueueDialog::job() const
{
    // toPlainText() would turn a no-break space into a space.
    const QString payload = m_payload->document()->toRawText().replace(QChar::ParagraphSeparator, u'\n');
    NewJob job{.id = unescapeBytes(m_id->text().toUtf8()),
               .payload = payload.toUtf8(),
               .idempotencyKey = unescapeBytes(m_idempotencyKey->text().toUtf8())};
    if (!m_attempts->text().trimmed().isEmpty()) {
        job.maxAttempts = m_attempts->text().trimmed().toLongLong();
    }
    if (m_delay->text().trimmed().isEmpty() || m_delay->text().trimmed() == "0") {
        return job;
    }
    return parseSpan(m_delay->text()).map([&](const Span& delay) {
        job.due = delay;
        return job;
    });
}

} // namespace scoreline
