#include "ui/views/hot_keys/partition_card.h"

#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/hot_keys/part_bars.h"

#include <QComboBox>

namespace scoreline::views {

using namespace health;

using By = PartitionRule::By;

PartitionCard::PartitionCard()
    : m_by(new QComboBox),
      m_unit(plainLabel({}, "muted")), m_fields{lineEdit("segments", tr("Segments of the prefix"),
                                                         QString::number(PartitionRule().segments)),
                                                lineEdit("bucket", tr("Length of a bucket")),
                                                lineEdit("parts", tr("Number of parts"),
                                                         QString::number(PartitionRule().parts))},
      m_summary(statusLabel("partitionSummary")), m_bars(new PartBars)
{
    setProperty("surface", "card");
    setNames(m_by, "partitionBy", tr("Partition by"));
    m_by->addItems({tr("by member prefix"), tr("by time bucket"), tr("by hash")});
    m_by->setCurrentIndex(static_cast<int>(PartitionRule().by));
    connect(m_by, &QComboBox::activated, this, [this] {
        showField();
        emit ruleChanged();
    });
    QLabel* title = plainLabel(tr("If the chosen key were split"));
    title->setFont(themeFont(Font::Strong));
    m_summary->setFont(themeFont(Font::Small));
    QHBoxLayout* controls = row({title, m_by, nullptr, m_unit});
    for (QLineEdit* field : std::as_const(m_fields)) {
        field->setFixedWidth(64);
        controls->addWidget(field);
        connect(field, &QLineEdit::textEdited, this, &PartitionCard::ruleChanged);
    }
    QScrollArea* scroller = scrollArea(m_bars, tr("Parts"));
    scroller->setMinimumHeight(42);
    scroller->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    scroller->viewport()->setAutoFillBackground(false);
    m_bars->setAutoFillBackground(false);

    setLayout(column({controls, m_summary, {scroller, 1}}, -1, {12, 8, 12, 8}));
    showField();
}

void PartitionCard::showField()
{
    m_unit->setText(QStringList{tr("Segments"), tr("Bucket"), tr("Parts")}.at(m_by->currentIndex()));
    for (qsizetype index = 0; index < m_fields.size(); ++index) {
        m_fields[index]->setVisible(index == m_by->currentIndex());
    }
}

Result<PartitionRule> PartitionCard::rule() const
{
    PartitionRule chosen{.by = static_cast<By>(m_by->currentIndex())};
    const QString typed = m_fields[m_by->currentIndex()]->text().trimmed();
    if (typed.isEmpty()) {
        return chosen;
    }
    if (chosen.by == By::Time) {
        return parseSpan(typed).map([&](const Span& bucket) {
            chosen.bucket = bucket;
            return chosen;
        });
    }
    return parseInteger(typed).map([&](qint64 count) {
        (chosen.by == By::Hash ? chosen.parts : chosen.segments) = count;
        return chosen;
    });
}

void PartitionCard::showLoading()
{
    m_summary->setText(tr("Reading…"));
    setTone(m_summary, Tone::Neutral);
    m_bars->plot({});
}

void PartitionCard::showPartition(const Result<Partition>& partition)
{
    m_summary->setText(partition ? partition->summary() : partition.error().message());
    setTone(m_summary, partition ? Tone::Neutral : Tone::Warning);
    m_bars->plot(partition.value_or(Partition()));
    if (QLineEdit* bucket = m_fields[static_cast<qsizetype>(By::Time)];
        partition && partition->bucket && bucket->text().isEmpty()) {
        bucket->setPlaceholderText(spanText(*partition->bucket));
    }
}

} // namespace scoreline::views
