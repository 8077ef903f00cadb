#include "models/queues/workers/job_program.h"

#include "models/base/platform/platform.h"
#include "models/base/platform/platform_groups.h"
#include "models/base/values/bytes.h"
#include "models/queues/workers/password_masking.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace scoreline::queues {
namespace {

constexpr std::chrono::seconds killDelay(2);
constexpr qsizetype maxErrorLength = 2000;
/// More than is stored, so that masking still sees the text before a password.
constexpr qsizetype keptErrorBytes = 8 * maxErrorLength;

/// One run of the program. Destroying it kills the program.
class ProgramRun {
public:
    ProgramRun(const JobProgram& program, const QByteArray& queue, const ClaimedJob& job)
        : m_process(new QProcess), m_program(program)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SCORELINE_QUEUE", displayText(queue));
        environment.insert("SCORELINE_JOB_ID", displayText(job.id));
        environment.insert("SCORELINE_JOB_ATTEMPT", QString::number(job.attempt));
        environment.remove("REDISCLI_AUTH");
        environment.remove("VALKEYCLI_AUTH");
        m_process->setProcessEnvironment(environment);
        m_process->setProcessChannelMode(program.divertsOutput ? QProcess::SeparateChannels
                                                               : QProcess::ForwardedOutputChannel);
        killWithParent(*m_process);
        useOwnProcessGroup(*m_process);

        QObject::connect(m_process, &QProcess::readyReadStandardOutput,
                         [this] { m_program.onErrorOutput(m_process->readAllStandardOutput()); });
        QObject::connect(m_process, &QProcess::readyReadStandardError, [this] {
            const QByteArray bytes = m_process->readAllStandardError();
            m_lastErrors = (m_lastErrors + bytes).right(keptErrorBytes);
            m_program.onErrorOutput(bytes);
        });
        QObject::connect(m_process, &QProcess::finished,
                         [this] { Completion<Done>(m_ended).resolve(outcome()); });
        QObject::connect(m_process, &QProcess::errorOccurred, [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                Completion<Done>(m_ended).resolve(fail(
                    ErrorKind::Storage, tr("The program did not start: %1.").arg(m_process->errorString()),
                    tr("Its job was released. If the program is a script, check its #! line.")));
            }
        });
        m_process->start(program.path, program.arguments);
        m_process->write(job.payload.value_or(QByteArray()));
        m_process->closeWriteChannel();
    }

    Q_DISABLE_COPY_MOVE(ProgramRun)

    ~ProgramRun()
    {
        m_process->disconnect();
        signalProcessGroup(*m_process, StopSignal::Kill);
        // This may run inside one of the process's own signals.
        m_process->deleteLater();
    }

    void requestStop()
    {
        m_stopRequested = true;
        signalProcessGroup(*m_process, StopSignal::Terminate);
        QTimer::singleShot(killDelay, m_process,
                           [process = m_process] { signalProcessGroup(*process, StopSignal::Kill); });
    }

    [[nodiscard]] Completion<Done> ended() const { return m_ended; }

private:
    [[nodiscard]] Result<Done> outcome() const
    {
        // Many programs exit with status 0 on SIGTERM, although their work is unfinished.
        if (m_stopRequested) {
            return fail(ErrorKind::Stopped, {});
        }
        const bool hasExited = m_process->exitStatus() == QProcess::NormalExit;
        if (hasExited && m_process->exitCode() == 0) {
            return Done{};
        }
        const QString how =
            (hasExited ? tr("exit status %1") : tr("killed by signal %1")).arg(m_process->exitCode());
        const QString lastLine =
            withPasswordsMasked(QString::fromUtf8(m_lastErrors.trimmed().split('\n').last()))
                .right(maxErrorLength);
        return fail(ErrorKind::BadInput, lastLine.isEmpty() ? how : how + ": " + lastLine);
    }

    QProcess* m_process;
    JobProgram m_program;
    QByteArray m_lastErrors;
    bool m_stopRequested = false;
    Completion<Done> m_ended;
};

Task<Done> runProgram(JobProgram program, QByteArray queue, ClaimedJob job, std::stop_token stop)
{
    ProgramRun run(program, queue, job);
    const std::function<void()> requestStop = [&run] { run.requestStop(); };
    const std::stop_callback onStop(stop, requestStop);
    const Completion<Done> ended = run.ended();
    co_return co_await ended;
}

} // namespace

Result<JobProgram> JobProgram::find(const QStringList& words)
{
    const QString name = words.value(0);
    const QString path =
        name.isEmpty()
            ? name
            : QStandardPaths::findExecutable(name.contains(u'/') ? QFileInfo(name).absoluteFilePath() : name);
    if (path.isEmpty()) {
        return fail(
            ErrorKind::BadInput,
            name.isEmpty()
                ? tr("No program was given.")
                : tr("The program %1 was not found, or is not executable.").arg(previewText(name.toUtf8())),
            tr("Put the program after --, followed by its arguments as separate words. It is not run through "
               "a shell."));
    }
    return JobProgram{path, words.mid(1), [](const QByteArray&) {}};
}

JobHandler JobProgram::handlerFor(const QByteArray& queue) const
{
    return [program = *this, queue](const ClaimedJob& job, const std::stop_token& stop) {
        return runProgram(program, queue, job, stop);
    };
}

} // namespace scoreline::queues
