#include "ui/views/timeline/timeline_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/timeline/go_to.h"
#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/timeline/member_list.h"
#include "ui/views/timeline/member_timeline.h"

#include <QEvent>
#include <QShortcut>

namespace scoreline::views {

TimelineView::TimelineView(ViewContext& context)
    : EditingView(context), m_timeline(new MemberTimeline(session(), facts())),
      m_list(new MemberList(session(), facts())), m_goToField(lineEdit("goTo", tr("Go to or search"))),
      m_resume(button("resume", tr("Updates are paused. Resume"), "link")),
      m_chosen(
          std::chrono::seconds(1), [this] { return readChosen(); },
          [this](const Result<Chosen>& chosen) { showChosen(chosen); })
{
    for (Poller* poller : m_timeline->pollers() + QList<Poller*>{&m_list->poller(), &m_chosen}) {
        addPoller(*poller);
    }
    QPushButton* highestFirst = button("highestFirst", tr("Highest first"));
    highestFirst->setCheckable(true);
    auto* options = new Chip("picture");
    options->setParts({{tr("Display")}});
    options->setMenuBuilder([this](QMenu& menu) {
        addCheckedAction(menu, tr("Pause updates"), m_resume->isVisible(),
                         [this] { pause(!m_resume->isVisible()); });
        m_timeline->fillMenu(menu);
    });
    auto* edits = new Chip("edit");
    edits->setParts({{tr("Edit")}});
    edits->setMenuBuilder([this](QMenu& menu) { fillEditMenu(menu, selection()); });
    m_timeline->allowDraggingFocusMark();
    setFocusProxy(m_goToField);
    m_goToField->setMaximumWidth(240);
    m_goToField->setToolTip(
        tr("Go to a member, a time or a #rank, select \"from … to …\", or search by glob*"));
    m_goToField->installEventFilter(this);
    QHBoxLayout* toolbar =
        row({{m_goToField, 8}, highestFirst, edits, nullptr, options, makeViewButtons(*m_timeline)});
    addItems(content(), {secondary(toolbar, 260)});
    guard().protectInInspector({"editMember"}, AclAction::AddMembers);
    guard().protectInInspector({"removeMember", "removeSelection"}, AclAction::RemoveMembers);
    setTimeline(m_timeline);
    content().addWidget(&guard());
    content().addWidget(new ProgressStrip(runner()));
    content().addWidget(&notice());
    content().addWidget(m_resume, 0, Qt::AlignLeft);
    content().addWidget(m_timeline, 5);
    addItems(content(), {secondary({m_list, 4})});

    connect(m_goToField, &QLineEdit::returnPressed, this, [this] { goTo(m_goToField->text()); });
    connect(m_resume, &QPushButton::clicked, this, [this] { pause(false); });
    connect(highestFirst, &QPushButton::toggled, m_list, &MemberList::setHighestFirst);
    connect(m_list, &MemberList::wholeSetWanted, m_timeline, &TimelineCanvas::clearSelection);
    connect(m_list, &MemberList::selectionChanged, this, [this] {
        const QList<QByteArray> picked = m_list->selection();
        choose(picked.isEmpty() ? std::nullopt : std::optional(picked.last()));
    });
    // Delete is pressed by mistake more easily than a link is clicked, so even one member is previewed.
    const auto previewRemoval = [this] {
        remove({.range = selection().range, .names = m_list->selection()});
    };
    connect(m_list, &MemberList::removalWanted, this, previewRemoval);
    new QShortcut(QKeySequence::Delete, m_timeline, this, previewRemoval, Qt::WidgetShortcut);
    connect(m_list, &MemberList::readFailed, this, &TimelineView::showReadProblem);
    connect(m_list, &MemberList::searchFailed, this,
            [this](const Error& error) { notice().showMessage(error); });
    connect(m_timeline, &MemberTimeline::readFailed, this, &TimelineView::showReadProblem);
    connect(m_timeline, &TimelineCanvas::focusMarkDragged, this, &TimelineView::rescore);
    connect(m_timeline, &MemberTimeline::counted, this, &TimelineView::showAnswer);
    connect(m_timeline, &MemberTimeline::saveFailed, this,
            [this](const Error& error) { notice().showMessage(error); });
    connect(m_timeline, &MemberTimeline::saved, this, [this](const QString& path) {
        notice().showMessage(Tone::Good, tr("Saved"), displayText(path.toUtf8()));
    });
    connect(m_timeline, &TimelineCanvas::memberPicked, this, [this](qsizetype lane, const Member& member) {
        if (lane == 0) {
            goToMember(member.name);
        } else {
            const QByteArray key = m_timeline->keyOfLane(lane);
            notice().showMessage(Tone::Neutral, previewText(member.name, 60),
                                 tr("is in %1.").arg(previewText(key, 60)),
                                 {tr("Open that key"), [this, key] { emit keyWanted(key); }});
        }
    });
    connect(m_timeline, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                m_list->showRange(range.value_or(ScoreRange()));
                choose(std::nullopt);
            });
}

