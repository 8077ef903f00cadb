#include "ui/panels/labs/lab_list.h"

#include "models/base/values/bytes.h"
#include "models/training/labs/lab_file.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/panels/labs/lab_text.h"

#include <QScrollBar>
#include <QVBoxLayout>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

namespace {

QVBoxLayout* fillWithColumn(QScrollArea& area)
{
    QFrame* content = surface("panel");
    QVBoxLayout* layout = column({}, 10, {14, 4, 14, 12});
    content->setLayout(layout);
    area.setWidget(content);
    area.setWidgetResizable(true);
    area.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return layout;
}

QStringList serverText(const Lab& lab, const std::optional<QString>& asked)
{
    if (asked) {
        return {
            tr("This lab writes to `%1`. It uses only the keys below, and removes them when you leave it.")
                .arg(*asked)};
    }
    if (lab.server == LabServerKind::Any) {
        return {tr("It uses only the keys below, and removes them when you leave it.")};
    }
    return {tr("This lab starts its own server. The window shows that server until you leave the lab.")};
}

} // namespace

LabList::LabList(LabGuide& guide)
    : m_guide(guide), m_status(new LabText("labNews", LabText::Kind::Prose, "note"))
{
    setAccessibleName(tr("Labs"));
    QVBoxLayout* layout = fillWithColumn(*this);
    QPushButton* removeLeftovers = button("labSettle", tr("Remove those keys"));
    m_removeLeftovers = removeLeftovers;
    addItems(*layout, {m_status, m_removeLeftovers});
    for (const Lab& lab : builtInLabs()) {
        QPushButton* open =
            button("lab:" + lab.name,
                   QStringLiteral("%1. %2").arg(m_progressLabels.size() + 1).arg(lab.title), "lab");
        QLabel* labState = m_progressLabels.emplaceBack(plainLabel({}, "muted"));
        labState->setObjectName("labMark:" + lab.name);
        QVBoxLayout* entry =
            column({row({open, nullptr, labState}), paragraphLabel(lab.summary, "muted")}, 0);
        layout->addLayout(entry);
        connect(open, &QPushButton::clicked, this, [this, &lab] { m_guide.choose(lab); });
    }
    QPushButton* openFile = button("labOpenFile", tr("Open a lab file…"));
    addItems(*layout, {openFile, nullptr});

    connect(openFile, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(this, {tr("Open a lab file"), tr("Labs (*.json)")},
                         [this](const QString& path) { m_guide.chooseFile(path); });
    });
    connect(removeLeftovers, &QPushButton::clicked, this, [this] {
        if (const std::optional<LabKeyReservation> reservation = m_guide.leftoverReservation()) {
            m_guide.removeLeftovers(*reservation);
        }
    });
    connect(&guide, &LabGuide::changed, this, &LabList::showState);
    showState();
}

void LabList::showState()
{
    if (m_guide.stage() != LabGuide::Stage::Choosing) {
        return;
    }
    qsizetype finished = 0;
    for (qsizetype index = 0; index < m_progressLabels.size(); ++index) {
        const Lab& lab = builtInLabs()[index];
        const LabState labState = m_guide.progress().labStates.value(lab.id());
        const QString place =
            labState.step > 0 ? tr("%1 of %2").arg(labState.step + 1).arg(lab.steps.size()) : QString();
        m_progressLabels[index]->setText(labState.isFinished ? tr("✓ Done") : place);
        setTone(m_progressLabels[index], labState.isFinished ? Tone::Good : Tone::Neutral);
        finished += labState.isFinished ? 1 : 0;
    }
    const std::optional<LabKeyReservation> reservation =
        m_guide.activity().isEmpty() ? m_guide.leftoverReservation() : std::nullopt;
    QString status = tr("%1 of %2 labs are done. Each takes a few minutes, on a real Redis server.")
                         .arg(finished)
                         .arg(m_progressLabels.size());
    Tone tone = Tone::Neutral;
    if (!m_guide.activity().isEmpty()) {
        status = m_guide.activity();
    } else if (m_guide.problem()) {
        status = m_guide.problem()->message();
        tone = Tone::Danger;
    } else if (reservation) {
        status = tr("An earlier lab did not remove its keys from this server: `%1`")
                     .arg(displayText(reservation->keys.join(", ")));
        tone = Tone::Warning;
    } else if (!m_guide.finishedTitle().isEmpty()) {
        status = tr("You finished \"%1\", and its keys were removed. %2 of %3 labs are done.")
                     .arg(m_guide.finishedTitle(), QString::number(finished),
                          QString::number(m_progressLabels.size()));
        tone = Tone::Good;
    }
    if (tone != Tone::Neutral) {
        verticalScrollBar()->setValue(0);
    }
    setTone(m_status, tone);
    m_status->setParagraphs({status});
    m_removeLeftovers->setVisible(reservation.has_value());
    widget()->setEnabled(m_guide.activity().isEmpty());
}

StartPage::StartPage(LabGuide& guide)
    : m_guide(guide), m_text(new LabText("labIntro", LabText::Kind::Prose)),
      m_keys(new LabText("labKeys", LabText::Kind::Commands, "code")),
      m_state(new LabText("labStarting", LabText::Kind::Prose, "note"))
{
    setAccessibleName(tr("Before the lab starts"));
    QPushButton* start = button("labStart", tr("Allow writes and start"), "primary");
    QPushButton* replace = button("labReplace", tr("Delete those keys and start"), "danger");
    m_start = start;
    m_replace = replace;
    QVBoxLayout* layout = fillWithColumn(*this);
    addItems(*layout, {m_text, m_keys, m_state, m_start, m_replace, nullptr});
    connect(start, &QPushButton::clicked, this, [this] { m_guide.start(Force::No); });
    connect(replace, &QPushButton::clicked, this, [this] { m_guide.start(Force::Yes); });
    connect(&guide, &LabGuide::changed, this, [this, start] {
        start->setText(m_guide.problem() ? tr("Try again") : tr("Allow writes and start"));
        showState();
    });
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
    const QString state = problem ? problem->message() : m_guide.activity();
    setTone(m_state, problem ? Tone::Warning : Tone::Neutral);
    m_state->setParagraphs(state.isEmpty() ? QStringList() : QStringList{state});
    m_start->setVisible(isIdle && !isStopped);
    m_replace->setVisible(isIdle && isStopped);
}

} // namespace scoreline::panels
