#include "ui/kit/view/view.h"

#include "ui/kit/view/auto_hider.h"
#include "ui/kit/view/rules_dialog.h"

#include <QPointer>
#include <QVBoxLayout>

namespace scoreline::inline kit {

View::View(ViewContext& context)
    : m_context(context), m_content(column({}, 10)), m_banner(new Banner(Banner::Kind::Answer, this)),
      m_notice(new Banner(Banner::Kind::Notice, this)), m_inspector(new DetailsPanel)
{
    setLayout(m_content);
    m_content->addWidget(m_banner);
    connect(&session().clock, &Clock::changed, this, &View::refresh);
    connect(&session().client, &Client::policyChanged, m_notice, &QWidget::hide);

    connect(&m_runner, &OperationRunner::runningChanged, this, [this](bool isRunning) {
        if (isRunning && !m_runner.isReading()) {
            m_notice->hide();
        }
    });
    connect(&m_runner, &OperationRunner::advanced, this, [this] {
        if (!m_runner.isReading()) {
            emit workChanged();
        }
    });
    // Queued, so that the notice holds the result by then.
    connect(
        &m_runner, &OperationRunner::ended, this,
        [this](const QString& name) {
            if (!name.isEmpty()) {
                emit workChanged();
            }
        },
        Qt::QueuedConnection);
}

void View::setPollersActive(bool active)
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->setActive(active);
    }
}

void View::setInspectorWide(bool isWide)
{
    if (std::exchange(m_isInspectorWide, isWide) != isWide) {
        emit inspectorWidthChanged();
    }
}

bool View::mayWrite()
{
    const Result<Done> writable = session().client.policy().checkWritable();
    if (!writable) {
        showWriteProblem(notice(), writable.error());
    }
    return writable.has_value();
}

bool View::isSettled() const
{
    return std::ranges::none_of(m_pollers, std::mem_fn(&Poller::isBehind));
}

void View::acceptCleanupOffer(Banner& place, const std::function<void(bool)>& onEnd)
{
    newWriteSlot().start(cleanUp(), [this, wanted = QPointer(&place), onEnd](const Result<Done>& outcome) {
        if (!outcome) {
            showWriteProblem(wanted ? *wanted : notice(), outcome.error());
        }
        onEnd(outcome.has_value());
    });
}

Task<Done> View::cleanUp()
{
    co_return Done{};
}

void View::setPaused(bool paused)
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->setPaused(paused);
    }
}

void View::refresh()
{
    m_context.key.refresh();
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->readSoon();
    }
}

BoxItem View::secondary(const BoxItem& item, int minViewHeight)
{
    if (!m_context.source.isGuided) {
        return item;
    }
    auto* holder = new QWidget(this);
    holder->setLayout(column({item}));
    new AutoHider(*this, *holder, minViewHeight);
    return {holder, item.stretch};
}

void View::showReadProblem(const Error& error)
{
    if (error.kind == ErrorKind::CommandDenied || error.kind == ErrorKind::KeyDenied) {
        m_banner->showMessage(error, {tr("ACL rules…"), [this] {
                                          showMinimalRules(this, session().client, AccessLevel::Inspect);
                                      }});
        m_banner->addSecondAction({tr("Try again"), [this] {
                                       session().permissions.forget();
                                       refresh();
                                   }});
    } else if (error.kind != ErrorKind::Unreachable && !session().client.failure()) {
        m_banner->showMessage(error);
    }
}

void View::showWriteProblem(Banner& place, const Error& error, const std::function<void()>& force)
{
    if (error.kind == ErrorKind::ReadOnly && session().client.policy().readOnly &&
        !session().client.policy().isReplica && !session().client.policy().recording) {
        place.showMessage(Tone::Warning, error.cause, {},
                          {tr("Allow writes"), [this, &place] {
                               session().client.setReadOnly(false);
                               place.showMessage(Tone::Neutral,
                                                 tr("Writes are allowed until you leave this connection."),
                                                 tr("Try it again."));
                           }});
    } else if (error.kind == ErrorKind::SafetyStop && force) {
        place.showMessage(error, {tr("Write anyway"), force});
    } else {
        place.showMessage(error);
    }
}

TaskSlot& View::newWriteSlot()
{
    m_writes.remove_if([](const TaskSlot& slot) { return !slot.isBusy(); });
    return m_writes.emplace_back();
}

} // namespace scoreline::inline kit
