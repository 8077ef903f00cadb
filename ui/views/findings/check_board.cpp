#include "ui/views/findings/check_board.h"

#include "models/base/values/number_text.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/findings/finding_words.h"

namespace scoreline::views {

using namespace health;

namespace {

struct Standing {
    QList<Chip::Part> parts;
    /// What the sign means.
    QString words;
};

Standing standingOf(const QString& id, const Diagnosis& diagnosis)
{
    qint64 count = 0;
    Severity worst = Severity::Note;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.id == id) {
            ++count;
            worst = std::max(worst, finding.severity);
        }
    }
    if (count > 0) {
        return {{{severityLabel(worst).left(1), inkOf(worst), Face::Small},
                 {id, Ink::Text, Face::SmallStrong},
                 {countText(count), inkOf(worst), Face::SmallStrong}},
                tr("Found: %1.").arg(countText(count))};
    }
    const bool isOpen = std::ranges::any_of(diagnosis.unchecked, [&](const Unchecked& check) {
        return check.id == id || check.id == everyCheck;
    });
    const Chip::Part name{id, Ink::Muted, Face::Small};
    if (isOpen) {
        return {{{"?", Ink::Muted, Face::SmallStrong}, name}, tr("It could not be checked everywhere.")};
    }
    const auto sample = std::ranges::find(diagnosis.sampled, id, &Sampled::id);
    if (sample != diagnosis.sampled.end() || diagnosis.isCut) {
        return {{{"≈", Ink::Muted, Face::SmallStrong}, name},
                sample != diagnosis.sampled.end()
                    ? sample->text()
                    : tr("Nothing in %1 of at least %2 keys.")
                          .arg(countText(diagnosis.keysChecked), countText(diagnosis.keysFound))};
    }
    if (diagnosis.keysChecked == 0 || diagnosis.needless.contains(id)) {
        return {{{"–", Ink::Muted, Face::SmallStrong}, name}, tr("Not checked: no key calls for it.")};
    }
    return {{{"✓", Ink::Good, Face::Small}, name}, tr("Nothing found.")};
}

} // namespace

CheckBoard::CheckBoard()
{
    setObjectName("checkBoard");
    setProperty("surface", "card");
    QList<QWidget*> chips;
    for (const QString& id : findingIds()) {
        auto* chip = new Chip("check-" + id, "quiet");
        chip->setFixedHeight(QFontMetrics(face(Face::Small)).height() + 2);
        connect(chip, &Chip::clicked, this, [this, id] { emit checkPicked(id); });
        m_chips.insert(id, chip);
        chips.append(chip);
    }
    auto* flow = new FlowLayout(chips);
    flow->setContentsMargins(9, 7, 9, 7);
    setLayout(flow);
    present({});
}

void CheckBoard::present(const std::optional<Diagnosis>& diagnosis)
{
    const Diagnosis known = diagnosis.value_or(Diagnosis());
    for (const auto [id, chip] : m_chips.asKeyValueRange()) {
        const Standing standing = standingOf(id, known);
        const QString meaning = soughtBy(id) + u' ' + (diagnosis ? standing.words : tr("Not checked yet."));
        chip->setParts(standing.parts);
        chip->setToolTip(plainToolTip(meaning));
        chip->setAccessibleDescription(meaning);
    }
}

} // namespace scoreline::views
