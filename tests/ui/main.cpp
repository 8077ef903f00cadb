#include "tests/support/test_registry.h"
#include "ui/kit/theme/theme.h"

#include <QApplication>

int main(int argc, char* argv[])
{
    const scoreline::PrivateHome home;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    scoreline::applyTheme(scoreline::ThemeChoice::Light);
    return scoreline::runChosenTest();
}
