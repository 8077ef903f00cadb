#include "ui/views/job_list/queue_view.h"

#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/views/job_list/add_job_dialog.h"

namespace scoreline::views {

using namespace queues;

QueueView::QueueView(ViewContext& context)
    : KeyView(context), m_actions(*this), m_add(button("addJob", tr("Add job…"))),
      m_pause(button("pauseQueue", {}))
{
    headerTools().setLayout(row({m_add, m_pause}));
    guard().protect({m_add, m_pause}, {AclAction::ChangeLibraryJobs});
    guard().protectInInspector({"retryJobs", "runNow", "acknowledge", "reassign", "removeJobs", "copyJob"},
                               AclAction::ChangeLibraryJobs);
    connect(m_add, &QPushButton::clicked, this, [this] { (new AddJobDialog(*this, m_source))->open(); });
    connect(m_pause, &QPushButton::clicked, this, [this] {
        const bool pauses = status().value_or(QueueStatus()).isPaused != true;
        const QString verb = pauses ? tr("Pause") : tr("Resume");
        const QString subject = descriptionOf(m_source->address().library).pausesAllQueues
                                    ? tr("all %1 queues").arg(libraryTitleOf(m_source->address().library))
                                    : qualifiedNameOf(m_source->address());
        const QString remark = pauses ? tr("Running jobs finish. Workers take no more until it is resumed, "
                                           "and producers can still add jobs.")
                                      : tr("Workers take its waiting jobs again.");
        if (mayWrite()) {
            confirmWrite(this, {verb + u' ' + subject + u'?', verb, {}, {remark}, {}, !pauses},
                         [this, pauses](Force force) { setPausedTo(pauses, force); });
        }
    });
    connect(&m_actions, &JobActions::changed, this, &QueueView::findLastRemoval);
    connect(&context.overview.queues(), &health::QueueMonitor::changed, this, [this] {
        if (isVisible() && m_source) {
            showTools();
            statusChanged();
        }
    });
}

std::function<void()> QueueView::lastUndo()
{
    return m_lastRemoval ? [this, id = m_lastRemoval] { m_actions.undo(id); } : std::function<void()>();
}

void QueueView::readAgain()
{
    if (isVisible() && m_source) {
        refresh();
        context().overview.queues().readSoon();
        emit m_actions.changed();
    }
}

void QueueView::keyOpened()
{
    m_source = context().overview.queues().open(facts());
    setInspectorWide(false);
    showTools();
    findLastRemoval();
    queueOpened();
}

void QueueView::factsUpdated(const KeyFacts& before)
{
    // Redis deletes an empty set, so the library is no longer recognised, but the queue is still the same.
    const bool isAnother = facts().pattern.library ? facts().pattern.library != before.pattern.library
                                                   : facts().members > 0 && before.pattern.library;
    if (isAnother && jobSourceFor(session(), facts())->libraryTitle() != m_source->libraryTitle()) {
        setPollersActive(false);
        keyOpened();
    }
}

std::optional<QueueStatus> QueueView::status() const
{
    const std::optional<Result<QueueStatus>> read =
        context().overview.queues().readingOf(m_source->address()).status;
    return read ? valueOf(*read) : std::nullopt;
}

void QueueView::showTools()
{
    const LibraryDescription& library = descriptionOf(m_source->address().library);
    const std::optional<bool> isPaused = status().value_or(QueueStatus()).isPaused;
    m_add->setVisible(library.canAddJobs && !m_source->address().isInstallation());
    m_pause->setVisible(library.canPause && isPaused);
    m_pause->setText(isPaused == true ? tr("Resume…") : tr("Pause…"));
}

void QueueView::setPausedTo(bool pauses, Force force)
{
    newWriteSlot().start(queues::setPaused(session(), m_source, pauses, force),
                         [this, pauses, source = m_source](const Result<QStringList>& commands) {
                             refresh();
                             if (commands) {
                                 notice().showMessage(Tone::Good, pauseText(source->address(), pauses));
                             } else {
                                 showWriteProblem(notice(), commands.error(),
                                                  source == m_source
                                                      ? [this, pauses] { setPausedTo(pauses, Force::Yes); }
                                                      : std::function<void()>());
                             }
                         });
}

void QueueView::findLastRemoval()
{
    m_lastRemoval.reset();
    m_readingJournal.start(context().journal.changes(), [this](const Result<QList<RecordedChange>>& changes) {
        const QList<RecordedChange> all = changes.value_or(QList<RecordedChange>());
        const auto last = std::ranges::find_if(all, [this](const RecordedChange& change) {
            return change.kind == RecordedChange::Kind::Jobs && change.isUndoable && !change.isUndone &&
                   change.key == keyOf(m_source->address());
        });
        m_lastRemoval = last != all.end() ? std::optional(last->id) : std::nullopt;
    });
}

} // namespace scoreline::views
