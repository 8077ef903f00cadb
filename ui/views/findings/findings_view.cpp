#include "ui/views/findings/findings_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/finding_text.h"
#include "ui/views/findings/check_overview.h"
#include "ui/views/findings/finding_list.h"

namespace scoreline::views {

using namespace health;

namespace {

constexpr qsizetype linkedKeys = 8;

QByteArray rowIdOf(const FindingGroup& group)
{
    const Finding& first = group.first();
    return (first.kind() + u' ' + severityName(first.severity) + u' ').toUtf8() + first.key;
}

QByteArray rowIdOf(const Unchecked& check)
{
    return (check.id + ": " + check.reason.message()).toUtf8();
}

QByteArray rowIdOf(const Sampled& check)
{
    return "sampled " + check.id.toUtf8();
}

Details detailsOfUnchecked(const Unchecked& check)
{
    Details details(findingLabel(check.id));
    if (check.id != everyCheck) {
        details.paragraph(checkDescription(check.id));
    }
    details.paragraph(tr("Not checked on %1.").arg(keysText(check.key, check.keyCount)))
        .heading(tr("Why"))
        .paragraph(check.reason.cause, check.reason.isDenied() ? Tone::Warning : Tone::Neutral);
    if (!check.reason.remedy.isEmpty()) {
        details.heading(tr("How to enable this check")).paragraph(check.reason.remedy);
    }
    return details;
}

} // namespace

FindingsView::FindingsView(ViewContext& context)
    : View(context), m_source(context.overview), m_checkup(m_source.checkup()),
      m_again(button("checkAgain", tr("Check again"))), m_status(statusLabel("checkedAt", "muted")),
      m_overview(new CheckOverview), m_list(new FindingList)
{
    QHBoxLayout* tools = row({m_again, {m_status, 1}});
    addItems(content(), {tools, &notice()});
    m_list->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    addItems(content(), {{m_list, 1}, m_overview});

    connect(&m_source, &Overview::changed, this, &FindingsView::describe);
    connect(m_again, &QPushButton::clicked, &m_source, &Overview::checkAgain);
    connect(&session().patterns, &PatternStore::changed, this, &FindingsView::checkIfStale);
    connect(&session().clock, &Clock::changed, this, &FindingsView::checkIfStale);
    connect(m_overview, &CheckOverview::checkPicked, this, &FindingsView::pickCheck);
    connect(m_list, &FindingList::rowPicked, this, [this](const QByteArray& id) {
        m_picked = id;
        showDetails();
    });
}

void FindingsView::readAgain()
{
    if (isVisible()) {
        context().overview.checkAgain();
    }
}

void FindingsView::showEvent(QShowEvent* /*event*/)
{
    checkIfStale();
    describe();
}

void FindingsView::checkIfStale()
{
    if (isVisible() && m_checkup.isStale()) {
        m_source.checkAgain();
    }
}

void FindingsView::describe()
{
    if (!isVisible()) {
        return;
    }
    m_diagnosis = m_checkup.diagnosis() ? std::optional(m_source.status().diagnosis) : std::nullopt;
    m_groups = m_diagnosis ? m_diagnosis->groups() : QList<FindingGroup>();
    showAnswer();
    showFindings();
    m_overview->present(m_diagnosis);
    showDetails();
}

void FindingsView::showAnswer()
{
    const std::optional<Diagnosis>& diagnosis = m_diagnosis;
    const QString scope = session().client.policy().scopeText();
    if (m_checkup.isChecking()) {
        m_status->setText(tr("Checking the queues and sorted sets in %1…").arg(scope));
    } else {
        m_status->setText(diagnosis ? tr("Queues and sorted sets matching %1, checked at %2")
                                          .arg(scope, zonedTimeText(m_checkup.checkedAt()))
                                    : QString());
    }
    // While disconnected, the shell's notice says why.
    if (m_checkup.problem() && !session().client.failure()) {
        banner().showMessage(*m_checkup.problem());
    } else if (!diagnosis) {
        banner().showMessage(Tone::Neutral, {}, tr("Checking…"));
    } else if (const QList<FindingGroup>& groups = m_groups; groups.isEmpty()) {
        const bool isWhole =
            diagnosis->keysChecked + diagnosis->queuesChecked > 0 && diagnosis->caveat().isEmpty();
        banner().showMessage(isWhole ? Tone::Good : Tone::Neutral, diagnosis->headline(),
                             diagnosis->caveat());
    } else {
        const Finding& worst = groups.first().first();
        banner().showMessage(
            toneOf(worst.severity), diagnosis->headline(),
            tr("Start with \"%1\" on %2. %3")
                .arg(findingTitle(worst.kind()), placeText(groups.first()), diagnosis->caveat()));
    }
}

void FindingsView::showFindings()
{
    QList<FindingRow> rows;
    for (const FindingGroup& group : m_groups) {
        const Finding& first = group.first();
        rows.append({rowIdOf(group), severityLabel(first.severity), toneColour(first.severity), first.kind(),
                     placeText(group), first.message});
    }
    const Diagnosis diagnosis = m_diagnosis.value_or(Diagnosis());
    for (const Sampled& check : diagnosis.sampled) {
        rows.append({rowIdOf(check), tr("≈ sampled"), Colour::Muted, check.id,
                     keysText(check.key, check.keyCount), check.text(), true});
    }
    for (const Unchecked& check : diagnosis.unchecked) {
        rows.append({rowIdOf(check), tr("? not checked"), Colour::Muted, check.id,
                     keysText(check.key, check.keyCount), check.reason.message(), true});
    }
    m_list->present(rows, m_diagnosis ? tr("No findings.") : tr("Nothing has been checked yet."));
}

void FindingsView::pickCheck(const QString& id)
{
    const QList<FindingRow>& rows = m_list->rows();
    const auto first = std::ranges::find(rows, id, &FindingRow::check);
    m_picked = first != rows.end() ? first->id : id.toUtf8();
    showDetails();
}

void FindingsView::showDetails()
{
    const Diagnosis diagnosis = m_diagnosis.value_or(Diagnosis());
    for (const Unchecked& check : diagnosis.unchecked) {
        if (rowIdOf(check) == m_picked) {
            m_list->select(m_picked);
            inspector().present(detailsOfUnchecked(check));
            return;
        }
    }
    for (const Sampled& check : diagnosis.sampled) {
        if (rowIdOf(check) == m_picked) {
            m_list->select(m_picked);
            inspector().present(detailsOf(check));
            return;
        }
    }
    const QList<FindingGroup>& groups = m_groups;
    const auto picked = std::ranges::find_if(
        groups, [this](const FindingGroup& group) { return rowIdOf(group) == m_picked; });
    FindingGroup shown = picked != groups.end() ? *picked : groups.value(0);
    Details details = shown.isEmpty() ? Details(tr("Findings")) : detailsOf(shown);
    if (const QString id = QString::fromUtf8(m_picked); findingIds().contains(id)) {
        shown.clear();
        details = Details(findingLabel(id)).heading(tr("What it looks for")).paragraph(checkDescription(id));
    }
    details.heading(tr("How it is checked"))
        .paragraph(tr("The checks only read. They cover up to %1 keys, with a sample of %2 members and a few "
                      "counts for each, as often as is cheap for the server. Queues are read every %3. Use "
                      "scoreline-cli doctor to check more keys.")
                       .arg(countText(maxOverviewKeys), countText(membersSampledForFindings),
                            durationText(m_source.queues().interval())));
    m_list->select(shown.isEmpty() ? QByteArray() : rowIdOf(shown));
    inspector().present(details);
}

Details FindingsView::detailsOf(const Sampled& check)
{
    Details details(findingLabel(check.id));
    details.paragraph(checkDescription(check.id))
        .heading(tr("Only a sample"))
        .paragraph(keysText(check.key, check.keyCount))
        .paragraph(check.text());
    if (check.id == "orphans") {
        details.button("showFinding", {tr("Show in Reconcile"),
                                       [this, key = check.key] { emit keyWanted(key, "reconcile"); }});
    }
    return details;
}

Details FindingsView::detailsOf(const FindingGroup& group)
{
    const auto open = [this](const Finding& finding) {
        return [this, finding] { emit findingWanted(finding); };
    };
    const Finding& first = group.first();
    Details details(findingLabel(first));
    details.paragraph(first.message, toneOf(first.severity));
    addEvidenceAndRemedy(details, first);
    details.button("showFinding", {showLabel(first, context().views), open(first)});
    if (group.size() > 1) {
        details.heading(tr("Also on %1 more").arg(countText(group.size() - 1)));
    }
    for (const Finding& other : group.mid(1, linkedKeys)) {
        // A link cannot wrap, so keep the end of the name, which is what distinguishes it.
        const QString name = placeText({other});
        details.link("showOther", {name.size() > 24 ? u'…' + name.right(23) : name, open(other)});
    }
    return details;
}

} // namespace scoreline::views
