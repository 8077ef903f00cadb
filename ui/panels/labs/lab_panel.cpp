#include "ui/panels/labs/lab_panel.h"

#include "ui/kit/widgets/controls.h"
#include "ui/panels/labs/class_menu.h"
#include "ui/panels/labs/lab_list.h"
#include "ui/panels/labs/start_page.h"
#include "ui/panels/labs/step_page.h"

#include <QEvent>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace scoreline::panels {

using namespace workspace;

LabPanel::LabPanel(ConnectionManager& connections, QWidget* parent)
    : QFrame(parent), m_guide(connections), m_title(new Chip("labTitle", "quiet")),
      m_leave(button("labLeave", tr("All labs"), "link")), m_class(new ClassMenu(m_guide)),
      m_pages(new QStackedWidget)
{
    setObjectName("labPanel");
    setProperty("surface", "panel");
    m_title->setFocusPolicy(Qt::NoFocus);
    m_title->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_leave->setToolTip(tr("Leave this lab, and remove its keys. Your progress is kept"));
    QPushButton* close = button("labClose", {}, "quiet");
    close->setIcon(iconPixmap("close", Colour::Faint));
    close->setAccessibleName(tr("Close the labs"));
    close->setToolTip(close->accessibleName());

    QHBoxLayout* heading = row({m_title, nullptr, m_leave, m_class, close}, 2, {9, 9, 8, 0});
    setLayout(column({heading, {m_pages, 1}}, 4, {0, 0, 1, 0}));

    connect(close, &QPushButton::clicked, this, [this] { setOpen(false); });
    connect(m_leave, &QPushButton::clicked, &m_guide, &LabGuide::leave);
    connect(m_class, &ClassMenu::wasReset, this, &LabPanel::classWasReset);
    connect(&m_guide, &LabGuide::changed, this, &LabPanel::showState);
    parent->installEventFilter(this);
    hide();
}

void LabPanel::setOpen(bool open)
{
    if (open) {
        buildPages();
        m_guide.course().load();
        showState();
    } else if (m_guide.stage() != LabGuide::Stage::Choosing) {
        m_guide.leave();
    }
    setVisible(open);
    updateWidths();
}

void LabPanel::takeFocus()
{
    for (QPushButton* control : m_pages->findChildren<QPushButton*>()) {
        if (control->isVisible() && control->isEnabled()) {
            control->setFocus(Qt::ShortcutFocusReason);
            return;
        }
    }
}

bool LabPanel::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        updateWidths();
    }
    return false;
}

void LabPanel::buildPages()
{
    if (m_pages->count() > 0) {
        return;
    }
    // In the order of the guide's stages.
    auto* steps = new StepPage(m_guide);
    auto* list = new LabList(m_guide);
    m_pages->addWidget(list);
    m_pages->addWidget(new StartPage(m_guide));
    m_pages->addWidget(steps);
    connect(steps, &StepPage::consoleWanted, this, &LabPanel::consoleWanted);

    connect(m_class, &ClassMenu::succeeded, list, &LabList::showNews);
}

void LabPanel::showState()
{
    const bool isChoosing = m_guide.stage() == LabGuide::Stage::Choosing;
    m_title->setParts({{isChoosing ? tr("Labs") : m_guide.lab().title, Colour::Text, Font::Strong}});
    m_leave->setVisible(!isChoosing);
    m_class->setVisible(isChoosing);
    m_pages->setCurrentIndex(static_cast<int>(m_guide.stage()));
}

void LabPanel::updateWidths()
{
    setFixedWidth(std::clamp(parentWidget()->width() * 29 / 100, 300, 440));
    emit widthChanged();
}

} // namespace scoreline::panels
