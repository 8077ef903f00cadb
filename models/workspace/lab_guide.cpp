#include "models/workspace/lab_guide.h"

#include "models/base/async/background.h"
#include "models/training/labs/lab_file.h"
#include "models/workspace/connection_manager.h"

#include <QScopedValueRollback>

namespace scoreline::workspace {

using namespace training;

namespace {

Task<Done> reserveAndRemoveKeys(LabRun& run, std::optional<LabHost> host)
{
    co_await run.begin(host, Force::Yes);
    co_return co_await run.end();
}

Task<Done> beginWithProgress(LabRun& run, std::optional<LabHost> host, Force force, LabCourse* course)
{
    co_await attempt(course->readProgress());
    co_return co_await run.begin(host, force);
}

} // namespace

LabGuide::LabGuide(ConnectionManager& connections)
    : m_connections(connections), m_stepper(connections, m_course)
{
    connect(&m_course, &LabCourse::warned, this, &LabGuide::warned);
    connect(&m_stepper, &LabStepper::finished, this, [this] {
        m_hasReachedEnd = true;
        leave();
    });
    connect(&connections, &ConnectionManager::sessionEnding, this, [this] {
        // The student has opened another connection.
        if (!m_isSwitching && !m_awaitsConnection && m_stage != Stage::Choosing) {
            endRun();
        }
    });
    connect(&connections, &ConnectionManager::changed, this, &LabGuide::startIfReady, Qt::QueuedConnection);
}

void LabGuide::choose(const Lab& lab)
{
    if (m_stage != Stage::Choosing || !m_activity.isEmpty()) {
        connect(
            this, &LabGuide::left, this, [this, lab] { choose(lab); }, Qt::SingleShotConnection);
        leave();
        return;
    }
    // A lab cannot run on a recording.
    if (m_connections.source().followsPlayhead) {
        m_connections.source().previous ? m_connections.goBack() : m_connections.openPractice();
    }
    m_lab = lab;
    m_stage = Stage::Starting;
    m_problem.reset();
    m_hasReachedEnd = false;
    m_awaitsConnection = true;
    m_activity = tr("Waiting for the connection…");
    startIfReady();
    emit changed();
}

void LabGuide::chooseFile(const QString& path)
{
    m_loading.start(runInBackground<Lab>([path] { return readLabFile(path); }),
                    [this](const Result<Lab>& lab) {
                        if (m_stage != Stage::Choosing) {
                            return;
                        }
                        m_problem = lab ? std::nullopt : std::optional(lab.error());
                        lab ? choose(*lab) : emit changed();
                    });
}

void LabGuide::start(Force force)
{
    m_working.cancel();
    m_run = std::make_unique<LabRun>(m_lab);
    const bool startsServer = m_lab.server != LabServerKind::Any || !host();
    startTask(startsServer ? tr("Starting a server for this lab…") : tr("Looking for the lab's keys…"),
              beginWithProgress(*m_run, host(), force, &m_course), [this] {
                  showInWindow();
                  m_stage = Stage::Stepping;
                  m_stepper.begin(*m_run);
              });
}

void LabGuide::leave()
{
    if (m_stage == Stage::Choosing && !m_activity.isEmpty()) {
        return;
    }
    const QScopedValueRollback switching(m_isSwitching, true);
    m_working.cancel();
    m_stepper.end();
    m_connections.goBack();
    endRun();
}

void LabGuide::removeLeftovers(const LabKeyReservation& reservation)
{
    m_run = std::make_unique<LabRun>(Lab{.keys = reservation.keys});
    startTask(tr("Removing the keys…"), reserveAndRemoveKeys(*m_run, host()), [this] { endRun(); });
}

std::optional<QString> LabGuide::serverNeedingConsent() const
{
    const Session* session = m_connections.session();
    const bool asks = host() && m_lab.server == LabServerKind::Any &&
                      (!m_connections.source().isSandbox || session->client.policy().readOnly);
    return asks ? std::optional(session->client.endpoint().address()) : std::nullopt;
}

std::optional<LabKeyReservation> LabGuide::leftoverReservation() const
{
    const Session* session = m_connections.session();
    for (const LabKeyReservation& reservation : m_course.progress().reservations) {
        if (session != nullptr && reservation.server == session->client.endpoint().address()) {
            return reservation;
        }
    }
    return std::nullopt;
}

std::optional<LabHost> LabGuide::host() const
{
    const Session* session = m_connections.session();
    if (session == nullptr || session->client.policy().recording) {
        return std::nullopt;
    }
    // By now the student has agreed to the lab's writes.
    Policy policy = session->client.policy();
    policy.readOnly = false;
    // An instructor's lab may have any prefix, and a student cannot widen the practice server's scope.
    if (m_connections.source().isSandbox && !policy.narrowedBy({.scope = m_lab.keys})) {
        return std::nullopt;
    }
    return LabHost{session->client.login(), policy, m_connections.source().isSandbox};
}

void LabGuide::startIfReady()
{
    if (!m_awaitsConnection || (m_connections.session() == nullptr && !m_connections.problem())) {
        return;
    }
    m_awaitsConnection = false;
    m_activity.clear();
    if (!serverNeedingConsent()) {
        start(Force::No);
    }
    emit changed();
}

void LabGuide::showInWindow()
{
    const QScopedValueRollback switching(m_isSwitching, true);
    Session& own = m_run->session();
    const bool isOwn = m_run->ownServer() != nullptr;
    const QString ownName =
        m_lab.server == LabServerKind::Cluster ? tr("The lab's cluster") : tr("The lab's server");
    m_connections.openLab({isOwn ? ownName : m_connections.profile().name,
                           own.client.login(),
                           {.readOnly = false, .scope = m_lab.keys},
                           m_run->patterns(),
                           isOwn});
    Session& shown = *m_connections.session();
    shown.clock.copyFrom(own.clock);
    connect(&own.clock, &Clock::changed, &shown.clock, [&own, &shown] { shown.clock.copyFrom(own.clock); });
    connect(&own.client.log(), &CommandLog::recorded, &shown.client.log(), &CommandLog::recorded);
    m_run->trackWritesIn(shown.client.log());
}

void LabGuide::startTask(const QString& activity, Task<Done> task, const std::function<void()>& onDone)
{
    m_activity = activity;
    m_problem.reset();
    emit changed();
    m_working.start(std::move(task), [this, onDone](const Result<Done>& outcome) {
        m_activity.clear();
        if (!outcome) {
            m_problem = outcome.error();
        } else {
            onDone();
        }
        emit changed();
    });
}

void LabGuide::endRun()
{
    m_working.cancel();
    m_stepper.end();
    m_stage = Stage::Choosing;
    m_awaitsConnection = false;
    m_problem.reset();
    m_activity = tr("Removing the lab's keys…");
    const auto finish = [this](const Result<Done>& outcome) {
        if (!outcome && hasKeyReservation()) {
            emit warned(Error(outcome.error().kind, tr("The lab's keys could not be removed."),
                              outcome.error().message()));
        }
        m_run.reset();
        m_activity.clear();
        m_course.load();
        emit changed();
        emit left();
    };
    emit changed();
    if (m_run) {
        // Deferred, because the run's own client is still delivering the reply that ended the task.
        m_working.start(m_run->end(), [this, finish](const Result<Done>& outcome) {
            QMetaObject::invokeMethod(
                this, [finish, outcome] { finish(outcome); }, Qt::QueuedConnection);
        });
    } else {
        finish(Done{});
    }
}

} // namespace scoreline::workspace
