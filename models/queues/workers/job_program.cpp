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

constexpr std::chrono::seconds timeToEnd(2);
constexpr qsizetype longestError = 2000;
/// More than is stored, so that a password is still seen with what stands before it.
constexpr qsizetype keptErrorBytes = 8 * longestError;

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
        endWithThisProgram(*m_process);
        giveOwnGroup(*m_process);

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
                    tr("Its job was given back. If it is a script, check its first line.")));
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
        endGroupOf(*m_process, Firmness::Kill);
        // This may run inside one of the process's own signals.
        m_process->deleteLater();
    }

    void askToEnd()
    {
        m_wasAskedToEnd = true;
        endGroupOf(*m_process, Firmness::Ask);
        QTimer::singleShot(timeToEnd, m_process,
                           [process = m_process] { endGroupOf(*process, Firmness::Kill); });
    }

    [[nodiscard]] Completion<Done> ended() const { return m_ended; }

private:
    [[nodiscard]] Result<Done> outcome() const
    {
        // Many programs answer SIGTERM with status 0, although their work was cut short.
        if (m_wasAskedToEnd) {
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
                .right(longestError);
        return fail(ErrorKind::BadInput, lastLine.isEmpty() ? how : how + ": " + lastLine);
    }

    QProcess* m_process;
    JobProgram m_program;
    QByteArray m_lastErrors;
    bool m_wasAskedToEnd = false;
    Completion<Done> m_ended;
};

Task<Done> runProgram(JobProgram program, QByteArray queue, ClaimedJob job, std::stop_token stop)
{
    ProgramRun run(program, queue, job);
    const std::function<void()> askToEnd = [&run] { run.askToEnd(); };
    const std::stop_callback onStop(stop, askToEnd);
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
        return fail(ErrorKind::BadInput,
                    name.isEmpty()
                        ? tr("No program was given.")
                        : tr("There is no program %1 that can be run.").arg(previewText(name.toUtf8())),
                    tr("Write it after --, with each argument as a word of its own. No shell reads it."));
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
