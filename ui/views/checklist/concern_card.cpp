#include "ui/views/checklist/concern_card.h"

#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/breakable_text.h"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QPlainTextEdit>

namespace scoreline::views {

using namespace health;

namespace {

constexpr int answerLines = 2;
constexpr int maxAnswerLines = 12;
constexpr int longestRun = 32;

} // namespace

ConcernCard::ConcernCard(int number, const Concern& concern, const QList<ViewKind>& views)
    : m_views(views), m_evidence(paragraphLabel({})), m_findings(new QVBoxLayout),
      m_unchecked(paragraphLabel({}, "muted")), m_answer(new QPlainTextEdit)
{
    setProperty("surface", "card");
    QLabel* title = plainLabel(QStringLiteral("%1. %2").arg(number).arg(concern.title));
    QLabel* question = paragraphLabel(concern.question);
    title->setFont(themeFont(Font::Strong));
    question->setFont(themeFont(Font::SmallStrong));
    m_evidence->setObjectName(concern.id + "Evidence");
    m_unchecked->setObjectName(concern.id + "Gaps");
    m_evidence->setTextFormat(Qt::RichText);
    setFocusProxy(m_answer);
    setNames(m_answer, concern.id + "Answer", concern.question);
    m_answer->setPlaceholderText(tr("Your answer"));
    m_answer->setTabChangesFocus(true);
    setLayout(column({title, m_evidence, m_findings, m_unchecked, question, m_answer}, 7, {14, 11, 14, 13}));
    const auto fit = [this] {
        const int lines = std::clamp(m_answer->document()->lineCount(), answerLines, maxAnswerLines);
        m_answer->setFixedHeight(lines * (m_answer->fontMetrics().lineSpacing() + 1) + 22);
    };
    fit();
    connect(m_answer->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            fit);
    connect(m_answer, &QPlainTextEdit::textChanged, this, [this] {
        if (!m_answer->isReadOnly()) {
            emit answerEdited();
        }
    });
    present(concern);
}

void ConcernCard::changeEvent(QEvent* event)
{
    QFrame::changeEvent(event);
    // A colour in rich text does not follow the theme by itself.
    if (event->type() == QEvent::StyleChange) {
        showEvidence();
    }
}

void ConcernCard::showEvidence()
{
    QString rows;
    for (const Fact& fact : std::as_const(m_facts)) {
        rows += QStringLiteral(R"(<tr><td width="165" style="color: %1">%2</td><td>%3</td></tr>)")
                    .arg(themeColour(Colour::Muted).name(), fact.label.toHtmlEscaped(),
                         breakable(fact.text, longestRun).toHtmlEscaped());
    }
    m_evidence->setText(R"(<table cellspacing="0" cellpadding="1">)" + rows + "</table>");
}

void ConcernCard::present(const Concern& concern)
{
    m_facts = concern.evidence;
    showEvidence();
    qDeleteAll(std::exchange(m_strips, {}));
    for (const Finding& finding : concern.findings) {
        Banner* strip = m_strips.emplaceBack(new Banner(Banner::Kind::Answer, this));
        strip->setObjectName("finding-" + finding.id);
        const Action show{showLabel(finding, m_views),
                          [this, view = finding.view] { emit viewWanted(view); }};
        strip->showMessage(toneOf(finding.severity),
                           tr("%1: %2.").arg(severityLabel(finding.severity), findingLabel(finding.id)),
                           breakable(finding.message + u' ' + finding.remedy, longestRun),
                           finding.view == "checklist" ? Action() : show);
        m_findings->addWidget(strip);
    }
    const QStringList lines =
        mapped(concern.gaps(), [](const Fact& gap) { return gap.label + ": " + gap.text; });
    m_unchecked->setText(breakable(lines.join(u'\n'), longestRun));
    m_unchecked->setVisible(!lines.isEmpty());
}

void ConcernCard::setAnswer(const std::optional<QString>& answer)
{
    m_answer->setReadOnly(true);
    m_answer->setPlainText(answer.value_or(QString()));
    m_answer->setReadOnly(!answer);
}

QString ConcernCard::answer() const
{
    return m_answer->toPlainText();
}

} // namespace scoreline::views
