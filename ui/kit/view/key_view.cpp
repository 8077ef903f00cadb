#include "ui/kit/view/key_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "ui/kit/view/clock_dialog.h"
#include "ui/kit/view/rules_dialog.h"
#include "ui/kit/widgets/second_action.h"

namespace scoreline::inline kit {

using namespace history;

KeyView::KeyView(ViewContext context)
    : m_context(std::move(context)), m_content(new QVBoxLayout(this)),
      m_banner(new Banner(Banner::Kind::Answer, this)), m_notice(new Banner(Banner::Kind::Notice, this)),
      m_inspector(new DetailsPanel)
{
    m_content->setContentsMargins(0, 0, 0, 0);
    m_content->setSpacing(10);
    m_content->addWidget(m_banner);
    connect(&m_context.key, &OpenKey::changed, this, &KeyView::syncWithKey);
    connect(&session().clock, &Clock::changed, this, &KeyView::refresh);
    connect(&session().client, &Client::policyChanged, m_notice, &QWidget::hide);
}

bool KeyView::isSettled() const
{
    return std::none_of(m_pollers.begin(), m_pollers.end(), std::mem_fn(&Poller::isBehind));
}

void KeyView::acceptCleanupOffer(Banner& place, const std::function<void(bool)>& onEnd)
{
    newWriteSlot().start(cleanUp(), [this, wanted = QPointer(&place), onEnd](const Result<Done>& outcome) {
        if (!outcome) {
            showWriteProblem(wanted ? *wanted : notice(), outcome.error());
        }
        onEnd(outcome.has_value());
    });
}

Task<Done> KeyView::cleanUp()
{
    co_return Done{};
}

void KeyView::setPaused(bool paused)
{
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->setPaused(paused);
    }
}

void KeyView::refresh()
{
    m_context.key.refresh();
    for (Poller* poller : std::as_const(m_pollers)) {
        poller->readSoon();
    }
}

void KeyView::showReadProblem(const Error& error)
{
    if (error.kind == ErrorKind::CommandDenied || error.kind == ErrorKind::KeyDenied) {
        m_banner->showMessage(error, {tr("ACL rules…"), [this] {
                                          showMinimalRules(this, session().client, AccessLevel::Inspect);
                                      }});
        offerSecondAction(*m_banner, {tr("Try again"), [this] {
                                          session().permissions.forget();
                                          refresh();
                                      }});
    } else if (error.kind != ErrorKind::Unreachable && !session().client.failure()) {
        m_banner->showMessage(error);
    }
}

void KeyView::showWriteProblem(Banner& place, const Error& error, const std::function<void()>& force)
{
    if (error.kind == ErrorKind::ReadOnly && session().client.policy().readOnly &&
        !session().client.policy().isReplica) {
        place.showMessage(Tone::Warning, error.cause, {},
                          {tr("Allow writes"), [this, &place] {
                               session().client.setReadOnly(false);
                               place.showMessage(Tone::Neutral,
                                                 tr("Writes are allowed until you leave this connection."),
                                                 tr("Try it again."));
                           }});
    } else if (error.kind == ErrorKind::SafetyStop && force) {
        place.showMessage(error, {tr("Write anyway"), force});
    } else {
        place.showMessage(error);
    }
}

void KeyView::promptForManualClock()
{
    m_banner->showMessage(
        Tone::Neutral,
        tr("These scores are plain numbers, so there is no current time to compare them with."), {},
        setClockAction());
}

Action KeyView::setClockAction()
{
    return {tr("Set the clock manually…"), [this] { showClockDialog(this, session().clock); }};
}

void KeyView::showLateProblem(const QByteArray& key, const Error& error)
{
    m_notice->showMessage(Tone::Warning, tr("About your write to %1:").arg(previewText(key, 60)),
                          error.message());
}

void KeyView::saveKeySetting(const QByteArray& key, const PatternStore::Change& change)
{
    if (const Result<Done> saved = session().patterns.choose(globForLiteral(key), change); !saved) {
        m_notice->showMessage(Tone::Warning, tr("This setting applies only until you quit."),
                              saved.error().message());
    }
}

void KeyView::describeKeyIn(Details& details) const
{
    details.heading(tr("Key")).fact(tr("Members"), countText(m_facts.members));
    if (m_context.history.latest()) {
        const Sample& latest = *m_context.history.latest();
        const QString size = latest.bytes
                                 ? byteSizeText(*latest.bytes)
                                 : tr("unknown: %1").arg(session().permissions.memoryUnknownReason());
        details.fact(tr("Memory"),
                     latest.bytes && latest.bytesAreEstimate() ? tr("about %1").arg(size) : size);
    }
    details.fact(tr("Scores"),
                 m_facts.isTooLargeToSample ? tr("not sampled") : unitText(m_facts.codec.unit()));
}

void KeyView::showEvent(QShowEvent* /*event*/)
{
    m_isShown = true;
    syncWithKey();
}

void KeyView::hideEvent(QHideEvent* /*event*/)
{
    m_isShown = false;
    syncWithKey();
}

void KeyView::syncWithKey()
{
    const std::optional<KeyFacts> latest = m_isShown ? m_context.key.facts() : std::nullopt;
    const bool isDifferentKey =
        latest && (m_context.key.openCount() != m_openCount || latest->codec != m_facts.codec);
    const auto setActive = [this](bool active) {
        for (Poller* poller : std::as_const(m_pollers)) {
            poller->setActive(active);
        }
    };
    if (!latest || isDifferentKey) {
        setActive(false);
    }
    if (!latest) {
        return;
    }
    const KeyFacts before = std::exchange(m_facts, *latest);
    if (isDifferentKey) {
        // A write can change a key's unit, and its result must stay visible.
        if (std::exchange(m_openCount, m_context.key.openCount()) != m_context.key.openCount()) {
            m_notice->hide();
        }
        m_banner->showMessage(Tone::Neutral, {}, tr("Reading…"));
        keyOpened();
    } else {
        factsUpdated(before);
    }
    setActive(true);
}

KeyFacts KeyView::declareRole(Role role)
{
    KeyFacts declared = m_facts;
    declared.role = declared.pattern.role = role;
    declared.roleSource = FactSource::Declared;
    saveKeySetting(declared.key, [role](Pattern& pattern) { pattern.role = role; });
    return declared;
}

void KeyView::askForRole(Role role, const Error& stop, Banner& place,
                         const std::function<void(const KeyFacts&)>& proceed)
{
    place.showMessage(
        Tone::Warning, tr("Use %1 as \"%2\"?").arg(previewText(m_facts.key, 60), roleText(role)),
        stop.message(), {tr("Save role and continue"), [this, role, proceed, key = m_facts.key] {
                             if (key == m_facts.key) {
                                 proceed(declareRole(role));
                             }
                         }});
}

TaskSlot& KeyView::newWriteSlot()
{
    m_writes.remove_if([](const TaskSlot& slot) { return !slot.isBusy(); });
    return m_writes.emplace_back();
}

} // namespace scoreline::inline kit
