#include "own_home.h"
#include "suite.h"

#include <QApplication>

int main(int argc, char **argv)
{
    const qs::test::OwnHome home;
    const QApplication application(argc, argv);
    return qs::test::runSuites(QApplication::arguments());
}
