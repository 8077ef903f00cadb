#include "ui/panels/labs/start_page.h"

#include "models/base/values/bytes.h"
#include "models/training/labs/lab_markup.h"
#include "ui/kit/widgets/controls.h"
#include "ui/panels/labs/lab_text.h"

namespace scoreline::panels {

using namespace training;
using namespace workspace;

namespace {

QStringList serverText(const Lab& lab, const std::optional<QString>& asked)
{
    if (asked) {
        return {
            tr("This lab writes to `%1`. It uses only the keys below, and removes them when you leave it.")
                .arg(withoutMarkup(*asked))};
    }
    if (lab.server == LabServerKind::Any) {
        return {tr("It uses only the keys below, and removes them when you leave it.")};
    }
    return {tr("This lab starts its own server. The window shows that server until you leave the lab.")};
}

} // namespace

StartPage::StartPage(LabGuide& guide)
    : m_guide(guide), m_text(new LabText("labIntro", LabText::Kind::Prose)),
      m_keys(new LabText("labKeys", LabText::Kind::Commands, "code")),
      m_state(new LabText("labStarting", LabText::Kind::Prose, "note")),
      m_start(button("labStart", tr("Allow writes and start"), "primary")),
      m_replace(button("labReplace", tr("Delete those keys and start"), "danger"))
{
    setAccessibleName(tr("Before the lab starts"));
    QVBoxLayout* layout = fillWithColumn(*this);
    addItems(*layout, {m_text, m_keys, m_state, m_start, m_replace, nullptr});
    connect(m_start, &QPushButton::clicked, this, [this] { m_guide.start(Force::No); });
    connect(m_replace, &QPushButton::clicked, this, [this] { m_guide.start(Force::Yes); });
    connect(&guide, &LabGuide::changed, this, &StartPage::showState);
}

void StartPage::showState()
{
    const Lab& lab = m_guide.lab();
    const std::optional<Error>& problem = m_guide.problem();
    const bool isIdle = m_guide.activity().isEmpty();
    const bool isStopped = problem && problem->kind == ErrorKind::SafetyStop;
    const QStringList keys = mapped(lab.server == LabServerKind::Any ? lab.keys : ByteStrings(), displayText);
    m_text->setParagraphs(QStringList{lab.summary} + serverText(lab, m_guide.serverNeedingConsent()));
    m_keys->setParagraphs(keys);
    const QString state = problem ? withoutMarkup(problem->message()) : m_guide.activity();
    setTone(m_state, problem ? Tone::Warning : Tone::Neutral);
    m_state->setParagraphs({state});
    m_start->setText(problem ? tr("Try again") : tr("Allow writes and start"));
    m_start->setVisible(isIdle && !isStopped);
    m_replace->setVisible(isIdle && isStopped);
}

} // namespace scoreline::panels
