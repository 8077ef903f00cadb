#include "ui/views/user_limits/user_limits_view.h"

#include "models/base/values/bytes.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/limiters/subjects/user_search.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/limiter/limiter_text.h"

#include <cmath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr int kindColumn = 2;
constexpr int widthForKind = 720;
constexpr double minSpanShownMs = 10'000;

QByteArray rowIdOf(const UserLimit& limit)
{
    return limit.limiter + '\n' + limit.subject + '\n' +
           (limit.facts.limiter ? limit.facts.limiter->layout.type() : "");
}

TableRow userRowOf(const UserLimit& limit)
{
    const Quota quota = limit.quota.value_or(Quota());
    const Colour colour = limit.isCertain ? Colour::Text : Colour::Muted;
    return {rowIdOf(limit),
            {{previewText(limit.limiter), colour},
             {previewText(limit.subject) + (limit.isCertain ? "" : " ?"), colour},
             {limit.quota ? limiterKindText(quota.algorithm, limit.facts.roleIsGuess()) : tr("unknown"),
              Colour::Muted},
             {usedText(quota), colour},
             limit.blocks() ? TableCell{"✕ " + nextAllowedText(quota), Colour::Danger, Font::Strong}
                            : TableCell{nextAllowedText(quota), quota.nextAllowed ? colour : Colour::Muted}}};
}

} // namespace

UserLimitsView::UserLimitsView(ViewContext& context)
    : View(context), m_lane(m_user), m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_find(lineEdit("findUser", tr("A user's id or address"), tr("A user's id or address"))),
      m_unblock(button("unblock", tr("Unblock…"), "primary")),
      m_table(new RowTable("userLimits", tr("The user's limiters"),
                           {{tr("Limiter")},
                            {tr("Subject"), 130},
                            {tr("Kind"), 150},
                            {tr("Used"), 96},
                            {tr("Next slot"), 130}})),
      m_resets(*this),
      m_poller(
          1s, [this] { return readLimits(); },
          [this](const Result<UserLimits>& user) { user ? take(*user) : showReadProblem(user.error()); })
{
    QLabel* title = plainLabel(tr("Find a user's limits"));
    title->setFont(themeFont(Font::Title));
    content().insertWidget(0, title);
    m_find->setMaximumWidth(300);
    m_unblock->setToolTip(tr("Reset this user in every limiter that blocks them"));
    addItems(content(), {row({{m_find, 100}, m_unblock, nullptr}),
                         new ProgressStrip(runner()),
                         &notice(),
                         {m_canvas, 1},
                         {m_table, 1}});
    addPoller(m_poller);
    setTimeline(m_canvas);
    setFocusProxy(m_find);
    m_canvas->setAccessibleName(tr("For how long each limiter blocks the user"));
    m_canvas->useRelativeAxis();
    m_canvas->showMinimap(false);
    m_canvas->reset(ScoreCodec());

    connect(m_find, &QLineEdit::returnPressed, this, [this] { search(m_find->text()); });
    connect(m_unblock, &QPushButton::clicked, this, &UserLimitsView::unblock);
    connect(m_table, &RowTable::pageWanted, this, &UserLimitsView::showRows);
    connect(m_table, &RowTable::selectionChanged, this, &UserLimitsView::showDetails);
    connect(m_canvas, &TimelineCanvas::memberPicked, this, [this](qsizetype /*lane*/, const Member& row) {
        m_table->select(rowIdOf(m_user.limits.value(row.name.toInt())));
        showDetails();
    });
    take({});
    frameBlocks();
}

void UserLimitsView::readAgain()
{
    if (isVisible() && !m_user.id.isEmpty()) {
        search(displayText(m_user.id));
    }
}

void UserLimitsView::search(const QString& text)
{
    m_find->setText(text.trimmed());
    const Result<QByteArray> id = parseUserId(unescapeBytes(text.toUtf8()));
    if (!id) {
        notice().showMessage(id.error());
        return;
    }
    notice().hide();
    runner().cancelRead();
    m_poller.setActive(false);
    take({});
    banner().showMessage(Tone::Neutral, {},
                         tr("Looking for %1 in the names of all keys…").arg(previewText(*id, 60)));
    const auto find = [&](const ProgressControl& control) {
        return findUserLimits(session(), *id, context().overview.limiterExamples(), control);
    };
    runner().start({}, find, [this](const Result<UserLimits>& user) {
        if (!user) {
            banner().showMessage(user.error());
            return;
        }
        if (!user->limits.isEmpty()) {
            m_table->select(rowIdOf(user->limits.first()));
        }
        take(*user);
        frameBlocks();
        m_poller.setActive(isVisible(), Origin::Routine);
    });
}

