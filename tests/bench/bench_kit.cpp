#include "tests/bench/bench_kit.h"

#include "models/server/redis/wire_format.h"

#include <hiredis/hiredis.h>

#include <QElapsedTimer>
#include <QFile>
#include <QMap>
#include <QProcess>
#include <QRandomGenerator>

#include <cmath>
#include <cstdio>

namespace scoreline {
namespace {

QMap<QString, BenchSuite>& registry()
{
    static QMap<QString, BenchSuite> suites;
    return suites;
}

struct Verdict {
    QString suite;
    QString work;
    double ratio = 0;
    double maxRatio = 0;

    [[nodiscard]] bool isMet() const { return ratio <= maxRatio; }
};

struct Record {
    QString runningSuite;
    QList<Verdict> verdicts;
};

Record& record()
{
    static Record soFar;
    return soFar;
}

QString ratioText(double ratio)
{
    if (ratio == 0) {
        return QStringLiteral("0");
    }
    return ratio < 0.1 ? QString::asprintf("1/%.*f", ratio > 0.01 ? 1 : 0, 1 / ratio)
                       : QString::asprintf("%.2f", ratio);
}

void printVerdict(const Verdict& verdict)
{
    std::printf("%7s   at most %7s   %s\n", qPrintable(ratioText(verdict.ratio)),
                qPrintable(ratioText(verdict.maxRatio)), verdict.isMet() ? "met" : "MISSED");
    std::fflush(stdout);
}

} // namespace

bool registerSuite(const char* name, BenchSuite suite)
{
    registry().insert(name, suite);
    return true;
}

QStringList suiteNames()
{
    QStringList names = registry().keys();
    // The soak takes longer than all the others, and does not mind a busy machine.
    std::stable_partition(names.begin(), names.end(), [](const QString& name) { return name != "soak"; });
    return names;
}

void runSuite(const QString& name, double scale)
{
    std::printf("\n%s\n", qPrintable(name));
    std::fflush(stdout);
    record().runningSuite = name;
    registry().value(name)(scale);
}

qint64 scaled(qint64 size, double scale)
{
    return std::max(std::llround(static_cast<double>(size) * scale), 1LL);
}

QList<qint64> shuffledNumbers(qint64 count)
{
    // Not std::shuffle, which clang-tidy cannot parse while it delays templates.
    QRandomGenerator random(1);
    QList<qint64> numbers;
    for (qint64 number = 0; number < count; ++number) {
        numbers.append(number);
        numbers.swapItemsAt(number, random.bounded(number + 1));
    }
    return numbers;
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

void BareClient::addWithRecords(const QByteArray& index, const QByteArray& recordPrefix, qint64 firstExpiry,
                                qint64 members) const
{
    const QList<qint64> numbers = shuffledNumbers(members);
    for (auto next = numbers.begin(); next != numbers.end();) {
        Command list("ZADD", index);
        Command store("MSET");
        for (const auto end = next + std::min<qint64>(2000, numbers.end() - next); next != end; ++next) {
            const QByteArray member = "customer:" + QByteArray::number(*next);
            list.add(firstExpiry + *next, member);
            store.add(QByteArray(recordPrefix + member), QByteArray(100, 'x'));
        }
        run({list, store});
    }
}

double percentile(QList<double> values, int percent)
{
    if (values.isEmpty()) {
        qFatal("Nothing was measured.");
    }
    std::sort(values.begin(), values.end());
    return values[(values.size() * percent + 99) / 100 - 1];
}

double median(const QList<double>& values)
{
    return percentile(values, 50);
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
    for (const QList<double>& samples : std::as_const(taken)) {
        medians.append(median(samples));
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

void report(const char* work, double value, double baseline, const char* unit, double maxRatio)
{
    record().verdicts.append({record().runningSuite, work, value / baseline, maxRatio});
    std::printf("%-58s %9.2f / %9.2f %-2s = ", work, value, baseline, unit);
    printVerdict(record().verdicts.last());
}

void printSummary()
{
    const QList<Verdict>& verdicts = record().verdicts;
    std::printf("\nSummary\n");
    for (const Verdict& verdict : verdicts) {
        std::printf("%-14s %-62s ", qPrintable(verdict.suite), qPrintable(verdict.work));
        printVerdict(verdict);
    }
    const qsizetype met = std::count_if(verdicts.begin(), verdicts.end(), std::mem_fn(&Verdict::isMet));
    std::printf("%lld of %lld targets met, %lld missed.\n", met, verdicts.size(), verdicts.size() - met);
}

} // namespace scoreline
