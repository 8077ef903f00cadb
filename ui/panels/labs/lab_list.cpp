#include "ui/panels/labs/lab_list.h"

#include "models/base/values/bytes.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_markup.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/controls.h"
#include "ui/panels/labs/lab_text.h"

#include <QDir>
#include <QScrollBar>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

LabList::LabList(LabGuide& guide)
    : m_guide(guide), m_status(new LabText("labNews", LabText::Kind::Prose, "note")),
      m_removeLeftovers(button("labSettle", tr("Remove those keys"))), m_ownPlace(column({}))
{
    setAccessibleName(tr("Labs"));
    QVBoxLayout* layout = fillWithColumn(*this);
    addItems(*layout, {m_status, m_removeLeftovers, m_ownPlace});
    addLabs(*layout, builtInLabs());
    layout->addStretch(1);

    connect(m_removeLeftovers, &QPushButton::clicked, this, [this] {
        if (const std::optional<LabKeyReservation> reservation = m_guide.leftoverReservation()) {
            m_guide.removeLeftovers(*reservation);
        }
    });
    connect(&guide, &LabGuide::changed, this, [this] {
        if (m_guide.stage() != LabGuide::Stage::Choosing) {
            m_news.clear();
        }
        showProgress();
    });
    connect(&guide.course(), &LabCourse::changed, this, &LabList::listLabs);
    listLabs();
}

void LabList::showNews(const QString& text)
{
    m_news = withoutMarkup(text);
    showStatus();
}

void LabList::listLabs()
{
    const LabFolder& folder = m_guide.course().folder();
    m_progressLabels.removeIf(
        [this](auto entry) { return m_own != nullptr && m_own->isAncestorOf(entry.value()); });
    delete std::exchange(m_own, nullptr);
    if (const QString path = m_guide.course().progress().labFolder; !path.isEmpty()) {
        m_own = new QWidget;
        m_ownPlace->addWidget(m_own);
        auto* problems = new LabText("labFolderProblems", LabText::Kind::Prose, "note");
        QVBoxLayout* layout =
            column({paragraphLabel(displayText(QDir(path).dirName().toUtf8()), "heading"), problems}, 10);
        m_own->setLayout(layout);
        QStringList lines = mapped(folder.problems, [&](const Error& problem) {
            return withoutMarkup(QString(problem.cause).remove(displayText(path.toUtf8()) + u'/'));
        });
        if (lines.isEmpty() && folder.labs.isEmpty()) {
            lines.append(tr("This folder has no lab files. Their names end in `.json`."));
        }
        setTone(problems, Tone::Warning);
        problems->setParagraphs(
            lines.size() > 3 ? lines.mid(0, 3) << tr("%1 more files were left out.").arg(lines.size() - 3)
                             : lines);
        addLabs(*layout, folder.labs);
        layout->addWidget(plainLabel(tr("Built in"), "heading"));
    }
    showProgress();
}

void LabList::addLabs(QVBoxLayout& layout, const QList<Lab>& labs)
{
    qsizetype number = 0;
    for (const Lab& lab : labs) {
        const QString title = QStringLiteral("%1. %2").arg(++number).arg(lab.title);
        auto* open = new Chip("lab:" + lab.id(), "quiet");
        open->setParts({{title, Colour::Accent, Font::Strong}});
        open->setCursor(Qt::PointingHandCursor);
        QLabel* mark = m_progressLabels[lab.id()] = plainLabel({}, "muted");
        mark->setObjectName("labMark:" + lab.id());
        auto* summary = new LabText({}, LabText::Kind::Aside);
        layout.addLayout(column({row({open, nullptr, mark}), row({{summary, 1}}, 0, {3, 0, 0, 0})}, 0));
        summary->setParagraphs({lab.summary});
        connect(open, &QPushButton::clicked, this, [this, lab] {
            // Its author may have edited the file since it was listed.
            lab.isBuiltIn() ? m_guide.choose(lab) : m_guide.chooseFile(lab.path);
        });
    }
}

void LabList::showProgress()
{
    if (m_guide.stage() != LabGuide::Stage::Choosing) {
        return;
    }
    for (const Lab& lab : builtInLabs() + m_guide.course().folder().labs) {
        const LabState state = m_guide.course().progress().labStates.value(lab.id());
        const QString place =
            state.step > 0 ? tr("%1 of %2").arg(state.step + 1).arg(lab.steps.size()) : QString();
        if (QLabel* mark = m_progressLabels.value(lab.id())) {
            mark->setText(state.isFinished ? tr("✓ Done") : place);
            setTone(mark, state.isFinished ? Tone::Good : Tone::Neutral);
        }
    }
    showStatus();
}

void LabList::showStatus()
{
    const LabStates& states = m_guide.course().progress().labStates;
    const qsizetype finished = std::ranges::count_if(
        m_progressLabels.keys(), [&](const QString& id) { return states.value(id).isFinished; });
    const QString count = tr("%1 of %2 labs are done.").arg(finished).arg(m_progressLabels.size());
    const std::optional<LabKeyReservation> reservation =
        m_guide.activity().isEmpty() ? m_guide.leftoverReservation() : std::nullopt;
    QString status = count + u' ' + tr("Each takes a few minutes, on a real Redis server.");
    Tone tone = Tone::Neutral;
    if (!m_guide.activity().isEmpty()) {
        status = m_guide.activity();
    } else if (m_guide.problem()) {
        status = withoutMarkup(m_guide.problem()->message());
        tone = Tone::Danger;
    } else if (!m_news.isEmpty()) {
        status = m_news;
        tone = Tone::Good;
    } else if (reservation) {
        status = tr("An earlier lab did not remove its keys from this server: %1")
                     .arg(valueMarkup(reservation->keys.join(", ")));
        tone = Tone::Warning;
    } else if (m_guide.hasReachedEnd()) {
        const bool isWhole = states.value(m_guide.lab().id()).isFinished;
        status = (isWhole ? tr("You finished \"%1\", and its keys were removed.")
                          : tr("You skipped a step of \"%1\", so it is not done yet."))
                     .arg(m_guide.lab().title) +
                 u' ' + count;
        tone = isWhole ? Tone::Good : Tone::Warning;
    }
    if (tone != Tone::Neutral) {
        verticalScrollBar()->setValue(0);
    }
    setTone(m_status, tone);
    m_status->setParagraphs({status});
    m_removeLeftovers->setVisible(reservation.has_value());
    widget()->setEnabled(m_guide.activity().isEmpty());
}

} // namespace scoreline::panels