void UserLimitsView::showEvent(QShowEvent* /*event*/)
{
    m_poller.setActive(!m_user.id.isEmpty());
}

void UserLimitsView::resizeEvent(QResizeEvent* /*event*/)
{
    m_table->setColumnShown(kindColumn, width() >= widthForKind);
}

void UserLimitsView::hideEvent(QHideEvent* /*event*/)
{
    m_poller.setActive(false);
}

/// The user may have entered a rule meanwhile.
Task<UserLimits> UserLimitsView::readLimits()
{
    UserLimits user = m_user;
    for (UserLimit& limit : user.limits) {
        if (limit.facts.limiter) {
            limit.facts = factsOfSubject(session(), *limit.facts.limiter, limit.facts.key);
        } else {
            KnownRule::of(session().patterns.lookUp(limit.facts.key)).applyTo(limit.facts.pattern);
        }
    }
    return readUserLimits(session(), user);
}

void UserLimitsView::take(const UserLimits& user)
{
    m_user = user;
    const bool isBlocked = !user.blocking().isEmpty();
    m_unblock->setEnabled(!user.mayBlock().isEmpty());
    if (user.id.isEmpty()) {
        banner().showMessage(
            Tone::Neutral, {},
            tr("Type a user's id or address and press Enter, to see each limiter that holds it."));
    } else {
        banner().showMessage(isBlocked ? Tone::Warning : Tone::Neutral, user.headline(), user.detail());
    }
    m_table->setEmptyText(user.id.isEmpty() ? QString() : tr("No limiter's key has this id in its name."));
    m_canvas->advance();
    showRows();
    showDetails();
}

void UserLimitsView::frameBlocks()
{
    const double now = session().clock.now(ScoreCodec()).value_or(0);
    double span = minSpanShownMs;
    for (const UserLimit& limit : std::as_const(m_user.limits)) {
        const double wait = limit.blockedAtMostUntil().value_or(now) - now;
        span = std::isfinite(wait) ? std::max(span, wait) : span;
    }
    m_canvas->setExtent(ScoreRange{now - 0.7 * span, now + span});
    m_canvas->showAroundNow(0.7 * span, 1.1 * span);
}

void UserLimitsView::showRows()
{
    m_table->setPage(mapped(m_user.limits.mid(m_table->firstRow(), m_table->pageSize()), userRowOf),
                     m_user.limits.size());
}

const UserLimit* UserLimitsView::limitWithId(const QByteArray& id) const
{
    const auto found = std::ranges::find(m_user.limits, id, rowIdOf);
    return found != m_user.limits.end() ? &*found : nullptr;
}

void UserLimitsView::showDetails()
{
    const UserLimit* limit = limitWithId(m_table->selection().value(0));
    if (limit == nullptr) {
        inspector().present(
            Details(tr("One user, every limiter"))
                .paragraph(
                    tr("The id is looked for in the names of all keys. A row is marked ? if its subject only "
                       "resembles the id, or if its key may be no limiter's."))
                .paragraph(
                    tr("A user is often limited by id in one place and by address in another. Search for "
                       "both.")));
        return;
    }
    Details details(previewText(limit->subject, 40));
    details.fact(tr("Key"), previewText(limit->facts.key));
    const bool lacksRule = limit->quota && !limit->quota->remaining();
    details
        .button("openLimiter", {lacksRule ? tr("Enter its rule") : tr("Open this limiter"),
                                [this, facts = limit->facts] { emit limiterWanted(facts); }})
        .button("resetLimit", {tr("Reset only this one…"), [this, facts = limit->facts] {
                                   if (mayWrite()) {
                                       m_resets.preview(planSubjectReset(session(), facts));
                                   }
                               }});
    if (limit->quota) {
        addQuotaFacts(details, limit->facts, *limit->quota);
    } else {
        details.paragraph(limit->quota.error().message(), Tone::Warning);
    }
    inspector().present(details);
}

void UserLimitsView::unblock()
{
    if (mayWrite()) {
        m_resets.unblock(m_user);
    }
}

} // namespace scoreline::views
