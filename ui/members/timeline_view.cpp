#include "ui/members/timeline_view.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "models/timeline/place_finder.h"
#include "ui/members/member_details.h"
#include "ui/timeline/timeline_canvas.h"
#include "ui/view/score_cells.h"

namespace scoreline {

using namespace std::chrono_literals;

namespace {

enum Column { RankColumn, MemberColumn, TimeColumn, RelativeColumn, ScoreColumn };

bool pastIsLate(const KeyFacts& facts)
{
    return facts.role == Role::Queue || facts.role == Role::Expiry;
}

QString pastWords(const KeyFacts& facts, qint64 count)
{
    return (facts.role == Role::Queue ? TimelineView::tr("%1 due") : TimelineView::tr("%1 expired"))
        .arg(countText(count));
}

} // namespace

TimelineView::TimelineView(const ViewContext& context)
    : KeyView(context), m_lane(tr("Members"), 1, {}), m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_table(new RowTable("members", tr("Members"),
                           {{tr("Rank"), 92, true},
                            {tr("Member")},
                            {tr("Time (UTC)"), timeColumnWidth},
                            {tr("From now"), relativeColumnWidth},
                            {tr("Score"), scoreColumnWidth, true}})),
      m_place(lineEdit("goTo", tr("Go to"), tr("Go to a member, time or #rank"))),
      m_newestFirst(button("highestFirst", tr("Highest first"))),
      m_rangeNote(button("clearRange", {}, "link")),
      m_picture(
          1s, [this] { return readPicture(); },
          [this](const Result<Picture>& picture) { showPicture(picture); }),
      m_overview(
          5s, [this] { return readDensity(session(), m_canvas->overviewRequestFor(facts().key)); },
          [this](const Result<Density>& overview) { m_canvas->setOverview(overview); }),
      m_page(
          1s,
          [this] {
              return readPage(session(), {.key = facts().key,
                                          .range = m_range,
                                          .offset = m_table->firstRow(),
                                          .count = m_table->pageSize(),
                                          .reversed = m_newestFirst->isChecked()});
          },
          [this](const Result<MemberPage>& page) { showPage(page); }),
      m_chosen(
          1s, [this] { return readChosen(); }, [this](const Result<Chosen>& chosen) { showChosen(chosen); })
{
    for (Poller* poller : {&m_picture, &m_page, &m_chosen, &m_overview}) {
        addPoller(*poller);
    }
    m_place->setMaximumWidth(240);
    m_newestFirst->setCheckable(true);
    m_rangeNote->hide();
    QHBoxLayout* tools = row({m_place, m_newestFirst, nullptr, makeViewButtons(*m_canvas)});
    tools->setStretch(0, 8);
    content().addLayout(tools);
    content().addWidget(&notice());
    content().addWidget(m_canvas, 5);
    content().addWidget(m_rangeNote, 0, Qt::AlignLeft);
    content().addWidget(m_table, 4);

    connect(m_place, &QLineEdit::returnPressed, this, [this] { goTo(m_place->text()); });
    connect(m_newestFirst, &QPushButton::toggled, this, [this] {
        m_table->scrollToRow(0);
        m_page.restart();
    });
    connect(m_rangeNote, &QPushButton::clicked, m_canvas, &TimelineCanvas::clearSelection);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_picture.hurry(); });
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& member) { goTo(displayText(member.name)); });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) { selectRange(range); });
    connect(m_table, &RowTable::pageWanted, this, [this] { m_page.hurry(); });
    connect(m_table, &RowTable::rowPicked, this, [this](const QByteArray& member) { choose(member); });
}

void TimelineView::keyOpened()
{
    m_jump.cancel();
    m_place->clear();
    m_lane.setDensity({});
    m_table->setPage({}, 0);
    m_table->setEmptyText({});
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    m_canvas->fitAll();
    selectRange(std::nullopt);
    showColumns();
}

void TimelineView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    if (!before.extent && facts().extent) {
        m_canvas->fitAll();
    }
    if (before.extent.has_value() != facts().extent.has_value()) {
        m_overview.hurry();
    }
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/)
{
    showColumns();
}

Task<TimelineView::Picture> TimelineView::readPicture()
{
    Picture picture{.now = now()};
    picture.density = co_await readDensity(session(), m_canvas->requestFor(facts().key, m_lane));
    if (picture.now) {
        picture.upToNow = co_await countUpTo(session(), facts().key, *picture.now);
    }
    co_return picture;
}

Task<TimelineView::Chosen> TimelineView::readChosen()
{
    Chosen chosen;
    if (m_member) {
        const QByteArray member = *m_member;
        chosen.row = co_await findMember(session(), facts().key, member);
        if (const std::optional<RecordPlace> place = facts().recordOf(member)) {
            chosen.record = co_await readRecord(session(), *place);
        }
    }
    co_return chosen;
}

void TimelineView::showPicture(const Result<Picture>& picture)
{
    if (!picture) {
        showReadProblem(picture.error());
        return;
    }
    const bool late = pastIsLate(facts());
    m_lane.setStyle({.before = late ? Ink::Warning : Ink::Accent});
    m_lane.setCaption(late && picture->upToNow > 0 ? pastWords(facts(), picture->upToNow) : QString());
    m_lane.setSubtitle(countText(picture->density.total));
    m_lane.setDensity(picture->density);
    m_canvas->update();
    showAnswer(*picture);
}

