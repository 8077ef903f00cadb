#include "ui/views/capacity/plan_card.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"

#include <QGridLayout>

namespace scoreline::views {

using namespace health;

PlanCard::PlanCard()
    : m_globField(lineEdit("planGlob", tr("Keys that the plan is for"))),
      m_notice(new Banner(Banner::Kind::Notice, this))
{
    setProperty("surface", "card");
    m_notice->setObjectName("planNotice");
    QPushButton* load = button("loadPlans", tr("Load…"));
    QPushButton* save = button("savePlans", tr("Save as…"));
    connect(load, &QPushButton::clicked, this, &PlanCard::loadWanted);
    connect(save, &QPushButton::clicked, this, &PlanCard::saveWanted);
    connect(m_globField, &QLineEdit::editingFinished, this, &PlanCard::takeGlob);
    m_globField->setFont(themeFont(Font::Code));
    m_globField->setMinimumHeight(load->sizeHint().height());

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 10, 12, 10);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(3, 1);
    QLabel* title = plainLabel(tr("Plan for"));
    title->setFont(themeFont(Font::Strong));
    grid->addLayout(row({title, m_globField, load, save}), 0, 0, 1, 4);
    grid->addWidget(m_notice, 1, 0, 1, 4);
    grid->addWidget(plainLabel(tr("Planned"), "muted"), 2, 1);
    grid->addWidget(plainLabel(tr("Measured"), "muted"), 2, 2);
    grid->addWidget(plainLabel(tr("How"), "muted"), 2, 3);
    for (const Figure figure : allFigures()) {
        const Row cells{
            lineEdit(figureName(figure), figureTitle(figure), tr("e.g. %1").arg(figureExample(figure))),
            plainLabel({}), paragraphLabel({}, "muted")};
        cells.planned->setFixedWidth(104);
        cells.measured->setObjectName("measured_" + figureName(figure));
        cells.how->setFont(themeFont(Font::Small));
        connect(cells.planned, &QLineEdit::editingFinished, this, [this, figure] { takeFigure(figure); });
        const int line = grid->rowCount();
        grid->addWidget(plainLabel(figureTitle(figure)), line, 0);
        grid->addWidget(cells.planned, line, 1);
        grid->addWidget(cells.measured, line, 2);
        grid->addWidget(cells.how, line, 3);
        m_rows.insert(figure, cells);
    }
}

void PlanCard::startOver(const QByteArray& key, const QByteArray& glob)
{
    m_key = key;
    m_glob = glob;
    m_globField->setText(displayText(glob));
    m_notice->hide();
    for (const Row& cells : std::as_const(m_rows)) {
        cells.planned->setText({});
        cells.measured->clear();
        cells.how->clear();
    }
}

void PlanCard::showPlan(const Plan& plan)
{
    for (const auto [figure, cells] : m_rows.asKeyValueRange()) {
        const QString entry = plan.contains(figure) ? figureEntry(figure, plan[figure]) : QString();
        if (!cells.planned->isModified() && cells.planned->text() != entry) {
            cells.planned->setText(entry);
        }
    }
}

void PlanCard::showMeasured(const QMap<Figure, Measurement>& measured)
{
    for (const auto [figure, measurement] : measured.asKeyValueRange()) {
        const Row& cells = m_rows[figure];
        cells.measured->setText(measurement.isOverPlan ? tr("▲ %1").arg(measurement.text) : measurement.text);
        cells.measured->setToolTip(measurement.isOverPlan ? tr("Over the plan") : QString());
        setTone(cells.measured, measurement.isOverPlan ? Tone::Warning : Tone::Neutral);
        cells.how->setText(measurement.how);
    }
}

void PlanCard::takeFigure(Figure figure)
{
    QLineEdit& field = *m_rows[figure].planned;
    if (!field.isModified()) {
        return;
    }
    const Result<double> value = parseFigure(figure, field.text());
    if (!value && !field.text().trimmed().isEmpty()) {
        m_notice->showMessage(Tone::Danger, tr("%1: %2").arg(figureTitle(figure), value.error().cause),
                              value.error().remedy);
        return;
    }
    field.setModified(false);
    m_notice->hide();
    emit figureEdited(figure, valueOf(value));
}

void PlanCard::takeGlob()
{
    const QByteArray glob = unescapeBytes(m_globField->text().toUtf8());
    if (glob == m_glob) {
        return;
    }
    if (!globMatches(glob, m_key)) {
        m_notice->showMessage(Tone::Danger, tr("\"%1\" does not match this key.").arg(previewText(glob, 60)),
                              tr("The plan is still for %1.").arg(previewText(m_glob, 60)));
        return;
    }
    m_notice->hide();
    emit globEdited(std::exchange(m_glob, glob));
}

} // namespace scoreline::views
