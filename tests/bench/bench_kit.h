#pragma once

#include "models/server/redis/command.h"
#include "models/server/redis/endpoint.h"

#include <functional>
#include <memory>

class QProcess;
struct redisContext; // NOLINT(readability-identifier-naming): hiredis names it.

namespace scoreline {

/// `scale` multiplies the suite's sizes. The targets are for 1.
using BenchSuite = void (*)(double scale);

bool registerSuite(const char* name, BenchSuite suite);
/// In the order in which they run.
QStringList suiteNames();
void runSuite(const QString& name, double scale);

qint64 scaled(qint64 size, double scale);

/// The numbers below `count`, in the same random order on every run. A set that was filled in score order
/// lies too kindly in memory.
QList<qint64> shuffledNumbers(qint64 count);

/// A blocking hiredis connection, as a baseline.
class BareClient {
public:
    explicit BareClient(const Login& login);

    /// One pipeline. An error reply ends the program.
    void run(const QList<Command>& commands) const;

    /// Lists members that expire a second apart, in shuffled order, each with a record of 100 bytes.
    void addWithRecords(const QByteArray& index, const QByteArray& recordPrefix, qint64 firstExpiry,
                        qint64 members) const;

    [[nodiscard]] redisContext* context() const { return m_context.get(); }

private:
    std::shared_ptr<redisContext> m_context;
};

/// The lowest value that this share of all values does not exceed.
double percentile(QList<double> values, int percent);
double median(const QList<double>& values);

/// The median time of each, in milliseconds. They take turns, so that a busy machine slows all alike.
QList<double> medianTimes(const QList<std::function<void()>>& works, int turns = 21);

/// Waits for a started program to succeed, and gives its peak resident size. That is read while it runs,
/// because what the system reports afterwards starts from this program's own.
double peakMbUntilEnd(QProcess& process);

/// Prints a ratio that must not exceed `maxRatio`.
void report(const char* work, double value, double baseline, const char* unit, double maxRatio);
/// Every ratio reported so far, and how many met their targets.
void printSummary();

} // namespace scoreline

#define SCORELINE_BENCH(name, suite)                                                                         \
    [[maybe_unused]] const bool suite##IsRegistered = scoreline::registerSuite(name, suite)
