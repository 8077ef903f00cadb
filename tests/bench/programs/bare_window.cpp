// The baseline of the start: a QMainWindow with one chart.

#include <QApplication>
#include <QChartView>
#include <QLineSeries>
#include <QMainWindow>

int main(int argc, char* argv[])
{
    const QApplication application(argc, argv);
    auto* line = new QLineSeries;
    for (int point = 0; point < 100; ++point) {
        line->append(point, point * point);
    }
    auto* view = new QChartView;
    view->chart()->addSeries(line);
    view->chart()->createDefaultAxes();
    QMainWindow window;
    window.setCentralWidget(view);
    window.resize(1440, 900);
    window.show();
    return QApplication::exec();
}
