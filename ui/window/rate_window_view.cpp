#include "ui/window/rate_window_view.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"
#include "models/core/time_text.h"
#include "ui/timeline/timeline_canvas.h"
#include "ui/view/score_cells.h"
#include "ui/widgets/form_dialog.h"

namespace scoreline {
namespace {

constexpr double windowsBeforeNow = 1.5;
constexpr double windowsAfterNow = 0.55;

Result<WindowRule> parseRule(const QString& limitText, const QString& windowText, ScoreCodec codec)
{
    bool isNumber = false;
    const qint64 limit = limitText.trimmed().toLongLong(&isNumber);
    if (!isNumber) {
        return fail(ErrorKind::BadInput,
                    tr("The limit \"%1\" is not a whole number.").arg(previewText(limitText.toUtf8(), 30)),
                    tr("Give the most requests in one window, such as 5."));
    }
    return parseSpan(windowText).and_then([&](const Span& window) {
        return WindowRule::make(limit, window, codec);
    });
}

QString clockText(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    return time ? zonedTimeText(*time) : codec.pointText(score);
}

void addSteps(Details& details, const WindowDecision& decision, const WindowRule& rule, ScoreCodec codec)
{
    const bool recorded = decision.allowed && !decision.repeated;
    const QString found = countText(decision.usage.used - (recorded ? 1 : 0));
    const QString length = codec.lengthText(rule.width);
    const QString expiry =
        codec.isTime() ? tr("TTL set to %1").arg(length) : tr("no TTL: scores are not time");
    details
        .paragraph((decision.allowed ? tr("Admitted at %1") : tr("Denied at %1"))
                       .arg(clockText(decision.usage.now, codec)),
                   decision.allowed ? Tone::Good : Tone::Danger)
        .fact(tr("1 Prune"), tr("%1 older than %2").arg(countText(decision.pruned), length))
        .fact(tr("2 Count"), tr("%1 in the window").arg(found))
        .fact(tr("3 Decide"), (decision.allowed ? tr("%1 is below %2") : tr("%1 is not below %2"))
                                  .arg(found, countText(rule.limit)))
        .fact(tr("4 Record"), recorded ? tr("this request") : tr("nothing"))
        .fact(tr("5 Expire"), recorded ? expiry : tr("TTL left as it was"));
}

} // namespace

RateWindowView::RateWindowView(const ViewContext& context)
    : KeyView(context), m_requestLane(m_trace), m_countLane(m_trace),
      m_canvas(new TimelineCanvas(session(), {&m_requestLane, &m_countLane})),
      m_table(new RowTable(
          "requests", tr("Requests in the window"),
          {{tr("Request in the window")}, {{}, timeColumnWidth}, {tr("Leaves"), relativeColumnWidth}})),
      m_send(button("send", tr("Send request"), "primary")), m_limit(lineEdit("limit", tr("Limit"))),
      m_window(lineEdit("window", tr("Window"))),
      m_poller(
          std::chrono::milliseconds(500), [this] { return read(); },
          [this](const Result<std::optional<Reading>>& reading) { showReading(reading); })
{
    addPoller(m_poller);
    m_canvas->useRelativeAxis();
    m_canvas->showMinimap(false);
    for (QLineEdit* field : {m_limit, m_window}) {
        field->setFixedWidth(64);
        field->setAlignment(Qt::AlignCenter);
        connect(field, &QLineEdit::editingFinished, this, &RateWindowView::editRule);
    }
    content().addLayout(row({m_send, nullptr, plainLabel(tr("Limit"), "muted"), m_limit,
                             plainLabel(tr("per"), "muted"), m_window, makeViewButtons(*m_canvas)}));
    content().addWidget(&notice());
    content().addWidget(m_canvas, 5);
    content().addWidget(m_table, 3);

    connect(m_send, &QPushButton::clicked, this, &RateWindowView::send);
    connect(m_table, &RowTable::pageWanted, this, [this] { m_poller.hurry(); });
    const auto choose = [this](const std::optional<QByteArray>& id) {
        const QList<Member>& requests = m_trace.requests();
        const auto found = std::find_if(requests.begin(), requests.end(),
                                        [&](const Member& request) { return request.name == id; });
        m_canvas->setFocusMark(found == requests.end() ? std::nullopt : std::optional(FocusMark{0, *found}));
        m_table->select(id);
    };
    connect(m_table, &RowTable::rowPicked, this, choose);
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [choose](qsizetype /*lane*/, const Member& request) { choose(request.name); });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this, [this, choose] {
        choose(std::nullopt);
        m_poller.hurry();
    });
    connect(&session().clock, &Clock::changed, this, [this] {
        // A now that is dragged stays in sight, and the picture must not move under the pointer.
        if (now() && !m_canvas->scene().view.contains(*now())) {
            frameWindow();
        }
    });
}

