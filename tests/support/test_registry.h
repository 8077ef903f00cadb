#pragma once

#include <QObject>
#include <QTemporaryDir>

#include <functional>
#include <memory>

namespace scoreline {

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make);

/// Runs the class that the first argument names. Qt Test gets the other arguments.
int runChosenTest();

/// Isolates the tests from the settings, data and session bus of the user who runs them.
class PrivateHome {
public:
    PrivateHome();

private:
    QTemporaryDir m_folder;
};

} // namespace scoreline

/// Write it at the start of a line: CMake looks for it there.
#define SCORELINE_TEST(Class)                                                                                \
    [[maybe_unused]] const bool registered##Class =                                                          \
        scoreline::registerTest(#Class, [] { return std::make_unique<Class>(); })
