#include "tests/bench/bench_kit.h"

#include "models/redis/wire_format.h"

#include <hiredis/hiredis.h>

#include <QElapsedTimer>
#include <QFile>
#include <QMap>
#include <QProcess>

#include <cmath>
#include <cstdio>

namespace scoreline {
namespace {

QMap<QString, BenchSuite>& registry()
{
    static QMap<QString, BenchSuite> suites;
    return suites;
}

} // namespace

bool registerSuite(const char* name, BenchSuite suite)
{
    registry().insert(name, suite);
    return true;
}

const QMap<QString, BenchSuite>& benchSuites()
{
    return registry();
}

qint64 scaled(qint64 size, double scale)
{
    return std::max(std::llround(static_cast<double>(size) * scale), 1LL);
}

BareClient::BareClient(const Login& login)
    : m_context(redisConnect("127.0.0.1", login.endpoint.port), &redisFree)
{
    run({Command("AUTH", login.endpoint.user.toUtf8(), login.password)});
}

void BareClient::run(const QList<Command>& commands) const
{
    for (const Command& command : commands) {
        const QByteArray bytes = encodeCommand(command.arguments());
        redisAppendFormattedCommand(context(), bytes.constData(), static_cast<std::size_t>(bytes.size()));
    }
    for (qsizetype index = 0; index < commands.size(); ++index) {
        void* reply = nullptr;
        if (redisGetReply(context(), &reply) != REDIS_OK ||
            static_cast<redisReply*>(reply)->type == REDIS_REPLY_ERROR) {
            qFatal("A baseline command failed.");
        }
        freeReplyObject(reply);
    }
}

QList<double> medianTimes(const QList<std::function<void()>>& works, int turns)
{
    QList<QList<double>> taken(works.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (qsizetype work = 0; work < works.size(); ++work) {
            QElapsedTimer timer;
            timer.start();
            works[work]();
            taken[work].append(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        }
    }
    QList<double> medians;
    for (QList<double>& samples : taken) {
        std::sort(samples.begin(), samples.end());
        medians.append(samples[samples.size() / 2]);
    }
    return medians;
}

double peakMbUntilEnd(QProcess& process)
{
    double peak = 0;
    process.waitForStarted();
    QFile status(QStringLiteral("/proc/%1/status").arg(process.processId()));
    while (!process.waitForFinished(5) && status.open(QIODevice::ReadOnly)) {
        const QList<QByteArray> fields = status.readAll().simplified().split(' ');
        if (const qsizetype at = fields.indexOf("VmHWM:"); at >= 0) {
            peak = fields[at + 1].toDouble() * 1024 / 1e6;
        }
        status.close();
    }
    process.waitForFinished(-1);
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0 || peak == 0) {
        qFatal("%s failed: %s", qPrintable(process.program()), process.readAllStandardError().constData());
    }
    return peak;
}

void report(const char* work, double value, double baseline, const char* unit, double mostRatio)
{
    const double ratio = value / baseline;
    const auto shown = [](double number) {
        return number < 0.5 ? QString::asprintf("1/%.0f", 1 / number) : QString::asprintf("%.2f", number);
    };
    std::printf("%-58s %9.2f / %9.2f %-2s = %7s   at most %7s   %s\n", work, value, baseline, unit,
                qPrintable(shown(ratio)), qPrintable(shown(mostRatio)),
                ratio <= mostRatio ? "met" : "MISSED");
    std::fflush(stdout);
}

} // namespace scoreline