void RateWindowView::keyOpened()
{
    m_limit->clear();
    m_window->clear();
    m_window->setPlaceholderText(facts().codec.isTime() ? tr("length") : tr("ticks"));
    m_table->setColumnTitle(1, facts().codec.isTime() ? withZone(tr("Time")) : tr("Score"));
    m_table->setPage({}, 0);
    adoptRule();
}

void RateWindowView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    if (before.pattern.limit != facts().pattern.limit || before.pattern.window != facts().pattern.window) {
        adoptRule();
    }
}

Task<std::optional<RateWindowView::Reading>> RateWindowView::read()
{
    std::optional<Reading> reading;
    if (!m_trace.rule() || !now()) {
        co_return reading;
    }
    const WindowRule rule = *m_trace.rule();
    reading.emplace();
    reading->status = co_await readWindow(session(), facts(), rule, WindowTrace::mostRequests);
    const double end = reading->status.usage.now;
    const ScoreRange window{std::nextafter(end - rule.width, end), end};
    const PageRequest request{.key = facts().key,
                              .range = m_canvas->scene().selection.value_or(window),
                              .offset = m_table->firstRow(),
                              .count = m_table->pageSize()};
    reading->page = co_await readPage(session(), request);
    co_return reading;
}

void RateWindowView::adoptRule()
{
    const Pattern& pattern = facts().pattern;
    std::optional<WindowRule> rule;
    m_ruleProblem.reset();
    if (pattern.limit && pattern.window) {
        const Result<WindowRule> made = WindowRule::make(*pattern.limit, *pattern.window, facts().codec);
        rule = valueOf(made);
        m_ruleProblem = made ? std::nullopt : std::optional(made.error());
        m_limit->setText(QString::number(*pattern.limit));
        m_window->setText(spanText(*pattern.window));
    }

    m_trace.restart(rule);
    m_decision.reset();
    m_countLane.setSubtitle(rule ? tr("limit %1").arg(compactCountText(rule->limit)) : QString());
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    frameWindow();
    m_poller.restart(Origin::Routine);
}

void RateWindowView::frameWindow()
{
    const double width =
        m_trace.rule() ? m_trace.rule()->width : std::max(60 * facts().codec.unitsPerSecond(), 60.0);
    m_canvas->showAroundNow(windowsBeforeNow * width, windowsAfterNow * width);
}

void RateWindowView::editRule()
{
    if ((!m_limit->isModified() && !m_window->isModified()) || m_limit->text().isEmpty() ||
        m_window->text().isEmpty()) {
        return;
    }
    const Result<WindowRule> rule = parseRule(m_limit->text(), m_window->text(), facts().codec);
    if (!rule) {
        notice().say(rule.error());
        return;
    }
    notice().hide();
    m_limit->setModified(false);
    m_window->setModified(false);
    remember(facts().key, [&](Pattern& pattern) {
        pattern.limit = rule->limit;
        pattern.window = rule->window;
    });
}

void RateWindowView::send()
{
    // What the fields show is what is sent, even if the user has not left them yet.
    editRule();
    const Result<WindowRule> rule = parseRule(m_limit->text(), m_window->text(), facts().codec);
    if (!rule) {
        notice().say(rule.error());
        return;
    }
    write(
        Role::Window, notice(),
        [this, rule](const KeyFacts& target, Force force) {
            return sendRequest(session(), target, *rule, {}, force);
        },
        [this, rule, key = facts().key](const WindowDecision& decision) {
            if (key != facts().key || m_trace.rule() != *rule) {
                return;
            }
            notice().hide();
            m_decision = decision;
            if (!decision.allowed) {
                m_trace.addDenial(decision.usage.now);
            }
            showDetails();
        });
}

