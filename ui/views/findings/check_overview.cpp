#include "ui/views/findings/check_overview.h"

#include "models/base/values/number_text.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/flow_layout.h"

namespace scoreline::views {

using namespace health;

namespace {

struct CheckStatus {
    QList<Chip::Part> parts;
    /// What the symbol means.
    QString text;
};

CheckStatus statusOf(const QString& id, const Diagnosis& diagnosis)
{
    qint64 count = 0;
    Severity worst = Severity::Note;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.id == id || finding.cause == id) {
            ++count;
            worst = std::max(worst, finding.severity);
        }
    }
    if (count > 0) {
        return {{{severityLabel(worst).left(1), toneColour(worst), Font::Small},
                 {findingTitle(id), Colour::Text, Font::SmallStrong},
                 {countText(count), toneColour(worst), Font::SmallStrong}},
                tr("Found: %1.").arg(countText(count))};
    }
    const bool isOpen = std::ranges::any_of(diagnosis.unchecked, [&](const Unchecked& check) {
        return check.id == id || check.id == everyCheck;
    });
    const Chip::Part name{passedCheckTitle(id), Colour::Muted, Font::Small};
    if (isOpen) {
        return {{{"?", Colour::Muted, Font::SmallStrong}, name}, tr("Some keys could not be checked.")};
    }
    const auto sample = std::ranges::find(diagnosis.sampled, id, &Sampled::id);
    if (sample != diagnosis.sampled.end() || diagnosis.isTruncated) {
        return {{{"≈", Colour::Muted, Font::SmallStrong}, name},
                sample != diagnosis.sampled.end()
                    ? sample->text()
                    : tr("No problems in %1 of at least %2 keys.")
                          .arg(countText(diagnosis.keysChecked), countText(diagnosis.keysFound))};
    }
    if (diagnosis.keysChecked + diagnosis.queuesChecked == 0 || diagnosis.notApplicable.contains(id)) {
        return {{{"–", Colour::Muted, Font::SmallStrong}, name},
                tr("Not checked: it applies to none of the keys.")};
    }
    return {{{"✓", Colour::Good, Font::Small}, name}, tr("No problems found.")};
}

} // namespace

CheckOverview::CheckOverview()
{
    setObjectName("checkBoard");
    setProperty("surface", "card");
    QList<QWidget*> chips;
    for (const QString& id : findingIds()) {
        auto* chip = new Chip("check-" + id, "quiet");
        chip->setFixedHeight(QFontMetrics(themeFont(Font::Small)).height() + 2);
        connect(chip, &Chip::clicked, this, [this, id] { emit checkPicked(id); });
        m_chips.insert(id, chip);
        chips.append(chip);
    }
    auto* flow = new FlowLayout(chips);
    flow->setContentsMargins(9, 7, 9, 7);
    setLayout(flow);
    present({});
}

void CheckOverview::present(const std::optional<Diagnosis>& diagnosis)
{
    const Diagnosis known = diagnosis.value_or(Diagnosis());
    for (const auto [id, chip] : m_chips.asKeyValueRange()) {
        const CheckStatus status = statusOf(id, known);
        const QString meaning =
            id + ": " + checkDescription(id) + u' ' + (diagnosis ? status.text : tr("Not checked yet."));
        chip->setParts(status.parts);
        chip->setToolTip(plainToolTip(meaning));
        chip->setAccessibleDescription(meaning);
    }
}

} // namespace scoreline::views
