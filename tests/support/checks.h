#pragma once

#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

#include <QFile>
#include <QTest>

namespace scoreline {

using Names = QList<QByteArray>;

/// The error of a step that must fail. Aborts the test program if it succeeds.
template <typename T>
Error errorOf(const Result<T>& result)
{
    if (result) {
        qFatal("%s: a step succeeded that should have failed.", QTest::currentTestFunction());
    }
    return result.error();
}

template <typename T>
Error errorOf(Task<T> task)
{
    return errorOf(runToEnd(std::move(task)));
}

/// For fixtures, where QTRY_VERIFY cannot end the test. Aborts the test program after 30 s.
template <typename Condition>
void waitOrAbort(const char* what, Condition condition)
{
    if (!QTest::qWaitFor(condition, 30'000)) {
        qFatal("Waited in vain for %s.", what);
    }
}

inline QByteArray contentOf(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Returns the path.
inline QString writeFile(const QString& path, const QByteArray& content)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size()) {
        qFatal("%s could not be written.", qPrintable(path));
    }
    return path;
}

} // namespace scoreline

/// Shows the whole text when the part is missing.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const auto wholeText = QString(text);                                                                \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                           \
    } while (false)