void RateWindowView::showReading(const Result<std::optional<Reading>>& reading)
{
    if (!reading) {
        showReadProblem(reading.error());
        return;
    }
    if (*reading) {
        m_trace.observe((*reading)->status);
        showAnswer((*reading)->status);
        showRequests(**reading);
    } else if (!now()) {
        askForNow();
    } else if (m_ruleProblem) {
        banner().say(*m_ruleProblem);
    } else {
        banner().say(Tone::Calm, tr("What is this key's limit?"),
                     tr("Redis does not store it. Enter the limit and the window's length, such as 5 per %1.")
                         .arg(facts().codec.isTime() ? "60s" : "60"));
    }
    if (!*reading) {
        m_table->setEmptyText(tr("The requests show here once the window is known."));
        m_table->setPage({}, 0);
    }
    m_canvas->update();
    showDetails();
}

void RateWindowView::showAnswer(const WindowStatus& status)
{
    const ScoreCodec codec = facts().codec;
    const WindowUsage& usage = status.usage;
    const QString subject = previewText(facts().key.mid(facts().key.lastIndexOf(':') + 1), 40);
    const QString used = tr("%1 of %2 used").arg(countText(usage.used), countText(m_trace.rule()->limit));
    if (usage.remaining > 0) {
        banner().say(Tone::Calm,
                     tr("%1 has %2, %3 remaining.").arg(subject, used, countText(usage.remaining)),
                     tr("The next request is admitted at once."));
        return;
    }
    const double slot = usage.nextSlot(codec);
    banner().say(Tone::Warning, tr("%1 is throttled: %2.").arg(subject, used),
                 tr("The next request is admitted in %1, at %2.")
                     .arg(codec.lengthText(slot - usage.now), clockText(slot, codec)));
}

void RateWindowView::showRequests(const Reading& reading)
{
    QList<TableRow> rows;
    for (const MemberRow& entry : reading.page.rows) {
        const double score = entry.member.score;
        rows.append({entry.member.name,
                     {memberCell(entry.member.name),
                      facts().codec.isTime() ? timeCell(facts(), score) : scoreCell(score),
                      relativeCell(facts(), score + m_trace.rule()->width, reading.status.usage.now)}});
    }
    const bool isSelection = m_canvas->scene().selection.has_value();
    m_table->setColumnTitle(0,
                            isSelection ? tr("Request in the selected range") : tr("Request in the window"));
    m_table->setEmptyText(isSelection ? tr("No request is in the selected range.")
                                      : tr("No request is in the window."));
    m_table->setPage(rows, reading.page.inRange);
}

void RateWindowView::showDetails()
{
    Details details(tr("Last decision"));
    if (m_decision && m_trace.rule()) {
        addSteps(details, *m_decision, *m_trace.rule(), facts().codec);
    } else {
        details.paragraph(
            tr("Send a request to see how it is pruned, counted, decided, recorded and expired."));
    }
    details.heading(tr("All five steps run as one script"))
        .link("readScript",
              {tr("Read window/admit.lua"),
               [this] { showSource(this, "window/admit.lua", QString::fromUtf8(admitScript().source())); }});
    describeKeyIn(details);
    if (const std::optional<WindowStatus>& status = m_trace.status()) {
        if (status->timeToLive) {
            details.fact(tr("TTL"), durationText(*status->timeToLive));
        } else if (status->neverExpires) {
            details.fact(tr("TTL"), tr("none: it will never go away"),
                         facts().codec.isTime() ? Tone::Warning : Tone::Calm);
        }
        if (status->stale > 0) {
            details.fact(tr("Stale"), tr("%1 not pruned yet").arg(countText(status->stale)));
        }
        if (status->ahead > 0) {
            details.fact(tr("Ahead"), tr("%1 dated after now").arg(countText(status->ahead)), Tone::Warning);
        }
    }
    inspector().present(details);
}

} // namespace scoreline