void TimelineView::keyOpened()
{
    m_jump.cancel();
    m_goToField->clear();
    pause(false);
    m_timeline->keyOpened();
    m_list->keyOpened();
    choose(std::nullopt);
}

void TimelineView::factsUpdated(const KeyFacts& before)
{
    m_timeline->factsUpdated(before);
}

void TimelineView::bulkChangeEnded()
{
    if (m_list->selection().size() > 1) {
        choose(std::nullopt);
    }
}

bool TimelineView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_goToField && event->type() == QEvent::Resize) {
        constexpr int padding = 20;
        const QString hint = tr("Member, time, #rank or glob*");
        const bool fits =
            m_goToField->fontMetrics().horizontalAdvance(hint) + padding <= m_goToField->width();
        m_goToField->setPlaceholderText(fits ? hint : tr("Go to or find"));
    }
    return false;
}

TimelineView::Selection TimelineView::selection() const
{
    const TimelineScene& scene = m_timeline->scene();
    if (const QList<QByteArray> names = m_list->selection(); names.size() > 1) {
        return {.range = scene.selection, .names = names};
    }
    const bool isChosen = scene.focus && scene.focus->member.name == m_member;
    return {isChosen ? std::optional(scene.focus->member) : std::nullopt, scene.selection};
}

Task<TimelineView::Chosen> TimelineView::readChosen()
{
    Chosen chosen;
    if (m_member && m_list->selection().size() <= 1) {
        const QByteArray member = *m_member;
        chosen.member.row = co_await findMember(session(), facts().key, member);
        if (const std::optional<RecordLocation> place = facts().recordOf(member)) {
            chosen.member.record = co_await readRecord(session(), *place);
            chosen.member.recordExpiry = co_await attempt(readExpiry(session(), place->key));
        }
    }
    if (!m_member && facts().members > 0) {
        chosen.expiry = co_await attempt(readExpiry(session(), facts().key));
    }
    co_return chosen;
}

void TimelineView::showAnswer(const Density& density, std::optional<qint64> upToNow)
{
    const qint64 total = density.total;
    if (total == 0) {
        const std::optional<Instant> vanished = context().key.vanishedAt();
        banner().showMessage(vanished ? Tone::Warning : Tone::Neutral,
                             vanished ? tr("This key disappeared at %1.").arg(zonedTimeText(*vanished))
                                      : tr("This key does not exist."),
                             tr("Redis deletes a sorted set when its last member is removed or its TTL ends. "
                                "It shows here as soon as it has a member."));
        return;
    }
    if (facts().isTooLargeToSample) {
        banner().showMessage(tooLargeToSample());
        return;
    }
    const ScoreCodec codec = facts().codec;
    if (facts().finiteRange && !facts().extent) {
        banner().showMessage(
            Tone::Warning,
            tr("These scores are not valid dates when read as %1.").arg(unitText(codec.unit())),
            tr("Choose another unit beside the key's name."));
        return;
    }
    const qint64 infinite = density.atMinusInfinity + density.atInfinity;
    QString headline = membersText(total - infinite);
    if (const std::optional<ScoreRange> extent = facts().extent) {
        headline = extent->width() == 0
                       ? tr("%1 at %2").arg(headline, codec.pointText(extent->from))
                       : tr("%1 from %2 to %3")
                             .arg(headline, codec.pointText(extent->from), codec.pointText(extent->to));
    }
    if (infinite > 0) {
        headline = tr("%1, and %2 at infinity").arg(headline, countText(infinite));
    }
    QString detail = codec.hasDates() ? tr("The lowest score is the latest time.")
                                      : tr("The scores are plain numbers, not times.");
    if (upToNow && (*upToNow == 0 || *upToNow >= total)) {
        detail = *upToNow == 0 ? tr("All are in the future.") : tr("None is in the future.");
    } else if (upToNow) {
        detail = tr("%1 up to now, %2 in the future.").arg(countText(*upToNow), countText(total - *upToNow));
    }
    banner().showMessage(
        Tone::Neutral, headline + u'.', detail,
        upToNow || codec.hasDates() || facts().meaning() == Meaning::Priority ? Action() : setClockAction());
}

void TimelineView::showChosen(const Result<Chosen>& chosen)
{
    if (!chosen && chosen.error().kind == ErrorKind::Unreachable) {
        return;
    }
    if (!m_member) {
        showKey(chosen.and_then([](const Chosen& read) { return read.expiry; }));
    } else if (m_list->selection().size() > 1) {
        showSelection();
    } else if (!chosen) {
        inspector().present(
            Details(previewText(*m_member, 60)).paragraph(chosen.error().message(), Tone::Warning));
    } else {
        showMember(chosen->member);
    }
}