void TimelineView::showAnswer(const Picture& picture)
{
    const qint64 total = picture.density.total;
    if (total == 0) {
        const std::optional<Instant> vanished = context().key.vanishedAt();
        banner().say(vanished ? Tone::Warning : Tone::Calm,
                     vanished ? tr("This key vanished at %1 UTC.").arg(timeOfDayText(*vanished))
                              : tr("This key does not exist."),
                     tr("Redis deletes a sorted set when its last member goes or its TTL ends. It shows here "
                        "as soon as it has a member."));
        return;
    }
    const ScoreCodec codec = facts().codec;
    if (facts().finiteRange && !facts().extent) {
        banner().say(Tone::Warning, tr("Read as %1, these scores are no dates.").arg(unitWords(codec.unit())),
                     tr("Choose another unit beside the key's name."));
        return;
    }
    const qint64 infinite = picture.density.atMinusInfinity + picture.density.atInfinity;
    QString headline = countText(total - infinite, tr("%1 member"), tr("%1 members"));
    if (const std::optional<ScoreRange> extent = facts().extent) {
        headline = extent->width() == 0
                       ? tr("%1 at %2").arg(headline, codec.pointText(extent->from))
                       : tr("%1 from %2 to %3")
                             .arg(headline, codec.pointText(extent->from), codec.pointText(extent->to));
    }
    if (infinite > 0) {
        headline = tr("%1, and %2 at infinity").arg(headline, countText(infinite));
    }
    QString detail = tr("The scores are plain numbers, not times.");
    if (picture.now && (picture.upToNow == 0 || picture.upToNow >= total)) {
        detail = picture.upToNow == 0 ? tr("All lie after now.") : tr("None lies after now.");
    } else if (picture.now) {
        detail =
            tr("%1 up to now, %2 after.").arg(countText(picture.upToNow), countText(total - picture.upToNow));
    }
    banner().say(Tone::Calm, headline + u'.', detail, picture.now ? Action() : setNowAction());
}

void TimelineView::showPage(const Result<MemberPage>& page)
{
    if (!page) {
        showReadProblem(page.error());
        return;
    }
    if (page->offset != m_table->firstRow()) {
        return;
    }
    QList<TableRow> rows;
    for (const auto& [rank, member] : page->rows) {
        rows.append({member.name,
                     {{countText(rank), Ink::Muted},
                      memberCell(member.name),
                      timeCell(facts(), member.score),
                      relativeCell(facts(), member.score, now()),
                      scoreCell(member.score)}});
    }
    m_table->setEmptyText(page->members == 0 ? tr("No members.")
                                             : tr("No member lies in the selected range."));
    m_table->setPage(rows, page->inRange);
    m_rangeNote->setVisible(m_range != ScoreRange());
    m_rangeNote->setText(tr("%1 in the selected range. Show all").arg(countText(page->inRange)));
    showColumns();
}

void TimelineView::showChosen(const Result<Chosen>& chosen)
{
    if (!chosen && chosen.error().kind == ErrorKind::Unreachable) {
        return;
    }
    if (!m_member) {
        Details details(tr("About this key"));
        describeKeyIn(details);
        details.heading(tr("Why this unit")).paragraph(facts().unitReason);
        details.heading(tr("Looking around"))
            .paragraph(tr("Scroll to zoom and Ctrl+drag to pan. Drag to select a range, or click a member."));
        inspector().present(details);
    } else if (!chosen) {
        inspector().present(
            Details(previewText(*m_member, 60)).paragraph(chosen.error().message(), Tone::Warning));
    } else {
        m_canvas->setFocusMark(chosen->row ? std::optional(FocusMark{0, chosen->row->member}) : std::nullopt);
        inspector().present(memberDetails(facts(), *m_member, chosen->row, chosen->record, now()));
    }
}

void TimelineView::showColumns()
{
    const bool isTime = facts().codec.isTime();
    const bool isRoomy = width() >= roomyTableWidth;
    m_table->setColumnShown(TimeColumn, isTime);
    m_table->setColumnShown(RelativeColumn, now() && (isRoomy || !isTime));
    m_table->setColumnShown(ScoreColumn, isRoomy || !isTime);
}

void TimelineView::choose(const std::optional<QByteArray>& member)
{
    m_member = member;
    m_table->select(member);
    if (!member) {
        m_canvas->setFocusMark(std::nullopt);
    }
    m_chosen.restart();
}

void TimelineView::selectRange(std::optional<ScoreRange> range)
{
    if (std::exchange(m_range, range.value_or(ScoreRange())) != m_range) {
        m_table->scrollToRow(0);
        m_page.restart();
    }
    choose(std::nullopt);
}

void TimelineView::goTo(const QString& place)
{
    m_jump.start(findPlace(session(), facts(), place), [this](const Result<MemberRow>& found) {
        if (!found) {
            notice().say(found.error());
            return;
        }
        notice().hide();
        m_canvas->clearSelection();
        m_canvas->reveal(found->member.score);
        const qint64 row = m_newestFirst->isChecked() ? facts().members - 1 - found->rank : found->rank;
        if (row < m_table->firstRow() || row >= m_table->firstRow() + m_table->pageSize()) {
            m_table->scrollToRow(row);
        }
        choose(found->member.name);
    });
}

} // namespace scoreline
