#include "ui/shell/window/welcome_bar.h"

#include "ui/kit/widgets/controls.h"

namespace scoreline::shell {

WelcomeBar::WelcomeBar(QWidget* parent) : QFrame(parent)
{
    setNames(this, "welcome", tr("Welcome"));
    QLabel* title = plainLabel(tr("This is a simulated shop, on a Redis server of its own."));
    title->setFont(themeFont(Font::Strong));
    QLabel* text = statusLabel("welcomeText");
    text->setText(tr("Its jobs, users and last day of history are made up. Nothing that you do here reaches "
                     "a real service."));
    QPushButton* lab = button("welcomeLab", tr("Start the first lab"), "primary");
    QPushButton* demo = button("welcomeDemo", tr("Explore the demo"));
    QPushButton* server = button("welcomeConnect", tr("Connect to a server…"));
    setLayout(row({{column({title, text}, 1), 1}, lab, demo, server}, 8, {16, 8, 12, 8}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Minimum);
    for (const QPushButton* way : {lab, demo, server}) {
        connect(way, &QPushButton::clicked, this, &WelcomeBar::answered);
    }
    connect(lab, &QPushButton::clicked, this, &WelcomeBar::labWanted);
    connect(server, &QPushButton::clicked, this, &WelcomeBar::connectionWanted);
    hide();
}

} // namespace scoreline::shell
