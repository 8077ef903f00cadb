// A plugin that Qt loads into an unchanged program. It answers each line on standard input with one line on
// standard output, which is "wait" while the widget that the order needs is not there.

#include "tests/bench/programs/frame_meter.h"

#include <QAbstractButton>
#include <QApplication>
#include <QGenericPlugin>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMainWindow>
#include <QSocketNotifier>
#include <QTabBar>

#include <unistd.h>

#include <QComboBox>
#include <array>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

namespace scoreline {
namespace {

using Answer = std::optional<QString>;

void say(const QString& line)
{
    std::puts(qPrintable(line));
    std::fflush(stdout);
}

template <typename Widget>
Widget* inSight(const QString& name = {})
{
    for (QWidget* widget : QApplication::allWidgets()) {
        auto* found = qobject_cast<Widget*>(widget);
        if (found != nullptr && (name.isEmpty() || found->objectName() == name) && found->isVisible() &&
            found->isEnabled()) {
            return found;
        }
    }
    return nullptr;
}

template <typename Widget>
Answer with(const QString& name, const std::function<void(Widget&)>& act)
{
    auto* widget = inSight<Widget>(name);
    if (widget == nullptr) {
        return std::nullopt;
    }
    act(*widget);
    return "done";
}

/// Announces "painted" after the first frame, and "pictured" after the first with a timeline in it.
class PaintWatch : public QObject {
public:
    explicit PaintWatch(QObject* parent) : QObject(parent) { qApp->installEventFilter(this); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && !std::exchange(m_hasPainted, true)) {
            announceAfterThisFrame("painted");
        }
        if (event->type() == QEvent::Paint && watched->objectName() == "canvas") {
            announceAfterThisFrame("pictured");
            qApp->removeEventFilter(this);
        }
        return false;
    }

private:
    void announceAfterThisFrame(const QString& news)
    {
        QMetaObject::invokeMethod(
            this, [news] { say(news + u' ' + QString::number(steadyNanoseconds())); }, Qt::QueuedConnection);
    }

    bool m_hasPainted = false;
};

class Probe : public QObject {
public:
    Probe()
    {
        new PaintWatch(this);
        auto* input = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, this);
        connect(input, &QSocketNotifier::activated, this, [this, input] {
            // The next order is sent only after the answer, so one read is one order.
            std::array<char, 1024> bytes{};
            if (const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size()); size > 0) {
                const QStringList words = QString::fromUtf8(bytes.data(), size).trimmed().split(u' ');
                say("answer " + obey(words.value(0), words.value(1), words.value(2)).value_or("wait"));
            } else {
                input->setEnabled(false);
                QCoreApplication::exit();
            }
        });
    }

private:
    Answer obey(const QString& verb, const QString& name, const QString& value)
    {
        if (verb == "text") {
            const auto* widget = inSight<QWidget>(name);
            return widget != nullptr ? Answer(widget->property("text").toString() + widget->accessibleName())
                                     : std::nullopt;
        }
        if (verb == "click") {
            return with<QAbstractButton>(name, &QAbstractButton::click);
        }
        if (verb == "choose") {
            return with<QComboBox>(name, [&](QComboBox& box) {
                box.setCurrentIndex(value.toInt());
                emit box.activated(value.toInt());
            });
        }
        if (verb == "tab") {
            return with<QTabBar>(name, [&](QTabBar& tabs) { tabs.setCurrentIndex(value.toInt()); });
        }
        if (verb == "enter") {
            return with<QLineEdit>(name, [&](QLineEdit& field) {
                field.setText(value);
                QKeyEvent press(QEvent::KeyPress, Qt::Key_Return, Qt::NoModifier);
                QCoreApplication::sendEvent(&field, &press);
            });
        }
        if (verb == "minimise") {
            return with<QMainWindow>({}, &QWidget::showMinimized);
        }
        if (verb == "start-frames") {
            return with<QWidget>(
                name, [this](QWidget& picture) { m_meter = std::make_unique<FrameMeter>(picture); });
        }
        if (verb == "end-frames" && m_meter) {
            QStringList times;
            for (const qint64 frame : m_meter->frames()) {
                times.append(QString::number(frame));
            }
            m_meter.reset();
            return times.join(u' ');
        }
        qFatal("The probe cannot %s.", qPrintable(verb));
    }

    std::unique_ptr<FrameMeter> m_meter;
};

} // namespace

class ProbePlugin : public QGenericPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID QGenericPluginFactoryInterface_iid FILE "probe.json")

public:
    QObject* create(const QString& /*name*/, const QString& /*specification*/) override { return new Probe; }
};

} // namespace scoreline

#include "probe.moc"
