#include "ui/views/migration/combine_step.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/migration/shell_line.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/view/write_confirmation.h"
#include "ui/kit/widgets/list_table.h"

#include <QComboBox>

namespace scoreline::views {

using namespace indexes;

namespace {

QComboBox* comboBox(const QString& name, const QString& accessibleName, const QStringList& items)
{
    auto* box = new QComboBox;
    setNames(box, name, accessibleName);
    box->addItems(items);
    return box;
}

TableCell moveCell(const RankMove& move)
{
    if (!move.before) {
        return {tr("new"), Colour::Accent};
    }
    if (!move.after) {
        return {move.score ? tr("▼ out of top") : tr("dropped out"), Colour::Danger};
    }
    const qint64 gain = *move.before - *move.after;
    if (gain == 0) {
        return {tr("unchanged"), Colour::Muted};
    }
    return {(gain > 0 ? "▲ " : "▼ ") + countText(std::abs(gain)), gain > 0 ? Colour::Good : Colour::Danger};
}

Task<qint64> combineAndNote(Session& session, MigrationStore& store, CombinePlan plan, Force force)
{
    const qint64 members = co_await runCombine(session, plan, force);
    const MigrationStore::Change note = [key = plan.request.sources.first()](Migration& migration) {
        migration = {.newKey = migration.newKey, .key = key, .filledAt = localNow()};
    };
    co_await attempt(store.update(plan.request.destination, note));
    co_return members;
}

} // namespace

CombineStep::CombineStep(MigrationController& migrationController)
    : MigrationStep(migrationController, tr("Combine")),
      m_combination(comboBox("combination", tr("Combination"),
                             {tr("Union with"), tr("Intersect with"), tr("Exclude")})),
      m_aggregate(comboBox("aggregate", tr("Aggregate"), {tr("Sum"), tr("Min"), tr("Max")})),
      m_others(lineEdit("otherKeys", tr("The other keys"), tr("other keys, separated by spaces"))),
      m_weights(lineEdit("weights", tr("Weights"), tr("one for each key, such as 1 0.5"))),
      m_table(new ListTable("moves", tr("Rank changes"),
                            {{tr("Rank"), 64, true},
                             {tr("Member")},
                             {tr("Change"), 110},
                             {tr("Before"), 76, true},
                             {tr("Score"), 110, true}})),
      m_combine(button("combine", tr("Combine…"), "primary"))
{
    QPushButton* previewButton = button("previewCombine", tr("Preview"));
    addItems(content(), {row({plainLabel(tr("Operation"), "muted"), m_combination, m_others}),
                         row({plainLabel(tr("Weights"), "muted"), m_weights,
                              plainLabel(tr("Aggregate"), "muted"), m_aggregate}),
                         {m_table, 1},
                         row({m_combine, previewButton, nullptr})});

    const auto outdate = [this] { setPlan(std::nullopt); };
    for (QLineEdit* field : {m_others, m_weights}) {
        connect(field, &QLineEdit::textEdited, this, outdate);
        connect(field, &QLineEdit::returnPressed, this, &CombineStep::preview);
    }
    connect(m_combination, &QComboBox::activated, this, outdate);
    connect(m_aggregate, &QComboBox::activated, this, outdate);
    connect(previewButton, &QPushButton::clicked, this, &CombineStep::preview);
    controller().view().guard().protect({m_combine}, {AclAction::Combine});
    connect(m_combine, &QPushButton::clicked, this, &CombineStep::askToCombine);
}

std::optional<Instant> CombineStep::doneAt() const
{
    return status().ifCurrentAttempt(status().migration.filledAt);
}

StepMessage CombineStep::message() const
{
    if (status().isCutOver()) {
        return *blockingMessage();
    }
    if (m_plan) {
        const QStringList warnings = m_plan->warnings + m_plan->remarks;
        return {warnings.isEmpty() ? Tone::Neutral : Tone::Warning, m_plan->summary(), warnings.join(u' ')};
    }
    const qint64 members = controller().newKey().members;
    return {doneAt() ? Tone::Good : Tone::Neutral,
            members == 0 ? tr("The new key is empty.") : tr("The new key has %1.").arg(membersText(members)),
            tr("Combine this ranking with others, and preview the rank changes before anything is written.")};
}

Details CombineStep::details() const
{
    return Details(tr("Change a ranking"))
        .paragraph(tr("The result goes into the new key. Ranks start at 0, with the highest score."))
        .heading(tr("Preview"))
        .paragraph(
            tr("It writes nothing, and is exact for keys of up to %1. Of a larger key it reads only the top.")
                .arg(membersText(maxPreviewedMembers)))
        .heading(tr("Cost"))
        .paragraph(tr("Combining is one command, which blocks Redis until it finishes. Above %1 in total, "
                      "you get a safety warning first.")
                       .arg(membersText(maxMembersWithoutForce)))
        .heading(tr("Slots"))
        .paragraph(tr("On a cluster, all the keys must be in one slot."))
        .heading(tr("Required permissions"))
        .code("+zunionstore +zinterstore +zdiffstore +zcard +type +rename +eval +evalsha");
}

QStringList CombineStep::commandArguments() const
{
    const CombineRequest typed = request().value_or(CombineRequest{.destination = controller().newKey().key});
    QStringList words{"combine", combinationNames()[static_cast<qsizetype>(typed.combination)],
                      argumentFor(typed.destination)};
    for (const QByteArray& key : typed.sources) {
        words.append(argumentFor(key));
    }
    const QList<QByteArray> weights = mapped(typed.weights, scoreText);
    if (!weights.isEmpty()) {
        words.append("--weights=" + QString::fromLatin1(weights.join(',')));
    }
    if (typed.aggregate != Aggregate::Sum) {
        words << "--aggregate" << aggregateNames()[static_cast<qsizetype>(typed.aggregate)];
    }
    return words;
}

void CombineStep::restart()
{
    setPlan(std::nullopt);
}

void CombineStep::showState()
{
    const bool isWeighted =
        static_cast<Combination>(m_combination->currentIndex()) != Combination::Difference;
    setEnabled(!status().isCutOver());
    m_weights->setEnabled(isWeighted);
    m_aggregate->setEnabled(isWeighted);
    setReady(m_combine, m_plan.has_value());
}

Result<CombineRequest> CombineStep::request() const
{
    CombineRequest typed{.combination = static_cast<Combination>(m_combination->currentIndex()),
                         .destination = controller().newKey().key,
                         .sources = {controller().oldKey().key}};
    for (const QString& name : m_others->text().split(u' ', Qt::SkipEmptyParts)) {
        typed.sources.append(unescapeBytes(name.toUtf8()));
    }
    if (typed.combination == Combination::Difference) {
        return typed;
    }
    typed.aggregate = static_cast<Aggregate>(m_aggregate->currentIndex());
    return parseWeights(m_weights->text()).map([&](const QList<double>& weights) {
        typed.weights = weights;
        return typed;
    });
}

void CombineStep::setPlan(const std::optional<CombinePlan>& plan)
{
    m_plan = plan;
    const auto rank = [](std::optional<qint64> value) {
        return value ? TableCell{countText(*value)} : TableCell{"–", Colour::Muted};
    };
    QList<TableRow> rows;
    for (const RankMove& move : plan ? plan->moves : QList<RankMove>()) {
        rows.append({move.member,
                     {rank(move.after), memberCell(move.member), moveCell(move), rank(move.before),
                      move.score ? scoreCell(*move.score) : rank(std::nullopt)}});
    }
    m_table->setRows(rows, plan ? tr("The result is empty.") : tr("No preview yet."));
    emit controller().changed();
}

void CombineStep::preview()
{
    const Result<CombineRequest> typed = request();
    if (!typed) {
        controller().showProblem(typed.error());
        return;
    }
    setPlan(std::nullopt);
    controller().read([&](const ProgressControl&) { return planCombine(controller().session(), *typed); },
                      [this](const CombinePlan& plan) { setPlan(plan); });
}

void CombineStep::askToCombine()
{
    if (m_plan && controller().view().mayWrite()) {
        confirmWrite(this,
                     {tr("Store the new ranking?"),
                      tr("Combine"),
                      {{tr("Into"), previewText(m_plan->request.destination)},
                       {tr("From"), previewText(m_plan->request.sources.join(", "), 400)}},
                      QStringList{m_plan->summary()} + m_plan->remarks,
                      m_plan->warnings},
                     [this, plan = *m_plan](Force force) { combine(plan, force); });
    }
}

void CombineStep::combine(const CombinePlan& plan, Force force)
{
    const QString name = previewText(plan.request.destination, 90);
    setPlan(std::nullopt);
    controller().write(
        tr("The new ranking %1").arg(name),
        [&](const ProgressControl&) {
            return combineAndNote(controller().session(), controller().store(), plan, force);
        },
        [this, name](qint64 members) {
            controller().report(Tone::Good, tr("Combined."),
                                tr("%1 now has %2.").arg(name, membersText(members)));
        });
}

} // namespace scoreline::views
