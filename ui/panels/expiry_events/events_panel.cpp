#include "ui/panels/expiry_events/events_panel.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/expiry_events/feed_text.h"

namespace scoreline::panels {

namespace {

enum Column { TimeColumn, KeyColumn, LateColumn };

constexpr std::chrono::milliseconds updatePause = 150ms;
/// The server checks for expired keys ten times a second, so a delay this long is unusual.
constexpr Duration notableLateness = 1s;

/// By the same clock as the rest of the window.
QString clockText(Instant local, const Clock& clock)
{
    return toDateTime(local + clock.serverOffset().value_or(Duration())).toString("HH:mm:ss.zzz");
}

TableRow rowOf(const FeedEntry& entry, const Clock& clock)
{
    if (const auto* gap = std::get_if<Gap>(&entry)) {
        return {isoText(gap->from).toLatin1(),
                {{clockText(gap->from, clock), Colour::Warning}, {gapText(*gap), Colour::Warning}, {}}};
    }
    const auto& expiry = std::get<Expiry>(entry);
    TableCell late{tr("unknown"), Colour::Muted};
    if (const std::optional<Duration> lateness = expiry.lateness()) {
        late = {durationText(std::chrono::round<std::chrono::milliseconds>(*lateness)),
                *lateness >= notableLateness ? Colour::Warning : Colour::Text};
    }
    return {expiry.key,
            {{clockText(expiry.time, clock), Colour::Muted}, {previewText(expiry.key, 200)}, late}};
}

} // namespace

EventsPanel::EventsPanel(Session& session, const OpenKey& key, bool offersDemo)
    : m_session(session), m_feed(session), m_answer(new Banner(Banner::Kind::Answer, this)),
      m_note(statusLabel("eventsNote", "muted")),
      m_table(new RowTable("events", tr("Expired keys, the latest first"),
                           {{{}, 116}, {tr("Expired key")}, {tr("Late by"), 96, true}})),
      m_controls(new QWidget), m_listen(button("listen", {}, "link")),
      m_try(button("tryExpiry", tr("Try it: set a key that lives for 3 s"), "link"))
{
    m_answer->setObjectName("eventsAnswer");
    m_answer->actionButton().setObjectName("eventsAction");
    m_note->setContentsMargins(4, 0, 4, 0);
    m_controls->setLayout(row({m_try, m_listen}));
    m_try->setVisible(offersDemo);

    QFrame* textPanel = surface("panel");
    textPanel->setLayout(column({m_answer, m_note, nullptr}));
    setLayout(row({{scrollArea(textPanel), 1}, {m_table, 1}}, 12, {6, 2, 6, 6}));

    m_update.setSingleShot(true);
    m_update.callOnTimeout(this, &EventsPanel::showFeed);
    connect(&m_feed, &ExpiryFeed::changed, this, &EventsPanel::showSoon);
    connect(&m_feed, &ExpiryFeed::expired, this, &EventsPanel::showSoon);
    connect(&session.client, &Client::policyChanged, this, [this] {
        m_actionProblem.reset();
        showSoon();
    });
    connect(&key, &OpenKey::changed, this, [this, &key] { m_feed.watch(key.facts()); });
    connect(m_table, &RowTable::pageWanted, this, &EventsPanel::showRows);
    connect(m_try, &QPushButton::clicked, this, &EventsPanel::tryIt);
    connect(m_listen, &QPushButton::clicked, this, [this] {
        m_actionProblem.reset();
        if (m_feed.state() == ExpiryFeed::State::Stopped) {
            m_feed.start();
        } else {
            m_feed.stop();
        }
        showFeed();
    });
}

QSize EventsPanel::sizeHint() const
{
    // Three rows in a short window, and otherwise five.
    return {600, window()->height() < 720 ? 130 : 184};
}

void EventsPanel::setListening(bool listens)
{
    if (listens == (m_feed.state() == ExpiryFeed::State::Stopped)) {
        listens ? m_feed.start() : m_feed.stop();
        showFeed();
    }
}

void EventsPanel::showEvent(QShowEvent* /*event*/)
{
    m_feed.setQuiet(false);
    if (!std::exchange(m_wasOpened, true)) {
        m_feed.start();
    }
    showFeed();
}

void EventsPanel::hideEvent(QHideEvent* /*event*/)
{
    m_feed.setQuiet(true);
}

void EventsPanel::showSoon()
{
    if (isVisible() && !m_update.isActive()) {
        m_update.start(updatePause);
    }
}

void EventsPanel::showFeed()
{
    const ExpiryFeed::State state = m_feed.state();
    m_listen->setText(state == ExpiryFeed::State::Stopped ? tr("Listen") : tr("Stop listening"));
    m_listen->setVisible(state != ExpiryFeed::State::Refused);
    m_try->setEnabled(state == ExpiryFeed::State::Listening);
    showAnswer();
    m_note->setText((channelText(m_feed, m_session.client) + u' ' + deadlineText()).trimmed());

    // If the user has scrolled down, keep the same rows visible.
    const qint64 entries = m_feed.log().totals().expiries + m_feed.log().totals().gaps;
    const qint64 added = entries - std::exchange(m_entriesShown, entries);
    if (m_table->firstRow() > 0) {
        m_table->scrollToRow(
            std::min(m_table->firstRow() + added, std::ssize(m_feed.log().entries()) - m_table->pageSize()));
    }
    showRows();
}

void EventsPanel::showAnswer()
{
    FeedStatus answer = answerOf(m_feed);
    Action action;
    if (m_feed.state() == ExpiryFeed::State::Refused) {
        action = {tr("Try again"), [this] { m_feed.start(); }};
    } else if (m_feed.state() == ExpiryFeed::State::Listening && !m_feed.missingFlags().isEmpty()) {
        const QString missing = QString::fromLatin1(m_feed.missingFlags());
        if (m_session.client.policy().isReplica) {
            answer.detail += u' ' + tr("This is a replica, whose settings Scoreline does not change.");
        } else if (!m_session.client.policy().allowsWrites()) {
            answer.detail += u' ' + tr("Allow writes to add %1 from here.").arg(missing);
        } else if (!m_actionProblem || !m_actionProblem->isDenied()) {
            answer.detail += u' ' + tr("The change applies to the whole server until it restarts.");
            action = {tr("Add %1").arg(missing), [this] { enable(); }};
        }
    }
    if (m_actionProblem) {
        answer.detail += u' ' + m_actionProblem->message();
    }
    m_answer->showMessage(answer.isTrouble || m_actionProblem ? Tone::Warning : Tone::Neutral,
                          answer.headline, answer.detail.trimmed(), action);
}

void EventsPanel::showRows()
{
    const std::deque<FeedEntry>& entries = m_feed.log().entries();
    const qint64 total = std::ssize(entries);
    QList<TableRow> rows;
    for (qint64 place = m_table->firstRow();
         place < std::min(m_table->firstRow() + m_table->pageSize(), total); ++place) {
        rows.append(rowOf(entries[static_cast<std::size_t>(total - 1 - place)], m_session.clock));
    }
    m_table->setColumnTitle(TimeColumn, withZone(tr("Received")));
    const Policy& policy = m_session.client.policy();
    m_table->setEmptyText(policy.scope.isEmpty()
                              ? tr("Keys show here as Redis deletes them at the end of their TTL.")
                              : tr("Keys in %1 show here as Redis deletes them at the end of their TTL.")
                                    .arg(policy.scopeText()));
    m_table->setPage(rows, total);
}

void EventsPanel::enable()
{
    m_acting.start(m_feed.enable(), [this](const Result<QByteArray>& added) {
        m_actionProblem = added ? std::nullopt : std::optional(added.error());
        showFeed();
    });
}

void EventsPanel::tryIt()
{
    m_acting.start(m_feed.writeShortLivedKey("atlasmart:demo:short-lived:" + randomHex(2)),
                   [this](const Result<Done>& written) {
                       m_actionProblem = written ? std::nullopt : std::optional(written.error());
                       showFeed();
                   });
}

QString EventsPanel::deadlineText() const
{
    if (m_feed.state() != ExpiryFeed::State::Listening || !m_feed.missingFlags().isEmpty()) {
        return {};
    }
    if (const std::optional<Error>& problem = m_feed.deadlineProblem()) {
        return tr("Lateness is unknown: %1").arg(problem->message());
    }
    return tr("Lateness is measured for the open key and its records nearest the current time (%1 with a "
              "TTL).")
        .arg(m_feed.knownDeadlines() == 0 ? tr("none") : countText(m_feed.knownDeadlines()));
}

} // namespace scoreline::panels
