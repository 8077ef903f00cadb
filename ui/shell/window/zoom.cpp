#include "ui/shell/window/zoom.h"

#include "ui/shell/window/window_settings.h"

#include <QGuiApplication>
#include <QMenu>
#include <QPixmapCache>
#include <QScreen>
#include <QWindow>
// Qt has no public way to change the scale of a running program.
#include <private/qhighdpiscaling_p.h>
#include <qpa/qplatformwindow.h>
#include <qpa/qwindowsysteminterface.h>

namespace scoreline::shell {
namespace {

constexpr int actualSize = 100;
constexpr QSize usualMinimumSize(1000, 620);
constexpr QSize smallestZoomedSize(880, 480);

void scaleScreen(QScreen* screen, int percent)
{
    constexpr const char* ownFactor = "factorWithoutZoom";
    if (!screen->property(ownFactor).isValid()) {
        // The global factor, from QT_SCALE_FACTOR, is applied on top.
        screen->setProperty(ownFactor, QHighDpiScaling::factor(screen) /
                                           QHighDpiScaling::factor(static_cast<QScreen*>(nullptr)));
    }
    QHighDpiScaling::setScreenFactor(screen, screen->property(ownFactor).toDouble() * percent / actualSize);
}

} // namespace

Zoom& Zoom::instance()
{
    static Zoom zoom;
    [[maybe_unused]] static const QMetaObject::Connection projector =
        connect(qApp, &QGuiApplication::screenAdded, &zoom, [](QScreen* screen) {
            if (zoom.m_percent != actualSize) {
                scaleScreen(screen, zoom.m_percent);
            }
        });
    return zoom;
}

void Zoom::setPercent(int percent)
{
    const QList<int> offered = steps();
    const int chosen = *std::max(std::ranges::upper_bound(offered, percent) - 1, offered.begin());
    if (std::exchange(m_percent, chosen) == chosen) {
        return;
    }
    for (QScreen* screen : QGuiApplication::screens()) {
        scaleScreen(screen, chosen);
    }
    QPixmapCache::clear();

    // Each window keeps its size on the screen, so it now holds more or less.
    for (QWindow* window : QGuiApplication::topLevelWindows()) {
        if (QPlatformWindow* native = window->handle(); native != nullptr && window->isVisible()) {
            QWindowSystemInterface::handleGeometryChange<QWindowSystemInterface::SynchronousDelivery>(
                window, native->geometry());
        }
    }
    // Last, or a larger minimum size would resize a window that still has its old size.
    emit changed();
}

void Zoom::addActions(QMenu& menu, bool withShortcuts)
{
    const auto add = [&](const QString& label, const QList<QKeySequence>& keys, int direction) {
        QAction* action = menu.addAction(
            withShortcuts ? label : label + u'\t' + keys.first().toString(QKeySequence::NativeText), &menu,
            [this, direction] {
                const QList<int> offered = steps();
                choose(direction == 0 ? actualSize
                                      : offered.value(offered.indexOf(m_percent) + direction, m_percent));
            });
        action->setShortcuts(withShortcuts ? keys : QList<QKeySequence>());
    };
    add(tr("Zoom i&n"), {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal}, 1);
    add(tr("Zoom ou&t"), {Qt::CTRL | Qt::Key_Minus}, -1);
    add(tr("Actual &size"), {Qt::CTRL | Qt::Key_0}, 0);
}

QSize Zoom::minimumWindowSize() const
{
    return (usualMinimumSize * actualSize / std::max(m_percent, actualSize)).expandedTo(smallestZoomedSize);
}

void Zoom::choose(int percent)
{
    setPercent(percent);
    WindowSettings().setZoom(m_percent);
}

QList<int> Zoom::steps() const
{
    QList<int> offered{80, 90, actualSize, 110, 125, 150, 175, 200};
    offered.removeIf([this](int percent) {
        return percent > actualSize &&
               std::ranges::none_of(QGuiApplication::screens(), [&](const QScreen* screen) {
                   const QSize room = screen->size() * m_percent / percent;
                   return room.expandedTo(smallestZoomedSize) == room;
               });
    });
    return offered;
}

} // namespace scoreline::shell
