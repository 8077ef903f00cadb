#include "ui/views/sweep/sweep_form.h"

#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/reconcile/mapping_fields.h"
#include "ui/views/sweep/sweep_text.h"

#include <QComboBox>

namespace scoreline::views {

using namespace indexes;

SweepForm::SweepForm()
    : m_mapping(new MappingFields("shop:customer:*")), m_action(new QComboBox),
      m_cutoff(lineEdit("cutoff", tr("Cutoff"), tr("now, now-1d, a time or a score")))
{
    setNames(m_action, "action", tr("Action"));
    m_action->addItem(tr("Archive, delete and remove from index"), static_cast<int>(SweepAction::Archive));
    m_action->addItem(tr("Delete records and remove from index"), static_cast<int>(SweepAction::Delete));
    m_action->addItem(tr("Remove from index, keep records"), static_cast<int>(SweepAction::RemoveFromIndex));
    m_action->setToolTip(tr("What happens to each member and its record. Only an archive can be restored."));
    m_cutoff->setToolTip(
        tr("Members up to this time are swept. You can also drag the cutoff in the timeline."));
    for (QLineEdit* field : m_mapping->fields() + QList{m_cutoff}) {
        connect(field, &QLineEdit::textEdited, this, &SweepForm::edited);
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            if (field->isModified()) {
                field->setModified(false);
                emit chosen();
            }
        });
    }
    connect(m_action, &QComboBox::activated, this, &SweepForm::chosen);

    setLayout(column(
        {m_mapping, row({rowLabel(tr("Action")), m_action, plainLabel(tr("Cutoff"), "muted"), m_cutoff})},
        8));
}

void SweepForm::reset(const KeyFacts& facts)
{
    m_mapping->setMapping(facts.pattern.records);
    if (m_key) {
        m_earlier[*m_key] = {m_action->currentIndex(), m_cutoff->text()};
    }
    m_key = facts.key;
    // If members do not expire, a cutoff of "now" would remove them all.
    const auto [action, cutoff] =
        m_earlier.value(facts.key, {m_action->findData(static_cast<int>(SweepAction::Archive)),
                                    membersExpire(facts) ? "now" : ""});
    m_action->setCurrentIndex(action);
    m_cutoff->setText(cutoff);
}

void SweepForm::follow(const KeyFacts& before, const KeyFacts& facts)
{
    const Result<std::optional<RecordMapping>> typed = m_mapping->mapping();
    if (before.pattern.records != facts.pattern.records && typed && *typed == before.pattern.records) {
        m_mapping->setMapping(facts.pattern.records);
    }
    if (membersExpire(before) != membersExpire(facts) &&
        m_cutoff->text() == (membersExpire(before) ? "now" : "")) {
        m_cutoff->setText(membersExpire(facts) ? "now" : "");
    }
}

void SweepForm::chooseRemoveOnly()
{
    m_action->setCurrentIndex(m_action->findData(static_cast<int>(SweepAction::RemoveFromIndex)));
    emit chosen();
}

void SweepForm::setCutoff(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    m_cutoff->setText(time ? isoText(*time) : QString::fromLatin1(scoreText(score)));
    emit chosen();
}

bool SweepForm::isBeingEdited() const
{
    return m_cutoff->isModified() || std::ranges::any_of(m_mapping->fields(), &QLineEdit::isModified);
}

bool SweepForm::hasCutoff() const
{
    return !m_cutoff->text().trimmed().isEmpty();
}

Result<SweepOptions> SweepForm::options() const
{
    return m_mapping->mapping().and_then([this](const std::optional<RecordMapping>& records) {
        return parseMoment(m_cutoff->text()).map([&](const Moment& cutoff) {
            return SweepOptions{static_cast<SweepAction>(m_action->currentData().toInt()), records, cutoff};
        });
    });
}

} // namespace scoreline::views
