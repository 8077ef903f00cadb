#include "ui/sweep/sweep_form.h"

#include "models/core/bytes.h"
#include "models/core/time_parsing.h"
#include "models/core/time_text.h"
#include "ui/widgets/controls.h"

#include <QComboBox>

namespace scoreline {

SweepForm::SweepForm()
    : m_member(lineEdit("member", tr("Member pattern"), "*")),
      m_record(lineEdit("record", tr("Record pattern"), "shop:customer:*")),
      m_hash(lineEdit("recordHash", tr("Hash that holds the records"), tr("optional"))),
      m_action(new QComboBox),
      m_cutoff(lineEdit("cutoff", tr("Cutoff"), tr("now, now-1d, a time or a score")))
{
    m_action->setObjectName("action");
    m_action->setAccessibleName(tr("Action"));
    m_action->addItem(tr("archive, then delete and unlist"), static_cast<int>(SweepAction::Archive));
    m_action->addItem(tr("delete the records, and unlist"), static_cast<int>(SweepAction::Delete));
    m_action->addItem(tr("only unlist, and leave the records"), static_cast<int>(SweepAction::Unlist));
    m_hash->setToolTip(
        tr("If the records are fields of one hash, its key. The record pattern then names the field."));
    for (QLineEdit* field : {m_member, m_record, m_hash, m_cutoff}) {
        connect(field, &QLineEdit::textEdited, this, &SweepForm::edited);
        connect(field, &QLineEdit::editingFinished, this, [this, field] {
            if (field->isModified()) {
                field->setModified(false);
                emit chosen();
            }
        });
    }
    connect(m_action, &QComboBox::activated, this, &SweepForm::chosen);

    const auto lead = [](const QString& text) {
        QLabel* label = plainLabel(text, "muted");
        label->setMinimumWidth(54);
        return label;
    };
    QHBoxLayout* mapping = row({lead(tr("Member")), m_member, plainLabel(tr("is record"), "muted"), m_record,
                                plainLabel(tr("in hash"), "muted"), m_hash});
    mapping->setStretchFactor(m_member, 3);
    mapping->setStretchFactor(m_record, 6);
    mapping->setStretchFactor(m_hash, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addLayout(mapping);
    layout->addLayout(row({lead(tr("Action")), m_action, plainLabel(tr("up to"), "muted"), m_cutoff}));
}

void SweepForm::reset(const KeyFacts& facts)
{
    const std::optional<RecordMapping>& records = facts.pattern.records;
    m_member->setText(records ? displayText(records->memberPattern()) : QString());
    m_record->setText(records ? displayText(records->recordPattern()) : QString());
    m_hash->setText(records ? displayText(records->hash().value_or(QByteArray())) : QString());
    if (m_key) {
        m_earlier[*m_key] = {m_action->currentIndex(), m_cutoff->text()};
    }
    m_key = facts.key;
    const auto [action, cutoff] =
        m_earlier.value(facts.key, {m_action->findData(static_cast<int>(SweepAction::Delete)), "now"});
    m_action->setCurrentIndex(action);
    m_cutoff->setText(cutoff);
}

void SweepForm::setCutoff(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    m_cutoff->setText(time ? isoText(*time) : QString::fromLatin1(scoreText(score)));
    emit chosen();
}

bool SweepForm::isBeingEdited() const
{
    return m_member->isModified() || m_record->isModified() || m_hash->isModified() || m_cutoff->isModified();
}

Result<SweepChoice> SweepForm::choice() const
{
    const auto bytesIn = [](const QLineEdit* field) {
        return field->text().isEmpty() ? std::nullopt : std::optional(unescapeBytes(field->text().toUtf8()));
    };
    SweepChoice chosen{.action = static_cast<SweepAction>(m_action->currentData().toInt())};
    if (bytesIn(m_record) || bytesIn(m_hash)) {
        const Result<RecordMapping> records = RecordMapping::make(
            bytesIn(m_member).value_or("*"), bytesIn(m_record).value_or("*"), bytesIn(m_hash));
        if (!records) {
            return fail(records.error());
        }
        chosen.records = *records;
    }
    return parseMoment(m_cutoff->text()).map([&](const Moment& cutoff) {
        chosen.cutoff = cutoff;
        return chosen;
    });
}

} // namespace scoreline
