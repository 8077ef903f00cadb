#include "tests/bench/probed_program.h"

#include "models/server/profiles/profile.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "ui/views/view_registry.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QEventLoop>
#include <QTimer>

#include <ctime>

namespace scoreline {

using namespace views;

namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds patience = 60s;

} // namespace

ProbedProgram::ProbedProgram(const QString& name, const QStringList& arguments)
{
    start(name, arguments);
}

ProbedProgram::ProbedProgram(const Login& login, const QByteArray& key, const QString& view)
{
    Profile profile = Profile::blank();
    profile.name = "bench";
    profile.endpoint = login.endpoint;
    profile.policy = {.readOnly = false};
    const QString file =
        QDir(qEnvironmentVariable("XDG_CONFIG_HOME")).relativeFilePath(ProfileStore::defaultPath());
    must(ProfileStore(m_home.filePath("config/" + file)).save(profile));
    start("scoreline", {"--profile", profile.name, "--askpass", "--size", "1440x900", "--view", view, key});
    m_process.write(login.password + '\n');
    // An order that came sooner could be read along with the password.
    awaitLine("painted");
    order("text keyMeaning");
}

ProbedProgram::~ProbedProgram()
{
    m_process.closeWriteChannel();
    if (!m_process.waitForFinished() || m_process.exitStatus() != QProcess::NormalExit) {
        qFatal("%s did not end well: %s", qPrintable(m_process.program()),
               m_process.readAllStandardError().constData());
    }
}

std::optional<QString> ProbedProgram::attempt(const QString& order)
{
    m_process.write(order.toUtf8() + '\n');
    const QString answer = awaitLine("answer");
    return answer == "wait" ? std::nullopt : std::optional(answer);
}

QString ProbedProgram::order(const QString& order)
{
    for (const QDeadlineTimer deadline(patience); !deadline.hasExpired(); must(sleepFor(50ms))) {
        if (const std::optional<QString> answer = attempt(order)) {
            return *answer;
        }
    }
    qFatal("The window was never ready for \"%s\".", qPrintable(order));
}

void ProbedProgram::showView(const QString& name)
{
    int tab = -1;
    int place = 0;
    QString group;
    for (const ViewKind& kind : viewKinds()) {
        place = !kind.group.isEmpty() && kind.group == group ? place + 1 : 0;
        tab += place == 0 ? 1 : 0;
        group = kind.group;
        if (kind.name == name) {
            break;
        }
    }
    order(QStringLiteral("tab views %1").arg(tab));
    // The row is hidden if only one of the tab's views suits the key.
    if (!group.isEmpty()) {
        attempt(QStringLiteral("tab viewsWithin %1").arg(place));
    }
}

void ProbedProgram::openKey(const QByteArray& key)
{
    order("enter keyFilter " + key);
    // With the key's facts, the window may turn to a tab that suits it.
    order("text keyMeaning");
}

double ProbedProgram::cpuMilliseconds() const
{
    clockid_t clock = 0;
    timespec time{};
    if (clock_getcpuclockid(static_cast<pid_t>(m_process.processId()), &clock) != 0 ||
        clock_gettime(clock, &time) != 0) {
        qFatal("The CPU time of %s cannot be read.", qPrintable(m_process.program()));
    }
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

double ProbedProgram::ownMb() const
{
    const QByteArray status = contentOf(QStringLiteral("/proc/%1/status").arg(m_process.processId()));
    return status.mid(status.indexOf("RssAnon:") + 8).simplified().split(' ').first().toDouble() * 1024 / 1e6;
}

double ProbedProgram::openFiles() const
{
    const QDir files(QStringLiteral("/proc/%1/fd").arg(m_process.processId()));
    return static_cast<double>(
        files.entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot).size());
}

void ProbedProgram::start(const QString& name, const QStringList& arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("XDG_CONFIG_HOME", m_home.filePath("config"));
    environment.insert("XDG_DATA_HOME", m_home.filePath("data"));
    environment.insert("QT_PLUGIN_PATH", programPath("bench-plugins"));
    environment.insert("QT_QPA_GENERIC_PLUGINS", "probe");
    environment.remove("REDISCLI_AUTH");
    m_process.setProcessEnvironment(environment);
    m_startedAt = std::chrono::steady_clock::now();
    m_process.start(programPath(name), arguments);
}

QString ProbedProgram::awaitLine(const QString& firstWord)
{
    QEventLoop loop;
    QObject::connect(&m_process, &QProcess::readyReadStandardOutput, &loop, &QEventLoop::quit);
    QObject::connect(&m_process, &QProcess::stateChanged, &loop, &QEventLoop::quit);
    QTimer limit;
    limit.setSingleShot(true);
    limit.callOnTimeout(&loop, &QEventLoop::quit);
    limit.start(patience);
    while (!m_lines.contains(firstWord)) {
        if (m_process.canReadLine()) {
            const QString line = QString::fromUtf8(m_process.readLine()).trimmed();
            m_lines.insert(line.section(u' ', 0, 0), line.section(u' ', 1));
        } else if (m_process.state() != QProcess::NotRunning && limit.isActive()) {
            loop.exec();
        } else {
            qFatal("%s never said \"%s\": %s", qPrintable(m_process.program()), qPrintable(firstWord),
                   m_process.readAllStandardError().constData());
        }
    }
    return m_lines.take(firstWord);
}

double ProbedProgram::millisecondsUntil(const QString& news)
{
    const std::chrono::nanoseconds time(awaitLine(news).toLongLong());
    return std::chrono::duration<double, std::milli>(time - m_startedAt.time_since_epoch()).count();
}

} // namespace scoreline
