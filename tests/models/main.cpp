#include "tests/support/test_registry.h"

#include <QCoreApplication>

int main(int argc, char* argv[])
{
    const scoreline::PrivateHome home;
    const QCoreApplication application(argc, argv);
    return scoreline::runChosenTest();
}