void TimelineView::showMember(const MemberReading& reading)
{
    m_timeline->setFocusMark(reading.row ? std::optional(FocusMark{0, reading.row->member}) : std::nullopt);
    Details details = memberDetails(facts(), *m_member, reading, now(), m_form);
    const bool isHex = m_form == ContentForm::Hex;
    details.link("contentForm", {isHex ? tr("Show as text") : tr("Show as hex"), [this, isHex] {
                                     m_form = isHex ? ContentForm::Readable : ContentForm::Hex;
                                     m_chosen.restart();
                                 }});
    details.link("traceMember",
                 {tr("Who changes it?"), [this, member = *m_member] { emit memberTraceWanted(member); }});
    if (reading.row && !session().client.policy().recording) {
        const Member member = reading.row->member;
        details.heading(tr("Edit"))
            .link("editMember", {tr("Rename or rescore…"), [this, member] { editMember(member); }})
            .link("removeMember", {tr("Remove"), [this, member] { remove({.member = member}); }});
    }
    inspector().present(details);
}

void TimelineView::showSelection()
{
    const QList<QByteArray> names = m_list->selection();
    m_timeline->setFocusMark(std::nullopt);
    inspector().present(
        selectionDetails(names)
            .heading(tr("Edit"))
            .link("removeSelection", {tr("Remove them…"), [this, names] { remove({.names = names}); }})
            .link("clearSelection", {tr("Clear the selection"), [this] { choose(std::nullopt); }}));
}

void TimelineView::showKey(const Result<std::optional<Instant>>& expiry)
{
    Details details(tr("About this key"));
    describeKeyIn(details);
    if (expiry) {
        details.fact(tr("TTL"), *expiry ? durationText(**expiry - localNow()) : tr("none"));
    } else {
        details.fact(tr("TTL"), expiry.error().isDenied() ? tr("unknown: needs +pttl") : tr("unknown"));
    }
    if (const std::optional<Meaning> meaning = facts().meaning()) {
        details.fact(tr("A score is"), meaningText(*meaning));
    }
    if (facts().pattern.records) {
        details.fact(tr("Records"), facts().pattern.records->recordsText());
    }
    details.heading(tr("Why this unit")).paragraph(facts().unitReason);
    details.heading(tr("Navigation"))
        .paragraph(
            facts().hasOneScore()
                ? tr("All scores are equal, so the members are in the order of their names. Type the start "
                     "of a name to go there.")
                : tr("Scroll to zoom and Ctrl+drag to pan. Drag to select a range, or click a member. "
                     "Ctrl+click and Shift+click select several rows."));
    inspector().present(details);
}

void TimelineView::pause(bool paused)
{
    m_resume->setVisible(paused);
    setPaused(paused);
    if (paused) {
        m_timeline->setFollowing(false);
    }
}

void TimelineView::choose(const std::optional<QByteArray>& member)
{
    // The previous member's Remove link must not stay visible after the selection changes.
    const bool isAnother = std::exchange(m_member, member) != member;
    const bool wasMany = std::exchange(m_showsMany, m_list->selection().size() > 1);
    if (member && (isAnother || wasMany) && !m_showsMany) {
        inspector().present(Details(previewText(*member, 48)));
    }
    m_list->select(member);
    if (!member) {
        m_timeline->setFocusMark(std::nullopt);
    }
    m_chosen.restart();
}

void TimelineView::goTo(const QString& place)
{
    notice().hide();
    if (place.contains(u'*') || place.contains(u'?')) {
        m_jump.cancel();
        m_timeline->clearSelection();
        m_list->search(unescapeBytes(place.toUtf8()));
        return;
    }
    if (const std::optional<ScoreRange> range = parseRange(place, session().clock, facts().codec)) {
        m_jump.cancel();
        m_timeline->select(*range);
        return;
    }
    m_jump.start(findGoToTarget(session(), facts(), place), [this](const Result<MemberRow>& found) {
        if (found) {
            showFound(*found);
        } else {
            notice().showMessage(found.error());
        }
    });
}

void TimelineView::goToMember(const QByteArray& name)
{
    m_jump.start(findMember(session(), facts().key, name),
                 [this, name](const Result<std::optional<MemberRow>>& found) {
                     if (found && *found) {
                         showFound(**found);
                     } else {
                         choose(name);
                     }
                 });
}

void TimelineView::showFound(const MemberRow& found)
{
    m_timeline->clearSelection();
    m_timeline->reveal(found.member.score);
    m_list->reveal(found.rank);
    choose(found.member.name);
}

} // namespace scoreline::views
