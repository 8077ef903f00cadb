#include "models/server/programs/program.h"

#include "models/base/platform/platform.h"
#include "models/base/platform/platform_groups.h"
#include "models/base/values/bytes.h"
#include "models/server/programs/password_masking.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

namespace scoreline::inline server {
namespace {

constexpr std::chrono::seconds killDelay(2);
constexpr qsizetype maxErrorLength = 2000;
/// More than is stored, so that masking still sees the text before a password.
constexpr qsizetype keptErrorBytes = 8 * maxErrorLength;

QProcessEnvironment environmentOf(const Program& program)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : program.environment.asKeyValueRange()) {
        environment.insert(name, value);
    }
    environment.remove("REDISCLI_AUTH");
    environment.remove("VALKEYCLI_AUTH");
    return environment;
}

/// One run of a program. Destroying it kills the program.
class ProgramRun {
public:
    explicit ProgramRun(const Program& program) : m_process(new QProcess), m_program(program)
    {
        m_process->setProcessEnvironment(environmentOf(program));
        m_process->setProcessChannelMode(program.onOutput ? QProcess::SeparateChannels
                                                          : QProcess::ForwardedOutputChannel);
        killWithParent(*m_process);
        useOwnProcessGroup(*m_process);

        QObject::connect(m_process, &QProcess::readyReadStandardOutput,
                         [this] { m_program.onOutput(m_process->readAllStandardOutput()); });
        QObject::connect(m_process, &QProcess::readyReadStandardError, [this] {
            const QByteArray bytes = m_process->readAllStandardError();
            m_lastErrors = (m_lastErrors + bytes).right(keptErrorBytes);
            if (m_program.onErrorOutput) {
                m_program.onErrorOutput(bytes);
            }
        });
        QObject::connect(m_process, &QProcess::finished,
                         [this] { Completion<ProgramExit>(m_ended).resolve(outcome()); });
        QObject::connect(m_process, &QProcess::errorOccurred, [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                Completion<ProgramExit>(m_ended).resolve(fail(
                    ErrorKind::Storage, tr("The program did not start: %1.").arg(m_process->errorString()),
                    tr("If the program is a script, check its #! line.")));
            }
        });
        m_process->start(program.path, program.arguments);
        m_process->write(program.input);
        m_process->closeWriteChannel();
    }

    Q_DISABLE_COPY_MOVE(ProgramRun)

    ~ProgramRun()
    {
        m_process->disconnect();
        signalProcessGroup(*m_process, StopSignal::Kill);
        // This may run inside one of the process's own signals. Deleting it while it runs would block.
        if (m_process->state() == QProcess::Running) {
            QObject::connect(m_process, &QProcess::finished, m_process, &QObject::deleteLater);
        } else {
            m_process->deleteLater();
        }
    }

    void requestStop()
    {
        m_stopRequested = true;
        signalProcessGroup(*m_process, StopSignal::Terminate);
        QTimer::singleShot(killDelay, m_process,
                           [process = m_process] { signalProcessGroup(*process, StopSignal::Kill); });
    }

    [[nodiscard]] Completion<ProgramExit> ended() const { return m_ended; }

private:
    [[nodiscard]] Result<ProgramExit> outcome() const
    {
        // Many programs exit with status 0 on SIGTERM, although their work is unfinished.
        if (m_stopRequested) {
            return fail(ErrorKind::Stopped, {});
        }
        const bool hasExited = m_process->exitStatus() == QProcess::NormalExit;
        return ProgramExit{
            .status = hasExited ? std::optional(m_process->exitCode()) : std::nullopt,
            .signal = hasExited ? 0 : m_process->exitCode(),
            .lastError = withPasswordsMasked(QString::fromUtf8(m_lastErrors.trimmed().split('\n').last()))
                             .right(maxErrorLength)};
    }

    QProcess* m_process;
    const Program& m_program;
    QByteArray m_lastErrors;
    bool m_stopRequested = false;
    Completion<ProgramExit> m_ended;
};

} // namespace

QString ProgramExit::text() const
{
    const QString how = status ? tr("exit status %1").arg(*status) : tr("killed by signal %1").arg(signal);
    return lastError.isEmpty() ? how : how + ": " + lastError;
}

Result<Program> Program::find(const QStringList& words)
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
            tr("Give the program, followed by its arguments as separate words. It is not run through a "
               "shell."));
    }
    return Program{path, words.mid(1)};
}

Task<ProgramExit> runProgram(Program program, std::stop_token stop)
{
    ProgramRun run(program);
    const std::function<void()> requestStop = [&run] { run.requestStop(); };
    const std::stop_callback onStop(stop, requestStop);
    const Completion<ProgramExit> ended = run.ended();
    co_return co_await ended;
}

} // namespace scoreline::inline server
