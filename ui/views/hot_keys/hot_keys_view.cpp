#include "ui/views/hot_keys/hot_keys_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/hot_keys/slot_load.h"
#include "models/server/redis/key_slots.h"
#include "ui/views/hot_keys/partition_card.h"

#include <QButtonGroup>

namespace scoreline::views {

using namespace health;

namespace {

constexpr qsizetype listedSlots = 3;
constexpr qsizetype maxLabelLength = 9;
constexpr int tagColumn = 5;
constexpr int nodeColumn = 6;
constexpr int widthForAllColumns = 760;

QList<TableColumn> columns()
{
    return {{tr("Key")},
            {tr("Members"), 86, true},
            {tr("Memory"), 76, true},
            {tr("Change"), 74, true},
            {tr("Slot"), 56, true},
            {tr("Hash tag"), 82},
            {tr("Node"), 130}};
}

/// Keeps the end of the name, which is what distinguishes it.
QString endOf(const QByteArray& name, qsizetype maximum)
{
    const QString text = previewText(name.right(4 * maximum), 16 * maximum);
    return text.size() > maximum ? u'…' + text.right(maximum - 1) : text;
}

TableRow rowOf(const KeyLoad& load)
{
    const bool moves = load.change.value_or(0) != 0;
    return {load.key,
            {{previewText(load.key)},
             {countText(load.members)},
             {load.bytes ? u'~' + byteSizeText(*load.bytes) : tr("unknown")},
             {changeText(load.change), moves ? Colour::Text : Colour::Muted},
             {QString::number(slotOf(load.key)), Colour::Muted},
             {endOf(hashTagOf(load.key), 11), Colour::Muted},
             {load.node, Colour::Muted}}};
}

void describeLoads(Details& details, const QString& heading, const QList<SlotLoad>& loads)
{
    if (!loads.isEmpty()) {
        details.heading(heading);
    }
    for (const SlotLoad& load : loads) {
        const QString name = previewText(load.name, 60);
        const QString size =
            tr("%1 in %2").arg(countText(load.members), countText(load.keys, tr("%1 key"), tr("%1 keys")));
        if (name.size() <= maxLabelLength) {
            details.fact(name, size);
        } else {
            details.paragraph(tr("%1: %2").arg(name, size));
        }
    }
}

QString relatedKeyText(const RelatedKey& related)
{
    const QString name = previewText(related.name, 80);
    if (related.sharesSlot) {
        return tr("✓ %1 (%2)").arg(name, related.relation);
    }
    return tr("▲ %1 (%2): %3")
        .arg(name, related.relation, related.slot ? tr("slot %1").arg(*related.slot) : tr("many slots"));
}

} // namespace

HotKeysView::HotKeysView(ViewContext& context)
    : KeyView(context), m_table(new RowTable("hotKeys", tr("Sorted sets by rank"), columns())),
      m_partition(new PartitionCard), m_surveyPoller(
                                          3s, [this] { return surveyKeys(session(), m_match, m_survey); },
                                          [this](const Result<Survey>& survey) { takeSurvey(survey); }),
      m_chosenPoller(
          1min, [this] { return readChosen(); },
          [this](const Result<Chosen>& chosen) {
              m_chosenFacts = chosen.map([](const Chosen& read) { return read.facts; });
              m_partition->showPartition(chosen ? chosen->partition : fail(chosen.error()));
              describe();
          })
{
    addPoller(m_surveyPoller);
    addPoller(m_chosenPoller);
    const QList<std::tuple<Ranking, QString, QString>> rankings{{Ranking::Size, "bySize", tr("Size")},
                                                                {Ranking::Memory, "byMemory", tr("Memory")},
                                                                {Ranking::Change, "byChange", tr("Change")}};
    auto* group = new QButtonGroup(this);
    QList<BoxItem> tools{plainLabel(tr("Rank by"), "muted")};
    for (const auto& [ranking, name, label] : rankings) {
        QPushButton* choice = button(name, label);
        choice->setCheckable(true);
        choice->setChecked(ranking == m_ranking);
        group->addButton(choice);
        tools.append(choice);
        connect(choice, &QPushButton::clicked, this, [this, wanted = ranking] {
            m_ranking = wanted;
            m_table->scrollToRow(0);
            rank();
        });
    }
    QLineEdit* match = lineEdit("hotMatch", tr("Keys to rank"), tr("All, or a glob"));
    connect(match, &QLineEdit::returnPressed, this, [this, match] {
        m_match = match->text().isEmpty() ? QByteArray("*") : unescapeBytes(match->text().toUtf8());
        m_survey.reset();
        rank();
        m_surveyPoller.restart();
    });
    addItems(content(), {row(tools << nullptr << plainLabel(tr("Keys"), "muted") << match),
                         &notice(),
                         {m_table, 1},
                         {m_partition, 1}});

    connect(m_table, &RowTable::pageWanted, this, &HotKeysView::showPage);
    connect(m_table, &RowTable::rowPicked, this, &HotKeysView::choose);
    connect(m_partition, &PartitionCard::ruleChanged, this, [this] { m_chosenPoller.readSoon(); });
}

void HotKeysView::readAgain()
{
    if (m_survey) {
        m_survey->needsScan = true;
    }
    // A survey that is under way would replace the marked one.
    m_surveyPoller.restart();
    m_chosenPoller.readSoon();
}

void HotKeysView::keyOpened()
{
    // If the last scan did not find this key, the scan is out of date.
    if (m_survey && m_survey->isComplete && !m_survey->names.contains(facts().key)) {
        m_survey->needsScan = true;
    }
    m_table->select(facts().key);
    choose(facts().key);
    rank();
}

void HotKeysView::factsUpdated(const KeyFacts& before)
{
    if (m_chosenKey == facts().key && before.pattern != facts().pattern) {
        m_chosenPoller.readSoon();
    }
}

Task<HotKeysView::Chosen> HotKeysView::readChosen()
{
    const Result<PartitionRule> rule = m_partition->rule();
    const KeyFacts described = co_await describeKey(session(), m_chosenKey);
    if (!rule) {
        co_return Chosen{described, fail(rule.error())};
    }
    const Result<Partition> partition = co_await attempt(previewPartition(session(), described, *rule));
    co_return Chosen{described, partition};
}

void HotKeysView::choose(const QByteArray& key)
{
    m_chosenKey = key;
    m_chosenFacts.reset();
    m_partition->showLoading();
    m_chosenPoller.restart();
    describe();
}

void HotKeysView::takeSurvey(const Result<Survey>& survey)
{
    if (survey) {
        m_survey = *survey;
        rank();
    } else {
        m_table->setEmptyText(tr("The keys could not be listed."));
        showReadProblem(survey.error());
    }
}

void HotKeysView::rank()
{
    m_ranked = m_survey ? ranked(m_survey->keys, m_ranking) : QList<KeyLoad>();
    if (m_survey) {
        banner().showMessage(m_survey->isScanComplete ? Tone::Neutral : Tone::Warning,
                             leaderText(*m_survey, m_ranked, m_ranking), m_survey->coverageText());
    } else {
        banner().showMessage(Tone::Neutral, {}, tr("Scanning…"));
    }
    m_table->setEmptyText(m_survey ? tr("No sorted set matches.") : tr("Scanning…"));
    // The key name includes the tag, so hide the tag column when space is short.
    const bool isCluster = session().client.server().isCluster;
    const bool hasRoom = !isCluster || width() >= widthForAllColumns;
    m_table->setColumnShown(tagColumn, hasRoom && std::ranges::any_of(m_ranked, [](const KeyLoad& load) {
                                           return !hashTagOf(load.key).isEmpty();
                                       }));
    m_table->setColumnShown(nodeColumn, isCluster);
    showPage();
    describe();
}

void HotKeysView::showPage()
{
    const QList<TableRow> rows = mapped(m_ranked.mid(m_table->firstRow(), m_table->pageSize()),
                                        [&](const KeyLoad& load) { return rowOf(load); });
    m_table->setPage(rows, m_ranked.size());
}

void HotKeysView::describeChosen(Details& details)
{
    const QByteArray tag = hashTagOf(m_chosenKey);
    details.fact(tr("Slot"), QString::number(slotOf(m_chosenKey)))
        .fact(tr("Hash tag"), tag.isEmpty() ? tr("none") : previewText(tag));
    if (const std::optional<NodeAddress> node = session().client.nodeOf(m_chosenKey);
        node && session().client.server().isCluster) {
        details.paragraph(tr("Node: %1").arg(node->text()));
    }
    if (m_chosenKey != facts().key) {
        details.link("openHotKey", {tr("Open this key"), [this, key = m_chosenKey] { emit keyWanted(key); }});
    }
    details.heading(tr("Keys that must share its slot"));
    if (!m_chosenFacts || !*m_chosenFacts) {
        details.paragraph(m_chosenFacts ? tr("Unknown. %1").arg(m_chosenFacts->error().cause)
                                        : tr("Reading…"));
        return;
    }
    const QList<RelatedKey> relatedKeys = relatedKeysOf(**m_chosenFacts);
    const Tone apart = session().client.server().isCluster ? Tone::Warning : Tone::Neutral;
    details.paragraph(relatedKeysText(relatedKeys));
    for (const RelatedKey& related : relatedKeys) {
        details.paragraph(relatedKeyText(related), related.sharesSlot ? Tone::Good : apart);
    }
}

void HotKeysView::describe()
{
    Details details(previewText(m_chosenKey, 80));
    describeChosen(details);
    if (m_survey && !m_survey->isComplete) {
        details.heading(tr("Among the ranked sets"))
            .paragraph(tr("The figures below leave the other sets out."));
    }
    describeLoads(details, tr("Top nodes by members"), fullestNodes(m_ranked, listedSlots));
    describeLoads(details, tr("Top slots by members"), fullestSlots(m_ranked, listedSlots));
    describeLoads(details, tr("Top hash tags by members"), fullestTags(m_ranked, listedSlots));
    details.heading(tr("How it is measured"))
        .paragraph(
            tr("The largest %1 sorted sets are ranked. Memory is an estimate. Change is the net difference "
               "between two measurements, so it does not show reads, or writes that cancel out.")
                .arg(countText(maxKeysSurveyed)));
    if (!session().client.server().isCluster) {
        details.paragraph(tr("This server is not a cluster. The slots show where the keys would go in one."));
    }
    inspector().present(details);
}

} // namespace scoreline::views
